@tool
extends RefCounted
# Gives a gas and its emitters the defaults of scene format 2, by reading them as a scene of that format.

# What the choices depend on.
const _DECISIVE: Array[StringName] = [
	&"radius", &"height", &"size", &"fuel", &"outward_speed", &"expansion", &"once", &"start", &"stop"
]


# Returns the fault, or an empty string.
static func fit(gas: BrasaGas, emitters: Array[Node]) -> String:
	var fresh_gas: BrasaGas = BrasaGas.new()
	var fresh_emitter: BrasaEmitter = BrasaEmitter.new()
	var text: String = "format = 2\n[gas.gas]\nsize = %s\n" % _toml(gas.size)
	for index: int in emitters.size():
		var emitter: BrasaEmitter = emitters[index]
		var shape: String = BrasaEmitter.Shape.find_key(emitter.shape)
		text += '[emitter.e%d]\nshape = "%s"\n' % [index, shape.to_lower()]
		for key: StringName in _DECISIVE:
			if not _is_open(emitter, fresh_emitter, key):
				text += "%s = %s\n" % [key, _toml(emitter.get(key))]
	var scene: BrasaLoadedScene = BrasaLoadedScene.new()
	var fault: String = scene.load(text.to_utf8_buffer(), gas.name, [], Callable())
	if fault.is_empty():
		_apply(gas, fresh_gas, scene.get_values("gas", true))
		for index: int in emitters.size():
			_apply(emitters[index] as BrasaPart, fresh_emitter, scene.get_values("e%d" % index, false))
	fresh_gas.free()
	fresh_emitter.free()
	return fault


# Whether the user has left it alone, since the node was made or last fitted. `fresh` has the defaults.
static func _is_open(part: BrasaPart, fresh: BrasaPart, key: StringName) -> bool:
	return part.get(key) == part._fitted.get(key, fresh.get(key))


static func _apply(part: BrasaPart, fresh: BrasaPart, values: Array) -> void:
	for pair: Array in values:
		var key: StringName = pair[0]
		if key not in part._parameters() or not _is_open(part, fresh, key):
			continue
		if is_equal_approx(_number(pair[1]), _number(fresh.get(key))):
			part.set(key, fresh.get(key))
			part._fitted.erase(key)
		else:
			part.set(key, pair[1])
			part._fitted[key] = part.get(key)


static func _number(value: Variant) -> float:
	return (value as Color).r if value is Color else type_convert(value, TYPE_FLOAT)


static func _toml(value: Variant) -> String:
	return "[%s, %s, %s]" % [value[0], value[1], value[2]] if value is Vector3 else str(value)
