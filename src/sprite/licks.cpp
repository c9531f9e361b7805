#include "sprite/licks.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/constants.hpp>

namespace brasa::sprite {
namespace {

/// From 0 at a tongue's tip to 1 between two. Both places are counted in tongues' widths.
float gap_at(float across, float up, float phase) {
    const float turn = glm::two_pi<float>() * phase;
    const float swayed = across + 0.2F * std::sin(2.6F * up - turn + 1.7F * across);
    const float tongue = std::round(swayed);
    const float length = 0.5F + 0.5F * std::sin(turn + 2.4F * tongue);  // the golden angle, so neighbours differ
    return 1 - (0.55F + 0.45F * length) * (1 - std::abs(std::sin(glm::pi<float>() * swayed)));
}

/// The pixels that pass a test.
struct Patch {
    Patch(const Plane<LayerPixel>& pixels, const auto& test) {
        pixels.for_each_place([&](glm::ivec2 place) {
            if (!test(place)) return;
            low = glm::min(low, glm::vec2(place));
            high = glm::max(high, glm::vec2(place + 1));
            area += 1;
            heat += pixels.at(place).heat;
            for (const glm::ivec2 side : sides) perimeter += test(place + side) ? 0.F : 1.F;
        });
    }

    [[nodiscard]] glm::vec2 size() const { return glm::max(high - low, 1.F); }

    glm::vec2 low{std::numeric_limits<float>::max()}, high{std::numeric_limits<float>::lowest()};
    float area = 0, perimeter = 0, heat = 0;
};

/// 1 for a ball with round bands, and 0 for a fire with a shape of its own. A convex patch has its box's perimeter.
float plainness(const Patch& fire, const Patch& core) {
    return glm::smoothstep(0.6F, 0.72F, fire.area / (fire.size().x * fire.size().y)) *
           (1 - glm::smoothstep(1.4F, 1.9F, core.perimeter / (2 * (core.size().x + core.size().y))));
}

}  // namespace

Layer with_licks(Layer layer, const Levels& levels, const VolumeLook& look, float phase) {
    const Plane<LayerPixel> before = layer.pixels;
    const auto burns = [&](glm::ivec2 place) {
        return before.at(place).amount >= look.thickness &&
               (before.at(place).heat > look.glow_at || levels.full_smoke <= 0);
    };
    const Patch fire(before, burns);
    if (fire.area == 0) return layer;
    const Patch core(before,
                     [&](glm::ivec2 place) { return burns(place) && before.at(place).heat > fire.heat / fire.area; });
    const glm::vec2 size = fire.size();
    const float width = std::max(layer.span / 4.5F, 5.F);
    // A fire that is as narrow as one tongue is one already.
    const float depth =
        look.licks * plainness(fire, core) * std::min(size.x, size.y) * glm::smoothstep(1.5F, 3.F, size.x / width);
    before.for_each_place([&](glm::ivec2 place) {
        // With its rim of smoke, which would otherwise be left in the air.
        if (!burns(place) && !burns(place + glm::ivec2(0, 1)) && !burns(place + glm::ivec2(0, 2))) return;
        const float up = fire.high.y - static_cast<float>(place.y + 1);
        const float gap = gap_at((static_cast<float>(place.x) + 0.5F) / width, up / width, phase);
        layer.pixels[place] = before.at(place - glm::ivec2(0, std::lround(depth * std::sqrt(up / size.y) * gap)));
    });
    return layer;
}

}  // namespace brasa::sprite
