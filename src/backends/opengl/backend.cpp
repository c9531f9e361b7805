#include "backends/opengl/backend.hpp"

#include <algorithm>
#include <cstring>
#include <span>

#include "backends/cross/translate.hpp"
#include "base/backend_table.hpp"

namespace brasa::opengl {
namespace {

constexpr GLenum gpu_memory_total_nvx = 0x9048;  // of GL_NVX_gpu_memory_info, in KiB

GLuint name_of(brasa_resource resource) {
    return static_cast<GLuint>(resource);
}

GLenum internal_format(int32_t format) {
    return format == BRASA_FORMAT_R32F ? GL_R32F : GL_RGBA16F;
}

/// The format and the type of its texels in a buffer.
std::pair<GLenum, GLenum> texel_layout(GLint internal) {
    return internal == GL_R32F ? std::pair(GL_RED, GL_FLOAT) : std::pair(GL_RGBA, GL_HALF_FLOAT);
}

/// With a pixel buffer bound, OpenGL takes an offset in the place of a pointer.
void* as_pointer(uint64_t offset) {
    return reinterpret_cast<void*>(static_cast<uintptr_t>(offset));  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

brasa_backend Backend::create(brasa_opengl_loader loader) {
    auto backend = std::make_unique<Backend>(loader);
    const Functions& gl = backend->gl_;
    GLint64 longest_buffer = 0;
    gl.GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &longest_buffer);
    brasa_backend table{
        .device_name = backend->name_.c_str(),
        .max_buffer_bytes = static_cast<uint64_t>(longest_buffer),
        .max_image_2d = static_cast<uint32_t>(gl.integer(GL_MAX_TEXTURE_SIZE)),
        .max_image_3d = static_cast<uint32_t>(gl.integer(GL_MAX_3D_TEXTURE_SIZE)),
        .max_group_threads = static_cast<uint32_t>(std::min(gl.integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
                                                            gl.integer(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0)))};
    if (backend->has_minmax_) table.flags |= BRASA_BACKEND_MINMAX_SAMPLERS;
    // OpenGL tells neither a device's type nor, but by this extension, its memory.
    if (backend->name_.starts_with("llvmpipe")) table.flags |= BRASA_BACKEND_CPU;
    if (backend->has_extension("GL_NVX_gpu_memory_info"))
        table.memory_bytes = static_cast<uint64_t>(gl.integer(gpu_memory_total_nvx)) << 10;
    return backends::with_functions(table, std::move(backend));
}

Backend::Backend(brasa_opengl_loader loader)
    : gl_(loader), name_(reinterpret_cast<const char*>(gl_.GetString(GL_RENDERER))), has_minmax_(filters_minmax()) {
    check_limits();
    create_samplers();
    gl_.CreateBuffers(1, &arguments_);
    gl_.NamedBufferStorage(arguments_, BRASA_MAX_ARGUMENT_BYTES, nullptr, GL_DYNAMIC_STORAGE_BIT);
}

Backend::~Backend() {
    for (GLsync fence : fences_) gl_.DeleteSync(fence);
    gl_.DeleteBuffers(1, &arguments_);
    gl_.DeleteSamplers(BRASA_SAMPLER_COUNT, samplers_.data());
}

/// OpenGL 4.5 promises all else that the kernels need.
void Backend::check_limits() const {
    const auto require = [&](GLenum limit, GLint needed, const char* what) {
        if (gl_.integer(limit) < needed)
            fail(BRASA_ERROR_DEVICE, "{} allows {} {}, and {} are needed", name_, gl_.integer(limit), what, needed);
    };
    require(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, BRASA_MAX_KERNEL_BUFFERS, "storage blocks in a compute shader");
    require(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, BRASA_MAX_KERNEL_BUFFERS, "storage buffer bindings");
    require(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES, BRASA_MAX_KERNEL_BUFFERS, "storage blocks and images together");
}

bool Backend::has_extension(std::string_view name) const {
    for (GLint i = gl_.integer(GL_NUM_EXTENSIONS); i-- > 0;) {
        if (name == reinterpret_cast<const char*>(gl_.GetStringi(GL_EXTENSIONS, i))) return true;
    }
    return false;
}

bool Backend::filters_minmax() const {
    if (!has_extension("GL_ARB_texture_filter_minmax")) return false;
    GLint offered = GL_FALSE;
    gl_.GetInternalformativ(GL_TEXTURE_3D, GL_RGBA16F, GL_TEXTURE_REDUCTION_MODE_ARB, 1, &offered);
    return offered != GL_FALSE;
}

void Backend::create_samplers() {
    gl_.CreateSamplers(BRASA_SAMPLER_COUNT, samplers_.data());
    for (size_t kind = 0; kind < samplers_.size(); ++kind) {
        for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
            gl_.SamplerParameteri(samplers_[kind], filter, kind == BRASA_SAMPLER_NEAREST ? GL_NEAREST : GL_LINEAR);
        for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
            gl_.SamplerParameteri(samplers_[kind], axis,
                                  kind == BRASA_SAMPLER_LINEAR_REPEAT ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    }
    if (!has_minmax_) return;
    gl_.SamplerParameteri(samplers_[BRASA_SAMPLER_MINIMUM], GL_TEXTURE_REDUCTION_MODE_ARB, GL_MIN);
    gl_.SamplerParameteri(samplers_[BRASA_SAMPLER_MAXIMUM], GL_TEXTURE_REDUCTION_MODE_ARB, GL_MAX);
}

void Backend::set_label(GLenum type, GLuint object, const char* name) const {
    if (name == nullptr) return;
    std::array<char, 64> whole{};
    fmt::format_to_n(whole.data(), whole.size() - 1, "brasa {}", name);
    gl_.ObjectLabel(type, object, -1, whole.data());
}

GLint Backend::texture_value(GLuint texture, GLenum name) const {
    GLint value = 0;
    gl_.GetTextureLevelParameteriv(texture, 0, name, &value);
    return value;
}

// A failure shows in the new object's size. glGetError() would take the host's own errors away.
void Backend::create_buffer(const brasa_resource_desc* desc, brasa_new_resource* made) {
    constexpr GLbitfield mapping = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const bool is_mapped = desc->use != BRASA_BUFFER_DEVICE;
    const auto bytes = static_cast<GLsizeiptr>(desc->bytes);
    GLuint buffer = 0;
    gl_.CreateBuffers(1, &buffer);
    gl_.NamedBufferStorage(buffer, bytes, nullptr,
                           GL_DYNAMIC_STORAGE_BIT | (is_mapped ? mapping | GL_CLIENT_STORAGE_BIT : 0));
    GLint64 size = 0;
    gl_.GetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &size);
    if (is_mapped && size == bytes) made->mapped = gl_.MapNamedBufferRange(buffer, 0, bytes, mapping);
    if (size != bytes || (is_mapped && made->mapped == nullptr)) {
        gl_.DeleteBuffers(1, &buffer);
        fail(BRASA_ERROR_OUT_OF_MEMORY, "the device ran out of memory");
    }
    if (desc->use == BRASA_BUFFER_READ_BACK) std::memset(made->mapped, 0, desc->bytes);
    set_label(GL_BUFFER, buffer, desc->name);
    made->handle = buffer;
}

void Backend::create_image(const brasa_resource_desc* desc, brasa_new_resource* made) {
    const auto [width, height, depth] = desc->size;
    GLuint texture = 0;
    gl_.CreateTextures(depth == 0 ? GL_TEXTURE_2D : GL_TEXTURE_3D, 1, &texture);
    if (depth == 0) {
        gl_.TextureStorage2D(texture, 1, internal_format(desc->format), width, height);
    } else {
        gl_.TextureStorage3D(texture, 1, internal_format(desc->format), width, height, depth);
    }
    if (texture_value(texture, GL_TEXTURE_WIDTH) == 0) {
        gl_.DeleteTextures(1, &texture);
        fail(BRASA_ERROR_OUT_OF_MEMORY, "the device ran out of memory");
    }
    // So that the host's shaders need no sampler object.
    gl_.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
        gl_.TextureParameteri(texture, axis, GL_CLAMP_TO_EDGE);
    set_label(GL_TEXTURE, texture, desc->name);
    made->handle = texture;
}

void Backend::create_kernel(const brasa_kernel_desc* desc, brasa_resource* kernel) {
    const std::string source = cross::to_glsl(*desc);
    const char* text = source.c_str();
    const GLuint program = gl_.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    GLint is_linked = GL_FALSE;
    gl_.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (is_linked == GL_FALSE) {
        std::array<char, 512> log{};
        gl_.GetProgramInfoLog(program, log.size(), nullptr, log.data());
        gl_.DeleteProgram(program);
        fail(BRASA_ERROR_DEVICE, "{} refused {} ({})", name_, desc->name != nullptr ? desc->name : "the shader",
             log.data());
    }
    set_label(GL_PROGRAM, program, desc->name);
    *kernel = program;
}

void Backend::destroy(brasa_resource_type type, brasa_resource resource) {
    const GLuint name = name_of(resource);
    if (type == BRASA_RESOURCE_BUFFER) gl_.DeleteBuffers(1, &name);
    if (type == BRASA_RESOURCE_IMAGE) gl_.DeleteTextures(1, &name);
    if (type == BRASA_RESOURCE_KERNEL) gl_.DeleteProgram(name);
}

void Backend::upload(brasa_commands /*commands*/, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                     const void* data) {
    gl_.NamedBufferSubData(name_of(buffer), offset, bytes, data);
}

void Backend::fill(brasa_commands /*commands*/, brasa_resource buffer, uint64_t offset, uint64_t bytes, uint32_t word) {
    // Mesa reads the word by the host's unpack settings.
    const PixelTransfer plain(gl_, GL_PIXEL_UNPACK_BUFFER, 0);
    gl_.ClearNamedBufferSubData(name_of(buffer), GL_R32UI, offset, bytes, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

void Backend::copy(brasa_commands /*commands*/, brasa_resource source, uint64_t source_offset, brasa_resource target,
                   uint64_t target_offset, uint64_t bytes) {
    gl_.CopyNamedBufferSubData(name_of(source), name_of(target), source_offset, target_offset, bytes);
}

void Backend::dispatch(brasa_commands /*commands*/, const brasa_dispatch* dispatch) {
    if (!saved_) saved_.emplace(gl_);
    gl_.UseProgram(name_of(dispatch->kernel));
    for (const brasa_binding& binding : std::span(dispatch->bindings, dispatch->binding_count)) {
        const GLuint name = name_of(binding.resource);
        if (binding.type == BRASA_BINDING_BUFFER) {
            gl_.BindBufferBase(GL_SHADER_STORAGE_BUFFER, binding.index, name);
        } else if (binding.type == BRASA_BINDING_SAMPLED_IMAGE) {
            gl_.BindTextureUnit(binding.index, name);
            gl_.BindSampler(binding.index, samplers_[binding.sampler]);
        } else {
            gl_.BindImageTexture(binding.index, name, 0, binding.dimensions == 3 ? GL_TRUE : GL_FALSE, 0, GL_READ_WRITE,
                                 internal_format(binding.format));
        }
    }
    gl_.NamedBufferSubData(arguments_, 0, BRASA_MAX_ARGUMENT_BYTES, dispatch->arguments);
    gl_.BindBufferBase(GL_UNIFORM_BUFFER, 0, arguments_);
    if (dispatch->counts == 0)
        return gl_.DispatchCompute(dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
    gl_.BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, name_of(dispatch->counts));
    gl_.DispatchComputeIndirect(static_cast<GLintptr>(dispatch->counts_offset));
}

/// The buffer is mapped already, and end_frame() makes writes to it visible.
void Backend::read_back(brasa_commands /*commands*/, brasa_resource /*buffer*/, uint64_t /*offset*/,
                        uint64_t /*bytes*/) {}

void Backend::barrier(brasa_commands /*commands*/, brasa_barrier barrier) {
    constexpr GLbitfield kernels =
        GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT;
    constexpr std::array<GLbitfield, 3> bits{kernels, kernels | GL_COMMAND_BARRIER_BIT, GL_ALL_BARRIER_BITS};
    gl_.MemoryBarrier(bits[barrier]);
}

void Backend::begin_commands(brasa_commands /*commands*/) {
    ++open_recordings_;
}

void Backend::end_commands(brasa_commands /*commands*/) {
    if (--open_recordings_ == 0) saved_.reset();
}

void Backend::end_frame(uint32_t pending) {
    gl_.MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    GLsync& newest = fences_[frames_ended_++ % fences_.size()];
    gl_.DeleteSync(newest);
    newest = gl_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (frames_ended_ <= frames_finished_ + pending) return;
    frames_finished_ = frames_ended_ - pending;
    constexpr GLuint64 second = 1'000'000'000;
    GLenum status = GL_TIMEOUT_EXPIRED;
    while (status == GL_TIMEOUT_EXPIRED)
        status =
            gl_.ClientWaitSync(fences_[(frames_finished_ - 1) % fences_.size()], GL_SYNC_FLUSH_COMMANDS_BIT, second);
    if (status == GL_WAIT_FAILED) fail(BRASA_ERROR_DEVICE, "the OpenGL context was lost");
}

void Backend::reset_image(brasa_commands commands, brasa_resource /*image*/) {
    barrier(commands, BRASA_BARRIER_ALL);
}

void Backend::read_back_image(brasa_commands /*commands*/, brasa_resource image, brasa_resource buffer,
                              const brasa_image_region* regions, uint32_t count) {
    const PixelTransfer transfer(gl_, GL_PIXEL_PACK_BUFFER, name_of(buffer));
    const auto [format, type] = texel_layout(texture_value(name_of(image), GL_TEXTURE_INTERNAL_FORMAT));
    for (const auto& [first, size, offset] : std::span(regions, count)) {
        gl_.GetTextureSubImage(name_of(image), 0, first[0], first[1], first[2], size[0], size[1], size[2], format, type,
                               INT32_MAX, as_pointer(offset));
    }
}

void Backend::upload_image(brasa_commands /*commands*/, brasa_resource image, brasa_resource buffer,
                           const brasa_image_region* whole) {
    const PixelTransfer transfer(gl_, GL_PIXEL_UNPACK_BUFFER, name_of(buffer));
    const auto [format, type] = texel_layout(texture_value(name_of(image), GL_TEXTURE_INTERNAL_FORMAT));
    const auto [width, height, depth] = whole->size;
    GLint target = 0;
    gl_.GetTextureParameteriv(name_of(image), GL_TEXTURE_TARGET, &target);
    if (target == GL_TEXTURE_2D) {
        gl_.TextureSubImage2D(name_of(image), 0, 0, 0, width, height, format, type, as_pointer(whole->offset));
    } else {
        gl_.TextureSubImage3D(name_of(image), 0, 0, 0, 0, width, height, depth, format, type,
                              as_pointer(whole->offset));
    }
}

void Backend::label(brasa_commands /*commands*/, const char* name) {
    if (name == nullptr) return gl_.PopDebugGroup();
    gl_.PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, name);
}

}  // namespace brasa::opengl
