@tool
@abstract
class_name BrasaBody
extends BrasaShape
## An emitter or a collider, which can take its shape from one of Godot's nodes.

## A [CollisionShape3D], or a [MeshInstance3D] that may be skinned. It then has that node's shape
## and place, and not its own. Each triangle costs time, so a mesh should be a coarse one.
@export var source: Node3D:
	set(value):
		source = value
		_follower = null
		_send_shape()
		_wake()
		notify_property_list_changed()
		update_configuration_warnings()

var _follower: BrasaShapeSource


func _validate_property(property: Dictionary) -> void:
	super(property)
	if property.name == &"source":
		property.hint_string = "CollisionShape3D,MeshInstance3D"
	elif property.name == &"shape" and is_instance_valid(source):
		property.usage = PROPERTY_USAGE_NO_EDITOR


func _get_configuration_warnings() -> PackedStringArray:
	if is_instance_valid(source) and not (source is CollisionShape3D or source is MeshInstance3D):
		return ["The source must be a CollisionShape3D or a MeshInstance3D."]
	return []


func _exit() -> void:
	super()
	_follower = null


func _before_step() -> void:
	super()
	if _follower == null and is_instance_valid(source):
		_follower = BrasaShapeSource.new(source, _world.context, _actor)
	if _follower != null:
		_follower.update()
		_wake()


func _send(parameter: StringName, value: Variant) -> void:
	if _follower == null or parameter not in BrasaShapeSource.PARAMETERS:
		super(parameter, value)


func _send_shape() -> void:
	if _actor != 0:
		_world.context.follow(_actor, self)
	for parameter: StringName in BrasaShapeSource.PARAMETERS:
		_send(parameter, get(parameter))


func _lengths() -> Array:
	return [] if is_instance_valid(source) else super()
