// Where a flipbook is seen from, and the plane across that view on which its pictures lie.
#pragma once

#include <limits>

#include "export/flipbook/flipbook.hpp"

namespace brasa::flipbook {

/// A part of that plane, in metres right and up.
struct Window {
    glm::dvec2 low{std::numeric_limits<double>::max()};
    glm::dvec2 high{std::numeric_limits<double>::lowest()};

    static Window around(const glm::dvec2& centre, const glm::dvec2& size) {
        return {centre - size / 2.0, centre + size / 2.0};
    }

    [[nodiscard]] bool empty() const { return low.x > high.x; }
    [[nodiscard]] glm::dvec2 centre() const { return (low + high) / 2.0; }
    [[nodiscard]] glm::dvec2 size() const { return high - low; }

    void add(const Window& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }

    /// The side of the smallest pixels of which that many cover it.
    [[nodiscard]] double pixel_for(glm::ivec2 pixels) const {
        return std::max(size().x / pixels.x, size().y / pixels.y);
    }

    /// Around the pixels of a picture of this window for which `shows(index)` is true.
    template <typename Test>
    [[nodiscard]] Window part_where(glm::ivec2 pixels, const Test& shows) const {
        glm::ivec2 first = pixels;
        glm::ivec2 end(0);
        for (int y = 0; y < pixels.y; ++y) {
            for (int x = 0; x < pixels.x; ++x) {
                if (!shows(static_cast<size_t>(y) * pixels.x + x)) continue;
                first = glm::min(first, {x, y});
                end = glm::max(end, {x + 1, y + 1});
            }
        }
        if (end.x == 0) return {};
        const glm::dvec2 pixel = size() / glm::dvec2(pixels);
        return {low + pixel * glm::dvec2(first.x, pixels.y - end.y),
                low + pixel * glm::dvec2(end.x, pixels.y - first.y)};
    }
};

struct Viewpoint {
    brasa_camera_def camera{};  ///< the scene's own
    glm::dvec3 origin{0};       ///< the world's, or that of the node which the camera follows
    glm::dvec3 right{1, 0, 0};
    glm::dvec3 up{0, 1, 0};
    glm::dvec3 forward{0, 0, -1};

    /// Right, up and forward from the origin.
    [[nodiscard]] glm::dvec3 place_of(const glm::dvec3& point) const;

    /// Without perspective. Its rays start at that depth.
    [[nodiscard]] brasa_camera_def camera_for(const Window& window, double depth) const;

    /// What the scene's camera shows of the plane through its target, in a picture of those proportions. It is placed
    /// so that the origin is seen at (0, 0).
    [[nodiscard]] Window own_window(glm::ivec2 pixels) const;
};

Viewpoint viewpoint_at(const scene::Scene& scene, double time, Fit fit);

}  // namespace brasa::flipbook
