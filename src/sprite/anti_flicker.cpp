#include "sprite/anti_flicker.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::sprite {
namespace {

using Pixels = Plane<LayerPixel>;

/// The values that are filtered. It takes the square root of the amount, since edges lie at small amounts.
glm::vec3 values_of(const LayerPixel& pixel) {
    return {std::sqrt(pixel.amount), pixel.heat, pixel.light};
}

glm::vec3 sample(const Pixels& pixels, glm::vec2 point) {
    point = glm::clamp(point, -2e6F, 2e6F);
    const glm::ivec2 low = glm::floor(point);
    const glm::vec2 share = point - glm::vec2(low);
    const auto row = [&](int down) {
        return glm::mix(values_of(pixels.at(low + glm::ivec2(0, down))),
                        values_of(pixels.at(low + glm::ivec2(1, down))), share.x);
    };
    return glm::mix(row(0), row(1), share.y);
}

/// Pixels a frame for each unit of flow. Files state neither their velocity's unit nor their frame rate, so this takes
/// the scale at which the flow best aligns the frames.
float find_flow_scale(const Pixels& before, const Pixels& now, const Pixels& after) {
    std::vector<glm::ivec2> moving;
    double squares = 0;
    now.for_each_place([&](glm::ivec2 place) {
        const LayerPixel& pixel = now.at(place);
        if (pixel.amount < 0.02F || pixel.flow == glm::vec2(0)) return;
        moving.push_back(place);
        squares += glm::dot(glm::dvec2(pixel.flow), glm::dvec2(pixel.flow));
    });
    const auto speed = static_cast<float>(std::sqrt(squares / static_cast<double>(moving.size() + 1)));
    if (!std::isnormal(speed)) return 0;

    const size_t stride = 1 + moving.size() / 1024;
    std::pair<float, float> best{std::numeric_limits<float>::max(), 0};
    for (const float pixels : {0.F, 0.25F, 0.5F, 0.75F, 1.F, 1.5F, 2.F, 3.F, 4.F, 6.F, 8.F}) {
        float error = 0;
        for (size_t i = 0; i < moving.size(); i += stride) {
            const glm::vec2 place = moving[i];
            const LayerPixel& pixel = now.at(moving[i]);
            const glm::vec2 shift = pixel.flow * (pixels / speed);
            error += glm::length(glm::vec2(sample(before, place - shift) - values_of(pixel))) +
                     glm::length(glm::vec2(sample(after, place + shift) - values_of(pixel)));
        }
        best = std::min(best, {error, pixels / speed});
    }
    return best.second;
}

}  // namespace

Layer steadied(const Layer& before, const Layer& now, const Layer& after) {
    constexpr glm::vec3 most_blended{0.15F, 0.15F, 0.3F};  // more would be a ghost of another frame
    constexpr glm::vec3 most_held{0.2F, 0.2F, 0.4F};
    const float flow_scale = find_flow_scale(before.pixels, now.pixels, after.pixels);
    Layer result = now;
    now.pixels.for_each_place([&](glm::ivec2 place) {
        LayerPixel& pixel = result.pixels[place];
        if (pixel.amount <= 0) return;
        const glm::vec3 own = values_of(pixel);
        const auto pull = [&](const Layer& other, float frames) {
            const glm::vec3 there = sample(other.pixels, glm::vec2(place) + pixel.flow * (flow_scale * frames));
            return glm::clamp(there - own, -most_blended, most_blended);
        };
        glm::vec3 values = own + 0.25F * (pull(before, -1) + pull(after, 1));
        const glm::vec3 earlier = values_of(before.pixels.at(place));
        const glm::vec3 later = values_of(after.pixels.at(place));
        const glm::vec3 between = glm::clamp(values, glm::min(earlier, later), glm::max(earlier, later));
        values += glm::clamp(between - values, -most_held, most_held);
        pixel.amount = values.x * values.x;
        pixel.heat = values.y;
        pixel.light = values.z;
    });
    return result;
}

void hold_flips(const ShapedLayer& before, ShapedLayer& now, const ShapedLayer& after) {
    now.layer.pixels.for_each_place([&](glm::ivec2 place) {
        const Cell& earlier = before.shape.at(place + before.layer.anchor);
        Cell& cell = now.shape[place + now.layer.anchor];
        const Cell& later = after.shape.at(place + after.layer.anchor);
        const bool blinks = earlier.drawn() == later.drawn() && earlier.drawn() != cell.drawn();
        if (!blinks && (!earlier.looks_like(later) || cell.looks_like(earlier))) return;
        const glm::vec3 change =
            glm::abs(values_of(now.layer.pixels.at(place)) - values_of(before.layer.pixels.at(place)));
        if (blinks ? change.x > 0.45F : change.y > 0.3F) return;
        const float depth = blinks ? earlier.depth - before.layer.anchor_depth + now.layer.anchor_depth : cell.depth;
        cell = earlier;
        if (cell.drawn()) cell.depth = depth;
    });
}

}  // namespace brasa::sprite
