@tool
@icon("../editor/smoke.svg")
class_name BrasaGas
extends "../generated/gas.gd"
## Fire and smoke: where they are simulated, how they behave, and how they look.
##
## Put a [BrasaEmitter] under it. A gradient for [code]flame_ramp[/code] runs from 0 to 8000 K,
## and has up to 8 points.

const Fitting := preload("../core/fitting.gd")

const _HOTTEST: float = 8000.0

@export_tool_button("Fit to emitters") var _fit_button: Callable = fit_to_emitters

var _watched_ramp: Gradient


## Gives it, and the emitters under it, values that suit their size: those of a scene file in
## format 2. Properties that you have changed stay as they are.
func fit_to_emitters() -> void:
	var fault: String = Fitting.fit(self, find_children("*", "BrasaEmitter", true, false))
	if not fault.is_empty():
		push_error("Brasa: " + fault)


func _enter() -> void:
	super()
	_send_light()


func _send_light() -> void:
	if _actor == 0:
		return
	var energy: float = _effect.light_energy if _effect != null else 1.0
	var shadows: bool = _effect != null and _effect.light_shadows
	_world.context.set_fire_light(_actor, get_world_3d().scenario, energy, shadows)


func _send(parameter: StringName, value: Variant) -> void:
	if parameter != &"flame_ramp":
		super(parameter, value)
		return
	if _watched_ramp != flame_ramp:
		if _watched_ramp != null:
			_watched_ramp.changed.disconnect(_resend_ramp)
		_watched_ramp = flame_ramp
		if _watched_ramp != null:
			_watched_ramp.changed.connect(_resend_ramp)
	var stops: PackedFloat32Array = []
	for point: int in flame_ramp.get_point_count() if flame_ramp != null else 0:
		var colour: Color = flame_ramp.get_color(point).clamp().srgb_to_linear().clamp()
		stops.append_array([flame_ramp.get_offset(point) * _HOTTEST, colour.r, colour.g, colour.b])
	super(parameter, stops.to_byte_array())


func _resend_ramp() -> void:
	_send(&"flame_ramp", flame_ramp)
