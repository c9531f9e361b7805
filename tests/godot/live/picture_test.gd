extends "rig.gd"

const PUFF: String = "res://scenes/puff.toml"
const LEFT: Rect2 = Rect2(0.3, 0.3, 0.17, 0.5)
const RIGHT: Rect2 = Rect2(0.53, 0.3, 0.17, 0.5)


class Counter:
	extends CompositorEffect
	var calls: int = 0

	func _render_callback(_stage: int, _data: RenderData) -> void:
		calls += 1


# A fire that has burnt for a while, and now stands still.
func still_fire(properties: Dictionary = {}) -> BrasaEffect:
	var fire: BrasaEffect = add_fire(properties)
	await frames(20)
	fire.process_mode = Node.PROCESS_MODE_DISABLED
	# Its light catches up.
	await frames(20)
	return fire


func test_it_draws_what_brasa_render_does() -> void:
	add(DirectionalLight3D.new(), {"rotation": Vector3(0, -PI / 2, 0)})
	add(BrasaEffect.new(), {"scene_file": "res://scenes/compared.toml"})
	await frames(23)
	var ours: Image = await shot()
	var theirs: Image = Image.load_from_file(OS.get_environment("BRASA_RENDERED"))
	expect_within(likeness(ours, theirs), 36.0, 99.0, "decibels")
	# A frame later the likeness is gone, so that figure means something.
	expect_within(likeness(await shot("_later"), theirs), 0.0, 33.0, "decibels a frame later")


func test_a_wall_hides_the_fire_and_is_lit_by_it() -> void:
	var fire: BrasaEffect = await still_fire({"light_energy": 0.0})
	var open: Image = await shot("_open")
	var wall: MeshInstance3D = add_box(Vector3(1, 2, 0.02), Vector3(0.5, 0, 0.4))
	var hidden: Image = await shot("_hidden")
	expect_within(mean(open, RIGHT).r, 0.1, 1.0, "the flame's right half")
	expect_within(mean(hidden, RIGHT).r, 0.0, 0.0, "the same behind the wall")
	expect_within(mean(hidden, LEFT).r / mean(open, LEFT).r, 0.99, 1.01, "what is left of its left half")

	wall.position.z = -0.6
	const WALL: Rect2 = Rect2(0.8, 0.4, 0.15, 0.3)
	expect_within(mean(await shot("_dark"), WALL).r, 0.0, 0.0, "the wall with no light")
	fire.light_energy = 0.25
	var lit: Color = mean(await shot("_lit"), WALL)
	expect(lit.r > 0.02 and lit.r > lit.g and lit.g > lit.b, "the wall is lit orange: %s" % lit)
	wall.position.z = -1.6
	camera.position.z -= 1.0
	# For a point in the flame, the inverse square and cosine laws give about 0.32 on this patch.
	expect_within(mean(await shot("_far"), WALL).r / lit.r, 0.28, 0.38, "its light a metre further")


func test_the_light_on_a_wall_is_steady() -> void:
	add_fire({"light_energy": 0.25, "warm_up": 0.7, "position": Vector3(0, 0, 3)})
	add_box(Vector3(4, 4, 0.02), Vector3(0, 0, 1))
	await frames(16)
	var before: float = mean(await shot()).r
	var most: float = 0.0
	for frame: int in 12:
		var now: float = mean(await shot()).r
		most = maxf(most, absf(now / before - 1.0))
		before = now
	expect_within(most, 0.0001, 0.08, "the greatest change from one frame to the next")


func test_what_is_transparent_is_drawn_over_it() -> void:
	await still_fire({"light_energy": 0.0})
	var open: Image = await shot("_open")
	var glass: StandardMaterial3D = StandardMaterial3D.new()
	glass.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	glass.albedo_color = Color(0, 0, 0, 0.5)
	add_box(Vector3(2, 2, 0.01), Vector3(0, 0, 0.6)).material_override = glass
	expect_within(mean(await shot()).r / mean(open).r, 0.48, 0.53, "what smoked glass lets through")


func test_every_kind_of_anti_aliasing_shows_the_same_fire() -> void:
	await still_fire({"light_energy": 0.1})
	add_box(Vector3(0.1, 2, 0.02), Vector3(0.05, 0, 0.4)).rotation.z = 0.3
	add_box(Vector3(3, 3, 0.02), Vector3(0, 0, -0.6))
	var plain: Image = await shot("_plain")
	var kinds: Dictionary[String, Dictionary] = {
		"msaa": {"msaa_3d": Viewport.MSAA_4X},
		"taa": {"use_taa": true},
		"msaa_and_taa": {"msaa_3d": Viewport.MSAA_4X, "use_taa": true},
		"fsr2": {"scaling_3d_mode": Viewport.SCALING_3D_MODE_FSR2, "scaling_3d_scale": 0.67},
		"bilinear": {"scaling_3d_scale": 0.75},
	}
	for kind: String in kinds:
		var view: SubViewport = add_view(kinds[kind])
		await frames(3)
		var picture: Image = await shot("_" + kind, view)
		expect_within(likeness(picture, plain), 26.0, 60.0, "decibels with " + kind)
		expect_within(mean(picture).r / mean(plain).r, 0.93, 1.07, "light with " + kind)
		view.free()
	ProjectSettings.set_setting("brasa/renderer/half_resolution", true)
	await frames(2)
	expect_within(likeness(await shot("_half"), plain), 30.0, 60.0, "decibels at half resolution")
	ProjectSettings.set_setting("brasa/renderer/half_resolution", null)


func test_with_msaa_a_wall_still_hides_the_fire() -> void:
	await still_fire({"light_energy": 0.0})
	add_box(Vector3(1, 2, 0.02), Vector3(0.5, 0, 0.4))
	var picture: Image = await shot("", add_view({"msaa_3d": Viewport.MSAA_4X}))
	expect_within(mean(picture, LEFT).r, 0.1, 1.0, "the flame's left half")
	expect_within(mean(picture, RIGHT).r, 0.0, 0.0, "its right half")


func test_with_msaa_an_edge_before_the_fire_is_smooth() -> void:
	await still_fire({"light_energy": 0.0})
	add_box(Vector3(1, 2, 0.02), Vector3(0.5, 0.35, 0.4)).rotation.z = 0.2
	var smooth: Image = await shot("_msaa", add_view({"msaa_3d": Viewport.MSAA_4X}))
	var rough: Image = await shot("_rough")
	var fine: Image = await shot("_fine", add_view({"scaling_3d_scale": 2.0}))
	const EDGE: Rect2i = Rect2i(88, 90, 20, 50)
	var gain: float = likeness(smooth.get_region(EDGE), fine.get_region(EDGE))
	gain -= likeness(rough.get_region(EDGE), fine.get_region(EDGE))
	expect_within(gain, 3.0, 99.0, "decibels nearer to a supersampled picture")


func test_a_temporal_filter_is_told_how_the_gas_moves() -> void:
	await still_fire({"light_energy": 0.0})
	var view: SubViewport = add_view({"use_taa": true})
	await frames(4)
	for frame: int in 3:
		camera.position.x += 0.04
		view.get_camera_3d().position.x += 0.04
		await frames(1)
	var filtered: Image = view.get_texture().get_image()
	expect_within(likeness(filtered, root.get_texture().get_image()), 32.0, 60.0, "decibels in a pan")


func test_each_view_has_its_own_camera_size_and_world() -> void:
	await still_fire()
	var plain: Image = await shot("_plain")
	var above: SubViewport = add_view({"size": Vector2i(96, 64)})
	above.get_camera_3d().position.y += 3.0
	var apart: SubViewport = add_view({"own_world_3d": true})
	apart.get_camera_3d().environment = environment
	expect(mean(await shot("_above", above)).r == 0.0, "a camera that looks past it sees no fire")
	expect(mean(await shot("_apart", apart)).r == 0.0, "nor does one in another world")
	expect_within(likeness(await shot("_again"), plain), 60.0, 200.0, "decibels in the main view")

	root.size = Vector2i(301, 192)
	await frames(3)
	var wide: Image = await shot("_wide")
	root.size = Vector2i(192, 192)
	expect(wide.get_width() == 301, "the window has been resized")
	expect_within(mean(wide).r * 301 / (mean(plain).r * 192), 0.97, 1.03, "light in a wider window")
	await frames(3)
	camera.set_orthogonal(2.0 * 1.5 * tan(deg_to_rad(20.0)), 0.05, 10.0)
	expect_within(likeness(await shot("_orthographic"), plain), 24.0, 60.0, "decibels with no perspective")


func test_the_sun_lamps_and_the_sky_light_the_smoke() -> void:
	add(BrasaEffect.new(), {"scene_file": PUFF, "position": Vector3(0, 0.35, 0), "duration": 99.0})
	await frames(2)
	expect(mean(await shot("_dark")).get_luminance() == 0.0, "with no light, smoke is black")

	var sun: Light3D = add(DirectionalLight3D.new(), {"rotation": Vector3(0, -PI / 2, 0), "light_color": Color.RED})
	var sunny: Image = await shot("_sun")
	expect(mean(sunny).r > 0.002 and mean(sunny).b == 0.0, "a red sun makes it red")
	expect_within(mean(sunny, LEFT).r / mean(sunny, RIGHT).r, 1.2, 99.0, "the sun's side over the other")
	sun.hide()

	# From 4 m, Godot's default falloff leaves a lamp of energy 4 as bright as that sun.
	var lamp: Light3D = add(
		OmniLight3D.new(),
		{"position": Vector3(4, 0.35, 0), "omni_range": 100.0, "light_energy": 4.0, "light_color": Color.BLUE}
	)
	var by_lamp: Image = await shot("_lamp")
	expect(mean(by_lamp).r == 0.0, "a hidden sun gives nothing")
	expect_within(mean(by_lamp, RIGHT).b / mean(sunny, LEFT).r, 0.8, 1.25, "the lamp over the sun")
	lamp.free()

	var spot: Light3D = add(SpotLight3D.new(), {"position": Vector3(0, 0.35, 1), "spot_angle": 20.0})
	expect(mean(await shot("_spot")).g > 0.002, "a spot that points at it lights it")
	spot.rotation.y = PI / 2
	expect(mean(await shot("_spot_away")).g == 0.0, "one that points away does not")

	var green: ProceduralSkyMaterial = ProceduralSkyMaterial.new()
	for part: String in ["sky_top", "sky_horizon", "ground_horizon", "ground_bottom"]:
		green.set(part + "_color", Color.GREEN)
	environment.sky = Sky.new()
	environment.sky.sky_material = green
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_32
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	await frames(9)
	var by_sky: Color = mean(await shot("_sky"))
	expect(by_sky.g > 0.002 and by_sky.r < 0.05 * by_sky.g, "a green sky makes it green: %s" % by_sky)


func test_fog_dims_it_as_it_does_a_surface() -> void:
	environment.tonemap_mode = Environment.TONE_MAPPER_LINEAR
	await still_fire({"overrides": ["fire.brightness=0.05"], "light_energy": 0.0})
	var clear: float = mean(await shot("_clear")).r
	environment.fog_enabled = true
	environment.fog_light_color = Color.BLACK
	environment.fog_density = 0.5
	await frames(4)
	expect_within(mean(await shot()).r / clear / exp(-0.5 * 1.5), 0.93, 1.1, "over Beer-Lambert's share")


func test_the_projects_own_compositors_still_run() -> void:
	var fire: BrasaEffect = await still_fire()
	var plain: Image = await shot("_plain")
	for holder: Node in [room.get_child(1), camera]:
		var counter: Counter = Counter.new()
		var own: Compositor = Compositor.new()
		own.compositor_effects = [counter]
		holder.set(&"compositor", own)
		expect_within(likeness(await shot(), plain), 60.0, 200.0, "decibels beside it")
		expect(counter.calls == 1 and own.compositor_effects == [counter], "it ran once, and is unchanged")
	fire.free()
	await frames(2)
	expect((camera.compositor.compositor_effects[0] as Counter).calls == 3, "it runs on without Brasa")


func add_view(properties: Dictionary) -> SubViewport:
	var defaults: Dictionary = {"size": root.size, "render_target_update_mode": SubViewport.UPDATE_ALWAYS}
	var view: SubViewport = add(SubViewport.new(), properties.merged(defaults))
	view.add_child(camera.duplicate())
	return view


func test_particles_with_no_gas_fly_hide_and_start_again() -> void:
	var burst: Dictionary = {
		"position": Vector3(-0.1, 0.35, 0), "radius": 0.01, "rate": 0.0, "count": 20, "size": 0.05,
		"velocity": Vector3(1, 0, 0), "speed_variation": 0.0, "drag": 0.0, "weight": 0.0,
	}
	var sparks: BrasaParticles = add(BrasaParticles.new(), burst)
	await frames(1)
	var early: Image = await shot("_early")
	await frames(10)
	var late: Image = await shot("_late")
	expect(mean(early, LEFT).r > 0.01 and mean(early, RIGHT).r == 0.0, "they start on the left")
	expect(mean(late, RIGHT).r > 0.01 and mean(late, LEFT).r == 0.0, "they fly to the right")
	sparks.restart()
	await frames(1)
	var again: Image = await shot("_again")
	expect(mean(again, LEFT).r > 0.01 and mean(again, RIGHT).r == 0.0, "they start again")
	sparks.hide()
	await frames(1)
	expect(mean(await shot("_hidden")).r == 0.0, "they are hidden")


func test_embers_leave_the_fire_above_them_in_the_tree() -> void:
	var fire: BrasaEffect = add_fire()
	var beside: Rect2 = Rect2(0.75, 0.1, 0.2, 0.8)
	await frames(10)
	var without: float = mean(await shot("_without"), beside).r
	var embers: Dictionary = {"from_fire": true, "rate": 600.0, "velocity": Vector3(5, 0, 0), "size": 0.01}
	add(BrasaParticles.new(), embers, fire)
	await frames(12)
	expect_within(mean(await shot("_with"), beside).r - without, 0.003, 1.0, "their light")
