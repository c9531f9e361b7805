@tool
class_name BrasaPresets
extends RefCounted
# The command line's presets are posed and sized for pictures. These changes put each at the origin,
# take its scenery away, and make it coarse enough for a game. Gases in bricks at one level of detail
# share their dispatches, so they all get the same.

const _SHARED: String = "fire.detail=2 fire.storage=bricks "

const _FOR_GAMES: Dictionary[String, String] = {
	"torch": _SHARED + "fire.voxel_size=0.02 handle.position=0,-0.23,0 handle.rotation=0,0,0 handle.enabled=false rag.enabled=false wall.enabled=false",
	"campfire": _SHARED + "fire.voxel_size=0.03",
}


# Returns the fault, or an empty string.
static func read(preset: String, into: BrasaLoadedScene, overrides: PackedStringArray) -> String:
	var text: PackedByteArray = BrasaLoadedScene.get_preset_text(preset)
	if text.is_empty():
		var names: String = BrasaLoadedScene.get_preset_names().replace(",", ", ")
		return 'there is no preset "%s"; there are %s' % [preset, names]
	var changes: String = _FOR_GAMES.get(preset, "")
	return into.load(text, preset, changes.split(" ", false) + overrides, BrasaModel.read)
