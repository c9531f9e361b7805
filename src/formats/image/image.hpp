#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace brasa::formats {

/// RGBA, row by row from the top.
template <typename Channel>
struct Image {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<Channel> rgba;
};

using Image8 = Image<uint8_t>;      ///< sRGB with straight alpha
using ImageHalf = Image<uint16_t>;  ///< the bits of half floats: linear and premultiplied

/// Copies `part` into `whole`, with its top left corner at (left, top). All of it must fit.
inline void paste(const Image8& part, size_t left, size_t top, Image8& whole) {
    for (size_t y = 0; y < part.height; ++y)
        std::copy_n(&part.rgba[4 * y * part.width], 4 * part.width, &whole.rgba[4 * ((top + y) * whole.width + left)]);
}

}  // namespace brasa::formats
