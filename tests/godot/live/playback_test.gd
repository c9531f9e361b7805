extends "rig.gd"

const PUFF: String = "res://scenes/puff.toml"
const EDITED: String = "user://edited scène.toml"


func test_a_preset_burns_at_its_node_with_no_set_up() -> void:
	add(BrasaEffect.new(), {"preset": "torch", "position": Vector3(7, -3, 2)})
	var probe: BrasaProbe = add_probe(Vector3(7, -2.97, 2))
	await frames(6)
	expect_within(probe.temperature, 1000.0, 2500.0, "kelvin in the torch")


func test_every_preset_loads_with_its_changes_for_games() -> void:
	expect(BrasaEffect.get_presets().size() >= 16, "the presets are listed")
	for preset: String in BrasaEffect.get_presets():
		var fault: String = BrasaPresets.read(preset, BrasaLoadedScene.new(), [])
		expect(fault.is_empty(), fault)


func test_a_one_shot_finishes_once_after_its_length_and_its_fade() -> void:
	environment.background_color = Color.WHITE
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	var fire: BrasaEffect = add_fire({"scene_file": PUFF, "one_shot": true, "fade_out": 0.1, "autoplay": false})
	var ends: Array[int] = []
	fire.finished.connect(func() -> void: ends.append(Engine.get_process_frames()))
	expect(mean(await shot("_before")).r == 1.0 and not fire.is_playing(), "it waits for play()")
	for turn: int in 2:
		var began: int = Engine.get_process_frames()
		fire.play()
		await frames(5)
		var full: float = 1.0 - mean(await shot("_full")).r
		await frames(5)
		var faded: float = 1.0 - mean(await shot("_faded")).r
		await frames(4)
		expect(full > 0.02 and faded > 0.0 and faded < 0.7 * full, "it shows, and fades: %f, %f" % [full, faded])
		expect(ends.size() == turn + 1 and not fire.is_playing(), "it has finished once more")
		expect_within(ends[-1] - began, 11, 14, "frames that it lasted")
		expect(mean(await shot("_after")).r == 1.0, "nothing is left of it")


func test_a_burst_repeats_unless_it_is_a_one_shot_or_is_stopped() -> void:
	var puff: BrasaEffect = add(BrasaEffect.new(), {"scene_file": PUFF, "fade_out": 0.0})
	puff.finished.connect(puff.queue_free)
	await frames(20)
	expect(is_instance_valid(puff) and puff.is_playing(), "it plays on after its 6 frames")
	puff.stop()
	await frames(2)
	expect(not is_instance_valid(puff), "it has been freed from its own signal")


func test_stop_ends_the_emitters_and_play_starts_them_again() -> void:
	var fire: BrasaEffect = add_fire({"fade_out": 9.0, "overrides": ["fire.cooling=40", "fire.burn_rate=60"]})
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(6)
	expect_within(probe.temperature, 900.0, 3000.0, "kelvin while it plays")
	fire.stop()
	await frames(12)
	expect_within(probe.temperature, 293.0, 350.0, "kelvin after stop()")
	fire.play()
	await frames(6)
	expect_within(probe.temperature, 900.0, 3000.0, "kelvin after play()")


func test_it_follows_the_trees_pause_and_the_time_scale() -> void:
	# Smoke that decays at 3 a second is a clock.
	var changes: PackedStringArray = ["air.smoke_decay=3"]
	add(BrasaEffect.new(), {"scene_file": PUFF, "duration": 99.0, "overrides": changes})
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(1)
	for pace: float in [1.0, 0.25, 2.0, 0.0, -1.0]:
		paused = pace < 0.0
		Engine.time_scale = absf(pace)
		await frames(4)
		var before: float = probe.smoke
		await frames(6)
		var found: float = log(before / probe.smoke) / 3.0 / 0.1
		expect_within(found - maxf(pace, 0.0), -0.05, 0.05, "the error of a pace of %s" % pace)
	paused = false


func test_it_follows_its_node_and_leaves_its_gas_unless_that_is_local() -> void:
	for is_local: bool in [false, true]:
		var properties: Dictionary = {"scene_file": PUFF, "duration": 99.0, "local_coords": is_local}
		var puff: BrasaEffect = add(BrasaEffect.new(), properties.merged({"position": Vector3(0, 0.35, 0)}))
		environment.background_color = Color.WHITE
		var first: Image = await shot("_first")
		puff.position.x = 0.0625
		camera.position.x = 0.0625 if is_local else 0.0
		expect_within(likeness(await shot("_moved"), first), 38.0, 200.0, "decibels after a move")
		puff.free()


func test_a_probe_reads_an_effect_that_is_scaled_or_local() -> void:
	for properties: Dictionary in [{"scale": Vector3.ONE * 1.5}, {"local_coords": true}]:
		var fire: BrasaEffect = add_fire(properties.merged({"position": Vector3(3, 0, 0)}))
		var probe: BrasaProbe = add(BrasaProbe.new(), {"position": Vector3(3, 0.3, 0), "size": Vector3.ONE * 0.6})
		await frames(12)
		expect_within(probe.peak_temperature, 900.0, 3000.0, "kelvin with %s" % properties)
		fire.free()


func test_a_position_that_is_not_finite_is_named_and_passes() -> void:
	var fire: BrasaEffect = add_fire()
	await frames(4)
	fire._world.context.follow(fire._actor, null)
	fire._world.context.place(fire._actor, Transform3D(Basis(), Vector3(NAN, 0, 0)))
	await frames(2)
	expect_complaint("not finite")
	fire._world.context.follow(fire._actor, fire)
	await frames(6)


func test_a_stopped_effect_stays_so_under_another_parent() -> void:
	var fire: BrasaEffect = add_fire({"fade_out": 0.0})
	fire.overrides = [""]
	fire.stop()
	await frames(3)
	fire.reparent(camera)
	expect(not fire.is_playing(), "it is still stopped")


func test_a_scaled_effect_is_a_larger_picture_of_itself() -> void:
	environment.background_color = Color.WHITE
	var shades: Array[float] = []
	var puff: BrasaEffect = add(BrasaEffect.new(), {"scene_file": PUFF, "duration": 99.0})
	puff.position.y = 0.35
	camera.set_orthogonal(1.0, 0.05, 10.0)
	for size: float in [1.0, 2.0, 0.0]:
		puff.scale = Vector3.ONE * size
		await frames(1)
		shades.append(1.0 - mean(await shot("_%d" % size)).r)
	expect_within(shades[1] / shades[0], 3.7, 4.3, "its shadow at twice the size")
	expect_within(shades[2], 0.0, 0.001, "its shadow at no size")


func test_a_hidden_effect_is_not_drawn() -> void:
	add_fire()
	await frames(4)
	room.hide()
	expect(mean(await shot("_hidden")).r == 0.0, "nothing shows")
	room.show()
	await frames(4)
	expect(mean(await shot("_shown")).r > 0.002, "it burns again")


func test_a_file_reloads_when_it_is_saved_and_a_fault_in_it_costs_nothing() -> void:
	var text: String = FileAccess.get_file_as_string(PUFF)
	save(text.to_utf8_buffer())
	add(BrasaEffect.new(), {"scene_file": EDITED, "duration": 99.0})
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(4)
	expect_within(probe.smoke, 0.95, 1.05, "smoke at first")

	# As Windows' editors may save it.
	var thicker: String = text.replace("smoke = 1", "smoke = 3").replace("\n", "\r\n")
	await save_and_wait(PackedByteArray([0xff, 0xfe]) + thicker.to_utf16_buffer())
	expect_within(probe.smoke, 2.85, 3.15, "smoke after an edit")

	await save_and_wait(text.replace("radius", "radios").to_utf8_buffer())
	expect_complaint('edited scène.toml:17: unknown key "radios"')
	expect_within(probe.smoke, 2.85, 3.15, "smoke after a typing error")


func test_bad_input_is_named() -> void:
	var cases: Dictionary[String, Dictionary] = {
		'there is no preset "torhc"': {"preset": "torhc"},
		"cannot read res://missing.toml": {"scene_file": "res://missing.toml"},
		"burn_rate": {"preset": "torch", "overrides": ["fire.burn_rate=-1"]},
		"has not imported res://scenes/leg.glb":
		{"scene_file": "res://scenes/swung.toml", "overrides": ["arm.source=leg.glb"]},
	}
	for cause: String in cases:
		var effect: BrasaEffect = add(BrasaEffect.new(), cases[cause])
		await frames(2)
		expect_complaint(cause)
		effect.free()


func test_changing_scenes_leaks_nothing() -> void:
	var device: RenderingDevice = RenderingServer.get_rendering_device()
	var held: Array[Array] = []
	for turn: int in 4:
		var level: Node3D = Node3D.new()
		add(Camera3D.new(), {"current": true}, level)
		add(BrasaEffect.new(), {"scene_file": SMALL_FIRE}, level)
		change_scene_to_node(level)
		await frames(3)
		expect(BrasaWorld.get_device_mebibytes() > 1.0, "the fire holds memory")
		unload_current_scene()
		await frames(4)
		held.append([
			device.get_memory_usage(RenderingDevice.MEMORY_TEXTURES),
			device.get_memory_usage(RenderingDevice.MEMORY_BUFFERS),
			Performance.get_monitor(Performance.OBJECT_COUNT),
		])
	expect(held[3] == held[1], "bytes and objects after each scene: %s" % [held])
	var viewport: SubViewport = add(SubViewport.new(), {"own_world_3d": true})
	var idle: float = BrasaWorld.get_device_mebibytes()
	add(BrasaEffect.new(), {"scene_file": SMALL_FIRE}, viewport)
	await frames(2)
	viewport.free()
	expect(BrasaWorld.get_device_mebibytes() <= idle, "a world goes with its viewport")


func save(bytes: PackedByteArray) -> void:
	FileAccess.open(EDITED, FileAccess.WRITE).store_buffer(bytes)


func save_and_wait(bytes: PackedByteArray) -> void:
	save(bytes)
	OS.delay_msec(BrasaWorld._POLL_MSEC + 1)
	await frames(5)
