#include "flipbook/plane.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>
#include <glm/gtc/packing.hpp>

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

// Pull and push (Gortler et al. 1996): each pixel leans on a picture half as fine, as far as its own weight is lacking.
Plane extended(const Plane& weighted, float faint) {
    constexpr float rim_ratio = 4;
    const bool is_last = weighted.size == glm::ivec2(1);
    Plane result = is_last ? Plane(weighted.size) : doubled(extended(halved(weighted), faint), weighted.size);
    for (size_t i = 0; i < result.pixels.size(); ++i) {
        const glm::vec4& own = weighted.pixels[i];
        // A filter would mix a far fainter neighbour's value into an edge as if it were as strong, and make a rim.
        const float outweighed = std::max(result.pixels[i].w - rim_ratio * own.w, 0.F);
        const float lean = is_last ? 1e-30F : faint + outweighed;
        result.pixels[i] = {(glm::vec3(own) + lean * glm::vec3(result.pixels[i])) / (own.w + lean), own.w};
    }
    return result;
}

glm::vec3 tone_map(const glm::vec3& light) {
    const float peak = largest(light);
    if (peak <= 0) return glm::vec3(0);
    return 1.F - glm::exp(-(glm::max(light, 0.F) + std::max(peak - 1, 0.F) * glm::vec3(0.03F, 0.03F, 0.018F)));
}

float encode_srgb(float linear) {
    return linear < 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

float decode_srgb(float encoded) {
    return encoded < 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

float from_half(uint16_t bits) {
    static const std::vector<float> table = [] {
        std::vector<float> all(65536);
        for (size_t i = 0; i < all.size(); ++i) all[i] = glm::unpackHalf1x16(static_cast<uint16_t>(i));
        return all;
    }();
    return table[bits];
}

void in_parallel(size_t count, const std::function<void(size_t)>& work) {
    tbb::parallel_for(size_t{0}, count, work);
}

void in_parallel(size_t count, const std::function<void(double)>& progress, const std::function<void(size_t)>& work) {
    const auto batch = 4 * static_cast<size_t>(tbb::this_task_arena::max_concurrency());
    for (size_t first = 0; first < count; first += batch) {
        const size_t end = std::min(first + batch, count);
        tbb::parallel_for(first, end, work);
        progress(static_cast<double>(end) / static_cast<double>(count));
    }
}

}  // namespace brasa::flipbook
