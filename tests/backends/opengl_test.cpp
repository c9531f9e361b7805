// The OpenGL back end as a guest in a host's context.
#include <epoxy/egl.h>
#include <gmock/gmock.h>

#include "backend_test_kernels.hpp"
#include "brasa/brasa_opengl.h"
#include "gas/rig.hpp"
#include "support/resources.hpp"

namespace brasa::test {
namespace {

/// Every binding and setting that a back end could be tempted to change, read by other means than its own.
std::vector<GLint64> whole_state() {
    std::vector<GLint64> state;
    const auto add = [&](std::initializer_list<GLenum> names, GLuint count = 0) {
        for (const GLenum name : names) {
            if (count == 0) glGetInteger64v(name, &state.emplace_back());
            for (GLuint index = 0; index < count; ++index) glGetInteger64i_v(name, index, &state.emplace_back());
        }
    };
    add({GL_CURRENT_PROGRAM, GL_ACTIVE_TEXTURE, GL_SHADER_STORAGE_BUFFER_BINDING, GL_UNIFORM_BUFFER_BINDING,
         GL_DISPATCH_INDIRECT_BUFFER_BINDING, GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING,
         GL_PIXEL_PACK_BUFFER_BINDING, GL_PIXEL_UNPACK_BUFFER_BINDING, GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH,
         GL_UNPACK_ALIGNMENT, GL_UNPACK_SKIP_ROWS, GL_DEBUG_GROUP_STACK_DEPTH});
    add({GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE,
         GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE, GL_TEXTURE_BINDING_2D,
         GL_TEXTURE_BINDING_3D, GL_TEXTURE_BINDING_CUBE_MAP, GL_SAMPLER_BINDING},
        16);
    add({GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT}, 8);
    return state;
}

void bind_things_of_the_hosts() {
    GLuint buffer = 0, sampler = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferStorage(buffer, 8192, nullptr, 0);
    glCreateSamplers(1, &sampler);
    std::array<GLuint, 2> textures{};
    glCreateTextures(GL_TEXTURE_2D, 1, textures.data());
    glTextureStorage2D(textures[0], 2, GL_RGBA8, 4, 4);
    glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &textures[1]);
    for (GLuint unit = 0; unit < 8; ++unit) {
        glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 2 * unit, buffer, 256 * GLintptr{unit}, 64);
        glBindBufferRange(GL_UNIFORM_BUFFER, unit, buffer, 512, 32);
        glBindTextureUnit(unit, textures[unit % 2]);
        glBindSampler(unit, sampler);
        glBindImageTexture(unit, textures[0], 1, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    }
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, 0);
    for (const GLenum target : {GL_DISPATCH_INDIRECT_BUFFER, GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER})
        glBindBuffer(target, buffer);
    glPixelStorei(GL_PACK_ROW_LENGTH, 77);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glActiveTexture(GL_TEXTURE5);
    const char* source = "#version 450\nlayout(local_size_x = 1) in; void main() {}";
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
}

TEST(Opengl, RunsAUsersShaderAndLeavesTheHostsStateAsItWas) {
    const auto opengl = host::open_device(validated({.api = host::Api::opengl}));
    bind_things_of_the_hosts();
    const std::vector<GLint64> before = whole_state();

    brasa_backend backend{.struct_size = sizeof backend};
    ASSERT_EQ(brasa_opengl_create_backend(eglGetProcAddress, &backend), BRASA_OK) << brasa_opengl_last_error();
    const Context owned =
        make_context(brasa_host_def{.struct_size = sizeof(brasa_host_def), .backend = &backend, .frames_in_flight = 3});
    brasa_context* context = owned.get();
    brasa_gas_def air = inert(box_gas(glm::ivec3(16), 0.0625F));
    air.extinction = 2;
    air.edge_fade = 0;
    brasa_gas gas{};
    check(brasa_create_gas(context, &air, &gas));
    brasa_emitter_def filler = smoke_block({0, 0.5F, 0}, vec3(2));
    filler.shape = BRASA_SHAPE_SHADER;
    filler.parameters[5] = 0.25F;
    check(brasa_create_shader(context, spirv::fill_with_smoke.words.data(), spirv::fill_with_smoke.words.size(),
                              &filler.shader));
    brasa_emitter emitter{};
    check(brasa_create_emitter(context, &filler, &emitter));
    brasa_probe_def middle = brasa_default_probe_def();
    put(middle.position, {0, 0.5F, 0});
    brasa_probe probe{};
    check(brasa_create_probe(context, &middle, &probe));

    const stage::Picture picture(*opengl, {8, 8, 0});
    brasa_camera_def camera = brasa_default_camera_def();
    put(camera.position, {0, 0.5F, 30});
    put(camera.target, {0, 0.5F, 0});
    camera.fov = 1;
    const brasa_view view{.struct_size = sizeof view, .camera = &camera};
    const brasa_draw_target target{.struct_size = sizeof target, .width = 8, .height = 8, .colour = picture.handle()};
    brasa_reading reading{.struct_size = sizeof reading};
    for (int frame = 0; frame < 4; ++frame) {
        check(brasa_begin_frame(context));
        check(brasa_read_probe(context, probe, &reading));
        EXPECT_EQ(reading.ready, frame == 3 ? 1 : 0);
        check(brasa_cmd_step(context, nullptr, step_seconds));
        check(brasa_cmd_probe(context, nullptr));
        check(brasa_cmd_draw(context, nullptr, &view, &target));
        ASSERT_EQ(whole_state(), before);
    }
    EXPECT_NEAR(reading.smoke, 0.25, 0.001);
    EXPECT_NEAR(1 - picture.read()[8 * 4 + 4].a, std::exp(-0.5), 0.01);
    picture.write(std::vector(64, vec4(3)));
    EXPECT_EQ(picture.read(), std::vector(64, vec4(3)));
    EXPECT_EQ(whole_state(), before);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Opengl, WithNoCurrentContextItSaysSo) {
    static_cast<void>(host::list_devices(host::Api::opengl));
    brasa_backend backend{.struct_size = sizeof backend};
    EXPECT_EQ(brasa_opengl_create_backend(eglGetProcAddress, &backend), BRASA_ERROR_DEVICE);
    EXPECT_THAT(brasa_opengl_last_error(), testing::HasSubstr("no OpenGL context is current"));
}

}  // namespace
}  // namespace brasa::test
