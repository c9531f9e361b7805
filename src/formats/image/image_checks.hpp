// The checks that the readers and writers of pictures share.
#pragma once

#include <fmt/format.h>

#include "formats/image/animation.hpp"
#include "formats/image/image.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {

/// For the size that a file claims, which may be too large to hold.
inline Image8 allocate_image(const std::filesystem::path& path, uint32_t width, uint32_t height) {
    const uint64_t pixels = uint64_t{width} * height;
    if (pixels > os::max_input_bytes / 4)
        os::fail_to_read(path, fmt::format("{}x{} pixels are too many", width, height));
    return {width, height, std::vector<uint8_t>(4 * pixels)};
}

template <typename Channel>
void check_image(const std::filesystem::path& path, const Image<Channel>& image) {
    if (image.rgba.empty() || image.rgba.size() != size_t{image.width} * image.height * 4) {
        os::fail_to_write(
            path, fmt::format("a picture of {}x{} pixels has {} values", image.width, image.height, image.rgba.size()));
    }
}

inline void check_format(const std::filesystem::path& path, const AnimationFormat& format, uint32_t max_side) {
    if (format.width == 0 || format.height == 0 || format.width > max_side || format.height > max_side) {
        os::fail_to_write(path, fmt::format("the picture is {}x{}, and a side must be from 1 to {} pixels",
                                            format.width, format.height, max_side));
    }
    const bool playable = format.fps >= 0.01 && format.fps <= 100000;
    if (!playable) os::fail_to_write(path, fmt::format("the frame rate is {}, not from 0.01 to 100000", format.fps));
}

inline void check_frame(const std::filesystem::path& path, const AnimationFormat& format, const Image8& frame) {
    check_image(path, frame);
    if (frame.width != format.width || frame.height != format.height) {
        os::fail_to_write(
            path, fmt::format("a frame is {}x{}, not {}x{}", frame.width, frame.height, format.width, format.height));
    }
}

}  // namespace brasa::formats
