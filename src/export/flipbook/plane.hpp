// Pictures of floats, and the few things that every stage of a flipbook does to them.
#pragma once

#include <algorithm>
#include <array>
#include <glm/glm.hpp>
#include <vector>

#include "formats/parallel.hpp"

namespace brasa::flipbook {

using formats::in_parallel;

inline float largest(const glm::vec3& light) {
    return std::max(light.r, std::max(light.g, light.b));
}

/// The stage's curve, so that a sheet has the colours of `brasa render`.
inline glm::vec3 tone_map(const glm::vec3& light) {
    const float excess = std::max(largest(light) - 1, 0.F);
    return 1.F - glm::exp(-(glm::max(light, 0.F) + excess * glm::vec3(0.03F, 0.03F, 0.018F)));
}

/// Row by row from the top.
struct Plane {
    glm::ivec2 size{0};
    std::vector<glm::vec4> pixels;

    Plane() = default;
    explicit Plane(glm::ivec2 extent) : size(extent), pixels(static_cast<size_t>(extent.x) * extent.y, glm::vec4(0)) {}

    [[nodiscard]] bool empty() const { return pixels.empty(); }
    [[nodiscard]] glm::vec4& at(int x, int y) { return pixels[static_cast<size_t>(y) * size.x + x]; }
    [[nodiscard]] const glm::vec4& at(int x, int y) const { return pixels[static_cast<size_t>(y) * size.x + x]; }

    /// `place` is in pixels from the top left corner.
    [[nodiscard]] glm::vec4 sample(glm::vec2 place) const;
};

/// Bilinear filtering of `texel(x, y)`, clamped at the edges.
template <typename Texel>
glm::vec4 filter(glm::ivec2 size, glm::vec2 place, const Texel& texel) {
    const glm::vec2 held = glm::clamp(place - 0.5F, glm::vec2(0), glm::vec2(size - 1));
    const glm::ivec2 low(held);
    const glm::ivec2 high = glm::min(low + 1, size - 1);
    const glm::vec2 share = held - glm::vec2(low);
    const glm::vec4 upper = texel(low.x, low.y) * (1 - share.x) + texel(high.x, low.y) * share.x;
    const glm::vec4 lower = texel(low.x, high.y) * (1 - share.x) + texel(high.x, high.y) * share.x;
    return upper * (1 - share.y) + lower * share.y;
}

inline glm::vec4 Plane::sample(glm::vec2 place) const {
    return filter(size, place, [this](int x, int y) { return at(x, y); });
}

/// What a frame is drawn into. Each is linear and is weighted by its w, so that it can be filtered and blended.
enum Layer : uint8_t {
    colour_layer,
    emission_layer,
    six_way_a_layer,  ///< the light that is scattered from the right, the top and the back
    six_way_b_layer,  ///< from the left, the bottom and the front
    surface_layer,    ///< the normal's x and y, and metres of depth
    motion_layer,     ///< pixels a frame, right and up
    thickness_layer,  ///< metres of liquid along the ray
    layer_count
};

/// Layers that no map needs are empty.
using Tile = std::array<Plane, layer_count>;

/// Half as wide and high, rounded up, so that pixel (x, y) lies over (2x, 2y) to (2x + 1, 2y + 1).
Plane halved(const Plane& plane);

/// The inverse, smoothly.
Plane doubled(const Plane& plane, glm::ivec2 size);

/// Divides xyz by w, which stays. Where w is under about `faint`, or far under that of its neighbours, the values of
/// the nearest stronger pixels take over.
Plane dilated(const Plane& weighted, float faint);

}  // namespace brasa::flipbook
