@tool
extends RefCounted
# The images that Brasa draws into for one viewport, and the passes that take them to Godot's.

const Composite := preload("composite.gd")

const _SCOPE: StringName = &"brasa"
const _COLOUR: int = RenderingDevice.DATA_FORMAT_R16G16B16A16_SFLOAT
const _SINGLE: int = RenderingDevice.DATA_FORMAT_R32_SFLOAT
const _USES: int = RenderingDevice.TEXTURE_USAGE_STORAGE_BIT | RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT


# An eye.
class View:
	var index: int
	# As BrasaContext.draw() takes them.
	var images: PackedByteArray
	var passes_before: Array[Composite.Pass] = []
	var passes_after: Array[Composite.Pass] = []


var size: Vector2i
var is_temporal: bool
var views: Array[View] = []
# That of the frame before.
var camera: Transform3D

var _is_mobile: bool = RenderingServer.get_current_rendering_method() == "mobile"
var _halves: bool
var _softens: bool
var _first_depth: RID
var _is_upscaled: bool
var _has_msaa: bool


func _init(buffers: RenderSceneBuffersRD, composite: Composite, halves: bool, softens: bool) -> void:
	_halves = halves
	_softens = softens
	_first_depth = buffers.get_depth_layer(0)
	size = buffers.get_internal_size()
	_is_upscaled = buffers.get_scaling_3d_mode() in [
		RenderingServer.VIEWPORT_SCALING_3D_MODE_FSR2, RenderingServer.VIEWPORT_SCALING_3D_MODE_METALFX_TEMPORAL
	]
	_has_msaa = buffers.get_msaa_3d() != RenderingServer.VIEWPORT_MSAA_DISABLED
	is_temporal = (_is_upscaled or buffers.get_use_taa()) and not _is_mobile
	for index: int in buffers.get_view_count():
		views.append(_make_view(buffers, composite, index))


# A headset gives another depth image in each frame.
func suits(buffers: RenderSceneBuffersRD, halves: bool, softens: bool) -> bool:
	return halves == _halves and softens == _softens and buffers.get_depth_layer(0) == _first_depth


func _make_view(buffers: RenderSceneBuffersRD, composite: Composite, index: int) -> View:
	var none: RID = RID()
	var picture: RID = _image(buffers, &"picture", _COLOUR, size)
	var half: RID = _image(buffers, &"half", _COLOUR, Vector2i((size * 0.5).ceil())) if _halves else none
	var reactive: RID = _image(buffers, &"reactive", _SINGLE, size) if is_temporal or _softens else none
	var gas_depth: RID = _image(buffers, &"gas_depth", _SINGLE, size) if is_temporal else none
	var motion: RID = _image(buffers, &"motion", _COLOUR, size) if is_temporal else none
	var background: RID = buffers.get_color_layer(index)
	var depth: RID = buffers.get_depth_layer(index)
	var target: RID = buffers.get_color_layer(index, _has_msaa)

	var view: View = View.new()
	var inputs: Array[RID] = [picture, reactive if reactive.is_valid() else picture]
	var values: Vector3 = Vector3(1.0, float(_is_upscaled), float(_softens))
	if _is_mobile:
		# Its buffer holds half of each colour unless it is HDR.
		values.x = 1.0 if buffers.get_texture_format(&"render_buffers", &"color").format == _COLOUR else 0.5
		view.passes_after.append(composite.prepare(Composite.Kind.BLEND, target, inputs, values))
		if _has_msaa:
			# It never resolves its depth, and resolves its colour again only if something is transparent.
			depth = _image(buffers, &"depth", _SINGLE, size)
			var samples: Array[RID] = [buffers.get_depth_layer(index, true)]
			view.passes_before.append(composite.prepare(Composite.Kind.DEPTH, depth, samples))
			view.passes_after.append(composite.prepare(Composite.Kind.BLEND, background, inputs, values))
	elif _has_msaa:
		inputs.append_array([background, depth, buffers.get_depth_layer(index, true)])
		view.passes_after.append(composite.prepare(Composite.Kind.MSAA, target, inputs, values))
	else:
		view.passes_after.append(composite.prepare(Composite.Kind.COPY, target, inputs, values))
	if is_temporal:
		var velocity: RID = buffers.get_velocity_layer(index, _has_msaa)
		view.passes_after.append(composite.prepare(Composite.Kind.MOTION, velocity, [motion, reactive]))
	view.index = index
	view.images = PackedInt64Array([
		picture.get_id(), 0 if _is_mobile else background.get_id(), depth.get_id(),
		half.get_id(), reactive.get_id(), gas_depth.get_id(), motion.get_id(),
	]).to_byte_array()
	return view


# Godot frees these along with its own, when the view is resized.
static func _image(buffers: RenderSceneBuffersRD, name: StringName, format: int, pixels: Vector2i) -> RID:
	if buffers.has_texture(_SCOPE, name):
		return buffers.get_texture(_SCOPE, name)
	var uses: int = _USES | RenderingDevice.TEXTURE_USAGE_COLOR_ATTACHMENT_BIT if name == &"depth" else _USES
	return buffers.create_texture(_SCOPE, name, format, uses, RenderingDevice.TEXTURE_SAMPLES_1, pixels, 1, 1, true, false)
