@tool
@icon("../editor/emitter.svg")
class_name BrasaEmitter
extends "../generated/emitter.gd"
## Gives fuel, heat and smoke to a gas, or pours a liquid.
##
## Put it under a [BrasaGas], a [BrasaLiquid] or a [BrasaEffect], beside a gas or a liquid, or
## give it a [member BrasaShape.target].


func _get_configuration_warnings() -> PackedStringArray:
	var warnings: PackedStringArray = super()
	if _target_node() == null:
		warnings.append("It has nothing to fill. Put it under a BrasaGas or a BrasaLiquid.")
	return warnings


# One that filled every gas that it touches would light a fire in each one that has no box.
func _find_target() -> int:
	return super() if _target_node() != null else -1


func _target_node() -> BrasaNode:
	var found: BrasaNode = super()
	if found != null or get_parent() == null:
		return found
	for sibling: Node in get_parent().get_children():
		if sibling is BrasaFluid:
			return sibling
	return null
