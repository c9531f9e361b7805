@tool
class_name BrasaSettings
extends RefCounted
# The project's settings under "brasa/", and the part of a context that follows them.

const Table := preload("../generated/settings.gd")

# As in the table: a default, a hint and its text.
const OWN: Dictionary[String, Array] = {
	"world/brick_budget": [512.0, PROPERTY_HINT_RANGE, "16,16384,1,suffix:MiB"],
	"world/max_steps": [3, PROPERTY_HINT_RANGE, "1,16"],
	"world/level_of_detail": [true, PROPERTY_HINT_NONE, ""],
	"renderer/max_lamps": [4, PROPERTY_HINT_RANGE, "0,15"],
	"renderer/half_resolution": [false, PROPERTY_HINT_NONE, ""],
	"renderer/soften_highlights": [true, PROPERTY_HINT_NONE, ""],
}

var max_steps: int
var level_of_detail: bool
var max_lamps: int
var half_resolution: bool
var soften_highlights: bool

var _context: BrasaContext
var _actors: Dictionary[String, int] = {}


static func get_value(key: String) -> Variant:
	var described: Array = OWN[key] if key in OWN else Table.ALL[key]
	if not ProjectSettings.has_setting("brasa/" + key):
		return described[0]
	return ProjectSettings.get_setting_with_override("brasa/" + key)


# Shows them in the editor's Project Settings. Only those that differ from a default are saved.
static func declare() -> void:
	var all: Dictionary = Table.ALL.merged(OWN, true)
	for key: String in all:
		var path: String = "brasa/" + key
		var initial: Variant = all[key][0]
		if not ProjectSettings.has_setting(path):
			ProjectSettings.set_setting(path, initial)
		ProjectSettings.set_initial_value(path, initial)
		ProjectSettings.set_as_basic(path, true)
		ProjectSettings.add_property_info(
			{"name": path, "type": typeof(initial), "hint": all[key][1], "hint_string": all[key][2]}
		)


func _init(context: BrasaContext) -> void:
	_context = context
	for kind: String in ["world", "renderer"]:
		_actors[kind] = context.add_part(kind, "the project's settings")
	_send()
	ProjectSettings.settings_changed.connect(_send)


func _send() -> void:
	for key: String in Table.ALL:
		_context.set_parameter(_actors[key.get_base_dir()], key.get_file(), get_value(key))
	max_steps = get_value("world/max_steps")
	max_steps = clampi(max_steps, 1, 1000)
	level_of_detail = get_value("world/level_of_detail")
	max_lamps = get_value("renderer/max_lamps")
	max_lamps = clampi(max_lamps, 0, 15)
	half_resolution = get_value("renderer/half_resolution")
	soften_highlights = get_value("renderer/soften_highlights")
