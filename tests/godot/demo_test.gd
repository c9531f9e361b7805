extends "rig.gd"
# Plays the demo's turns, without the walks between them, which would take lavapipe an hour.


func test_the_demo_burns_hurts_and_explodes() -> void:
	for own: Node in room.get_children():
		own.free()
	var ruin: Node3D = (load("res://ruin.tscn") as PackedScene).instantiate()
	for effect: BrasaEffect in ruin.find_children("*", "BrasaEffect"):
		effect.warm_up = 0.0
	add(ruin)
	ruin.call(&"_unhandled_key_input", InputEventKey.new())
	var player: Player = ruin.get_node("Player")
	await frames(8)
	var torch: Node3D = player.find_child("Torch")
	var place: Vector2 = root.get_camera_3d().unproject_position(torch.global_position) / root.get_visible_rect().size
	var flame: Color = mean(await shot("_torch"), Rect2(place - Vector2(0.005, 0.02), Vector2(0.01, 0.02)))
	expect(flame.r > 0.5 and flame.r > flame.b, "the torch burns: %s" % flame)
	expect(player.health == 100.0, "the torch does not hurt")

	player.position.x = 3.3
	player.reset_physics_interpolation()
	ruin.call(&"_follow_player", 1.0)
	await frames(6)
	expect_within(player.health, 90.0, 99.5, "health beside the burning beam")

	var before: float = mean(await shot("_beam")).r
	player.call(&"_release_grenade")
	var grenade: Node3D = ruin.get_node("Grenade")
	grenade.position = Vector3(5, 0, -4)
	grenade.call(&"_explode")
	await frames(9)
	expect_within(mean(await shot("_blast")).r / before, 1.2, 99.0, "how much the blast brightens the picture")
