#pragma once

#include <filesystem>
#include <string>

#include "formats/image/image.hpp"

namespace brasa::formats {

/// Half-float RGBA, linear and premultiplied, compressed without loss.
void write_exr(const std::filesystem::path& path, const ImageHalf& image);

/// The bytes of that file. `path` only names it in errors.
std::string encode_exr(const std::filesystem::path& path, const ImageHalf& image);

}  // namespace brasa::formats
