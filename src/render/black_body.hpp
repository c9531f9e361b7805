#pragma once

#include <glm/glm.hpp>

namespace brasa::render {

/// A black body's CIE 1931 chromaticity.
glm::dvec2 black_body_xy(double kelvin);

/// About 1 at 1500 K. It is compressed as an eye or a film would, since the true brightness grows ten thousandfold from
/// dull red to yellow.
double glow_brightness(double kelvin);

/// Its light in linear sRGB: the physical hue, with that brightness in its strongest channel.
glm::vec3 black_body_glow(double kelvin);

}  // namespace brasa::render
