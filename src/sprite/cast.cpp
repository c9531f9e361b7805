#include "sprite/cast.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace brasa::sprite {
namespace {

Rgb suitable_colour(const Volume& volume, const Levels& levels) {
    constexpr Rgb water{62, 142, 222}, soot{92, 86, 100}, smoke{168, 170, 184};
    if (volume.solid) return water;
    return levels.is_hot() ? soot : smoke;
}

}  // namespace

Cast::Cast(std::span<const Action> actions, const Style& style) : style_(style) {
    for (const Action& action : actions) {
        const Moment moment = action.moment(0);
        for (const PlacedMesh& placed : moment.meshes) add(*placed.mesh);
        for (const PlacedVolume& placed : moment.volumes) add(placed);
    }
}

uint16_t Cast::add(const Ramp& ramp) {
    if (ramps_.size() + 1 >= Cell::no_ramp) fail(BRASA_ERROR_LIMIT, "the sheet needs too many colour ramps");
    ramps_.push_back(style_.palette.empty() ? ramp : fit_to_palette(ramp, style_.palette));
    return static_cast<uint16_t>(ramps_.size() - 1);
}

void Cast::add(const Mesh& mesh) {
    if (!meshes_.emplace(&mesh, static_cast<uint16_t>(ramps_.size())).second) return;
    for (const Paint& paint : mesh.paints()) add(lit_ramp(paint.colour, style_.bands, paint.glossy));
}

void Cast::add(const PlacedVolume& placed) {
    const Volume& volume = *placed.volume;
    const auto [entry, fresh] = volumes_.try_emplace(&volume);
    CastVolume& member = entry->second;
    for (int axis = 0; axis < 3; ++axis) {
        member.largest_scale = std::max(member.largest_scale, glm::length(placed.axes[axis]));
    }
    if (!fresh) return;
    member.levels = survey_levels(volume);
    const Rgb colour = volume.colour.value_or(suitable_colour(volume, member.levels));
    Ramp lit = lit_ramp(colour, style_.bands, /*highlight=*/false);
    if (member.levels.is_hot() && volume.hot_colour != colour) {
        const Ramp hot = glowing_ramp(volume.hot_colour, style_.bands);
        member.ramps.hot = add(hot);
        // With no smoke, what does not glow is the flame's own dull rim.
        if (!volume.colour && member.levels.full_smoke <= 0) {
            std::ranges::fill(lit, hot[1]);
            lit[line_shade] = hot[line_shade];
        }
    }
    member.ramps.lit = add(lit);
    if (member.levels.top_foam <= 0) return;
    constexpr float whiteness = 0.8F;
    Ramp foam =
        lit_ramp(from_oklab(glm::mix(to_oklab(colour), {1, 0, 0}, whiteness)), style_.bands, /*highlight=*/false);
    foam[line_shade] = lit[line_shade];
    member.ramps.foam = add(foam);
}

}  // namespace brasa::sprite
