#pragma once

#include <filesystem>

#include "formats/image.hpp"

namespace brasa::formats {

/// 8-bit sRGB with straight alpha.
void write_png(const std::filesystem::path& path, const Image8& image);

/// Any PNG, converted to the same.
Image8 read_png(const std::filesystem::path& path);

}  // namespace brasa::formats
