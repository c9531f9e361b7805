#include "sprite/peek.hpp"

#include <optional>

namespace brasa::sprite {
namespace {

/// Empty if that move would take some of it out of the frame.
std::optional<float> share_shown(std::span<const Holding> frames, int shift) {
    float all = 0, shown = 0;
    bool fits = true;
    for (const Holding& frame : frames) {
        frame.held.for_each_place([&](glm::ivec2 place) {
            const Cell& cell = frame.held.at(place);
            if (!cell.drawn() || !frame.models.holds(place)) return;
            const glm::ivec2 moved = place + glm::ivec2(shift, 0);
            const int outline = glm::sign(shift);
            fits = fits && frame.models.holds(moved + glm::ivec2(outline, 0));
            all += 1;
            shown += cell.depth < frame.models.at(moved).depth ? 1.F : 0.F;
        });
    }
    return fits ? std::optional(all > 0 ? shown / all : 1) : std::nullopt;
}

}  // namespace

int facing_of(const View& view) {
    const float right = glm::normalize(view.axes[2]).x;  // models face +Z
    return right > 0.5F ? 1 : right < -0.5F ? -1 : 0;
}

int peek_shift(std::span<const Holding> frames, int facing) {
    constexpr float hidden_under = 0.3F, enough = 0.6F;
    if (facing == 0 || share_shown(frames, 0) >= hidden_under) return 0;
    for (int shift = facing;; shift += facing) {
        const std::optional<float> shown = share_shown(frames, shift);
        if (!shown) return shift - facing;
        if (*shown >= enough) return shift;
    }
}

}  // namespace brasa::sprite
