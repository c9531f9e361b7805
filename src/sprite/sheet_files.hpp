// A sheet as the files that editors and engines load.
#pragma once

#include <filesystem>

#include "sprite/sheet.hpp"

namespace brasa::sprite {

/// In Aseprite's layout, with a tag for each row and the pivot as a slice. `image` is the PNG's name.
std::string aseprite_json(const Sheet& sheet, const std::string& image);

/// A Godot 4 SpriteFrames resource, to lie beside that PNG.
std::string godot_sprite_frames(const Sheet& sheet, const std::string& image);

/// Plays the actions in turn, with their directions side by side, enlarged by a whole number.
void write_preview(const std::filesystem::path& path, const Sheet& sheet);

}  // namespace brasa::sprite
