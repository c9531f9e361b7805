@tool
extends RefCounted
# Full-screen passes from Brasa's images to Godot's, which a compute shader cannot always write.
# The GLSL is here because Godot cannot import a shader file with --headless.

enum Kind { COPY, MSAA, BLEND, MOTION, DEPTH }

const _VERTEX: String = """#version 450
void main() {
	gl_Position = vec4(4 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1, 0, 1);
}
"""

const _FRAGMENT: String = """#version 450
#define %s
layout(push_constant) uniform Push { float scale, masks, softens, sample_count; };
layout(location = 0) out vec4 result;

#ifdef DEPTH
layout(binding = 0) uniform sampler2DMS samples;
#else
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D reactive;

// The curve of `brasa render`, by which a flame goes from red through orange to white.
vec3 tone_map(vec3 light) {
	float excess = max(max(light.r, max(light.g, light.b)) - 1, 0);
	return 1 - exp(-(light + excess * vec3(0.03, 0.03, 0.018)));
}

vec4 finished(ivec2 pixel) {
	vec4 colour = texelFetch(picture, pixel, 0);
	float gas = masks + softens > 0 ? texelFetch(reactive, pixel, 0).x : 0;
	// An upscaler reads alpha as its reactive mask. AMD advises at most 0.9.
	return vec4(scale * mix(colour.rgb, tone_map(colour.rgb), softens * gas), max(colour.a, 0.9 * masks * gas));
}
#endif

#ifdef MSAA
layout(binding = 2) uniform sampler2D background;
layout(binding = 3) uniform sampler2D depth;
layout(binding = 4) uniform sampler2DMS samples;

// What the gas adds at the pixel, or at the neighbour whose ray ended nearest to a sample's depth.
vec4 change_at(ivec2 pixel, float wanted) {
	ivec2 best = pixel;
	float least = abs(texelFetch(depth, pixel, 0).x - wanted) - 0.01 * wanted;
	for (int i = 0; i < 9 && least > 0; ++i) {
		ivec2 other = clamp(pixel + ivec2(i %% 3, i / 3) - 1, ivec2(0), textureSize(depth, 0) - 1);
		float apart = abs(texelFetch(depth, other, 0).x - wanted);
		if (apart < least) {
			best = other;
			least = apart;
		}
	}
	return finished(best) - texelFetch(background, best, 0);
}
#endif

void main() {
	ivec2 pixel = ivec2(gl_FragCoord.xy);
#if defined(DEPTH)
	result = scale * texelFetch(samples, pixel, 0);
#elif defined(MOTION)
	result = texelFetch(picture, pixel, 0);
	// Behind thin gas, the background's motion matters more.
	if (scale * result.a * texelFetch(reactive, pixel, 0).x < 0.25) discard;
#elif defined(MSAA)
	vec4 change = vec4(0);
	for (int i = 0; i < int(sample_count); ++i) change += change_at(pixel, texelFetch(samples, pixel, i).x);
	if (change == vec4(0)) discard;
	result = max(texelFetch(background, pixel, 0) + change / sample_count, 0);
#else
	result = finished(pixel);
#endif
}
"""


class Pass:
	var framebuffer: RID
	var pipeline: RID
	var uniforms: RID
	var constants: PackedByteArray


var _device: RenderingDevice = RenderingServer.get_rendering_device()
var _sampler: RID
var _shaders: Dictionary[Kind, RID] = {}
var _pipelines: Dictionary[Vector2i, RID] = {}


func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	# Pipelines and uniform sets go with their shaders.
	var own: Array[RID] = _shaders.values()
	if _sampler.is_valid():
		own.append(_sampler)
	for resource: RID in own:
		RenderingServer.call_on_render_thread(_device.free_rid.bind(resource))


func draw(prepared: Pass) -> void:
	var list: int = _device.draw_list_begin(prepared.framebuffer)
	_device.draw_list_bind_render_pipeline(list, prepared.pipeline)
	_device.draw_list_bind_uniform_set(list, prepared.uniforms, 0)
	_device.draw_list_set_push_constant(list, prepared.constants, 16)
	_device.draw_list_draw(list, false, 1, 3)
	_device.draw_list_end()


# `values` are the shader's first three push constants. The pass lasts as long as its images.
func prepare(kind: Kind, image: RID, inputs: Array[RID], values: Vector3 = Vector3(1, 0, 0)) -> Pass:
	if not _sampler.is_valid():
		_sampler = _device.sampler_create(RDSamplerState.new())
	var uniforms: Array[RDUniform] = []
	for input: RID in inputs:
		var uniform: RDUniform = RDUniform.new()
		uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_SAMPLER_WITH_TEXTURE
		uniform.binding = uniforms.size()
		uniform.add_id(_sampler)
		uniform.add_id(input)
		uniforms.append(uniform)
	var prepared: Pass = Pass.new()
	prepared.framebuffer = FramebufferCacheRD.get_cache_multipass([image], [], 1)
	var format: int = _device.framebuffer_get_format(prepared.framebuffer)
	var samples: int = 1 << _device.framebuffer_format_get_texture_samples(format)
	prepared.pipeline = _pipeline(kind, format)
	prepared.uniforms = UniformSetCacheRD.get_cache(_shaders[kind], 0, uniforms)
	prepared.constants = PackedFloat32Array([values.x, values.y, values.z, samples]).to_byte_array()
	return prepared


func _pipeline(kind: Kind, format: int) -> RID:
	if kind not in _shaders:
		var source: RDShaderSource = RDShaderSource.new()
		source.source_vertex = _VERTEX
		source.source_fragment = _FRAGMENT % Kind.keys()[kind]
		_shaders[kind] = _device.shader_create_from_spirv(_device.shader_compile_spirv_from_source(source))
	var key: Vector2i = Vector2i(kind, format)
	if key not in _pipelines:
		var multisampling: RDPipelineMultisampleState = RDPipelineMultisampleState.new()
		multisampling.sample_count = _device.framebuffer_format_get_texture_samples(format)
		var attachment: RDPipelineColorBlendStateAttachment = RDPipelineColorBlendStateAttachment.new()
		if kind == Kind.BLEND:
			attachment.set_as_mix()
			attachment.src_color_blend_factor = RenderingDevice.BLEND_FACTOR_ONE
			attachment.src_alpha_blend_factor = RenderingDevice.BLEND_FACTOR_ONE
		var blending: RDPipelineColorBlendState = RDPipelineColorBlendState.new()
		blending.attachments = [attachment]
		_pipelines[key] = _device.render_pipeline_create(
			_shaders[kind], format, RenderingDevice.INVALID_FORMAT_ID,
			RenderingDevice.RENDER_PRIMITIVE_TRIANGLES, RDPipelineRasterizationState.new(),
			multisampling, RDPipelineDepthStencilState.new(), blending
		)
	return _pipelines[key]
