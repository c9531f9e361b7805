@tool
class_name BrasaSceneLoader
extends ResourceFormatLoader
# Makes scene files resources, so that exports take them and their models. Other TOML is left alone.

const _FLUID: String = "(?m)^\\s*\\[?\\s*(gas|liquid)\\s*[.\\]=]"
const _MODEL: String = "(?im)^[^#\\n]*?[\"']([^\"'\\n]+\\.(?:glb|gltf|obj))[\"']"


func _get_recognized_extensions() -> PackedStringArray:
	return ["toml"]


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	if path.get_extension().to_lower() != "toml":
		return ""
	return "Resource" if is_scene(path) else "TextFile"


func _recognize_path(path: String, _type: StringName) -> bool:
	return is_scene(path)


func _get_resource_script_class(path: String) -> String:
	return "BrasaScene" if is_scene(path) else ""


func _get_dependencies(path: String, _add_types: bool) -> PackedStringArray:
	var models: PackedStringArray = []
	for found: RegExMatch in RegEx.create_from_string(_MODEL).search_all(_text_of(path)):
		models.append(path.get_base_dir().path_join(found.get_string(1)).simplify_path())
	return models


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	var scene: BrasaScene = BrasaScene.new()
	scene.bytes = FileAccess.get_file_as_bytes(path)
	return scene


static func is_scene(path: String) -> bool:
	return path.get_extension().to_lower() == "toml" and RegEx.create_from_string(_FLUID).search(_text_of(path))


static func _text_of(path: String) -> String:
	return BrasaLoadedScene.decode_text(FileAccess.get_file_as_bytes(path))
