extends SceneTree
# The CPU time that ten burning, moving torches add to a frame of Godot's.
# usage, in a project with the add-on: godot --max-fps 60 --disable-vsync -s cpu.gd
# The GPU must finish each frame in that time, or waiting for it would count.

const EFFECTS: int = 10
const ROUNDS: int = 3
const FRAMES: int = 150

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
		var without: float = await _median_frame()
		for index: int in EFFECTS:
			var torch: BrasaEffect = BrasaEffect.new()
			torch.preset = "torch"
			torch.position.x = 0.8 * (index - 0.5 * (EFFECTS - 1))
			_holder.add_child(torch)
		var with: float = await _median_frame()
		print("without %.3f ms, with %.3f ms: %.3f ms more" % [without, with, with - without])
		for torch: Node in _holder.get_children():
			torch.free()
	print(RenderingServer.get_video_adapter_name(), ", ", OS.get_processor_name())
	quit()


# From the start of processing until Godot has submitted the frame. The first third is not counted.
func _median_frame() -> float:
	var times: PackedFloat64Array = []
	for frame: int in FRAMES:
		await physics_frame
		_holder.position.y = 0.2 * sin(0.05 * frame)
		var began: int = Time.get_ticks_usec()
		await RenderingServer.frame_post_draw
		times.append((Time.get_ticks_usec() - began) / 1000.0)
	times = times.slice(int(FRAMES / 3.0))
	times.sort()
	return times[int(times.size() / 2.0)]
