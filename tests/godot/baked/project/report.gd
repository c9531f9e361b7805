# Loads and draws what plan.json lists, and writes what Godot made of it to the folder "report".
extends SceneTree


func _initialize() -> void:
	var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("plan.json"))
	DirAccess.make_dir_absolute("report")
	var facts: Dictionary = {"textures": {}, "animations": describe_animations(plan.sprite_frames)}
	for path: String in plan.textures:
		facts.textures[path] = describe_texture(path)
	FileAccess.open("report/facts.json", FileAccess.WRITE).store_string(JSON.stringify(facts))

	# All are drawn in one frame, so instances that shared a material would show one age.
	var viewports: Dictionary[String, SubViewport] = {}
	for name: String in plan.shots:
		viewports[name] = add_shot(plan.shots[name])
	await process_frame
	await RenderingServer.frame_post_draw
	for name: String in viewports:
		viewports[name].get_texture().get_image().save_png("report/%s.png" % name)
	quit()


func describe_texture(path: String) -> Dictionary:
	var image: Image = (load(path) as Texture2D).get_image()
	var facts: Dictionary = {"bytes_per_pixel": image.get_data_size() / float(image.get_width() * image.get_height())}
	image.convert(Image.FORMAT_RGBAH if image.get_format() >= Image.FORMAT_RF else Image.FORMAT_RGBA8)
	FileAccess.open("report/%s.raw" % path, FileAccess.WRITE).store_buffer(image.get_data())
	return facts


func describe_animations(path: String) -> Dictionary:
	var sprite_frames: SpriteFrames = load(path)
	var animations: Dictionary = {}
	for name: String in sprite_frames.get_animation_names():
		var frames: Array[Dictionary] = []
		for index: int in sprite_frames.get_frame_count(name):
			var texture: AtlasTexture = sprite_frames.get_frame_texture(name, index)
			var region: Rect2 = texture.region
			frames.append({
				"image": texture.atlas.resource_path,
				"region": {"x": region.position.x, "y": region.position.y, "w": region.size.x, "h": region.size.y},
				"seconds": sprite_frames.get_frame_duration(name, index) / sprite_frames.get_animation_speed(name),
			})
		animations[name] = {"loops": sprite_frames.get_animation_loop(name), "frames": frames}
	return animations


func add_shot(shot: Dictionary) -> SubViewport:
	var effect: Node3D = (load(shot.scene) as PackedScene).instantiate()
	var mesh: MeshInstance3D = effect if effect is MeshInstance3D else effect.get_child(0)
	(mesh.get_active_material(0) as ShaderMaterial).set_shader_parameter("age", shot.age)

	var camera: Camera3D = Camera3D.new()
	camera.set_orthogonal(shot.height, 0.1, 10)
	camera.position = Vector3(shot.centre[0], shot.centre[1], 4)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color(shot.background, shot.background, shot.background).linear_to_srgb()

	var viewport: SubViewport = SubViewport.new()
	viewport.size = Vector2i(shot.pixels[0], shot.pixels[1])
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.add_child(effect)
	viewport.add_child(camera)
	root.add_child(viewport)
	return viewport
