@tool
class_name BrasaPresets
extends RefCounted
# The command line's presets are posed and sized for pictures. These changes put each at the origin,
# point a jet along -Z, and make it coarse enough for a game.

# Gases in bricks at one level of detail share their dispatches.
const _POOLED: String = "fire.detail=2 fire.storage=bricks "
const _NO_FLOOR: String = "fire.walls=[] "

# In the others, colliders are only scenery, which Godot would not draw.
const NEED_COLLIDERS: PackedStringArray = ["burning-crate", "douse", "lava", "splash", "waterfall"]

const _FOR_GAMES: Dictionary[String, String] = {
	"burning-crate": "fire.voxel_size=0.04",
	"campfire": _POOLED + "fire.voxel_size=0.024 fire.faintest=0.02 bed.thickness=0.05",
	"candle": _POOLED + "fire.voxel_size=0.002 fire.position=0,0.029,0 vapour.position=0,0,0",
	"chimney": _POOLED + "fire.voxel_size=0.1 fire.faintest=0.02 flue.position=0,0,0",
	"dam-break": "water.voxel_size=0.02",
	"douse": _POOLED + "fire.voxel_size=0.035 water.voxel_size=0.018",
	"dragon": _POOLED + _NO_FLOOR + "fire.voxel_size=0.07 mouth.position=0,0,0 mouth.rotation=-90,0,0",
	"dust-impact": "fire.voxel_size=0.06",
	"dust-puff": "fire.voxel_size=0.025",
	"explosion": "fire.voxel_size=0.125",
	"fireball": "fire.voxel_size=0.04",
	"flame": _POOLED,
	"flamethrower":
	_POOLED + _NO_FLOOR + "fire.voxel_size=0.08 barrel.position=0,0,0.55 barrel.rotation=-90,0,0",
	"fountain": "water.voxel_size=0.016",
	"grenade": "fire.voxel_size=0.06",
	"ground-fog": _POOLED + "fire.voxel_size=0.1",
	"honey": "honey.voxel_size=0.005",
	"hose": "water.voxel_size=0.013",
	"lava": "lava.voxel_size=0.04",
	"magic-fire": _POOLED + "fire.voxel_size=0.025",
	"mirrors": _POOLED + "fire.voxel_size=0.025",
	"muzzle-flash":
	"fire.voxel_size=0.025 muzzle.position=0,0,0 brake.position=0,0,0 powder.position=0,0,0 "
	+ "muzzle.rotation=-90,0,0 brake.rotation=-90,0,0 powder.rotation=-90,0,0 muzzle.outward_speed=50",
	"pour": "water.voxel_size=0.01",
	"rocket": _NO_FLOOR + "fire.voxel_size=0.045 body.position=0,0,-0.39 body.rotation=-90,0,0",
	"smoke-grenades": "fire.voxel_size=0.045",
	"splash": "water.voxel_size=0.015",
	"steam": _NO_FLOOR + "fire.voxel_size=0.025 pipe.position=0,0,0.5 pipe.rotation=-90,0,0",
	"torch":
	_POOLED + "fire.voxel_size=0.02 handle.position=0,-0.23,0 handle.rotation=0,0,0 head.radius=0.055 "
	+ "fire.burn_rate=7.5 fire.cooling=8 fire.smoke_decay=6 fire.faintest=0.04 fire.brightness=1.6 "
	+ "fire.firelight=30 fire.fire_lights=4 fire.multiple_scattering=0.3",
	"tornado": "fire.voxel_size=0.1",
	"waterfall": "water.voxel_size=0.04",
}

# Effects that play the same one share it, so that it is read once.
static var _in_use: Dictionary[String, WeakRef] = {}


# Returns null unless an effect holds that preset, with those overrides.
static func find(preset: String, overrides: PackedStringArray) -> BrasaLoadedScene:
	var known: WeakRef = _in_use.get(var_to_str([preset, overrides]))
	return known.get_ref() if known != null else null


# Returns the fault, or an empty string.
static func read(preset: String, into: BrasaLoadedScene, overrides: PackedStringArray) -> String:
	var text: PackedByteArray = BrasaLoadedScene.get_preset_text(preset)
	if text.is_empty():
		var names: String = BrasaLoadedScene.get_preset_names().replace(",", ", ")
		return 'there is no preset "%s"; there are %s' % [preset, names]
	var changes: String = _FOR_GAMES.get(preset, "")
	var fault: String = into.load(text, preset, changes.split(" ", false) + overrides, BrasaModel.read)
	for key: String in _in_use.keys():
		if _in_use[key].get_ref() == null:
			_in_use.erase(key)
	if fault.is_empty():
		_in_use[var_to_str([preset, overrides])] = weakref(into)
	return fault
