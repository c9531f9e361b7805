#pragma once

#include <filesystem>

#include "formats/image/image.hpp"

namespace brasa::test {

formats::ImageHalf read_exr(const std::filesystem::path& path);

/// One channel, row by row from the top. Throws if there is none of that name.
std::vector<float> read_exr_channel(const std::filesystem::path& path, const std::string& name);

}  // namespace brasa::test
