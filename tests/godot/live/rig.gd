@abstract
extends SceneTree
# Runs each method whose name starts with "test_", or those named after "--", in an empty room.

const SMALL_FIRE: String = "res://scenes/small_fire.toml"


class Listener:
	extends Logger
	var heard: PackedStringArray = []

	func _log_error(
		_function: String, _file: String, _line: int, code: String, rationale: String,
		_editor_notify: bool, _error_type: int, _backtraces: Array[ScriptBacktrace]
	) -> void:
		heard.append(code + rationale)


var room: Node3D
var camera: Camera3D
var environment: Environment

var _listener: Listener = Listener.new()
var _test: String
var _checks: int = 0
var _failures: int = 0


func _initialize() -> void:
	OS.add_logger(_listener)
	await process_frame
	var wanted: PackedStringArray = OS.get_cmdline_user_args()
	for method: Dictionary in get_method_list():
		_test = method.name
		if _test.begins_with("test_") and (wanted.is_empty() or _test in wanted):
			await _run_test()
	OS.remove_logger(_listener)
	print("%d checks, %d failures" % [_checks, _failures])
	quit(1 if _failures > 0 or _checks == 0 else 0)


func _run_test() -> void:
	var began: int = Time.get_ticks_msec()
	room = Node3D.new()
	root.add_child(room)
	camera = add(Camera3D.new(), {"position": Vector3(0, 0.35, 1.5), "fov": 40.0})
	environment = Environment.new()
	environment.background_mode = Environment.BG_COLOR
	add(WorldEnvironment.new(), {"environment": environment})
	await call(_test)
	room.free()
	await frames(1)
	for message: String in _listener.heard:
		expect(false, "Godot complained: " + message)
	_listener.heard.clear()
	print("%s: %d ms" % [_test, Time.get_ticks_msec() - began])


func expect(holds: bool, what: String) -> void:
	_checks += 1
	if not holds:
		_failures += 1
		print("FAILED %s: %s" % [_test, what])


func expect_within(value: float, least: float, most: float, what: String) -> void:
	print("  %s: %.4f" % [what, value])
	expect(value >= least and value <= most, "%s is %f, not %f to %f" % [what, value, least, most])


# Exactly one error or warning has come since the last call, and it holds this text.
func expect_complaint(text: String) -> void:
	var heard: PackedStringArray = _listener.heard
	expect(heard.size() == 1 and text in heard[0], "wanted '%s', and heard %s" % [text, heard])
	_listener.heard.clear()


func add(node: Node, properties: Dictionary = {}, parent: Node = room) -> Node:
	for property: String in properties:
		expect(property in node, "there is no property " + property)
		node.set(property, properties[property])
	parent.add_child(node)
	return node


func add_fire(properties: Dictionary = {}) -> BrasaEffect:
	return add(BrasaEffect.new(), properties.merged({"scene_file": SMALL_FIRE}))


func add_probe(place: Vector3) -> BrasaProbe:
	return add(BrasaProbe.new(), {"position": place})


func add_box(size: Vector3, place: Vector3, colour: Color = Color.WHITE) -> MeshInstance3D:
	var material: StandardMaterial3D = StandardMaterial3D.new()
	material.albedo_color = colour
	material.metallic_specular = 0.0
	var mesh: BoxMesh = BoxMesh.new()
	mesh.size = size
	mesh.material = material
	return add(MeshInstance3D.new(), {"mesh": mesh, "position": place})


func frames(count: int) -> void:
	for i: int in count:
		await process_frame


# The next frame, which is also left in the folder "pictures".
func shot(title: String = "", viewport: Viewport = root) -> Image:
	await RenderingServer.frame_post_draw
	var picture: Image = viewport.get_texture().get_image()
	DirAccess.make_dir_absolute("user://pictures")
	picture.save_png("user://pictures/%s%s.png" % [_test.trim_prefix("test_"), title])
	await process_frame
	return picture


# Of a part of the picture, given in shares of its sides. It is linear.
func mean(picture: Image, part: Rect2 = Rect2(0, 0, 1, 1)) -> Color:
	var size: Vector2 = picture.get_size()
	var pixels: Rect2i = Rect2(part.position * size, part.size * size)
	var sum: Color = Color(0, 0, 0, 0)
	for y: int in range(pixels.position.y, pixels.end.y):
		for x: int in range(pixels.position.x, pixels.end.x):
			sum += picture.get_pixel(x, y).srgb_to_linear()
	return sum / pixels.get_area()


# Peak signal-to-noise ratio, in decibels.
func likeness(one: Image, other: Image) -> float:
	one.convert(Image.FORMAT_RGB8)
	other.convert(Image.FORMAT_RGB8)
	var metrics: Dictionary = one.compute_image_metrics(other, false)
	var squared: float = metrics.mean_squared
	return 10.0 * log(255.0 * 255.0 / maxf(squared, 1e-6)) / log(10.0)
