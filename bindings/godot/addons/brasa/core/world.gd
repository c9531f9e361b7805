@tool
class_name BrasaWorld
extends RefCounted
# Steps and draws all of Brasa's nodes in one World3D. It outlasts them by a minute, so that a game
# that spawns one at a time does not make it again for each.

const _CPU_MONITOR: StringName = &"Brasa/CPU ms"
const _MEMORY_MONITOR: StringName = &"Brasa/GPU memory MiB"
const _IDLE_MSEC: int = 60000
const _POLL_MSEC: int = 500
# Which lamps matter, and the environment, are looked at only in one of this many frames.
const _FRAMES_TO_A_REVIEW: int = 4

static var _all: Dictionary[World3D, BrasaWorld] = {}
static var _refusal: String = ""

var context: BrasaContext
var lamps: BrasaLamps
# Spent on the latest frame's step and on its views, Godot's own calls included.
var cpu_usec: int:
	get:
		return _step_usec + _painter.usec

var _world_3d: World3D
var _tree: SceneTree
var _nodes: Array[BrasaNode] = []
var _settings: BrasaSettings
var _awake: Array[BrasaNode] = []
var _air: BrasaAir
var _painter: BrasaPainter
var _hook: BrasaCompositorHook
var _shows: bool = false
var _left_at: int = 0
var _polled_at: int = 0
var _frame: int = 0
var _step_usec: int = 0


# Returns null where Brasa cannot run, and says so once.
static func join(node: BrasaNode) -> BrasaWorld:
	var world_3d: World3D = node.get_world_3d()
	if _refusal.is_empty() and world_3d not in _all:
		var opened: BrasaContext = BrasaContext.new()
		_refusal = opened.open()
		if _refusal.is_empty():
			_all[world_3d] = BrasaWorld.new(opened, world_3d, node.get_tree())
		elif not (Engine.is_editor_hint() and DisplayServer.get_name() == "headless"):
			# An import or an export opens scenes too, and has no use for their pictures.
			push_warning("Brasa: %s, so effects show only their flipbooks." % _refusal)
	var world: BrasaWorld = _all.get(world_3d)
	if world != null:
		world._nodes.append(node)
		if not node.get_viewport().tree_exiting.is_connected(world._close_if_empty):
			node.get_viewport().tree_exiting.connect(world._close_if_empty)
	return world


# For the debugger's monitors.
static func get_cpu_msec() -> float:
	var usec: int = 0
	for world: BrasaWorld in _all.values():
		usec += world.cpu_usec
	return usec / 1000.0


static func get_device_mebibytes() -> float:
	var bytes: int = 0
	for world: BrasaWorld in _all.values():
		bytes += world.context.get_device_bytes()
	return bytes / 1048576.0


func _init(opened: BrasaContext, world_3d: World3D, tree: SceneTree) -> void:
	if _all.is_empty():
		Performance.add_custom_monitor(_CPU_MONITOR, get_cpu_msec)
		Performance.add_custom_monitor(_MEMORY_MONITOR, get_device_mebibytes)
	context = opened
	_world_3d = world_3d
	_tree = tree
	_settings = BrasaSettings.new(context)
	lamps = BrasaLamps.new(context, world_3d)
	_air = BrasaAir.new(context, world_3d)
	_painter = BrasaPainter.new(context)
	_hook = BrasaCompositorHook.new(world_3d, _painter)
	for type: String in ["Light3D", "Camera3D", "WorldEnvironment"]:
		for node: Node in tree.root.find_children("*", type, true, false):
			if node.is_inside_tree():
				_add_neighbour(node)
	tree.node_added.connect(_add_neighbour)
	tree.node_removed.connect(_remove_neighbour)
	tree.process_frame.connect(_ask_for_redraw)
	RenderingServer.frame_pre_draw.connect(_step)


func leave(node: BrasaNode) -> void:
	_nodes.erase(node)
	_awake.erase(node)
	lamps.set_shown(node, false)
	_left_at = Time.get_ticks_msec()


func _close_if_empty() -> void:
	if not _nodes.is_empty() or _all.get(_world_3d) != self:
		return
	RenderingServer.frame_pre_draw.disconnect(_step)
	lamps.update(0)
	_hook.close()
	_all.erase(_world_3d)
	if _all.is_empty():
		Performance.remove_custom_monitor(_CPU_MONITOR)
		Performance.remove_custom_monitor(_MEMORY_MONITOR)


func wake(node: BrasaNode) -> void:
	if node not in _awake:
		_awake.append(node)


# A gas or a liquid has come or gone.
func find_targets() -> void:
	for node: BrasaNode in _nodes:
		if node is BrasaShape:
			(node as BrasaShape)._ask_for_target()


func _add_neighbour(node: Node) -> void:
	if node is Light3D:
		lamps.add(node as Light3D)
	elif node is Camera3D or node is WorldEnvironment:
		_hook.add(node)


func _remove_neighbour(node: Node) -> void:
	if node is Light3D:
		lamps.remove(node as Light3D)
	elif node is Camera3D or node is WorldEnvironment:
		_hook.remove(node)


# The editor, and a game in low-processor mode, draw only after a call to the server.
func _ask_for_redraw() -> void:
	if _shows:
		_hook.set_enabled(true)
	if OS.has_feature("editor") and Time.get_ticks_msec() > _polled_at + _POLL_MSEC:
		_polled_at = Time.get_ticks_msec()
		for node: BrasaNode in _nodes:
			if node is BrasaEffect and (node as BrasaEffect)._scene != null:
				(node as BrasaEffect)._scene.reload_if_saved()


func _step() -> void:
	if _nodes.is_empty() and Time.get_ticks_msec() > _left_at + _IDLE_MSEC:
		_close_if_empty()
		return
	var began: int = Time.get_ticks_usec()
	# An effect that loads wakes the shapes that act on it.
	for is_effect: bool in [true, false] if not _awake.is_empty() else []:
		for node: BrasaNode in _awake.duplicate():
			if (node is BrasaEffect) == is_effect:
				_awake.erase(node)
				node._before_step()
	if _nodes.is_empty():
		_frame = -1
	elif _frame % _FRAMES_TO_A_REVIEW == 0:
		lamps.review()
		_air.update(_nodes[0].get_viewport().get_camera_3d(), lamps.sun)
	_frame += 1
	lamps.update(_settings.max_lamps)
	var interval: float = _tree.root.get_process_delta_time()
	var shows: bool = context.advance(interval, _settings.max_steps, _settings.level_of_detail)
	if shows != _shows:
		_shows = shows
		_hook.set_enabled(shows)
	if shows:
		_painter.half_resolution = _settings.half_resolution
		_painter.softens = _settings.soften_highlights and _air.clips
		_hook.update()
	_painter.usec = 0
	_step_usec = Time.get_ticks_usec() - began
