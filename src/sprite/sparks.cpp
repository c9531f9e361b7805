#include "sprite/sparks.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::sprite {
namespace {

/// A disc under two pixels across is one pixel, and one under three is a square, since a cross would glint.
void draw_dot(Canvas& canvas, const glm::vec3& centre, float radius, const Cell& cell) {
    const glm::ivec2 middle(glm::floor(centre));
    const int reach = static_cast<int>(radius);
    Canvas(middle - reach, glm::ivec2(2 * reach + 1)).for_each_place([&](glm::ivec2 place) {
        const bool is_in = radius < 1.5F ? place.x >= middle.x && place.y >= middle.y
                                         : glm::length(glm::vec2(place - middle)) <= radius;
        if (!is_in || !canvas.holds(place) || canvas.at(place).depth < centre.z) return;
        canvas[place] = cell;
        canvas[place].depth = centre.z;
    });
}

}  // namespace

void draw_sparks(Canvas& canvas, const PlacedSpray& placed, uint16_t ramp, const View& view, int bands) {
    const auto side = static_cast<float>(std::max(canvas.size().x, canvas.size().y));
    for (const Spark& spark : placed.sparks()) {
        const glm::vec3 head = view.to_pixels(placed.position + placed.scale * spark.head);
        const glm::vec3 back = view.to_pixels(placed.position + placed.scale * spark.tail) - head;
        const float length = std::max(std::abs(back.x), std::abs(back.y));
        if (glm::length(glm::vec2(head)) > 3 * side) continue;
        const float radius = std::min(spark.radius * placed.scale * glm::length(view.axes[0]), side / 4);
        const int shade = 1 + static_cast<int>(std::lround(spark.glow.value_or(0.5F) *
                                                           static_cast<float>(spark.glow ? bands : bands - 1)));
        // From the tail, which is a shade duller.
        for (int step = static_cast<int>(std::min(length, side)); step >= 0; --step) {
            const Cell cell{.ramp = ramp, .shade = static_cast<uint8_t>(std::max(shade - std::min(step, 1), 1))};
            draw_dot(canvas, head + back * (static_cast<float>(step) / std::max(length, 1.F)), radius, cell);
        }
    }
}

}  // namespace brasa::sprite
