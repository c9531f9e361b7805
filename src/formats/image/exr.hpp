#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "formats/image/image.hpp"

namespace brasa::formats {

/// A channel beside R, G, B and A.
struct ExrChannel {
    std::string name;  ///< LAYER.CHANNEL, if it is in a layer
    std::vector<float> values;
    bool is_half = true;
};

/// Half-float RGBA, linear and premultiplied, compressed without loss.
void write_exr(const std::filesystem::path& path, const ImageHalf& image, std::span<const ExrChannel> more = {});

/// Readers take a missing B for 0, and a missing A for 1.
enum class ExrChannels : uint8_t { rgba, rg };

/// The bytes of that file. `path` only names it in errors.
std::string encode_exr(const std::filesystem::path& path, const ImageHalf& image,
                       ExrChannels channels = ExrChannels::rgba, std::span<const ExrChannel> more = {});

}  // namespace brasa::formats
