extends "rig.gd"

const COLD: Dictionary = {"fuel": 0.0, "temperature": 293.0, "smoke": 1.0, "noise": 0.0, "inherit_velocity": 0.0}


func add_gas(properties: Dictionary = {}, parent: Node = room) -> BrasaGas:
	var calm: Dictionary = {"size": Vector3.ONE, "voxel_size": 0.0625, "smoke_decay": 0.0, "vorticity": 0.0}
	return add(BrasaGas.new(), properties.merged(calm), parent)


func add_smoker(parent: Node, properties: Dictionary = {}) -> BrasaEmitter:
	return add(BrasaEmitter.new(), properties.merged(COLD), parent)


func test_a_probe_reads_what_an_emitter_and_the_wind_give() -> void:
	var gas: BrasaGas = add_gas({"wind": Vector3(0, 0, 0.5), "position": Vector3(3, 0, 0)})
	add_smoker(gas, {"smoke": 2.0, "temperature": 500.0, "rate": 1000.0})
	gas.buoyancy = 0.0
	gas.cooling = 0.0
	gas.turbulence = 0.0
	var inside: BrasaProbe = add_probe(Vector3(3, 0, 0))
	var outside: BrasaProbe = add_probe(Vector3.ZERO)
	var around: BrasaProbe = add(BrasaProbe.new(), {"position": Vector3(3, 0, 0), "size": Vector3.ONE * 0.9})
	expect(not inside.has_reading() and inside.temperature == 293.0, "at first the air is clear")
	await frames(5)
	expect(inside.has_reading(), "a reading has come")
	expect_within(inside.smoke, 1.95, 2.05, "smoke")
	expect_within(inside.temperature, 495.0, 505.0, "kelvin")
	expect_within(inside.wind.distance_to(Vector3(0, 0, 0.5)), 0.0, 0.01, "the wind's error")
	expect(outside.smoke == 0.0 and outside.temperature == 293.0, "there is none outside the box")
	expect(around.smoke < 0.2 and around.peak_smoke > 1.9, "a box has a mean and a peak")


func test_a_force_turns_with_its_node() -> void:
	add_gas()
	add(BrasaForce.new(), {"velocity": Vector3(1, 0, 0), "strength": 1000.0, "rotation": Vector3(0, PI / 2, 0)})
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(6)
	expect_within(probe.wind.distance_to(Vector3.FORWARD), 0.0, 0.05, "the wind's error")


func test_an_animation_player_drives_a_property() -> void:
	var emitter: BrasaEmitter = add_smoker(add_gas(), {"rate": 1000.0})
	var rise: Animation = Animation.new()
	rise.track_set_path(rise.add_track(Animation.TYPE_VALUE), "%s:smoke" % room.get_path_to(emitter))
	rise.track_insert_key(0, 0.0, 0.0)
	rise.track_insert_key(0, 0.05, 4.0)
	var library: AnimationLibrary = AnimationLibrary.new()
	library.add_animation(&"rise", rise)
	var player: AnimationPlayer = add(AnimationPlayer.new())
	player.add_animation_library(&"", library)
	player.play(&"rise")
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(8)
	expect_within(probe.smoke, 3.9, 4.1, "smoke")


func test_properties_have_the_command_lines_ranges_and_defaults() -> void:
	var listed: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(OS.get_environment("BRASA_PARAMS")))
	var table: Dictionary = {}
	for kind: Dictionary in listed.kinds:
		table[kind.name] = kind.params
	var nodes: Dictionary[String, Script] = {
		"gas": BrasaGas, "liquid": BrasaLiquid, "emitter": BrasaEmitter, "force": BrasaForce,
		"particles": BrasaParticles,
	}
	var compared: int = 0
	for kind: String in nodes:
		var node: Node = add(nodes[kind].call(&"new"), {"visible": false})
		for property: Dictionary in node.get_property_list():
			for described: Dictionary in table[kind]:
				if described.name != property.name or property.type != TYPE_FLOAT:
					continue
				var hint: String = property.hint_string
				var ours: Array = [node.get(property.name), float(hint.get_slice(",", 0)), float(hint.get_slice(",", 1))]
				var theirs: Array = [described.default, described.min, described.max]
				expect(PackedFloat32Array(ours) == PackedFloat32Array(theirs), "%s: %s" % [described, ours])
				compared += 1
		node.free()
	expect(compared > 50, "only %d were compared" % compared)


func test_a_fixed_property_starts_the_gas_again_with_its_emitters() -> void:
	var gas: BrasaGas = add_gas()
	add_smoker(gas)
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(2)
	gas.size = Vector3.ONE * 0.75
	await frames(8)
	expect_within(probe.smoke, 0.9, 1.05, "smoke")
	gas.size = Vector3(1, 0, 1)
	await frames(2)
	expect_complaint("size")


func test_an_emitter_fills_only_its_own_gas() -> void:
	var holder: Node3D = add(Node3D.new())
	add_gas({}, holder)
	add_gas()
	add_smoker(holder, {"rate": 1000.0})
	add_smoker(add(Node3D.new()), {"smoke": 5.0})
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(5)
	expect_within(probe.smoke, 0.95, 1.05, "smoke in both gases together")


func test_a_gas_fits_itself_to_its_emitters_and_keeps_what_was_set() -> void:
	var gas: BrasaGas = BrasaGas.new()
	var emitter: BrasaEmitter = add(BrasaEmitter.new(), {"radius": 1.5}, gas)
	gas.cooling = 0.125
	gas.fit_to_emitters()
	var voxel: float = gas.voxel_size
	expect(gas.variable_density and emitter.noise_size > 0.3 and emitter.radius == 1.5, "it suits a 3 m fire")
	emitter.radius = 15.0
	gas.fit_to_emitters()
	expect_within(gas.voxel_size / voxel, 9.9, 10.1, "voxels for ten times the width")
	expect(gas.cooling == 0.125, "what was set stays")
	gas.free()


func test_an_effect_plays_and_stops_the_nodes_under_it() -> void:
	var effect: BrasaEffect = add(BrasaEffect.new(), {"autoplay": false, "fade_out": 0.05})
	add_gas({}, effect)
	add_smoker(effect, {"rate": 1000.0})
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	await frames(4)
	expect(probe.smoke == 0.0, "it waits for play()")
	effect.play()
	await frames(5)
	expect(absf(probe.smoke - 1.0) < 0.05 and probe.flame == 0.0, "it smokes, and is no campfire")
	effect.stop()
	await effect.finished
	await frames(4)
	expect(probe.smoke == 0.0, "it is empty again")


func test_nodes_under_a_local_effect_go_along_with_it() -> void:
	var effect: BrasaEffect = add(BrasaEffect.new(), {"local_coords": true, "position": Vector3(3, 0, 0)})
	add_gas({}, effect)
	var smoker: BrasaEmitter = add_smoker(effect, {"rate": 1000.0, "position": Vector3(0.25, 0, 0)})
	var probe: BrasaProbe = add_probe(Vector3(5.25, 0, 0))
	await frames(3)
	smoker.enabled = false
	effect.position.x = 5.0
	await frames(5)
	expect_within(probe.smoke, 0.9, 1.05, "smoke where the effect has taken it")


func test_a_teleport_leaves_no_trail() -> void:
	var gas: BrasaGas = add_gas()
	var probe: BrasaProbe = add_probe(Vector3.ZERO)
	for teleports: bool in [true, false]:
		var effect: BrasaEffect = add(BrasaEffect.new(), {"position": Vector3(-0.3, 0, 0)})
		add(BrasaParticles.new(), {}, effect)
		add_smoker(effect, {"rate": 1000.0, "radius": 0.1, "target": gas})
		await frames(3)
		effect.position.x = 0.3
		if teleports:
			effect.teleport()
		await frames(5)
		expect((probe.smoke > 0.05) != teleports, "smoke on the way is %f" % probe.smoke)
		expect(probe.flame == 0.0, "an effect with particles is no campfire")
		effect.free()


func test_a_collider_takes_each_kind_of_collision_shape() -> void:
	var box: BoxShape3D = BoxShape3D.new()
	var hull: ConvexPolygonShape3D = ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var shell: ConcavePolygonShape3D = ConcavePolygonShape3D.new()
	shell.set_faces(BoxMesh.new().get_faces())
	var boundary: WorldBoundaryShape3D = WorldBoundaryShape3D.new()
	boundary.plane = Plane(Vector3.DOWN, 0.5)
	# Each reaches 0.5 m down, and so to y = 0 when it is scaled by half and placed at y = 0.25.
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.height = 1.0
	var cylinder: CylinderShape3D = CylinderShape3D.new()
	cylinder.height = 1.0
	for shape: Shape3D in [null, box, SphereShape3D.new(), capsule, cylinder, hull, shell, boundary]:
		var gas: BrasaGas = add_gas({"wind": Vector3(0, 1, 0)})
		var source: CollisionShape3D = add(
			CollisionShape3D.new(), {"shape": shape, "scale": Vector3.ONE / 2, "position": Vector3(0, 0.25, 0)}, gas
		)
		add(BrasaCollider.new(), {"source": source}, gas)
		var probe: BrasaProbe = add(BrasaProbe.new(), {"position": Vector3(0, -0.02, 0)}, gas)
		await frames(5)
		var most: float = 0.4 if shape != null else 1.01
		expect_within(probe.wind.y, most - (0.7 if shape != null else 0.02), most, "wind before %s" % shape)
		gas.free()


func test_an_emitter_follows_a_skinned_mesh() -> void:
	var model: Node3D = add((load("res://models/arm.gltf") as PackedScene).instantiate(), {"position": Vector3(0, 5, 0)})
	var skeleton: Skeleton3D = model.find_children("*", "Skeleton3D")[0]
	var plate: MeshInstance3D = model.find_children("*", "MeshInstance3D")[0]
	skeleton.set_bone_pose_position(skeleton.find_bone("hand"), Vector3(0.3, 0, 0))
	add_smoker(add_gas({"position": Vector3(0, 5, 0)}), {"source": plate, "rate": 1000.0})
	var probes: Array[BrasaProbe] = [add_probe(Vector3(0.3, 5, 0)), add_probe(Vector3(0, 5, 0)), add_probe(Vector3(0.3, 5.3, 0))]
	await frames(5)
	expect(probes[0].smoke > 0.3 and probes[1].smoke == 0.0 and probes[2].smoke == 0.0, "it emits where it is posed")
	skeleton.set_bone_pose_position(skeleton.find_bone("hand"), Vector3(0.3, 0.3, 0))
	await frames(5)
	expect_within(probes[2].smoke, 0.3, 1.05, "smoke at the next pose")
	model.free()
	await frames(2)


func test_a_scene_file_plays_its_models_clip() -> void:
	add(BrasaEffect.new(), {"scene_file": "res://scenes/swung.toml"})
	var probe: BrasaProbe = add_probe(Vector3(1, 0, 0))
	await frames(5)
	expect(probe.has_reading() and probe.smoke == 0.0, "the hand is still on its way")
	await frames(8)
	expect_within(probe.smoke, 0.3, 1.05, "smoke where it ends")


func test_a_liquid_falls_and_is_drawn() -> void:
	environment.background_color = Color.WHITE
	var water: BrasaLiquid = add(
		BrasaLiquid.new(),
		{"size": Vector3(0.5, 1, 0.5), "voxel_size": 0.03125, "clarity": 0.05, "position": Vector3(0, 0.35, 0)}
	)
	add(BrasaEmitter.new(), {"radius": 0.12, "once": true, "position": Vector3(0, 0.2, 0)}, water)
	await frames(11)
	var picture: Image = await shot()
	var sum: Vector2 = Vector2.ZERO
	for row: int in 192:
		sum += Vector2(row + 0.5, 1.0) * (1.0 - picture.get_pixel(96, row).r)
	var height: float = (0.5 - sum.x / sum.y / 192.0) * 3.0 * tan(deg_to_rad(20.0))
	expect_within((0.2 - height) / (0.5 * 9.81 * 0.2 * 0.2), 0.85, 1.2, "its fall over a free one's")


func test_a_liquid_keeps_its_water_when_its_node_moves() -> void:
	var water: BrasaLiquid = add(BrasaLiquid.new(), {"size": Vector3(0.5, 0.5, 0.5), "voxel_size": 0.0625})
	var filler: BrasaEmitter = add(BrasaEmitter.new(), {"radius": 0.22, "once": true}, water)
	var probe: BrasaProbe = add(BrasaProbe.new(), {"position": Vector3(0.3, -0.22, 0)})
	await frames(5)
	expect(probe.smoke == 0.0, "it is dry beside the box")
	filler.enabled = false
	for frame: int in 20:
		water.position.x += 0.01
		await frames(1)
	expect(probe.smoke > 0.5, "the water has come along")


func test_a_collider_with_fuel_says_how_much_has_burnt() -> void:
	var gas: BrasaGas = add_gas()
	add_smoker(gas, {"temperature": 1500.0, "radius": 0.5, "rate": 1000.0})
	var wood: BrasaCollider = add(BrasaCollider.new(), {"fuel": 0.05, "heating_time": 0.01, "fuel_rate": 0.0})
	expect(wood.get_burnt() == 0.0, "at first it is whole")
	await frames(14)
	expect_within(wood.get_burnt(), 0.99, 1.0, "the share that has burnt")
	expect(wood.get_burning() == 0.0, "it has burnt out")
	wood.ignition_temperature = 5000.0
	wood.refuel()
	await frames(6)
	expect(wood.get_burnt() == 0.0, "it is whole again")
