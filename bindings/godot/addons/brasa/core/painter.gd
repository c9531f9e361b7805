@tool
class_name BrasaPainter
extends RefCounted
# Draws a context's gas into a viewport's buffers. It runs on the render thread.

const Canvas := preload("canvas.gd")
const Composite := preload("composite.gd")

var half_resolution: bool = false
# Whether Godot would clip the flames, for want of a tone curve or glow.
var softens: bool = false
# Spent so far in this frame.
var usec: int = 0

var _context: BrasaContext
var _composite: Composite = Composite.new()
# By the colour image of a viewport's first view, which Godot replaces when anything about it changes.
var _canvases: Dictionary[RID, Canvas] = {}


func _init(context: BrasaContext) -> void:
	_context = context


func paint(data: RenderData) -> void:
	var began: int = Time.get_ticks_usec()
	var buffers: RenderSceneBuffersRD = data.get_render_scene_buffers()
	var scene: RenderSceneData = data.get_render_scene_data()
	var camera: Transform3D = scene.get_cam_transform()
	var canvas: Canvas = _canvases.get(buffers.get_color_layer(0))
	var previous: Transform3D = canvas.camera if canvas != null else camera
	if canvas == null or not canvas.suits(buffers, half_resolution, softens):
		canvas = _make_canvas(buffers)
	# Noise that changes is smoothed by a temporal filter, and would crawl without one.
	var frame: int = Engine.get_frames_drawn() if canvas.is_temporal else 0
	for view: Canvas.View in canvas.views:
		for before: Composite.Pass in view.passes_before:
			_composite.draw(before)
		var projection: Projection = scene.get_view_projection(view.index)
		if not _context.draw(camera, previous, projection, canvas.size, view.images, frame):
			break
		for after: Composite.Pass in view.passes_after:
			_composite.draw(after)
	canvas.camera = camera
	usec += Time.get_ticks_usec() - began


func _make_canvas(buffers: RenderSceneBuffersRD) -> Canvas:
	for known: RID in _canvases.keys():
		if not RenderingServer.get_rendering_device().texture_is_valid(known):
			_canvases.erase(known)
	var canvas: Canvas = Canvas.new(buffers, _composite, half_resolution, softens)
	_canvases[buffers.get_color_layer(0)] = canvas
	return canvas
