@tool
extends EditorPlugin
# The library starts this, so there is no plug-in to enable.

const Gizmos := preload("gizmos.gd")

var _gizmos: Gizmos


func _enter_tree() -> void:
	BrasaSettings.declare()
	_gizmos = Gizmos.new()
	add_node_3d_gizmo_plugin(_gizmos)
	# Godot adds this loader itself, and removes it, but only after that signal.
	if "toml" not in ResourceLoader.get_recognized_extensions_for_type("Resource"):
		ResourceLoader.add_resource_format_loader(BrasaSceneLoader.new())
		var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
		files.script_classes_updated.connect(_claim_scene_files, CONNECT_ONE_SHOT)
	if DisplayServer.get_name() == "headless":
		_wait_for_docs.call_deferred()


func _exit_tree() -> void:
	remove_node_3d_gizmo_plugin(_gizmos)


# Scene files that were in the project before the add-on are listed as plain text.
func _claim_scene_files() -> void:
	var files: EditorFileSystem = EditorInterface.get_resource_filesystem()
	var folders: Array[EditorFileSystemDirectory] = [files.get_filesystem()]
	while not folders.is_empty():
		var folder: EditorFileSystemDirectory = folders.pop_back()
		for i: int in folder.get_subdir_count():
			folders.append(folder.get_subdir(i))
		for i: int in folder.get_file_count():
			if folder.get_file_type(i) == &"TextFile" and BrasaSceneLoader.is_scene(folder.get_file_path(i)):
				files.update_file(folder.get_file_path(i))


# Godot 4.6 crashes if it quits while it reads its docs for a new extension, as a first
# `--headless --import` does (godotengine/godot#111048). The inspector waits for those docs.
func _wait_for_docs() -> void:
	var inspector: EditorInspector = EditorInterface.get_inspector()
	inspector.edit(self)
	inspector.edit(null)
