#pragma once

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

}  // namespace brasa::formats
