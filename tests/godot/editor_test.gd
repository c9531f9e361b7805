@tool
extends Node
# An autoload that uses the editor as docs/godot.md says, and then quits it.

const SCENE: String = "res://level.tscn"

var _failures: int = 0


func _ready() -> void:
	await _frames(20)
	var empty: PackedScene = PackedScene.new()
	var level: Node3D = Node3D.new()
	level.name = "Level"
	empty.pack(level)
	level.free()
	ResourceSaver.save(empty, SCENE)
	EditorInterface.open_scene_from_path(SCENE)
	EditorInterface.set_main_screen_editor("3D")
	await _frames(10)
	level = EditorInterface.get_edited_scene_root()
	var view: SubViewport = EditorInterface.get_editor_viewport_3d()
	var before: int = _count_flame(view)

	var effect: BrasaEffect = _add(BrasaEffect.new(), "Torch", level)
	effect.preset = "torch"
	effect.position.y = 0.3
	effect.scale *= 4.0
	# Nothing else changes, so the editor draws these frames only because the effect asks it to.
	for frame: int in 14:
		await RenderingServer.frame_post_draw
	_expect(_count_flame(view) > before + 200, "the torch burns in the viewport")

	var gas: BrasaGas = _add(BrasaGas.new(), "Gas", level)
	gas.size = Vector3(1, 1.5, 1)
	gas.position = Vector3(-1.5, 0.75, 0)
	gas.voxel_size = 0.0625
	var emitter: BrasaEmitter = _add(BrasaEmitter.new(), "Emitter", gas)
	emitter.shape = BrasaEmitter.Shape.CONE
	emitter.position.y = -0.6
	var reader: BrasaEffect = _add(BrasaEffect.new(), "Reader", level)
	reader.scene_file = "res://scenes/swung.toml"
	EditorInterface.edit_node(emitter)
	await _frames(10)
	_expect(not emitter.get_gizmos().is_empty() and not gas.get_gizmos().is_empty(), "shapes have gizmos")
	var shown: Array = emitter.get_property_list().filter(_is_in_inspector).map(_name_of)
	_expect("height" in shown and "size" not in shown, "a cone shows only its own lengths")
	_expect(ProjectSettings.has_setting("brasa/renderer/ray_step"), "the project has Brasa's settings")
	await RenderingServer.frame_post_draw
	get_tree().root.get_texture().get_image().save_png("user://editor.png")

	EditorInterface.save_scene()
	var saved: String = FileAccess.get_file_as_string(SCENE)
	_expect('preset = "torch"' in saved and "shape = 3" in saved, "what was set is saved")
	_expect("Compositor" not in saved and "smoke_colour" not in saved, "and nothing else")
	_expect("swung.toml" in " ".join(ResourceLoader.get_dependencies(SCENE)), "the scene depends on its file")
	EditorInterface.close_scene()
	await _frames(5)
	get_tree().quit(_failures)


func _add(node: Node, its_name: String, parent: Node) -> Node:
	node.name = its_name
	parent.add_child(node)
	node.owner = EditorInterface.get_edited_scene_root()
	return node


func _is_in_inspector(property: Dictionary) -> bool:
	return property.usage & PROPERTY_USAGE_EDITOR != 0


func _name_of(property: Dictionary) -> String:
	return property.name


func _frames(count: int) -> void:
	for frame: int in count:
		await get_tree().process_frame


func _count_flame(view: Viewport) -> int:
	var picture: Image = view.get_texture().get_image()
	var count: int = 0
	for y: int in picture.get_height():
		for x: int in picture.get_width():
			var colour: Color = picture.get_pixel(x, y)
			count += int(colour.r > 0.9 and colour.g > 0.5 and colour.b < colour.r - 0.15)
	return count


func _expect(holds: bool, what: String) -> void:
	print("ok: " if holds else "FAILED: ", what)
	_failures += int(not holds)
