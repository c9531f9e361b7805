#include "base/srgb.hpp"
#include "export/flipbook/packing.hpp"

namespace brasa::flipbook {
namespace {

using glm::abs, glm::clamp, glm::dot, glm::floor, glm::min, glm::mix, glm::mod, glm::step;
using glm::vec2, glm::vec3, glm::vec4;

vec4 texture(const Texture* map, vec2 place) {
    if (map == nullptr) return vec4(0);
    const glm::ivec2 size(map->image.width, map->image.height);
    return filter(size, place * vec2(size), [map](int x, int y) { return map->texel(x, y); });
}

/// The shipped shader's functions, with its uniforms for members.
struct Shader {
    const Texture *colour_map, *emission_map, *motion_map, *sixway_a_map, *sixway_b_map;
    vec2 grid;
    float frames;
    bool loops;
    bool premultiplied;
    vec2 motion_scale;
    bool relights;
    vec3 sixway_colour;

#include "shaders/flipbook.glsl"
};

Shader shader_for(const Flipbook& book, const Playback& playback) {
    const Texture* motion = playback.blends_motion ? book.find("motion") : nullptr;
    const vec2 down(1, motion_points_up(book.options.engine) ? -1 : 1);
    return {.colour_map = book.find("colour"),
            .emission_map = book.find("emission"),
            .motion_map = motion,
            .sixway_a_map = book.find("sixway_a"),
            .sixway_b_map = book.find("sixway_b"),
            .grid = book.grid,
            .frames = static_cast<float>(book.frames),
            .loops = book.options.loop > 0,
            .premultiplied = !book.options.straight_alpha,
            .motion_scale = motion != nullptr ? book.motion_scale * down : vec2(0),
            .relights = playback.relights && book.find("sixway_a") != nullptr,
            .sixway_colour = book.six_way_colour};
}

}  // namespace

formats::Image8 play(const Flipbook& book, const Playback& playback, glm::ivec2 size) {
    const glm::uvec2 extent = size = glm::max(size, 1);
    formats::Image8 picture{extent.x, extent.y, std::vector<uint8_t>(size_t{4} * extent.x * extent.y, 255)};
    const vec3 toward_light = playback.toward_light / std::max(glm::length(playback.toward_light), 1e-20F);
    in_parallel(extent.y, [&](size_t y) {
        Shader shader = shader_for(book, playback);
        for (size_t x = 0; x < extent.x; ++x) {
            const vec4 seen = shader.flipbook_play((vec2(x, y) + 0.5F) / vec2(size), playback.frame, toward_light,
                                                   playback.light, playback.ambient);
            const vec3 light = book.options.format == Format::exr ? tone_map(seen) : vec3(seen);
            const vec3 shown = clamp(light + (1 - seen.a) * playback.background, 0.F, 1.F);
            for (int i = 0; i < 3; ++i) {
                picture.rgba[4 * (y * extent.x + x) + i] =
                    static_cast<uint8_t>(std::lrint(255 * encode_srgb(shown[i])));
            }
        }
    });
    return picture;
}

}  // namespace brasa::flipbook
