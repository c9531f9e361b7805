@tool
class_name BrasaFireLight
extends RefCounted
# The omni light that stands for an effect's fire. It is no node, so it never lights the smoke twice.

# The light ends where it would show a white wall at this level.
const _FAINTEST: float = 0.002

var _light: RID = RenderingServer.omni_light_create()
var _instance: RID
var _is_lit: bool = false
var _has_shadows: bool = false
var _reach: float = 0.0


func _init(world_3d: World3D) -> void:
	_instance = RenderingServer.instance_create2(_light, world_3d.scenario)
	RenderingServer.instance_set_visible(_instance, false)
	RenderingServer.light_set_param(_light, RenderingServer.LIGHT_PARAM_ATTENUATION, 2.0)
	# As an OmniLight3D has them; the server's own defaults differ.
	RenderingServer.light_set_param(_light, RenderingServer.LIGHT_PARAM_SHADOW_BIAS, 0.1)
	RenderingServer.light_set_param(_light, RenderingServer.LIGHT_PARAM_SHADOW_BLUR, 1.0)
	RenderingServer.light_omni_set_shadow_mode(_light, RenderingServer.LIGHT_OMNI_SHADOW_CUBE)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		RenderingServer.free_rid(_instance)
		RenderingServer.free_rid(_light)


# `fire` is from BrasaContext.get_fire_light().
func follow(fire: Projection, energy: float, shadows: bool) -> void:
	var peak: float = maxf(maxf(fire.y.x, fire.y.y), fire.y.z)
	# Godot's energy is what a white surface shows from 1 m.
	var strength: float = energy * peak / PI
	if (strength > 1e-5) != _is_lit:
		_is_lit = not _is_lit
		RenderingServer.instance_set_visible(_instance, _is_lit)
	if not _is_lit:
		return
	var colour: Color = Color(fire.y.x / peak, fire.y.y / peak, fire.y.z / peak)
	var place: Vector3 = Vector3(fire.x.x, fire.x.y, fire.x.z)
	RenderingServer.light_set_color(_light, colour.linear_to_srgb())
	RenderingServer.light_set_param(_light, RenderingServer.LIGHT_PARAM_ENERGY, strength)
	RenderingServer.instance_set_transform(_instance, Transform3D(Basis.IDENTITY, place))
	# Another range makes Godot look again for what the light touches, so it does not follow a flicker.
	var reach: float = sqrt(strength / _FAINTEST)
	if reach > _reach or reach < 0.5 * _reach:
		_reach = 1.3 * reach
		RenderingServer.light_set_param(_light, RenderingServer.LIGHT_PARAM_RANGE, _reach)
	if shadows != _has_shadows:
		_has_shadows = shadows
		RenderingServer.light_set_shadow(_light, shadows)
