// Oklab (Ottosson 2020), in which equal distances look about equally different: x is lightness, from 0 to 1.
#pragma once

#include <glm/glm.hpp>

#include "formats/image/dither.hpp"

namespace brasa::sprite {

using formats::Rgb;

glm::vec3 to_oklab(Rgb colour);

/// A colour that a screen cannot show loses chroma until it can.
Rgb from_oklab(glm::vec3 lab);

Rgb from_linear(const glm::vec3& linear);

}  // namespace brasa::sprite
