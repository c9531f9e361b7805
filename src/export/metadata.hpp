// The JSON and Godot files that tell an engine how to play a flipbook, a sprite sheet or a liquid. They are in one
// source file because nlohmann/json is slow to compile.
#pragma once

#include "export/flipbook/flipbook.hpp"
#include "export/sweep/variations.hpp"
#include "export/vdb/vertex_animation.hpp"
#include "sprite/sheet.hpp"

namespace brasa::exports {

/// `files` has the name of each texture's file.
std::string flipbook_json(const flipbook::Flipbook& book, std::span<const std::string> files);

/// `files` has the name of each variation's JSON.
std::string variations_json(std::span<const sweep::Variation> variations, std::span<const std::string> files);

/// A Godot 4 scene of one quad, of the flipbook's size and with its material set.
std::string godot_scene(const flipbook::Flipbook& book, std::span<const std::string> files,
                        const std::string& shader_file);

/// In these two, `files` has the name of the mesh and then those of the maps.
std::string vat_json(const VertexAnimation& animation, std::span<const std::string> files);
std::string godot_scene(const VertexAnimation& animation, std::span<const std::string> files,
                        const std::string& shader_file);

/// shaders/NAME.gdshader.
std::string godot_shader(std::string_view name);

/// In Aseprite's layout, with a tag for each row and the pivot as a slice. `image` is the PNG's name.
std::string aseprite_json(const sprite::Sheet& sheet, const std::string& image);

/// A Godot 4 SpriteFrames resource, to lie beside that PNG.
std::string godot_sprite_frames(const sprite::Sheet& sheet, const std::string& image);

/// For a sheet that no manifest lists. If Brasa wrote the JSON beside it for that sheet, this returns the JSON and the
/// files that it describes. Otherwise it returns none.
std::vector<std::filesystem::path> recognise_files_of(const std::filesystem::path& sheet);

}  // namespace brasa::exports
