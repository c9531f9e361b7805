#pragma once

#include "formats/atomic_file.hpp"
#include "formats/frame_name.hpp"

namespace brasa::bake {

/// Throws if a frame's file cannot be written. Between the ends, only one that is there already could differ.
inline void check_frame_files(const std::filesystem::path& pattern, int first, int last) {
    for (int frame = first; frame <= last; ++frame) {
        const std::filesystem::path path = formats::frame_path(pattern, frame);
        std::error_code ignored;
        if (frame == first || frame == last || std::filesystem::exists(path, ignored)) formats::check_writable(path);
    }
}

}  // namespace brasa::bake
