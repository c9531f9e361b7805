@tool
@abstract
class_name BrasaPart
extends BrasaNode
## A node that is one gas, liquid, emitter, collider, force, particle system or probe.
##
## Under a [BrasaEffect], it starts, stops and fades with that.

# What BrasaGas.fit_to_emitters() has set, and may so set again.
@export_storage var _fitted: Dictionary[StringName, Variant] = {}

var _must_find_target: bool = false


# These two come from the parameter table.
@abstract func _kind() -> String


@abstract func _parameters() -> Array[StringName]


func _enter() -> void:
	if _effect != null:
		_effect._add_part(self)
	if _world == null:
		return
	_set_actor(_world.context.add_part(_kind(), _label()))
	for parameter: StringName in _parameters():
		_send(parameter, get(parameter))
	_ask_for_target()


func _exit() -> void:
	if _effect != null:
		_effect._remove_part(self)


func _before_step() -> void:
	if _must_find_target:
		_must_find_target = false
		_world.context.set_target(_actor, _find_target())


func _refresh_playback() -> void:
	if _actor == 0:
		return
	var emitting: bool = _is_shown() and (_effect == null or _effect._state == _effect.State.PLAYING)
	var opacity: float = _effect._opacity if _effect != null else 1.0
	_world.context.set_playback(_actor, not (_is_shown() and can_process()), emitting, _opacity_from(opacity))


func _opacity_from(of_effect: float) -> float:
	return of_effect


# The property that holds the sides of its box.
func _box_property() -> StringName:
	return &"size"


func _is_shown() -> bool:
	return is_visible_in_tree() and (_effect == null or _effect.is_playing())


func _restart(warm_up: float) -> void:
	if _actor != 0:
		_world.context.restart(_actor, warm_up)


func _ask_for_target() -> void:
	_must_find_target = true
	_wake()


func _send_light() -> void:
	pass


# The actor whose gas it acts on: 0 for every gas, or -1 for none.
func _find_target() -> int:
	return 0


func _send(parameter: StringName, value: Variant) -> void:
	if _actor != 0:
		_world.context.set_parameter(_actor, parameter, value)
	if Engine.is_editor_hint():
		update_gizmos()
