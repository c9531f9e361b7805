@tool
@abstract
class_name BrasaShape
extends BrasaPart
## An emitter, a collider, a force or a particle system.

# The lengths that each shape uses, by the order of the enum `Shape`.
const _LENGTHS: Array[Array] = [
	[&"radius"], [&"size"], [&"size", &"thickness"], [&"radius", &"height"], [&"radius", &"height"], [], [], []
]

## The [BrasaGas], [BrasaLiquid] or [BrasaEffect] that it acts on. Without one, that is the nearest
## of those above it. A collider or a force that has none acts on every gas that it touches.
@export var target: BrasaNode:
	set(value):
		target = value
		_ask_for_target()
		update_configuration_warnings()


func _validate_property(property: Dictionary) -> void:
	var length: StringName = &"size" if property.name == _box_property() else property.name
	if property.name in [&"radius", &"height", &"thickness", _box_property()] and length not in _lengths():
		property.usage = PROPERTY_USAGE_NO_EDITOR
	elif property.name == &"target":
		property.hint_string = "BrasaGas,BrasaLiquid,BrasaEffect"


func _send(parameter: StringName, value: Variant) -> void:
	super(parameter, value)
	if parameter == &"shape":
		notify_property_list_changed()


func _lengths() -> Array:
	var shape: int = get(&"shape")
	return _LENGTHS[clampi(shape, 0, _LENGTHS.size() - 1)]


func _find_target() -> int:
	var found: BrasaNode = _target_node()
	if found == null:
		return 0
	if found is BrasaEffect and found._actor == 0:
		var own: Array[BrasaPart] = (found as BrasaEffect)._parts.filter(BrasaEffect._is_fluid)
		found = own[0] if not own.is_empty() else found
	return found._actor if found._actor != 0 and found._world == _world else -1


func _target_node() -> BrasaNode:
	if is_instance_valid(target):
		return target
	var above: Node = get_parent()
	while above != null and not (above is BrasaFluid or above is BrasaEffect):
		above = above.get_parent()
	return above as BrasaNode
