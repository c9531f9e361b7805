// A torch in a room, on OpenGL, with a shadow map and fog. This is the engine's renderer and its frame, and fire.c has
// the calls to Brasa. OpenGL's objects go with the context.
#include <png.h>

#include "common/egl.h"
#include "fire.h"
#include "walk.hpp"

namespace {

constexpr GLsizei shadow_side = 1024;
constexpr glm::vec3 fog_colour{0.012F, 0.016F, 0.028F};

/// The locations of room.frag's uniforms.
constexpr GLint eye_location = 0, fog_location = 1;

GLuint make_program(std::initializer_list<std::pair<GLenum, std::string>> stages) {
    const GLuint program = glCreateProgram();
    std::array<char, 2048> log{};
    GLint succeeded = GL_FALSE;
    for (const auto& [stage, path] : stages) {
        char* text = read_text(path.c_str());
        if (text == nullptr) die(path.c_str(), "cannot be read");
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &text, nullptr);
        std::free(text);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (succeeded == GL_FALSE) die(path.c_str(), log.data());
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    if (succeeded == GL_FALSE) die("cannot link a program", log.data());
    return program;
}

GLuint make_texture(GLenum format, GLsizei width, GLsizei height) {
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, width, height);
    return texture;
}

/// Textures to draw into. With no colour format, it has only depth.
struct Pass {
    Pass(GLsizei pass_width, GLsizei pass_height, GLenum colour_format, GLuint pass_program)
        : width(pass_width),
          height(pass_height),
          program(pass_program),
          colour(colour_format == GL_NONE ? 0 : make_texture(colour_format, width, height)),
          depth(make_texture(GL_DEPTH_COMPONENT32F, width, height)) {
        glCreateFramebuffers(1, &framebuffer);
        glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, colour, 0);
        glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, depth, 0);
    }

    GLsizei width, height;
    GLuint program, colour, depth, framebuffer = 0;
};

class Room {
public:
    Room() {
        GLuint vertices = 0, layout = 0;
        glCreateBuffers(1, &vertices);
        glNamedBufferStorage(vertices, sizeof(Vertex) * meshes_.vertices().size(), meshes_.vertices().data(), 0);
        glCreateVertexArrays(1, &layout);
        glVertexArrayVertexBuffer(layout, 0, vertices, 0, sizeof(Vertex));
        constexpr std::array offsets{offsetof(Vertex, position), offsetof(Vertex, normal), offsetof(Vertex, colour)};
        for (GLuint i = 0; i < offsets.size(); ++i) {
            glEnableVertexArrayAttrib(layout, i);
            glVertexArrayAttribFormat(layout, i, i < 2 ? 3 : 4, GL_FLOAT, GL_FALSE, offsets.at(i));
            glVertexArrayAttribBinding(layout, i, 0);
        }
        // Brasa leaves all of this bound.
        glBindVertexArray(layout);
        glCreateBuffers(1, &constants_);
        glNamedBufferStorage(constants_, sizeof(Draw::Constants), nullptr, GL_DYNAMIC_STORAGE_BIT);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, constants_);
        glEnable(GL_DEPTH_TEST);
    }

    void draw(const Pass& pass, const glm::mat4& world_to_clip, const Player& player) const {
        glBindFramebuffer(GL_FRAMEBUFFER, pass.framebuffer);
        glViewport(0, 0, pass.width, pass.height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUseProgram(pass.program);
        for (const Draw& mesh : meshes_.draws(world_to_clip, player, false)) {
            glNamedBufferSubData(constants_, 0, sizeof mesh.constants, &mesh.constants);
            glDrawArrays(GL_TRIANGLES, mesh.first, mesh.count);
        }
    }

private:
    Meshes meshes_;
    GLuint constants_ = 0;
};

/// To trace.glsl's five bindings. The textures bring their own filtering.
void bind(const brasa_lit_scene& lit) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, lit.scene);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, lit.tiles);
    glBindTextureUnit(2, lit.fields);
    glBindTextureUnit(3, lit.light);
    glBindTextureUnit(4, lit.shadow);
}

/// Draws a spot lamp's shadow map, and gives it to Brasa.
void cast_shadows(const Room& room, const Pass& pass, const Player& player, const brasa_light_def& lamp) {
    const glm::vec3 place = glm::make_vec3(lamp.position);
    const glm::mat4 world_to_clip = glm::perspective(glm::radians(lamp.angle), 1.0F, 0.1F, 20.0F) *
                                    glm::lookAt(place, place + glm::make_vec3(lamp.direction), glm::vec3(0, 1, 0));
    room.draw(pass, world_to_clip, player);
    // Clip space runs from -1 to 1 along each axis, and the texture and its depths from 0 to 1.
    const glm::mat4 clip_to_image = glm::scale(glm::translate(glm::mat4(1), glm::vec3(0.5F)), glm::vec3(0.5F));
    fire_set_shadows(pass.depth, value_ptr(clip_to_image * world_to_clip));
}

/// Tone-maps `hdr` into `shown`, and writes that as a PNG.
void save(GLuint develop, GLuint hdr, GLuint shown, const Walk& walk, const char* path) {
    glUseProgram(develop);
    glBindImageTexture(0, hdr, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA16F);
    glBindImageTexture(1, shown, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    glDispatchCompute((walk.width + 7) / 8, (walk.height + 7) / 8, 1);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    png_image png{.version = PNG_IMAGE_VERSION, .width = walk.width, .height = walk.height, .format = PNG_FORMAT_RGBA};
    std::vector<uint8_t> pixels(PNG_IMAGE_SIZE(png));
    glGetTextureImage(shown, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.size(), pixels.data());
    const int bottom_row_first = -static_cast<int>(PNG_IMAGE_ROW_STRIDE(png));
    if (png_image_write_to_file(&png, path, 0, pixels.data(), bottom_row_first, nullptr) == 0) die(path, png.message);
}

}  // namespace

int main(int argc, char** argv) {
    flags_begin(argc, argv);
    Walk walk(argv[0]);
    const Player& player = walk.player;
    const glm::vec4 fog(fog_colour, flag_number("--fog", 0.05, 0, 100));
    const bool has_shadow_map = flag_is_set("--no-shadow-map") == 0;
    egl_open();

    const Room room;
    const Pass opaque(walk.width, walk.height, GL_RGBA16F,
                      make_program({{GL_VERTEX_SHADER, walk.beside_program("room.vert")},
                                    {GL_FRAGMENT_SHADER, walk.beside_program("room.frag")}}));
    const Pass shadows(shadow_side, shadow_side, GL_NONE,
                       make_program({{GL_VERTEX_SHADER, walk.beside_program("room.vert")}}));
    const GLuint develop = make_program({{GL_COMPUTE_SHADER, walk.beside_program("develop.comp")}});
    const GLuint hdr = make_texture(GL_RGBA16F, opaque.width, opaque.height);
    const GLuint shown = make_texture(GL_RGBA8, opaque.width, opaque.height);
    const glm::mat4 projection = glm::perspective(glm::radians(field_of_view), walk.aspect(), near_plane, 50.0F);

    fire_open(nullptr);
    const brasa_light_def moon =
        fire_load(nullptr, walk.night_file.c_str(), walk.torch_file.c_str(), value_ptr(player.torch_matrix()));
    fire_set_fog(value_ptr(fog), fog.w);
    glProgramUniform4fv(opaque.program, fog_location, 1, value_ptr(fog));

    const brasa_draw_target target{.struct_size = sizeof target,
                                   .width = walk.width,
                                   .height = walk.height,
                                   .colour = hdr,
                                   .background = opaque.colour,
                                   .depth = opaque.depth};
    const auto draw = [&](float seconds) {
        if (has_shadow_map) cast_shadows(room, shadows, player, moon);
        bind(fire_step(nullptr, value_ptr(player.torch_matrix()), value_ptr(player.eye()), seconds));
        glProgramUniform3fv(opaque.program, eye_location, 1, value_ptr(player.eye()));
        room.draw(opaque, projection * player.view(), player);
        fire_draw(nullptr, value_ptr(player.view()), value_ptr(projection), &target);
    };
    walk.run(draw, [&](const char* path) { save(develop, hdr, shown, walk, path); });
    fire_close();
    return egl_close();
}
