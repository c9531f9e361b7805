@tool
@icon("../editor/collider.svg")
class_name BrasaCollider
extends "../generated/collider.gd"
## A solid. Gas and liquid flow around it, and are pushed when it moves.
##
## With [code]fuel[/code], it catches fire where the gas is hot enough, chars and burns out. What it
## reports is a few frames old.


## The share of its fuel that has burnt, from 0 to 1.
func get_burnt() -> float:
	return _burn_status().x


## The share of its surface that has flames.
func get_burning() -> float:
	return _burn_status().y


## Makes it whole, cold and dry again.
func refuel() -> void:
	_restart(0.0)


func _burn_status() -> Vector4:
	return _world.context.get_reading(_actor).w if _actor != 0 else Vector4.ZERO
