extends "rig.gd"
# For a project that renders on a separate thread.


func test_effects_come_and_go_while_frames_are_drawn() -> void:
	add_fire()
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	for turn: int in 6:
		var other: BrasaEffect = add_fire({"position": Vector3(2, 0, 0)})
		await frames(1 + turn % 2)
		other.free()
	expect_within(probe.temperature, 900.0, 3000.0, "kelvin")
	expect_within(mean(await shot()).r, 0.005, 1.0, "the flame")
