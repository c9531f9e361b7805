extends "rig.gd"
# For --headless, and for the Compatibility renderer.


func test_nodes_say_so_once_and_an_effect_plays_its_flipbook() -> void:
	var properties: Dictionary = {"one_shot": true, "duration": 0.3, "fade_out": 0.1}
	var fire: BrasaEffect = add_fire(properties.merged({"flipbook": load("res://baked/fire.tscn")}))
	add(BrasaEmitter.new(), {}, add(BrasaGas.new()))
	add(BrasaCollider.new(), {"source": add_box(Vector3.ONE, Vector3(0, 0, 9))})
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	var began: int = Engine.get_process_frames()
	await frames(3)
	expect_complaint("this renderer has no compute shaders")
	expect(not probe.has_reading() and probe.temperature == 293.0, "a probe reads clear air")
	var can_draw: bool = DisplayServer.get_name() != "headless"
	if can_draw:
		var young: float = mean(await shot("_young")).r
		await frames(12)
		expect_within(mean(await shot("_grown")).r / young, 1.3, 99.0, "how much the flame has grown")
	await fire.finished
	expect_within(Engine.get_process_frames() - began, 23, 27, "frames that it lasted")
	await frames(1)
	if can_draw:
		expect(mean(await shot("_gone")).r == 0.0, "the flipbook is gone")
