@tool
@abstract
class_name BrasaNode
extends Node3D
## What all of Brasa's nodes share.
##
## They use only [method Object._notification], so a script that extends one need not call
## [code]super()[/code] in its own [code]_ready()[/code] or [code]_process()[/code].

# Null outside the tree, and where Brasa cannot run.
var _world: BrasaWorld
# The id of what this node has in that world's context, or 0.
var _actor: int = 0
var _effect: BrasaEffect


## Call it after moving the node a long way, so that it leaves no trail and gives no push.
func teleport() -> void:
	if _actor != 0:
		_world.context.teleport(_actor)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_WORLD:
			_effect = _find_above(BrasaEffect) as BrasaEffect
			_world = BrasaWorld.join(self)
			_enter()
			_refresh_playback()
		NOTIFICATION_EXIT_WORLD:
			_exit()
			_set_actor(0)
			if _world != null:
				_world.leave(self)
			_world = null
			_effect = null
		NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED, NOTIFICATION_VISIBILITY_CHANGED:
			if is_inside_tree():
				_refresh_playback()
		NOTIFICATION_RESET_PHYSICS_INTERPOLATION:
			teleport()


func _enter() -> void:
	pass


func _exit() -> void:
	pass


# Called in the frame after _wake(), once every script has moved its nodes.
func _before_step() -> void:
	pass


# Tells the actor whether it is paused, emitting or fading.
@abstract func _refresh_playback() -> void


func _set_actor(actor: int) -> void:
	if _actor != 0:
		_world.context.remove(_actor)
	_actor = actor
	if _actor != 0:
		_world.context.follow(_actor, self)


func _wake() -> void:
	if _world != null:
		_world.wake(self)


func _find_above(type: Script) -> Node:
	var above: Node = get_parent()
	while above != null and not is_instance_of(above, type):
		above = above.get_parent()
	return above


# Names the node in messages. In the editor, a path from the root would list its docks.
func _label() -> String:
	return String(name) if Engine.is_editor_hint() else String(get_path())
