/* A back end written from brasa_backend.h alone, on OpenGL 4.5, and then checked. Its kernels are the files that
 * `brasa kernels --language glsl` writes. It favours brevity: every barrier is a full one, each frame is waited for,
 * and the host's bindings are not restored. A resource's handle is its OpenGL name. */
#include <brasa/brasa_conformance.h>
#include <string.h>

#include "common/egl.h"

typedef struct Device {
    const char* kernel_folder;
    GLuint samplers[BRASA_SAMPLER_COUNT];
    GLuint arguments;
    char error[1024];
} Device;

static const char* last_error(void* user) {
    return ((Device*)user)->error;
}

static brasa_result fail(Device* device, brasa_result result, const char* name, const char* cause) {
    snprintf(device->error, sizeof device->error, "%.400s: %.600s", name, cause);
    return result;
}

/* ---- Resources ---- */

static GLenum internal_format(int32_t format) {
    return format == BRASA_FORMAT_R32F ? GL_R32F : GL_RGBA16F;
}

static void destroy(void* user, brasa_resource_type type, brasa_resource resource) {
    (void)user;
    const GLuint name = (GLuint)resource;
    if (type == BRASA_RESOURCE_BUFFER) glDeleteBuffers(1, &name);
    if (type == BRASA_RESOURCE_IMAGE) glDeleteTextures(1, &name);
    if (type == BRASA_RESOURCE_KERNEL) glDeleteProgram(name);
}

static brasa_result check_allocation(Device* device, brasa_resource_type type, brasa_resource resource) {
    if (glGetError() == GL_NO_ERROR) return BRASA_OK;
    destroy(device, type, resource);
    return fail(device, BRASA_ERROR_OUT_OF_MEMORY, "OpenGL", "the allocation failed");
}

/* Staging and read-back buffers stay mapped. */
static brasa_result create_buffer(void* user, const brasa_resource_desc* desc, brasa_new_resource* made) {
    const GLbitfield mapping = desc->use == BRASA_BUFFER_DEVICE
                                   ? 0
                                   : GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, (GLsizeiptr)desc->bytes, NULL, GL_DYNAMIC_STORAGE_BIT | mapping);
    if (mapping != 0) made->mapped = glMapNamedBufferRange(buffer, 0, (GLsizeiptr)desc->bytes, mapping);
    if (made->mapped != NULL) memset(made->mapped, 0, desc->bytes);
    made->handle = buffer;
    return check_allocation(user, BRASA_RESOURCE_BUFFER, buffer);
}

static brasa_result create_image(void* user, const brasa_resource_desc* desc, brasa_new_resource* made) {
    const GLsizei width = (GLsizei)desc->size[0], height = (GLsizei)desc->size[1], depth = (GLsizei)desc->size[2];
    GLuint texture = 0;
    glCreateTextures(depth == 0 ? GL_TEXTURE_2D : GL_TEXTURE_3D, 1, &texture);
    if (depth == 0) glTextureStorage2D(texture, 1, internal_format(desc->format), width, height);
    if (depth != 0) glTextureStorage3D(texture, 1, internal_format(desc->format), width, height, depth);
    made->handle = texture;
    return check_allocation(user, BRASA_RESOURCE_IMAGE, texture);
}

static brasa_result create_kernel(void* user, const brasa_kernel_desc* desc, brasa_resource* kernel) {
    Device* device = user;
    if (desc->name == NULL) return fail(device, BRASA_ERROR_DEVICE, "a shader emitter", "SPIR-V is not supported");
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.comp", device->kernel_folder, desc->name);
    char* text = read_text(path);
    if (text == NULL) return fail(device, BRASA_ERROR_DEVICE, path, "cannot be read");

    /* The constants go after the #version line. */
    char constants[BRASA_MAX_CONSTANTS * 64] = "";
    for (int i = 0; i < BRASA_MAX_CONSTANTS; ++i)
        snprintf(constants + strlen(constants), 64, "\n#define BRASA_CONSTANT_%d %uu", i, desc->constants[i]);
    const size_t first_line = strcspn(text, "\n");
    const char* parts[] = {text, constants, text + first_line};
    const GLint lengths[] = {(GLint)first_line, -1, -1};
    const GLuint shader = glCreateShader(GL_COMPUTE_SHADER), program = glCreateProgram();
    glShaderSource(shader, 3, parts, lengths);
    free(text);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);

    GLint is_linked = GL_FALSE;
    char log[512] = "";
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (log[0] == '\0') glGetProgramInfoLog(program, sizeof log, NULL, log);
    glDeleteShader(shader);
    *kernel = program;
    if (is_linked) return BRASA_OK;
    glDeleteProgram(program);
    return fail(device, BRASA_ERROR_DEVICE, path, log);
}

/* ---- Commands, which OpenGL takes at once ---- */

static void upload(void* user, brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                   const void* data) {
    (void)user, (void)commands;
    glNamedBufferSubData((GLuint)buffer, (GLintptr)offset, (GLsizeiptr)bytes, data);
}

static void fill(void* user, brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                 uint32_t word) {
    (void)user, (void)commands;
    glClearNamedBufferSubData((GLuint)buffer, GL_R32UI, (GLintptr)offset, (GLsizeiptr)bytes, GL_RED_INTEGER,
                              GL_UNSIGNED_INT, &word);
}

static void copy(void* user, brasa_commands commands, brasa_resource source, uint64_t source_offset,
                 brasa_resource target, uint64_t target_offset, uint64_t bytes) {
    (void)user, (void)commands;
    glCopyNamedBufferSubData((GLuint)source, (GLuint)target, (GLintptr)source_offset, (GLintptr)target_offset,
                             (GLsizeiptr)bytes);
}

static brasa_result dispatch(void* user, brasa_commands commands, const brasa_dispatch* work) {
    (void)commands;
    const Device* device = user;
    glUseProgram((GLuint)work->kernel);
    for (const brasa_binding* each = work->bindings; each < work->bindings + work->binding_count; ++each) {
        const GLuint name = (GLuint)each->resource;
        if (each->type == BRASA_BINDING_BUFFER) {
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, each->index, name);
        } else if (each->type == BRASA_BINDING_SAMPLED_IMAGE) {
            glBindTextureUnit(each->index, name);
            glBindSampler(each->index, device->samplers[each->sampler]);
        } else {
            glBindImageTexture(each->index, name, 0, each->dimensions == 3, 0, GL_READ_WRITE,
                               internal_format(each->format));
        }
    }
    glNamedBufferSubData(device->arguments, 0, BRASA_MAX_ARGUMENT_BYTES, work->arguments);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, device->arguments);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, (GLuint)work->counts);
    if (work->counts == 0) glDispatchCompute(work->groups[0], work->groups[1], work->groups[2]);
    if (work->counts != 0) glDispatchComputeIndirect((GLintptr)work->counts_offset);
    return BRASA_OK;
}

static void barrier(void* user, brasa_commands commands, brasa_barrier kind) {
    (void)user, (void)commands, (void)kind;
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void reset_image(void* user, brasa_commands commands, brasa_resource image) {
    (void)image;
    barrier(user, commands, BRASA_BARRIER_ALL);
}

/* The buffer is mapped, so its bytes arrive when end_frame() waits. */
static void read_back(void* user, brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes) {
    (void)buffer, (void)offset, (void)bytes;
    barrier(user, commands, BRASA_BARRIER_ALL);
}

static brasa_result end_frame(void* user, uint32_t pending) {
    (void)pending;
    glFinish();
    return glGetError() == GL_NO_ERROR ? BRASA_OK : fail(user, BRASA_ERROR_DEVICE, "OpenGL", "a command failed");
}

/* ---- Images to and from buffers, for saved states ---- */

typedef struct Texels {
    GLenum format, type;
    void* offset; /* with a pixel buffer bound, OpenGL takes an offset in the place of a pointer */
} Texels;

static Texels texels_of(brasa_resource image, const brasa_image_region* region) {
    GLint format = 0;
    glGetTextureLevelParameteriv((GLuint)image, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
    void* offset = (void*)(uintptr_t)region->offset; /* NOLINT(performance-no-int-to-ptr) */
    return format == GL_R32F ? (Texels){GL_RED, GL_FLOAT, offset} : (Texels){GL_RGBA, GL_HALF_FLOAT, offset};
}

static void read_back_image(void* user, brasa_commands commands, brasa_resource image, brasa_resource buffer,
                            const brasa_image_region* regions, uint32_t count) {
    barrier(user, commands, BRASA_BARRIER_ALL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)buffer);
    for (const brasa_image_region* each = regions; each < regions + count; ++each) {
        const Texels texels = texels_of(image, each);
        glGetTextureSubImage((GLuint)image, 0, (GLint)each->first[0], (GLint)each->first[1], (GLint)each->first[2],
                             (GLsizei)each->size[0], (GLsizei)each->size[1], (GLsizei)each->size[2], texels.format,
                             texels.type, INT32_MAX, texels.offset);
    }
}

static void upload_image(void* user, brasa_commands commands, brasa_resource image, brasa_resource buffer,
                         const brasa_image_region* whole) {
    reset_image(user, commands, image);
    const GLsizei width = (GLsizei)whole->size[0], height = (GLsizei)whole->size[1], depth = (GLsizei)whole->size[2];
    const Texels texels = texels_of(image, whole);
    GLint target = 0;
    glGetTextureParameteriv((GLuint)image, GL_TEXTURE_TARGET, &target);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)buffer);
    if (target == GL_TEXTURE_2D)
        glTextureSubImage2D((GLuint)image, 0, 0, 0, width, height, texels.format, texels.type, texels.offset);
    else
        glTextureSubImage3D((GLuint)image, 0, 0, 0, 0, width, height, depth, texels.format, texels.type, texels.offset);
}

/* ---- The table ---- */

static uint32_t limit(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static brasa_backend make_backend(Device* device) {
    glCreateBuffers(1, &device->arguments);
    glNamedBufferStorage(device->arguments, BRASA_MAX_ARGUMENT_BYTES, NULL, GL_DYNAMIC_STORAGE_BIT);
    glCreateSamplers(BRASA_SAMPLER_COUNT, device->samplers);
    for (int kind = BRASA_SAMPLER_NEAREST; kind <= BRASA_SAMPLER_LINEAR_REPEAT; ++kind) {
        const GLint filter = kind == BRASA_SAMPLER_NEAREST ? GL_NEAREST : GL_LINEAR;
        const GLint wrap = kind == BRASA_SAMPLER_LINEAR_REPEAT ? GL_REPEAT : GL_CLAMP_TO_EDGE;
        glSamplerParameteri(device->samplers[kind], GL_TEXTURE_MIN_FILTER, filter);
        glSamplerParameteri(device->samplers[kind], GL_TEXTURE_MAG_FILTER, filter);
        glSamplerParameteri(device->samplers[kind], GL_TEXTURE_WRAP_S, wrap);
        glSamplerParameteri(device->samplers[kind], GL_TEXTURE_WRAP_T, wrap);
        glSamplerParameteri(device->samplers[kind], GL_TEXTURE_WRAP_R, wrap);
    }
    const char* name = (const char*)glGetString(GL_RENDERER);
    return (brasa_backend){.struct_size = sizeof(brasa_backend),
                           .flags = strstr(name, "llvmpipe") != NULL ? BRASA_BACKEND_CPU : 0,
                           .user = device,
                           .device_name = name,
                           .max_buffer_bytes = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
                           .max_image_2d = limit(GL_MAX_TEXTURE_SIZE),
                           .max_image_3d = limit(GL_MAX_3D_TEXTURE_SIZE),
                           .max_group_threads = 1024, /* the least that OpenGL allows */
                           .create_buffer = create_buffer,
                           .create_image = create_image,
                           .create_kernel = create_kernel,
                           .destroy = destroy,
                           .upload = upload,
                           .fill = fill,
                           .copy = copy,
                           .dispatch = dispatch,
                           .read_back = read_back,
                           .barrier = barrier,
                           .end_frame = end_frame,
                           .reset_image = reset_image,
                           .read_back_image = read_back_image,
                           .upload_image = upload_image,
                           .last_error = last_error};
}

static void print_check(void* user, const brasa_check* check) {
    (void)user;
    printf("%s: %s", check->name, check->passed ? "passed" : "FAILED");
    if (check->error != NULL) printf(", %s\n", check->error);
    if (check->error == NULL) printf(", %.4g, from %g to %g\n", check->value, check->least, check->most);
    fflush(stdout);
}

int main(int argc, char** argv) {
    flags_begin(argc, argv);
    Device device = {.kernel_folder = flag_text("--kernels", "kernels")};
    egl_open();
    const brasa_backend backend = make_backend(&device);
    const brasa_conformance_def checks = {.struct_size = sizeof checks, .backend = &backend, .on_check = print_check};
    if (brasa_check_backend(&checks) != BRASA_OK) die("the back end failed", brasa_last_error());
    return egl_close();
}
