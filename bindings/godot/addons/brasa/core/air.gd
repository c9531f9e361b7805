@tool
class_name BrasaAir
extends RefCounted
# Gives the smoke the environment's ambient light and fog.

const _PANORAMA: Vector2i = Vector2i(16, 8)

# Whether the environment cuts light off at white, with neither a tone curve nor glow.
var clips: bool = true

var _context: BrasaContext
var _world_3d: World3D
var _actor: int
var _ambient: Color = Color.BLACK
var _fog: Color = Color.TRANSPARENT
var _sky_state: Array = []
var _sky_colour: Color = Color.BLACK
var _is_sky_stale: bool = false


func _init(context: BrasaContext, world_3d: World3D) -> void:
	_context = context
	_world_3d = world_3d
	_actor = context.add_part("light", "the ambient light")
	context.set_parameter(_actor, "type", BrasaLamps.Type.AMBIENT)
	context.set_parameter(_actor, "intensity", 0.0)


func update(camera: Camera3D, sun: DirectionalLight3D) -> void:
	var environment: Environment = camera.environment if camera != null else null
	environment = environment if environment != null else _world_3d.environment
	environment = environment if environment != null else _world_3d.fallback_environment
	clips = environment == null or (
		environment.tonemap_mode == Environment.TONE_MAPPER_LINEAR and not environment.glow_enabled
	)

	var ambient: Color = _ambient_of(environment, sun)
	if ambient != _ambient:
		_ambient = ambient
		var peak: float = maxf(maxf(ambient.r, ambient.g), maxf(ambient.b, 1e-6))
		_context.set_parameter(_actor, "colour", (ambient / peak).linear_to_srgb())
		_context.set_parameter(_actor, "intensity", peak)
	var fog: Color = _fog_of(environment)
	if fog != _fog:
		_fog = fog
		_context.set_fog(fog, fog.a)


func _ambient_of(environment: Environment, sun: DirectionalLight3D) -> Color:
	if environment == null:
		return RenderingServer.get_default_clear_color().srgb_to_linear()
	var own: Color = environment.ambient_light_color.srgb_to_linear()
	var energy: float = environment.background_energy_multiplier
	match environment.ambient_light_source:
		Environment.AMBIENT_SOURCE_DISABLED:
			return Color.BLACK
		Environment.AMBIENT_SOURCE_COLOR:
			return own * environment.ambient_light_energy
		Environment.AMBIENT_SOURCE_BG when environment.background_mode == Environment.BG_CLEAR_COLOR:
			return RenderingServer.get_default_clear_color().srgb_to_linear() * energy
		Environment.AMBIENT_SOURCE_BG when environment.background_mode == Environment.BG_COLOR:
			return environment.background_color.srgb_to_linear() * energy
		Environment.AMBIENT_SOURCE_BG when environment.background_mode != Environment.BG_SKY:
			return Color.BLACK
	var sky: Color = _mean_of(environment.sky, sun) * energy
	return (own * environment.ambient_light_energy).lerp(sky, environment.ambient_light_sky_contribution)


# Reading a sky waits for the GPU, so it is done only for another sky, or a sun that has moved far.
func _mean_of(sky: Sky, sun: DirectionalLight3D) -> Color:
	if sky == null:
		return Color.BLACK
	var state: Array = [sky, sky.sky_material, snappedf(sun.global_basis.z.y, 0.15) if sun else 0.0]
	# A sky is drawn after it changes, so it is read at the next review. The first is also read at once.
	var must_read: bool = _sky_state.is_empty() or (_is_sky_stale and state == _sky_state)
	_is_sky_stale = _is_sky_stale or state != _sky_state
	if must_read:
		var panorama: Image = RenderingServer.sky_bake_panorama(sky.get_rid(), 1.0, false, _PANORAMA)
		if panorama != null:
			_sky_colour = _mean_over_sphere(panorama)
			_is_sky_stale = state != _sky_state
	_sky_state = state
	return _sky_colour


static func _mean_over_sphere(panorama: Image) -> Color:
	var sum: Color = Color(0, 0, 0, 0)
	for y: int in _PANORAMA.y:
		for x: int in _PANORAMA.x:
			sum += Color(panorama.get_pixel(x, y), 1.0) * sin(PI * (y + 0.5) / _PANORAMA.y)
	return sum / sum.a


# Its alpha is the density. Depth fog is matched halfway through its range.
static func _fog_of(environment: Environment) -> Color:
	if environment == null or not environment.fog_enabled:
		return Color.TRANSPARENT
	var density: float = environment.fog_density
	if environment.fog_mode == Environment.FOG_MODE_DEPTH:
		var share: float = minf(density * pow(0.5, environment.fog_depth_curve), 0.99)
		var middle: float = 0.5 * (environment.fog_depth_begin + environment.fog_depth_end)
		density = -log(1.0 - share) / maxf(middle, 0.01)
	return Color(environment.fog_light_color.srgb_to_linear() * environment.fog_light_energy, density)
