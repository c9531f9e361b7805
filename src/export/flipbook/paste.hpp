#pragma once

#include <algorithm>
#include <glm/glm.hpp>

#include "formats/image/image.hpp"

namespace brasa::flipbook {

/// All of `part` must fit.
inline void paste(const formats::Image8& part, glm::ivec2 corner, formats::Image8& whole) {
    for (size_t y = 0; y < part.height; ++y) {
        std::copy_n(&part.rgba[4 * y * part.width], 4 * part.width,
                    &whole.rgba[4 * ((corner.y + y) * whole.width + corner.x)]);
    }
}

}  // namespace brasa::flipbook
