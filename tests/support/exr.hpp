#pragma once

#include <filesystem>

#include "formats/image/image.hpp"

namespace brasa::test {

formats::ImageHalf read_exr(const std::filesystem::path& path);

}  // namespace brasa::test
