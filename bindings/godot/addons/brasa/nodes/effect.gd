@tool
@icon("../editor/flame.svg")
class_name BrasaEffect
extends BrasaNode
## Plays fire, smoke or a liquid: a preset, a scene file, or the Brasa nodes under it.
##
## With none of those, it plays a campfire. Its emitters follow it and leave their gas behind.

## Emitted when it has faded out, after [method stop] or at the end of a [member one_shot].
signal finished

enum State { STOPPED, PLAYING, FADING }

## One of the effects that come with Brasa.
@export var preset: String = "":
	set(value):
		preset = value
		_ask_to_load()

## A Brasa scene file, which takes the place of [member preset]. It reloads when it is saved.
@export_file_path("*.toml") var scene_file: String = "":
	set(value):
		scene_file = value
		_ask_to_load()

## Changes to the preset or the file, each as [code]NODE.KEY=VALUE[/code]:
## [code]fire.wind=1,0,0[/code]. A script must assign the whole array.
@export var overrides: PackedStringArray = []:
	set(value):
		overrides = value
		_ask_to_load()

## Whether it starts when it first enters the tree. In the editor it always plays.
@export var autoplay: bool = true

## Whether it stops by itself after [member duration]. If not, a burst repeats.
@export var one_shot: bool = false:
	set(value):
		one_shot = value
		set_process_internal(true)

## The length of a one-shot or a burst, before its fade. 0 takes the scene's own.
@export_range(0, 60, 0.01, "or_greater", "suffix:s") var duration: float = 0.0

## How long its smoke takes to fade once it has stopped.
@export_range(0, 10, 0.01, "or_greater", "suffix:s") var fade_out: float = 1.5

## Simulates this long when it starts, so that it appears already burning. That frame takes longer.
@export_range(0, 10, 0.01, "suffix:s") var warm_up: float = 0.0

## Whether the gas moves along with the node and leaves no trail. Colliders and forces outside the
## effect then pass through it. A scaled effect is always like this.
@export var local_coords: bool = false:
	set(value):
		local_coords = value
		for part: BrasaPart in _parts.filter(_is_fluid):
			(part as BrasaFluid)._send_space()
		_ask_to_load()

## Scales the light that its fire sheds on Godot's surfaces.
@export_range(0, 16, 0.01, "or_greater") var light_energy: float = 1.0:
	set(value):
		light_energy = value
		_send_light()

## Whether that light casts shadows.
@export var light_shadows: bool = false:
	set(value):
		light_shadows = value
		_send_light()

## Shown where Brasa cannot run: the scene that [code]brasa flipbook --engine godot[/code] writes.
@export var flipbook: PackedScene

# Saved with the node, so that an export finds the file and a move in the editor is followed.
@export_storage var _scene: BrasaScene:
	set(value):
		if _scene != null:
			_scene.changed.disconnect(_ask_to_load)
		_scene = value
		if _scene != null:
			_scene.changed.connect(_ask_to_load)
			if scene_file != _scene.resource_path:
				scene_file = _scene.resource_path

var _state: State = State.STOPPED
var _time: float = 0.0
var _opacity: float = 1.0
var _has_entered: bool = false
var _repeats: bool = false
var _fault: String = ""
var _must_load: bool = true
# Held so that other effects can share it.
var _loaded: BrasaLoadedScene
var _scene_duration: float = 1.0
var _is_steady: bool = true
var _parts: Array[BrasaPart] = []
var _stand_in: BrasaFlipbook


## Starts it. A steady effect that is fading burns on.
func play() -> void:
	if _state == State.STOPPED or (_state == State.FADING and not _is_steady):
		restart()
	elif _state == State.FADING:
		_time = 0.0
		_change_state(State.PLAYING)


## Turns its emitters off. It fades over [member fade_out], and then emits [signal finished].
func stop() -> void:
	_repeats = false
	if _state == State.PLAYING:
		_time = 0.0
		_change_state(State.FADING)


## Clears its gas, and starts it from the beginning.
func restart() -> void:
	_time = 0.0
	_change_state(State.PLAYING)
	_clear(warm_up)


func teleport() -> void:
	super()
	for part: BrasaPart in _parts:
		part.teleport()


## True from its start until [signal finished].
func is_playing() -> bool:
	return _state != State.STOPPED


## The names that [member preset] takes.
static func get_presets() -> PackedStringArray:
	return BrasaLoadedScene.get_preset_names().split(",")


func _notification(what: int) -> void:
	if what == NOTIFICATION_INTERNAL_PROCESS:
		_advance(get_process_delta_time())
	elif what == NOTIFICATION_VISIBILITY_CHANGED and is_inside_tree():
		_clear(warm_up)


func _validate_property(property: Dictionary) -> void:
	if property.name == "preset":
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = BrasaLoadedScene.get_preset_names()


func _get_configuration_warnings() -> PackedStringArray:
	return [] if _fault.is_empty() else [_fault]


func _enter() -> void:
	_ask_to_load()
	if _world == null and flipbook != null:
		_stand_in = BrasaFlipbook.new(flipbook)
		add_child(_stand_in, false, Node.INTERNAL_MODE_BACK)
	if (autoplay and not _has_entered) or Engine.is_editor_hint():
		play()
	_has_entered = true


func _exit() -> void:
	if _stand_in != null:
		_stand_in.queue_free()
		_stand_in = null


func _before_step() -> void:
	if _must_load:
		_load()


func _send_light() -> void:
	if _actor != 0:
		_world.context.set_fire_light(_actor, get_world_3d().scenario, light_energy, light_shadows)
	for part: BrasaPart in _parts:
		part._send_light()


func _is_shown() -> bool:
	return _state != State.STOPPED and is_visible_in_tree()


func _refresh_playback() -> void:
	if _actor != 0:
		var paused: bool = not (_is_shown() and can_process())
		_world.context.set_playback(_actor, paused, _state == State.PLAYING, _opacity)
	if _world != null:
		_world.lamps.set_shown(self, _actor != 0 and _is_shown())
	for part: BrasaPart in _parts:
		part._refresh_playback()
	if _stand_in != null:
		_stand_in.show_moment(_is_shown(), _opacity)


func _change_state(state: State) -> void:
	_state = state
	_opacity = 1.0
	set_process_internal(true)
	if is_inside_tree():
		_refresh_playback()


func _clear(seconds: float) -> void:
	var owed: float = seconds if is_inside_tree() and _is_shown() else 0.0
	if _actor != 0:
		_world.context.restart(_actor, owed)
	for part: BrasaPart in _parts:
		part._restart(owed)
	if _stand_in != null:
		_stand_in.restart()


func _advance(interval: float) -> void:
	if _must_load:
		_load()
	var ends: bool = one_shot or not _is_steady
	if _state == State.STOPPED or (_state == State.PLAYING and not ends and _stand_in == null):
		set_process_internal(false)
		return
	_time += interval
	if _stand_in != null:
		_stand_in.advance(interval)
	if _state == State.PLAYING:
		if ends and _time >= (duration if duration > 0.0 else _scene_duration):
			stop()
			_repeats = not one_shot
	elif _time < fade_out:
		_opacity = smoothstep(fade_out, 0.0, _time)
		_refresh_playback()
	else:
		_end_fade()


func _end_fade() -> void:
	if (_repeats and not one_shot) or Engine.is_editor_hint():
		restart()
		return
	_change_state(State.STOPPED)
	_clear(0.0)
	finished.emit()


func _ask_to_load() -> void:
	_must_load = true
	set_process_internal(true)
	_wake()


# A fault leaves what was playing as it is, so that a typing error in a saved file costs nothing.
func _load() -> void:
	var loaded: BrasaLoadedScene = null
	var fault: String = ""
	var changes: PackedStringArray = Array(overrides).filter(func(line: String) -> bool: return not line.is_empty())
	_scene = BrasaScene.open(scene_file)
	if not scene_file.is_empty():
		loaded = BrasaLoadedScene.new()
		fault = _scene.read(loaded, changes) if _scene != null else "cannot read " + scene_file
	elif _has_own_scene():
		var chosen: String = preset if preset else "campfire"
		loaded = BrasaPresets.find(chosen, changes)
		if loaded == null:
			loaded = BrasaLoadedScene.new()
			fault = BrasaPresets.read(chosen, loaded, changes)
	_must_load = false
	if fault != _fault and not fault.is_empty():
		push_error("Brasa: %s: %s" % [_label(), fault])
	_fault = fault
	update_configuration_warnings()
	if not fault.is_empty():
		return
	_loaded = loaded
	_scene_duration = loaded.get_duration() if loaded != null else 1.0
	_is_steady = loaded == null or loaded.is_steady()
	if _world != null:
		_set_actor(0)
		if loaded != null:
			var has_colliders: bool = _scene != null or preset in BrasaPresets.NEED_COLLIDERS
			_set_actor(_world.context.add_instance(loaded, local_coords, has_colliders, _label()))
		_send_light()
		_world.find_targets()
	_refresh_playback()
	_clear(warm_up)


func _add_part(part: BrasaPart) -> void:
	_parts.append(part)
	_note_change_of(part)


func _remove_part(part: BrasaPart) -> void:
	_parts.erase(part)
	_note_change_of(part)


# The first gas or particles under it take the campfire's place.
func _note_change_of(part: BrasaPart) -> void:
	if _is_played(part) and _has_own_scene() != (_actor != 0) and _world != null:
		_ask_to_load()


func _has_own_scene() -> bool:
	return not (preset.is_empty() and scene_file.is_empty() and _parts.any(_is_played))


func _has_gas() -> bool:
	return _has_own_scene() or _parts.any(_is_fluid)


static func _is_played(part: BrasaPart) -> bool:
	return part is BrasaFluid or part is BrasaParticles


static func _is_fluid(part: BrasaPart) -> bool:
	return part is BrasaFluid
