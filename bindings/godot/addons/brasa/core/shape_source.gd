@tool
class_name BrasaShapeSource
extends RefCounted
# Keeps an emitter or a collider in the shape and the place of a CollisionShape3D or a MeshInstance3D.

enum Shape { SPHERE, BOX, PLANE, CONE, CAPSULE, MESH }

const PARAMETERS: Array[StringName] = [&"shape", &"radius", &"height", &"size"]
const _ENDLESS: float = 1e4

var _source: Node3D
var _context: BrasaContext
var _actor: int
var _resource: Resource
var _is_stale: bool = true
var _skeleton: Skeleton3D
var _offset: Transform3D = Transform3D.IDENTITY


func _init(source: Node3D, context: BrasaContext, actor: int) -> void:
	_source = source
	_context = context
	_actor = actor
	context.follow(actor, null)


func update() -> void:
	var resource: Resource = null
	if is_instance_valid(_source) and _source.is_inside_tree():
		if _source is MeshInstance3D:
			resource = (_source as MeshInstance3D).mesh
		elif _source is CollisionShape3D and not (_source as CollisionShape3D).disabled:
			resource = (_source as CollisionShape3D).shape
	if resource != _resource:
		if _resource != null:
			_resource.changed.disconnect(_mark_stale)
		_resource = resource
		if _resource != null:
			_resource.changed.connect(_mark_stale)
		_is_stale = true
	if _is_stale:
		_send_shape()
		_is_stale = false
	if _resource != null:
		_context.place(_actor, _source.get_global_transform_interpolated() * _offset)


func _mark_stale() -> void:
	_is_stale = true


func _send_shape() -> void:
	_offset = Transform3D.IDENTITY
	if is_instance_valid(_skeleton):
		_skeleton.skeleton_updated.disconnect(_send_pose)
	_skeleton = null
	if _resource is SphereShape3D:
		_send({"shape": Shape.SPHERE, "radius": (_resource as SphereShape3D).radius})
	elif _resource is BoxShape3D:
		_send({"shape": Shape.BOX, "size": (_resource as BoxShape3D).size})
	elif _resource is CapsuleShape3D:
		var capsule: CapsuleShape3D = _resource
		var between: float = capsule.height - 2.0 * capsule.radius
		_send({"shape": Shape.CAPSULE, "radius": capsule.radius, "height": between})
	elif _resource is WorldBoundaryShape3D:
		var plane: Plane = (_resource as WorldBoundaryShape3D).plane.normalized()
		_offset = Transform3D(Basis(Quaternion(Vector3.UP, plane.normal)), plane.get_center())
		_send({"shape": Shape.PLANE, "size": Vector3(_ENDLESS, 0, _ENDLESS)})
	else:
		_send({"shape": Shape.MESH})
		_context.set_mesh(_actor, _triangles())
		if _skeleton != null:
			_skeleton.skeleton_updated.connect(_send_pose)
			_send_pose()


func _send(values: Dictionary[String, Variant]) -> void:
	for parameter: String in values:
		_context.set_parameter(_actor, parameter, values[parameter])


func _triangles() -> BrasaTriangles:
	var triangles: BrasaTriangles = BrasaTriangles.new()
	if _resource is Mesh:
		var instance: MeshInstance3D = _source
		var skin: Skin = null
		if instance.get_skin_reference() != null:
			skin = instance.get_skin_reference().get_skin()
			_skeleton = instance.get_node(instance.skeleton)
		triangles.add_mesh(_resource as Mesh, -1, skin, _skeleton)
	elif _resource is ConcavePolygonShape3D:
		triangles.add_faces((_resource as ConcavePolygonShape3D).get_faces())
	elif _resource is Shape3D:
		# The faces that the editor shows. They are there only while `debug_fill` is on.
		var filled: Shape3D = _resource.duplicate()
		filled.set(&"debug_fill", true)
		triangles.add_mesh(filled.get_debug_mesh())
	return triangles


# Only during that signal do the bones have what modifiers, such as IK, have made of them.
func _send_pose() -> void:
	var bones: PackedVector3Array = []
	for bone: int in _skeleton.get_bone_count():
		BrasaTriangles.append_transform(bones, _skeleton.get_bone_global_pose(bone))
	_context.pose_mesh(_actor, bones.to_byte_array())
