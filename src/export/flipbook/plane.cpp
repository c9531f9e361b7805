#include "export/flipbook/plane.hpp"

#include <algorithm>

namespace brasa::flipbook {

Plane halved(const Plane& plane) {
    Plane half((plane.size + 1) / 2);
    for (int y = 0; y < half.size.y; ++y) {
        const int below = std::min(2 * y + 1, plane.size.y - 1);
        for (int x = 0; x < half.size.x; ++x) {
            const int right = std::min(2 * x + 1, plane.size.x - 1);
            half.at(x, y) = 0.25F * (plane.at(2 * x, 2 * y) + plane.at(right, 2 * y) + plane.at(2 * x, below) +
                                     plane.at(right, below));
        }
    }
    return half;
}

Plane doubled(const Plane& plane, glm::ivec2 size) {
    Plane whole(size);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) whole.at(x, y) = plane.sample(0.5F * glm::vec2(x, y) + 0.25F);
    }
    return whole;
}

// Pull and push (Gortler et al. 1996): the less weight a pixel has, the more it takes from the next mip level.
Plane dilated(const Plane& weighted, float faint) {
    constexpr float rim_ratio = 4;
    const bool is_last = weighted.size == glm::ivec2(1);
    Plane result = is_last ? Plane(weighted.size) : doubled(dilated(halved(weighted), faint), weighted.size);
    for (size_t i = 0; i < result.pixels.size(); ++i) {
        const glm::vec4& own = weighted.pixels[i];
        // A filter would mix a far fainter neighbour's value into an edge as if it were as strong, and make a rim.
        const float outweighed = std::max(result.pixels[i].w - rim_ratio * own.w, 0.F);
        const float lean = is_last ? 1e-30F : faint + outweighed;
        result.pixels[i] = {(glm::vec3(own) + lean * glm::vec3(result.pixels[i])) / (own.w + lean), own.w};
    }
    return result;
}

}  // namespace brasa::flipbook
