#pragma once

#include "formats/atomic_file.hpp"
#include "formats/frame_name.hpp"

namespace brasa::bake {

/// Checks that each frame's file can be written, and returns the first frame that gets one: a name with no #
/// takes only the last.
inline int check_frame_files(const std::filesystem::path& pattern, int frames) {
    const int first = formats::has_frame_number(pattern) ? 1 : frames;
    formats::check_writable(formats::frame_path(pattern, first));
    for (int frame = first + 1; frame <= frames; ++frame) {
        const std::filesystem::path path = formats::frame_path(pattern, frame);
        std::error_code ignored;
        if (frame == frames || std::filesystem::exists(path, ignored)) formats::check_writable(path);
    }
    return first;
}

}  // namespace brasa::bake
