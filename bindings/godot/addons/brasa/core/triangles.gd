@tool
class_name BrasaTriangles
extends RefCounted
# Meshes, joined into the arrays that the library's Skin reads.

const _INFLUENCES: int = 8

var positions: PackedVector3Array = []
var indices: PackedInt32Array = []
# Eight of each for every vertex, or none if nothing moves.
var joints: PackedInt32Array = []
var weights: PackedFloat32Array = []
# For each joint: the bone that it follows, and the transform from the mesh to that bone.
var joint_bones: PackedInt32Array = []
var joint_binds: PackedVector3Array = []


static func append_transform(all: PackedVector3Array, transform: Transform3D) -> void:
	all.append_array([transform.basis.x, transform.basis.y, transform.basis.z, transform.origin])


# A triangle for each three points.
func add_faces(faces: PackedVector3Array) -> void:
	indices.append_array(range(positions.size(), positions.size() + faces.size()))
	positions.append_array(faces)


# Either all of the meshes follow bones, or none. `bone` carries a surface that is not skinned. The
# skeleton's bones are counted from `first_bone`.
func add_mesh(
	mesh: Mesh, bone: int = -1, skin: Skin = null, skeleton: Skeleton3D = null, first_bone: int = 0
) -> void:
	var rigid_joint: int = joint_bones.size()
	if bone >= 0 or skin != null:
		joint_bones.append(bone)
		append_transform(joint_binds, Transform3D.IDENTITY)
	for bind: int in skin.get_bind_count() if skin != null else 0:
		var named: StringName = skin.get_bind_name(bind)
		var own: int = skeleton.find_bone(named) if named else skin.get_bind_bone(bind)
		joint_bones.append(first_bone + own if own >= 0 else -1)
		append_transform(joint_binds, skin.get_bind_pose(bind))
	for surface: int in mesh.get_surface_count():
		var array_mesh: ArrayMesh = mesh as ArrayMesh
		if array_mesh != null and array_mesh.surface_get_primitive_type(surface) != Mesh.PRIMITIVE_TRIANGLES:
			continue
		var arrays: Array = mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		if arrays[Mesh.ARRAY_INDEX] == null:
			add_faces(points)
		else:
			for index: int in arrays[Mesh.ARRAY_INDEX]:
				indices.append(positions.size() + index)
			positions.append_array(points)
		if not joint_bones.is_empty():
			_add_influences(arrays if skin != null else [], points.size(), rigid_joint)


func _add_influences(arrays: Array, count: int, rigid_joint: int) -> void:
	var start: int = joints.size()
	joints.resize(start + count * _INFLUENCES)
	weights.resize(joints.size())
	if arrays.is_empty() or arrays[Mesh.ARRAY_BONES] == null:
		for vertex: int in count:
			joints[start + vertex * _INFLUENCES] = rigid_joint
			weights[start + vertex * _INFLUENCES] = 1.0
		return
	var own_joints: PackedInt32Array = arrays[Mesh.ARRAY_BONES]
	var own_weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
	@warning_ignore("integer_division")
	var stride: int = own_joints.size() / count
	for vertex: int in count:
		for i: int in stride:
			joints[start + vertex * _INFLUENCES + i] = rigid_joint + 1 + own_joints[vertex * stride + i]
			weights[start + vertex * _INFLUENCES + i] = own_weights[vertex * stride + i]
