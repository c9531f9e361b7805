@tool
@icon("../editor/collider.svg")
class_name BrasaCollider
extends "../generated/collider.gd"
## A solid. Gas and liquid flow around it, and are pushed when it moves.
