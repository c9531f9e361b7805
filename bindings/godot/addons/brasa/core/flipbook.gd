@tool
class_name BrasaFlipbook
extends Node3D

func _init(scene: PackedScene) -> void:
	add_child(scene.instantiate())

func show_moment(_shown: bool, _opacity: float) -> void:
	pass

func restart() -> void:
	pass

func advance(_interval: float) -> void:
	pass
