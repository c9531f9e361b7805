// Palette files: GIMP's .gpl, JASC's .pal, a .hex list, or a PNG strip.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "formats/image/dither.hpp"

namespace brasa::formats {

constexpr size_t max_palette_colours = 4096;

/// The distinct opaque colours, in the file's order; at least one. An error names the line at fault.
std::vector<Rgb> read_palette(const std::filesystem::path& path);

/// The content tells the format. `path` only names it in errors.
std::vector<Rgb> decode_palette(const std::filesystem::path& path, std::string_view bytes);

}  // namespace brasa::formats
