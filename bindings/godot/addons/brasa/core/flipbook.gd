@tool
class_name BrasaFlipbook
extends Node3D
# Plays a baked scene in an effect's place, on that effect's time.

var _materials: Array[ShaderMaterial] = []
var _age: float = 0.0


func _init(scene: PackedScene) -> void:
	add_child(scene.instantiate())
	for quad: MeshInstance3D in find_children("*", "MeshInstance3D", true, false):
		if quad.mesh != null and quad.get_active_material(0) is ShaderMaterial:
			_materials.append(quad.get_active_material(0))


func show_moment(is_shown: bool, opacity: float) -> void:
	visible = is_shown
	for material: ShaderMaterial in _materials:
		material.set_shader_parameter(&"opacity", opacity)


func restart() -> void:
	advance(-_age)


func advance(interval: float) -> void:
	_age += interval
	for material: ShaderMaterial in _materials:
		material.set_shader_parameter(&"age", _age)
