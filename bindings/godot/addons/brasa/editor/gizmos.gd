@tool
extends EditorNode3DGizmoPlugin
# Outlines shapes and boxes, with a handle on each length.

const Shape := BrasaShapeSource.Shape
const _SEGMENTS: int = 32
const _COLOURS: Dictionary[String, Color] = {
	"gas": Color(0.8, 0.8, 0.85),
	"liquid": Color(0.35, 0.7, 1.0),
	"emitter": Color(1.0, 0.55, 0.15),
	"collider": Color(0.45, 0.9, 0.5),
	"force": Color(0.75, 0.55, 1.0),
	"particles": Color(1.0, 0.8, 0.5),
	"probe": Color(1.0, 0.9, 0.35),
}


# It sits at `start + way * length`, where the length is a property or one axis of it.
class Handle:
	var property: NodePath
	var way: Vector3
	var start: Vector3

	func _init(its_property: NodePath, its_way: Vector3, its_start: Vector3 = Vector3.ZERO) -> void:
		property = its_property
		way = its_way
		start = its_start


func _init() -> void:
	for kind: String in _COLOURS:
		create_material(kind, _COLOURS[kind])
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "Brasa"


func _has_gizmo(node: Node3D) -> bool:
	return node is BrasaNode


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var part: BrasaPart = gizmo.get_node_3d() as BrasaPart
	var lines: PackedVector3Array = _outline(part) if part != null else PackedVector3Array()
	if lines.is_empty():
		# Something to click on.
		lines = _ring(0.08, Basis.IDENTITY) + _ring(0.08, Basis(Vector3.RIGHT, PI / 2))
	var frame: Transform3D = _frame(gizmo.get_node_3d())
	gizmo.add_lines(frame * lines, get_material(part._kind() if part != null else "emitter", gizmo))
	gizmo.add_collision_segments(frame * lines)
	var places: PackedVector3Array = []
	for handle: Handle in _handles(part):
		var length: float = part.get_indexed(handle.property)
		places.append(frame * (handle.start + handle.way * length))
	if not places.is_empty():
		gizmo.add_handles(places, get_material("handles", gizmo), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return String(_handle(gizmo, id).property).replace(":", " ").capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_handle(gizmo, id).property.get_name(0))


func _set_handle(gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, point: Vector2) -> void:
	const FAR: float = 4096.0
	var node: Node3D = gizmo.get_node_3d()
	var handle: Handle = _handle(gizmo, id)
	var to_own: Transform3D = (node.global_transform * _frame(node)).affine_inverse()
	var eye: Vector3 = camera.project_ray_origin(point)
	var nearest: Vector3 = Geometry3D.get_closest_points_between_segments(
		handle.start, handle.start + handle.way * FAR,
		to_own * eye, to_own * (eye + camera.project_ray_normal(point) * FAR)
	)[0]
	var length: float = nearest.distance_to(handle.start) / handle.way.length()
	node.set_indexed(handle.property, maxf(snappedf(length, 0.01), 0.01))


func _commit_handle(gizmo: EditorNode3DGizmo, id: int, _secondary: bool, restore: Variant, cancel: bool) -> void:
	var node: Node3D = gizmo.get_node_3d()
	var property: StringName = _handle(gizmo, id).property.get_name(0)
	if cancel:
		node.set(property, restore)
		return
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Change %s of %s" % [property, node.name])
	history.add_do_property(node, property, node.get(property))
	history.add_undo_property(node, property, restore)
	history.commit_action()


static func _handle(gizmo: EditorNode3DGizmo, id: int) -> Handle:
	return _handles(gizmo.get_node_3d() as BrasaPart)[id]


# The box of a gas or a probe keeps to the world's axes, and a liquid's keeps its size.
static func _frame(node: Node3D) -> Transform3D:
	if node is BrasaShape or node is BrasaEffect or is_zero_approx(node.global_basis.determinant()):
		return Transform3D.IDENTITY
	var upright: Basis = Basis.from_scale(node.global_basis.get_scale()) if node is BrasaProbe else Basis.IDENTITY
	if node is BrasaLiquid:
		upright = node.global_basis.orthonormalized()
	return Transform3D(node.global_basis.inverse() * upright)


# -1 if there is nothing to draw.
static func _shape_of(part: BrasaPart) -> int:
	if part is BrasaShape:
		return -1 if (part as BrasaShape)._lengths().is_empty() else part.get(&"shape")
	return -1 if part == null or part.get(&"size") == Vector3.ZERO else Shape.BOX


static func _handles(part: BrasaPart) -> Array[Handle]:
	var box: String = part._box_property() if part != null else &""
	var x: Handle = Handle.new(box + ":x", Vector3.RIGHT / 2)
	var z: Handle = Handle.new(box + ":z", Vector3.BACK / 2)
	match _shape_of(part):
		Shape.SPHERE:
			return [Handle.new(^"radius", Vector3.RIGHT)]
		Shape.BOX:
			return [x, Handle.new(box + ":y", Vector3.UP / 2), z]
		Shape.PLANE:
			return [x, z]
		Shape.CONE:
			var height: float = part.get(&"height")
			return [Handle.new(^"radius", Vector3.RIGHT, Vector3.UP * height), Handle.new(^"height", Vector3.UP)]
		Shape.CAPSULE:
			var radius: float = part.get(&"radius")
			return [Handle.new(^"radius", Vector3.RIGHT), Handle.new(^"height", Vector3.UP / 2, Vector3.UP * radius)]
	return []


static func _outline(part: BrasaPart) -> PackedVector3Array:
	var shape: int = _shape_of(part)
	var lines: PackedVector3Array = []
	if shape == Shape.BOX or shape == Shape.PLANE:
		var size: Vector3 = part.get(part._box_property())
		size.y = size.y if shape == Shape.BOX else 0.0
		var box: BoxShape3D = BoxShape3D.new()
		box.size = size.abs()
		return box.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	if shape < 0:
		return lines
	var radius: float = part.get(&"radius")
	var height: float = part.get(&"height") if shape != Shape.SPHERE else 0.0
	if shape == Shape.CONE:
		lines = Transform3D(Basis.IDENTITY, Vector3.UP * height) * _ring(radius, Basis.IDENTITY)
		for way: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
			lines.append_array([Vector3.ZERO, Vector3.UP * height + way * radius])
		return lines
	var capsule: CapsuleShape3D = CapsuleShape3D.new()
	capsule.radius = absf(radius)
	capsule.height = absf(height) + 2.0 * absf(radius)
	return capsule.get_debug_mesh().surface_get_arrays(0)[Mesh.ARRAY_VERTEX]


static func _ring(radius: float, turn: Basis) -> PackedVector3Array:
	var lines: PackedVector3Array = []
	for i: int in _SEGMENTS:
		for end: int in 2:
			lines.append(turn * Vector3(radius, 0, 0).rotated(Vector3.UP, TAU * (i + end) / _SEGMENTS))
	return lines
