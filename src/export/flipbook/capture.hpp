// A frame's layers as the device drew them.
#pragma once

#include "export/flipbook/plane.hpp"
#include "export/flipbook/viewpoint.hpp"

namespace brasa::flipbook {

/// How far the animation reaches is known only at its end. So each frame is drawn through a window of its own, at least
/// as finely as its tile can turn out to need, and nothing is simulated twice.
struct Capture {
    Window window;  ///< empty if there was nothing to draw
    Window seen;    ///< the part that is over the cutoff
    glm::ivec2 size{0};
    float depth = 0;  ///< the surface layer's is measured from here, where halves are finest
    std::array<std::vector<uint16_t>, layer_count> layers;  ///< RGBA halves
};

/// One layer as a picture of another window. Each pixel is the mean of the area that it covers.
Plane resample(const Capture& capture, Layer layer, const Window& window, glm::ivec2 size);

}  // namespace brasa::flipbook
