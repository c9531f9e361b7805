@tool
extends EditorPlugin
# The library starts this, so there is no plug-in to enable.

const Gizmos := preload("gizmos.gd")

var _gizmos: Gizmos


func _enter_tree() -> void:
	BrasaSettings.declare()
	_gizmos = Gizmos.new()
	add_node_3d_gizmo_plugin(_gizmos)
	if DisplayServer.get_name() == "headless":
		_wait_for_docs.call_deferred()


func _exit_tree() -> void:
	remove_node_3d_gizmo_plugin(_gizmos)


# Godot 4.6 crashes if it quits while it reads its docs for a new extension, as a first
# `--headless --import` does (godotengine/godot#111048). The inspector waits for those docs.
func _wait_for_docs() -> void:
	var inspector: EditorInspector = EditorInterface.get_inspector()
	inspector.edit(self)
	inspector.edit(null)
