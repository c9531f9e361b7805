@tool
class_name BrasaModel
extends RefCounted
# A model that a scene file names, as Godot has imported it. Its nodes and its bones all count as bones.

const _SAMPLES_A_SECOND: float = 60.0

var triangles: BrasaTriangles = BrasaTriangles.new()
var bone_names: PackedStringArray = []
var clip_names: PackedStringArray = []
var clip_seconds: PackedFloat64Array = []

var _parents: PackedInt32Array = []
var _rests: Array[Transform3D] = []
# Parents come before their children.
var _order: PackedInt32Array = []
var _clips: Array[Animation] = []
# By the path that an animation's track has for them.
var _bones: Dictionary[NodePath, int] = {}


# Returns a BrasaModel, or why there is none.
static func read(path: String) -> Variant:
	# The library may have made one slash of the scheme's two.
	var whole: String = RegEx.create_from_string("^(res|user):/*").sub(path, "$1://").simplify_path()
	if not ResourceLoader.exists(whole):
		return "Godot has not imported " + whole
	var resource: Resource = load(whole)
	var model: BrasaModel = BrasaModel.new()
	if resource is Mesh:
		model.triangles.add_mesh(resource as Mesh)
	elif resource is PackedScene:
		var root: Node = (resource as PackedScene).instantiate()
		model._read_tree(root)
		root.free()
	else:
		return whole + " is neither a mesh nor a scene"
	return model


# Every bone's transform in the model, at even times from a clip's start to its end. The clip -1 is
# at rest.
func sample(clip: int) -> PackedVector3Array:
	var all: PackedVector3Array = []
	var steps: int = ceili(clip_seconds[clip] * _SAMPLES_A_SECOND) if clip >= 0 else 0
	for step: int in steps + 1:
		var poses: Array[Transform3D] = _rests.duplicate()
		if clip >= 0:
			_apply(_clips[clip], clip_seconds[clip] * step / maxi(steps, 1), poses)
		for bone: int in _order:
			if _parents[bone] >= 0:
				poses[bone] = poses[_parents[bone]] * poses[bone]
		for pose: Transform3D in poses:
			BrasaTriangles.append_transform(all, pose)
	return all


func _apply(clip: Animation, time: float, poses: Array[Transform3D]) -> void:
	for track: int in clip.get_track_count():
		var bone: int = _bones.get(clip.track_get_path(track), -1)
		if bone < 0:
			continue
		var turn: Quaternion = poses[bone].basis.get_rotation_quaternion()
		var size: Vector3 = poses[bone].basis.get_scale()
		var place: Vector3 = poses[bone].origin
		match clip.track_get_type(track):
			Animation.TYPE_POSITION_3D:
				place = clip.position_track_interpolate(track, time)
			Animation.TYPE_ROTATION_3D:
				turn = clip.rotation_track_interpolate(track, time)
			Animation.TYPE_SCALE_3D:
				size = clip.scale_track_interpolate(track, time)
		poses[bone] = Transform3D(Basis(turn) * Basis.from_scale(size), place)


func _read_tree(root: Node) -> void:
	var nodes: Array[Node] = root.find_children("*", "Node3D", true, false)
	nodes.push_front(root)
	var bone_of: Dictionary[Node, int] = {}
	for node: Node in nodes:
		var parent: int = bone_of.get(node.get_parent(), -1)
		var rest: Transform3D = (node as Node3D).transform if node is Node3D else Transform3D.IDENTITY
		if node is BoneAttachment3D and node.get_parent() is Skeleton3D:
			parent += 1 + (node.get_parent() as Skeleton3D).find_bone((node as BoneAttachment3D).bone_name)
			rest = Transform3D.IDENTITY
		bone_of[node] = _add_bone(node.name, root.get_path_to(node), parent, rest)
		_order.append(bone_of[node])
		if node is Skeleton3D:
			_read_skeleton(node as Skeleton3D, bone_of[node], root.get_path_to(node))
	for node: Node in nodes:
		var instance: MeshInstance3D = node as MeshInstance3D
		if instance == null or instance.mesh == null or not instance.visible:
			continue
		var skeleton: Skeleton3D = instance.get_node_or_null(instance.skeleton) as Skeleton3D
		var first_bone: int = bone_of.get(skeleton, 0) + 1
		triangles.add_mesh(instance.mesh, bone_of[node], instance.skin if skeleton else null, skeleton, first_bone)
	for player: AnimationPlayer in root.find_children("*", "AnimationPlayer", true, false):
		for clip: String in player.get_animation_list():
			if clip != "RESET":
				clip_names.append(clip)
				_clips.append(player.get_animation(clip))
				clip_seconds.append(player.get_animation(clip).length)


# Its bones follow it in the list.
func _read_skeleton(skeleton: Skeleton3D, own: int, path: NodePath) -> void:
	for bone: int in skeleton.get_bone_count():
		var name: String = skeleton.get_bone_name(bone)
		var parent: int = own + 1 + skeleton.get_bone_parent(bone)
		_add_bone(name, NodePath("%s:%s" % [path, name]), parent, skeleton.get_bone_rest(bone))
	var waiting: PackedInt32Array = skeleton.get_parentless_bones()
	while not waiting.is_empty():
		_order.append(own + 1 + waiting[0])
		waiting = waiting.slice(1) + skeleton.get_bone_children(waiting[0])


func _add_bone(name: String, path: NodePath, parent: int, rest: Transform3D) -> int:
	_bones[path] = bone_names.size()
	bone_names.append(name)
	_parents.append(parent)
	_rests.append(rest)
	return _bones[path]
