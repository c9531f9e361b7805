@tool
@icon("../editor/probe.svg")
class_name BrasaProbe
extends "../generated/probe.gd"
## Tells a script the heat, smoke and wind at the node, or their means over a box.
##
## A reading is two or three frames old. Until there is one, and where Brasa cannot run, it is that
## of still, clear air.

## In kelvin. The air is at 293, and a flame at 1000 to 2000.
var temperature: float:
	get:
		return _reading().x.x

## The smoke's density. 1 is thick.
var smoke: float:
	get:
		return _reading().x.z

## The fuel that is burning. It is above 0 in a flame.
var flame: float:
	get:
		return _reading().x.w

## The fuel that is left.
var fuel: float:
	get:
		return _reading().x.y

## The velocity of the gas, in metres a second.
var wind: Vector3:
	get:
		var flow: Vector4 = _reading().y
		return Vector3(flow.x, flow.y, flow.z)

## Of the hottest place in its box, in kelvin.
var peak_temperature: float:
	get:
		return _reading().z.x

## Of the thickest place in its box.
var peak_smoke: float:
	get:
		return _reading().z.y


## Whether a reading has arrived.
func has_reading() -> bool:
	return _reading().y.w != 0.0


func _reading() -> Projection:
	var latest: Projection = _world.context.get_reading(_actor) if _actor != 0 else Projection.ZERO
	if latest.y.w == 0.0:
		latest.x.x = BrasaSettings.get_value("world/ambient_temperature")
		latest.z.x = latest.x.x
	return latest
