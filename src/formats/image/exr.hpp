#pragma once

#include <filesystem>
#include <string>

#include "formats/image/image.hpp"

namespace brasa::formats {

/// Half-float RGBA, linear and premultiplied, compressed without loss.
void write_exr(const std::filesystem::path& path, const ImageHalf& image);

/// Readers take a missing B for 0, and a missing A for 1.
enum class ExrChannels : uint8_t { rgba, rg };

/// The bytes of that file. `path` only names it in errors.
std::string encode_exr(const std::filesystem::path& path, const ImageHalf& image,
                       ExrChannels channels = ExrChannels::rgba);

}  // namespace brasa::formats
