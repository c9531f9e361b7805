@tool
class_name BrasaCompositorHook
extends RefCounted
# Has every view of a world call the painter, after the project's own compositor effects. It talks
# to the server alone, so nothing of it is saved with a scene.

var _world_3d: World3D
var _effect: RID = RenderingServer.compositor_effect_create()
var _cameras: Array[Camera3D] = []
var _environments: Array[WorldEnvironment] = []
# For the world and for each camera that has a compositor, one with its effects and ours.
var _compositors: Dictionary[Object, RID] = {}
# Whether the world's holds only our effect.
var _is_alone: bool = false


func _init(world_3d: World3D, painter: BrasaPainter) -> void:
	_world_3d = world_3d
	var stage: int = RenderingServer.COMPOSITOR_EFFECT_CALLBACK_TYPE_PRE_TRANSPARENT
	# The lambda keeps the painter for a frame that another thread is still drawing.
	var paint: Callable = func(_stage: int, data: RenderData) -> void: painter.paint(data)
	RenderingServer.compositor_effect_set_callback(_effect, stage, paint)
	RenderingServer.compositor_effect_set_flag(_effect, RenderingServer.COMPOSITOR_EFFECT_FLAG_ACCESS_RESOLVED_COLOR, true)
	# The Mobile renderer cannot, and would warn.
	RenderingServer.compositor_effect_set_flag(
		_effect,
		RenderingServer.COMPOSITOR_EFFECT_FLAG_ACCESS_RESOLVED_DEPTH,
		RenderingServer.get_current_rendering_method() != "mobile"
	)
	set_enabled(false)


func close() -> void:
	for camera: Camera3D in _cameras.duplicate():
		remove(camera)
	RenderingServer.scenario_set_compositor(_world_3d.scenario, _rid_of(_world_compositor()))
	_release(_world_3d)
	RenderingServer.free_rid(_effect)


func set_enabled(enabled: bool) -> void:
	RenderingServer.compositor_effect_set_enabled(_effect, enabled)


# A Camera3D or a WorldEnvironment.
func add(node: Node) -> void:
	if node.get_viewport().find_world_3d() != _world_3d:
		return
	if node is Camera3D and node not in _cameras:
		_cameras.append(node)
	elif node is WorldEnvironment and node not in _environments:
		_environments.append(node)


func remove(node: Node) -> void:
	if node is WorldEnvironment:
		_environments.erase(node)
		return
	var camera: Camera3D = node as Camera3D
	_cameras.erase(camera)
	if camera in _compositors:
		RenderingServer.camera_set_compositor(camera.get_camera_rid(), _rid_of(camera.compositor))
		_release(camera)


# In every frame, since Godot's nodes put their own compositors back whenever they change.
func update() -> void:
	RenderingServer.scenario_set_compositor(_world_3d.scenario, _merge(_world_3d, _world_compositor()))
	for camera: Camera3D in _cameras:
		if camera.compositor != null:
			RenderingServer.camera_set_compositor(camera.get_camera_rid(), _merge(camera, camera.compositor))


func _world_compositor() -> Compositor:
	for environment: WorldEnvironment in _environments:
		if environment.compositor != null:
			return environment.compositor
	return null


func _merge(holder: Object, own: Compositor) -> RID:
	if holder not in _compositors:
		_compositors[holder] = RenderingServer.compositor_create()
	elif own == null and _is_alone:
		return _compositors[holder]
	if holder == _world_3d:
		_is_alone = own == null
	var effects: Array[RID] = []
	if own != null:
		for effect: CompositorEffect in own.compositor_effects:
			if effect != null:
				effects.append(effect.get_rid())
	effects.append(_effect)
	RenderingServer.compositor_set_compositor_effects(_compositors[holder], effects)
	return _compositors[holder]


func _release(holder: Object) -> void:
	if holder in _compositors:
		RenderingServer.free_rid(_compositors[holder])
		_compositors.erase(holder)


static func _rid_of(compositor: Compositor) -> RID:
	return compositor.get_rid() if compositor != null else RID()
