@tool
@icon("../editor/force.svg")
class_name BrasaForce
extends "../generated/force.gd"
## Wind, drag, turbulence, a vortex or a blast, within a shape or everywhere.
