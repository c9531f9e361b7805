@tool
@icon("../editor/drop.svg")
class_name BrasaLiquid
extends "../generated/liquid.gd"
## Water, or something thicker.
##
## A [BrasaEmitter] under it pours. Its box moves and turns with the node, and the liquid sloshes.
## A size of zero gives no box.
