@tool
@icon("../editor/flame.svg")
class_name BrasaScene
extends Resource
## A Brasa scene file, for a [BrasaEffect].

## The file, as it was saved.
@export_storage var bytes: PackedByteArray = []:
	set(value):
		if bytes != value:
			bytes = value
			emit_changed()


# Returns null if there is no such file.
static func open(path: String) -> BrasaScene:
	if path.is_empty() or not FileAccess.file_exists(path):
		return null
	var scene: BrasaScene = ResourceLoader.get_cached_ref(path) as BrasaScene
	if scene == null:
		scene = BrasaScene.new()
		scene.bytes = FileAccess.get_file_as_bytes(path)
		scene.take_over_path(path)
	return scene


# Returns the fault, or an empty string.
func read(into: BrasaLoadedScene, overrides: PackedStringArray) -> String:
	return into.load(bytes, resource_path, overrides, BrasaModel.read)


func reload_if_saved() -> void:
	# An editor may be halfway through replacing it.
	var saved: PackedByteArray = FileAccess.get_file_as_bytes(resource_path)
	if not saved.is_empty():
		bytes = saved
