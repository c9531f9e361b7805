@tool
class_name BrasaLamps
extends RefCounted
# Lights the smoke with those of Godot's lights that give it most.

# So that a level with hundreds costs no more in a frame.
const _RATED_AT_ONCE: int = 8
# Gas rises, so its light is judged this far above its node.
const _ABOVE: Vector3 = Vector3(0, 0.5, 0)
const _NEAREST: float = 0.3

enum Type { DIRECTIONAL, AMBIENT, POINT, SPOT }


class Lamp:
	var light: Light3D
	# The effect that gets most from it, and how much.
	var lit: BrasaNode
	var strength: float = 0.0
	var actor: int = 0
	var sent: Array = []


# The brightest directional light, or null.
var sun: DirectionalLight3D

var _context: BrasaContext
var _world_3d: World3D
var _all: Array[Lamp] = []
var _unrated: Array[Lamp] = []
var _chosen: Array[Lamp] = []
var _shown: Array[BrasaNode] = []
var _next: int = 0
var _must_choose: bool = false


func _init(context: BrasaContext, world_3d: World3D) -> void:
	_context = context
	_world_3d = world_3d


func add(light: Light3D) -> void:
	if light.get_viewport().find_world_3d() != _world_3d or _find(light) >= 0:
		return
	var lamp: Lamp = Lamp.new()
	lamp.light = light
	_all.append(lamp)
	_unrated.append(lamp)


func remove(light: Light3D) -> void:
	var index: int = _find(light)
	if index < 0:
		return
	var lamp: Lamp = _all.pop_at(index)
	_unrated = _unrated.filter(func(other: Lamp) -> bool: return other != lamp)
	_chosen.erase(lamp)
	_turn_off(lamp)
	sun = null if sun == light else sun
	_must_choose = true


# Lamps are chosen for the nodes that show gas.
func set_shown(node: BrasaNode, is_shown: bool) -> void:
	if is_shown == (node in _shown):
		return
	if is_shown:
		_shown.append(node)
		_unrated = _all.duplicate()
		return
	_shown.erase(node)
	for lamp: Lamp in _all:
		if lamp.lit == node:
			lamp.lit = null
			_unrated.append(lamp)


# Has the next update look at a few lamps again, in turn.
func review() -> void:
	for i: int in mini(_RATED_AT_ONCE, _all.size()):
		_next = (_next + 1) % _all.size()
		_unrated.append(_all[_next])


func update(most: int) -> void:
	if not _unrated.is_empty():
		var places: PackedVector3Array = []
		for node: BrasaNode in _shown:
			places.append(node.global_position + _ABOVE)
		for lamp: Lamp in _unrated:
			_rate(lamp, places)
		_unrated.clear()
	if _must_choose or _chosen.size() > most:
		_choose(most)
	for lamp: Lamp in _chosen:
		_send(lamp)


func _find(light: Light3D) -> int:
	return _all.find_custom(func(lamp: Lamp) -> bool: return lamp.light == light)


func _rate(lamp: Lamp, places: PackedVector3Array) -> void:
	var place: Vector3 = lamp.light.global_position
	var nearest: float = INF
	lamp.lit = null
	for i: int in places.size():
		if place.distance_to(places[i]) < nearest:
			nearest = place.distance_to(places[i])
			lamp.lit = _shown[i]
	var strength: float = _energy_at(lamp.light, nearest) if lamp.lit != null else 0.0
	strength *= lamp.light.light_color.get_luminance()
	if absf(strength - lamp.strength) > 0.1 * lamp.strength:
		lamp.strength = strength
		_must_choose = true


func _choose(most: int) -> void:
	_must_choose = false
	var ranked: Array[Lamp] = _all.filter(func(lamp: Lamp) -> bool: return lamp.strength > 0.0)
	ranked.sort_custom(func(one: Lamp, other: Lamp) -> bool: return one.strength > other.strength)
	sun = null
	for lamp: Lamp in ranked:
		if sun == null:
			sun = lamp.light as DirectionalLight3D
	ranked.resize(mini(ranked.size(), most))
	for lamp: Lamp in _chosen:
		if lamp not in ranked:
			_turn_off(lamp)
	_chosen = ranked


func _turn_off(lamp: Lamp) -> void:
	if lamp.actor != 0:
		_context.remove(lamp.actor)
	lamp.actor = 0
	lamp.sent = []


# As Godot's own shaders work it out, but for a spot's cone.
static func _energy_at(light: Light3D, distance: float) -> float:
	if light.light_negative or not light.is_visible_in_tree():
		return 0.0
	if light is DirectionalLight3D:
		var mode: int = (light as DirectionalLight3D).sky_mode
		return 0.0 if mode == DirectionalLight3D.SKY_MODE_SKY_ONLY else light.light_energy
	var window: float = maxf(1.0 - pow(distance / light.get_param(Light3D.PARAM_RANGE), 4.0), 0.0)
	var decay: float = pow(maxf(distance, _NEAREST), -light.get_param(Light3D.PARAM_ATTENUATION))
	return light.light_energy * window * window * decay


# Brasa's lamps fall off with the square of the distance, so each gets the intensity that gives its
# nearest effect what Godot would.
func _send(lamp: Lamp) -> void:
	var light: Light3D = lamp.light
	if lamp.actor == 0:
		lamp.actor = _context.add_part("light", light.name)
		_context.follow(lamp.actor, light)
		var type: Type = Type.SPOT if light is SpotLight3D else Type.POINT
		_context.set_parameter(lamp.actor, "type", Type.DIRECTIONAL if light is DirectionalLight3D else type)
		_context.set_parameter(lamp.actor, "direction", Vector3.FORWARD)
		_context.set_parameter(lamp.actor, "radius", _NEAREST)
	var distance: float = 1.0
	if light is not DirectionalLight3D and lamp.lit != null:
		distance = maxf(light.global_position.distance_to(lamp.lit.global_position + _ABOVE), _NEAREST)
	var intensity: float = _energy_at(light, distance) * distance * distance
	var values: Array = [intensity, light.light_color, 2.0 * light.get_param(Light3D.PARAM_SPOT_ANGLE)]
	if values != lamp.sent:
		lamp.sent = values
		_context.set_parameter(lamp.actor, "intensity", values[0])
		_context.set_parameter(lamp.actor, "colour", values[1])
		_context.set_parameter(lamp.actor, "angle", values[2])
