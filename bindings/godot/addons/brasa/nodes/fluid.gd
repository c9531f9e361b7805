@tool
@abstract
class_name BrasaFluid
extends BrasaPart
## A gas or a liquid. Its box is centred on the node, and does not scale. Only a liquid's turns.


func _notification(what: int) -> void:
	if what == NOTIFICATION_VISIBILITY_CHANGED:
		_restart(0.0)


func _enter() -> void:
	super()
	_send_space()
	if _world != null:
		_world.find_targets()


func _send_space() -> void:
	if _actor != 0:
		_world.context.set_own_space(_actor, _effect != null and _effect.local_coords)


func _exit() -> void:
	super()
	if _world != null:
		_world.find_targets()


func _refresh_playback() -> void:
	super()
	if _world != null:
		_world.lamps.set_shown(self, _is_shown())
