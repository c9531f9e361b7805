#include "sprite/materials.hpp"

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

Materials::Materials(std::span<const Action> actions, const Style& style) : style_(style) {
    for (const Action& action : actions) {
        const Moment moment = action.moment(0);
        for (const PlacedMesh& placed : moment.meshes) add(*placed.mesh);
        for (const PlacedVolume& placed : moment.volumes) add(placed);
        for (const PlacedSpray& placed : moment.sprays) add(*placed.spray);
    }
}

uint16_t Materials::add(const Ramp& ramp, bool glows, std::span<const Rgb> given) {
    if (ramps_.size() + 1 >= Cell::no_ramp) fail(BRASA_ERROR_LIMIT, "the sheet needs too many colour ramps");
    ramps_.push_back(!given.empty()           ? spread_over(given, ramp.size())
                     : style_.palette.empty() ? ramp
                                              : fit_to_palette(ramp, style_.palette, glows));
    return static_cast<uint16_t>(ramps_.size() - 1);
}

void Materials::add(const Mesh& mesh) {
    if (!meshes_.emplace(&mesh, static_cast<uint16_t>(ramps_.size())).second) return;
    for (const Paint& paint : mesh.paints()) add(lit_ramp(paint.colour, style_.bands, paint.glossy));
}

void Materials::add(const Spray& spray) {
    sprays_[&spray] = add(spray.glows ? glowing_ramp(spray.hot_colour, style_.bands)
                                      : lit_ramp(spray.colour, style_.bands, /*highlight=*/false),
                          spray.glows);
}

void Materials::add(const PlacedVolume& placed) {
    const Volume& volume = *placed.volume;
    const auto [entry, fresh] = volumes_.try_emplace(&volume);
    VolumeMaterial& material = entry->second;
    for (int axis = 0; axis < 3; ++axis) {
        material.largest_scale = std::max(material.largest_scale, glm::length(placed.axes[axis]));
    }
    if (!fresh) return;
    material.levels = survey_levels(volume);
    const Rgb colour = volume.colour.value_or(suitable_colour(volume, material.levels));
    Ramp lit = lit_ramp(colour, style_.bands, /*highlight=*/false);
    if (material.levels.is_hot() && volume.hot_colour != colour) {
        Ramp hot = glowing_ramp(volume.hot_colour, style_.bands);
        material.ramps.hot = add(hot, /*glows=*/true, volume.hot_ramp);
        if (!volume.hot_ramp.empty() || !style_.palette.empty()) hot = ramps_.back();
        // With no smoke, what does not glow is the flame's own dull rim.
        if (!volume.colour && material.levels.full_smoke <= 0) {
            std::ranges::fill(lit, hot[1]);
            lit[line_shade] = hot[line_shade];
        }
    }
    material.ramps.lit = add(lit, /*glows=*/false, volume.ramp);
    if (material.levels.top_foam <= 0) return;
    // Its shadows take the liquid's own light colour, since grey ones look like dirt.
    Ramp foam = ramps_.back();
    const glm::vec3 lightest = to_oklab(foam.back());
    for (size_t shade = line_shade + 1; shade < foam.size(); ++shade) {
        const float whiteness = std::lerp(0.2F, 0.95F, static_cast<float>(shade) / static_cast<float>(foam.size() - 1));
        foam[shade] = from_oklab(glm::mix(lightest, {1, 0, 0}, whiteness));
    }
    material.ramps.foam = add(foam);
}

}  // namespace brasa::sprite
