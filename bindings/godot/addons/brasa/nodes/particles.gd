@tool
@icon("../editor/particles.svg")
class_name BrasaParticles
extends "../generated/particles.gd"
## Sparks, embers, ash or debris.
##
## Under a [BrasaGas] or a [BrasaEffect], beside a gas, or with a [member BrasaShape.target], they
## ride that gas, and can be born from its fire. Otherwise they fly in still air.


## Removes the particles, and starts [code]start[/code], [code]stop[/code] and
## [code]count[/code] again. Call it for each burst.
func restart() -> void:
	_restart(0.0)


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = []
	if _target_node() is BrasaLiquid:
		warnings.append("Particles can ride only a gas, and not a liquid.")
	elif _target_node() == null and (from_fire or trail_smoke > 0.0 or trail_fuel > 0.0):
		warnings.append("Birth from fire and trails need a gas. Put it under a BrasaGas.")
	return warnings


func _opacity_from(of_effect: float) -> float:
	return of_effect if _is_shown() else 0.0


func _box_property() -> StringName:
	return &"sides"


func _target_node() -> BrasaNode:
	var found: BrasaNode = super()
	if found is BrasaEffect and not (found as BrasaEffect)._has_gas():
		return null
	if found != null or get_parent() == null:
		return found
	for sibling: Node in get_parent().get_children():
		if sibling is BrasaGas:
			return sibling
	return null
