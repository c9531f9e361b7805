#pragma once

#include <filesystem>
#include <string_view>

#include "formats/image.hpp"

namespace brasa::formats {

/// 8-bit sRGB with straight alpha.
void write_png(const std::filesystem::path& path, const Image8& image);

/// Any PNG, converted to the same.
Image8 read_png(const std::filesystem::path& path);

inline bool is_png(std::string_view bytes) {
    return bytes.starts_with("\x89PNG");
}

/// `path` only names it in errors.
Image8 decode_png(const std::filesystem::path& path, std::string_view bytes);

}  // namespace brasa::formats
