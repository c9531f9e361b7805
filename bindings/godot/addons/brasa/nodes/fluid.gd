@tool
@abstract
class_name BrasaFluid
extends BrasaPart
## A gas or a liquid. Its box is centred on the node, and neither turns nor scales.


func _notification(what: int) -> void:
	if what == NOTIFICATION_VISIBILITY_CHANGED:
		_restart(0.0)


func _enter() -> void:
	super()
	if _world != null:
		_world.find_targets()


func _exit() -> void:
	super()
	if _world != null:
		_world.find_targets()


func _refresh_playback() -> void:
	super()
	if _world != null:
		_world.lamps.set_shown(self, _is_shown())
