extends RigidBody3D
## Explodes when its fuse runs out, and is gone when the smoke is.

@onready var _blast: BrasaEffect = $Blast
@onready var _shell: Node3D = $Shell


func _ready() -> void:
	_blast.finished.connect(queue_free)


func _explode() -> void:
	freeze = true
	_shell.hide()
	_blast.global_transform = Transform3D(Basis.IDENTITY, global_position * Vector3(1, 0, 1))
	_blast.reset_physics_interpolation()
	_blast.play()
