@tool
class_name Masonry
extends StaticBody3D
## A wall or a pillar of rough stones, with a broken top. Laid flat, it is a paved floor.

const STONE: Material = preload("stone.tres")

@export var size: Vector3 = Vector3(4, 3, 0.5)
@export var stone: Vector2 = Vector2(0.62, 0.32)
## The share of its height that may be missing.
@export_range(0, 1) var decay: float = 0.5
## Whether smoke and fire flow around it.
@export var stops_gas: bool = true


func _ready() -> void:
	var stones: MultiMeshInstance3D = MultiMeshInstance3D.new()
	stones.multimesh = _lay_stones()
	stones.material_override = STONE
	add_child(stones)

	var box: BoxShape3D = BoxShape3D.new()
	box.size = Vector3(size.x, size.y * (1.0 - 0.5 * decay), size.z)
	var shape: CollisionShape3D = CollisionShape3D.new()
	shape.shape = box
	shape.position.y = 0.5 * box.size.y
	add_child(shape)
	if stops_gas:
		var collider: BrasaCollider = BrasaCollider.new()
		collider.source = shape
		add_child(collider)


func _lay_stones() -> MultiMesh:
	var random: RandomNumberGenerator = RandomNumberGenerator.new()
	random.seed = hash(name)
	var skyline: FastNoiseLite = FastNoiseLite.new()
	skyline.seed = hash(name)
	skyline.frequency = 0.35
	skyline.fractal_type = FastNoiseLite.FRACTAL_NONE
	var places: Array[Transform3D] = []
	for row: int in ceili(size.y / stone.y):
		var left: float = -0.5 * size.x
		while left < 0.5 * size.x - 0.01:
			var width: float = stone.x * random.randf_range(0.7, 1.4)
			if left + width > 0.5 * (size.x - stone.x):
				width = 0.5 * size.x - left
			var centre: Vector3 = Vector3(left + 0.5 * width, (row + 0.5) * stone.y, random.randfn(0.0, 0.008))
			left += width
			if centre.y > size.y * (1.0 - decay * clampf(0.5 + 0.8 * skyline.get_noise_1d(centre.x), 0.0, 1.0)):
				continue
			var tilt: Basis = Basis.from_euler(Vector3(random.randfn(), random.randfn(), random.randfn()) * 0.012)
			places.append(Transform3D(tilt.scaled_local(Vector3(width - 0.025, stone.y - 0.02, size.z)), centre))
	var all: MultiMesh = MultiMesh.new()
	all.transform_format = MultiMesh.TRANSFORM_3D
	all.use_colors = true
	all.mesh = BoxMesh.new()
	all.instance_count = places.size()
	for i: int in places.size():
		all.set_instance_transform(i, places[i])
		all.set_instance_color(i, Color.from_hsv(0.1, random.randf_range(0.0, 0.15), random.randf_range(0.6, 1.0)))
	return all
