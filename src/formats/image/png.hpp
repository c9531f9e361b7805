#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/image/image.hpp"

namespace brasa::formats {

/// 8-bit sRGB with straight alpha.
void write_png(const std::filesystem::path& path, const Image8& image);

struct PngLevels {
    int bits = 8;          ///< or 16
    bool is_srgb = false;  ///< without it the file names no colour space, so that no reader converts its numbers
    bool is_grey = false;  ///< only red is written
};

/// A file that holds just these RGBA levels, compressed for speed. `path` only names it in errors.
std::string encode_png(const std::filesystem::path& path, const Image<uint16_t>& image, PngLevels levels);

/// The stored levels of any PNG, as 8-bit RGBA. Its gamma, chromaticities and profile are ignored, as glTF requires.
Image8 read_png(const std::filesystem::path& path);

inline bool is_png(std::string_view bytes) {
    return bytes.starts_with("\x89PNG");
}

/// `path` only names it in errors.
Image8 decode_png(const std::filesystem::path& path, std::string_view bytes);

}  // namespace brasa::formats
