@tool
class_name BrasaPainter
extends RefCounted
# Draws a context's gas into a view's buffers. It runs on the render thread.

const Composite := preload("composite.gd")

const _SCOPE: StringName = &"brasa"
const _COLOUR: int = RenderingDevice.DATA_FORMAT_R16G16B16A16_SFLOAT
const _SINGLE: int = RenderingDevice.DATA_FORMAT_R32_SFLOAT
const _USES: int = RenderingDevice.TEXTURE_USAGE_STORAGE_BIT | RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT

var half_resolution: bool = false
# Whether Godot would clip the flames, for want of a tone curve or glow.
var softens: bool = false
# Spent so far in this frame.
var usec: int = 0

var _context: BrasaContext
var _composite: Composite = Composite.new()
# Its buffer holds half of each colour unless it is HDR, and its MSAA depth is never resolved.
var _is_mobile: bool = RenderingServer.get_current_rendering_method() == "mobile"


func _init(context: BrasaContext) -> void:
	_context = context


func paint(data: RenderData) -> void:
	var began: int = Time.get_ticks_usec()
	_paint(data)
	usec += Time.get_ticks_usec() - began


func _paint(data: RenderData) -> void:
	var buffers: RenderSceneBuffersRD = data.get_render_scene_buffers()
	var scene: RenderSceneData = data.get_render_scene_data()
	var size: Vector2i = buffers.get_internal_size()
	var scaling: int = buffers.get_scaling_3d_mode()
	var is_upscaled: bool = (
		scaling == RenderingServer.VIEWPORT_SCALING_3D_MODE_FSR2
		or scaling == RenderingServer.VIEWPORT_SCALING_3D_MODE_METALFX_TEMPORAL
	)
	var is_temporal: bool = (is_upscaled or buffers.get_use_taa()) and not _is_mobile
	var has_msaa: bool = buffers.get_msaa_3d() != RenderingServer.VIEWPORT_MSAA_DISABLED
	var camera: Transform3D = scene.get_cam_transform()
	var previous: Transform3D = camera
	var none: RID = RID()

	var picture: RID = _image(buffers, &"picture", _COLOUR, size)
	var half: RID = _image(buffers, &"half", _COLOUR, Vector2i((size * 0.5).ceil())) if half_resolution else none
	var reactive: RID = _image(buffers, &"reactive", _SINGLE, size) if is_temporal or softens else none
	var gas_depth: RID = _image(buffers, &"gas_depth", _SINGLE, size) if is_temporal else none
	var motion: RID = _image(buffers, &"motion", _COLOUR, size) if is_temporal else none
	if is_temporal:
		previous = buffers.get_meta(&"brasa_camera", camera)
		buffers.set_meta(&"brasa_camera", camera)

	for view: int in buffers.get_view_count():
		var background: RID = buffers.get_color_layer(view)
		var depth: RID = buffers.get_depth_layer(view)
		var target: RID = buffers.get_color_layer(view, has_msaa)
		if _is_mobile and has_msaa:
			depth = _image(buffers, &"depth", _SINGLE, size)
			_composite.draw(Composite.Pass.DEPTH, depth, [buffers.get_depth_layer(view, true)])
		var images: PackedInt64Array = [
			picture.get_id(), 0 if _is_mobile else background.get_id(), depth.get_id(),
			half.get_id(), reactive.get_id(), gas_depth.get_id(), motion.get_id(),
		]
		# Noise that changes is smoothed by a temporal filter, and would crawl without one.
		var frame: int = Engine.get_frames_drawn() if is_temporal else 0
		var projection: Projection = scene.get_view_projection(view)
		if not _context.draw(camera, previous, projection, size, images.to_byte_array(), frame):
			return

		var inputs: Array[RID] = [picture, reactive if reactive.is_valid() else picture]
		var values: Vector3 = Vector3(1.0, float(is_upscaled), float(softens and reactive.is_valid()))
		if _is_mobile:
			var is_hdr: bool = buffers.get_texture_format(&"render_buffers", &"color").format == _COLOUR
			values.x = 1.0 if is_hdr else 0.5
			_composite.draw(Composite.Pass.BLEND, target, inputs, values)
		elif has_msaa:
			inputs.append_array([background, depth, buffers.get_depth_layer(view, true)])
			_composite.draw(Composite.Pass.MSAA, target, inputs, values)
		else:
			_composite.draw(Composite.Pass.COPY, target, inputs, values)
		if is_temporal:
			var velocity: RID = buffers.get_velocity_layer(view, has_msaa)
			_composite.draw(Composite.Pass.MOTION, velocity, [motion, reactive])


# Godot frees these along with its own, when the view is resized.
static func _image(buffers: RenderSceneBuffersRD, name: StringName, format: int, size: Vector2i) -> RID:
	if buffers.has_texture(_SCOPE, name):
		return buffers.get_texture(_SCOPE, name)
	var uses: int = _USES | RenderingDevice.TEXTURE_USAGE_COLOR_ATTACHMENT_BIT if name == &"depth" else _USES
	return buffers.create_texture(
		_SCOPE, name, format, uses, RenderingDevice.TEXTURE_SAMPLES_1, size, 1, 1, true, false
	)
