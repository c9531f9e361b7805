#include "bench/painter.hpp"

#include <algorithm>
#include <cmath>

#include "base/srgb.hpp"
#include "brasa/brasa_level.h"

namespace brasa::bench {
namespace {

bool shows(glm::vec4 pixel) {
    return glm::any(glm::greaterThan(pixel, glm::vec4(0.01F)));
}

/// By the curve of stage/develop.comp.
glm::vec3 displayed(glm::vec4 gas, float background) {
    const glm::vec3 light = glm::max(glm::vec3(gas), 0.0F) + (1 - gas.a) * background;
    const float excess = std::max({light.r, light.g, light.b, 1.0F}) - 1;
    const glm::vec3 mapped = 1.0F - glm::exp(-(light + excess * glm::vec3(0.03F, 0.03F, 0.018F)));
    return {encode_srgb(mapped.r), encode_srgb(mapped.g), encode_srgb(mapped.b)};
}

}  // namespace

Painter::Painter(host::Runner& runner)
    : runner_(runner),
      settings_(scene::view_at(runner.scene(), 0).settings),
      colour_(runner.device(), glm::uvec3(settings_.width, settings_.height, 0)),
      half_(runner.device(), glm::uvec3(settings_.width + 1, settings_.height + 1, 0) / 2U) {
    runner.player().update_volumes();
}

brasa_camera_def Painter::camera() const {
    auto def = std::get<brasa_camera_def>(runner_.player().state(scene::Scene::camera_node).record);
    if (!has_cut_) return def;
    const glm::vec3 back = glm::make_vec3(def.position) - glm::make_vec3(def.target);
    def.position[0] = def.target[0] + back.z;
    def.position[2] = def.target[2] - back.x;
    return def;
}

void Painter::record(brasa_commands commands) {
    const brasa_camera_def from = camera();
    const brasa_view view{.struct_size = sizeof view, .camera = &from};
    const brasa_draw_target target{.struct_size = sizeof target,
                                   .frame = ++frame_,
                                   .width = static_cast<uint32_t>(settings_.width),
                                   .height = static_cast<uint32_t>(settings_.height),
                                   .colour = colour_.handle(),
                                   .half_colour = settings_.half_resolution != 0 && !is_exact_ ? half_.handle() : 0};
    check(brasa_cmd_draw(runner_.context(), commands, &view, &target));
}

void Painter::set_viewer() {
    const brasa_camera_def from = camera();
    const brasa_view view{.struct_size = sizeof view, .camera = &from};
    const brasa_viewer viewer{sizeof viewer, static_cast<uint32_t>(settings_.width),
                              static_cast<uint32_t>(settings_.height), &view};
    check(brasa_set_viewers(runner_.context(), &viewer, 1));
}

void Painter::set_exact() {
    is_exact_ = true;
    brasa_renderer_def def = settings_.renderer;
    def.quality = BRASA_QUALITY_EXACT;
    def.ray_step = brasa_default_renderer_def().ray_step;
    def.shadow_resolution = brasa_default_renderer_def().shadow_resolution;
    check(brasa_set_renderer(runner_.context(), &def));
}

double coverage_of(std::span<const glm::vec4> picture) {
    return static_cast<double>(std::ranges::count_if(picture, shows)) / static_cast<double>(picture.size());
}

double psnr_of(std::span<const glm::vec4> picture, std::span<const glm::vec4> reference) {
    constexpr float mid_grey = 0.18F;
    constexpr double best = 100;
    glm::dvec2 errors(0);
    double count = 0;
    for (size_t i = 0; i < picture.size(); ++i) {
        if (!shows(picture[i]) && !shows(reference[i])) continue;
        for (int over = 0; over < 2; ++over) {
            const float background = mid_grey * static_cast<float>(over);
            const glm::vec3 error = displayed(picture[i], background) - displayed(reference[i], background);
            errors[over] += glm::dot(error, error);
        }
        count += 3;
    }
    return count == 0 ? best : std::min(-10 * std::log10(std::max(errors.x, errors.y) / count), best);
}

formats::Image8 side_by_side(std::span<const glm::vec4> left, std::span<const glm::vec4> right, uint32_t width) {
    constexpr float dark_grey = 0.04F;
    formats::Image8 both{.width = 2 * width, .height = static_cast<uint32_t>(left.size() / width)};
    both.rgba.reserve(4 * (left.size() + right.size()));
    for (size_t first = 0; first < left.size(); first += width) {
        for (const auto row : {left.subspan(first, width), right.subspan(first, width)}) {
            for (const glm::vec4 gas : row) {
                const glm::u8vec3 shown(glm::round(255.0F * displayed(gas, dark_grey)));
                both.rgba.insert(both.rgba.end(), {shown.r, shown.g, shown.b, 255});
            }
        }
    }
    return both;
}

}  // namespace brasa::bench
