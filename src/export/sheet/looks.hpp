// From a scene's keys to the sprite renderer's settings.
#pragma once

#include "scene/scene.hpp"
#include "sprite/drawing.hpp"

namespace brasa::sheet {

/// In kelvin. Gas that is cooler gives no light.
constexpr float dullest_glow = 800;

/// Reads the palette, if there is one.
sprite::Style style_of(const scene::Scene& scene);

sprite::VolumeLook look_of(const scene::Node& node, const scene::SpriteLook& keys, const sprite::Style& style);

/// A smoke's albedo as a paint that has room for shadows and light.
sprite::Rgb smoke_paint(std::span<const float, 3> albedo);

/// The most vivid colour of a flame's own ramp, if it has one.
std::optional<sprite::Rgb> flame_paint(const brasa_ramp& ramp);

/// `colour` and `hot_colour`, where the node gives them.
void apply_written_colours(const scene::Node& node, const scene::SpriteLook& look, sprite::Volume& volume);

inline sprite::Rgb paint_of(std::span<const float, 3> linear) {
    return sprite::from_linear({linear[0], linear[1], linear[2]});
}

}  // namespace brasa::sheet
