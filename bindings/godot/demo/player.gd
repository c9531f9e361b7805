class_name Player
extends CharacterBody3D
## Walks with the arrow keys, and throws a grenade with the space bar. Heat hurts.

signal health_changed(health: float)

const GRENADE: PackedScene = preload("grenade.tscn")
const SPEED: float = 1.7
## Air that is hotter than this, in kelvin, takes health away.
const BEARABLE: float = 400.0

## Where it is asked to walk, on the ground.
var heading: Vector2 = Vector2.ZERO
var health: float = 100.0

var _stride: float = 0.0

@onready var _probe: BrasaProbe = $Probe
@onready var _left_leg: Node3D = $Body/LeftLeg
@onready var _right_leg: Node3D = $Body/RightLeg
@onready var _free_arm: Node3D = $Body/FreeArm
@onready var _body: Node3D = $Body


func _physics_process(delta: float) -> void:
	velocity = velocity.lerp(Vector3(heading.x, 0, heading.y) * SPEED, 1.0 - exp(-8.0 * delta))
	move_and_slide()
	if heading != Vector2.ZERO:
		rotation.y = lerp_angle(rotation.y, atan2(-heading.x, -heading.y), 1.0 - exp(-8.0 * delta))
	_swing_limbs(delta)

	var heat: float = maxf(_probe.peak_temperature - BEARABLE, 0.0)
	health = clampf(health + (3.0 - 0.035 * heat) * delta, 0.0, 100.0)
	health_changed.emit(health)


func throw() -> void:
	var arm: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	arm.tween_property(_free_arm, ^"rotation:x", 3.6, 0.25)
	arm.tween_property(_free_arm, ^"rotation:x", 1.6, 0.12)
	arm.tween_callback(_release_grenade)
	arm.tween_property(_free_arm, ^"rotation:x", 0.0, 0.35)


func _release_grenade() -> void:
	var grenade: RigidBody3D = GRENADE.instantiate()
	grenade.position = _free_arm.to_global(Vector3(0, -0.6, 0))
	grenade.linear_velocity = global_basis * Vector3(0, 3.6, -3.7)
	add_sibling(grenade)


func _swing_limbs(delta: float) -> void:
	var pace: float = velocity.length() / SPEED
	_stride += 6.5 * pace * delta
	_left_leg.rotation.x = 0.5 * pace * sin(_stride)
	_right_leg.rotation.x = -_left_leg.rotation.x
	_body.position.y = -0.04 * pace * absf(sin(_stride))
