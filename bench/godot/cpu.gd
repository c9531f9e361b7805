extends SceneTree
# The CPU time that ten burning, moving torches add to a frame of Godot's.
# usage, in a project with the add-on: godot --fixed-fps 60 --disable-vsync -s cpu.gd

const EFFECTS: int = 10
const ROUNDS: int = 7
const FRAMES: int = 150
# The GPU must finish each frame in this time, or waiting for it would count.
const GPU_MSEC: int = 12

var _holder: Node3D = Node3D.new()


func _initialize() -> void:
	var camera: Camera3D = Camera3D.new()
	camera.position = Vector3(0, 0.5, 4)
	var wall: MeshInstance3D = MeshInstance3D.new()
	wall.mesh = QuadMesh.new()
	wall.transform = Transform3D(Basis.from_scale(Vector3(20, 20, 1)), Vector3(0, 0, -1))
	for node: Node in [camera, wall, DirectionalLight3D.new(), _holder]:
		root.add_child(node)
	for i: int in ROUNDS:
		var without: Vector2 = await _median_frame()
		for index: int in EFFECTS:
			var torch: BrasaEffect = BrasaEffect.new()
			torch.preset = "torch"
			torch.position.x = 0.8 * (index - 0.5 * (EFFECTS - 1))
			_holder.add_child(torch)
		var with: Vector2 = await _median_frame()
		print("in the add-on %.3f ms; a frame %.3f ms, and %.3f without" % [with.y, with.x, without.x])
		for torch: Node in _holder.get_children():
			torch.free()
	print(RenderingServer.get_video_adapter_name(), ", ", OS.get_processor_name())
	quit()


# In x, the time from the start of processing until Godot has submitted the frame. In y, the part
# that is spent inside the add-on. The first third of the frames is not counted.
func _median_frame() -> Vector2:
	var whole: PackedFloat64Array = []
	var own: PackedFloat64Array = []
	for frame: int in FRAMES:
		# Busy, as a game would be. A core that has slept is slow for a while.
		var rested: int = Time.get_ticks_msec() + GPU_MSEC
		while Time.get_ticks_msec() < rested:
			pass
		await physics_frame
		_holder.position.y = 0.2 * sin(0.05 * frame)
		var began: int = Time.get_ticks_usec()
		await RenderingServer.frame_post_draw
		whole.append((Time.get_ticks_usec() - began) / 1000.0)
		own.append(BrasaWorld.get_cpu_msec())
	return Vector2(_median(whole), _median(own))


static func _median(times: PackedFloat64Array) -> float:
	var counted: PackedFloat64Array = times.slice(int(FRAMES / 3.0))
	counted.sort()
	return counted[int(counted.size() / 2.0)]
