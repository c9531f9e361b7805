// The few shades in which one material is drawn.
#pragma once

#include <span>
#include <vector>

#include "sprite/oklab.hpp"

namespace brasa::sprite {

/// From dark to light. The first shade is for lines, and the bands follow.
using Ramp = std::vector<Rgb>;

constexpr uint8_t line_shade = 0;

/// Cool in shadow and warm in light, with `colour` itself as the middle band. A highlight is one more shade.
Ramp lit_ramp(Rgb colour, int bands, bool highlight);

/// From embers through `colour`, the second of `bands` + 1, to a core that is nearly white.
Ramp glowing_ramp(Rgb colour, int bands);

/// The nearest colours of a palette that never get darker along the ramp, and that repeat only where no other colour is
/// close. What glows takes the vivid ones.
Ramp fit_to_palette(const Ramp& ramp, std::span<const Rgb> palette, bool glows = false);

/// The first of two or more colours is the line's, and the others are spread over the bands.
Ramp spread_over(std::span<const Rgb> colours, size_t shades);

}  // namespace brasa::sprite
