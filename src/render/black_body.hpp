#pragma once

#include <glm/glm.hpp>

namespace brasa::render {

/// A black body's CIE 1931 chromaticity.
glm::dvec2 black_body_xy(double kelvin);

/// Its light in linear sRGB, about 1 in red at 1500 K. The hue is physical. The brightness is compressed as an eye or
/// a film would, since the true one grows ten thousandfold from dull red to yellow.
glm::vec3 black_body_glow(double kelvin);

}  // namespace brasa::render
