@tool
@icon("../editor/drop.svg")
class_name BrasaLiquid
extends "../generated/liquid.gd"
## Water, or something thicker, in a box.
##
## A [BrasaEmitter] under it pours. Moving the node empties the box.
