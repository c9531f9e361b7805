// The files that play a flipbook in Godot 4.
#pragma once

#include "export/flipbook/flipbook.hpp"

namespace brasa::flipbook {

/// A scene of one quad, of the right size and with its material set.
std::string godot_scene(const Flipbook& book, std::span<const std::string> files, const std::string& shader_file);

/// shaders/flipbook.gdshader.
std::string godot_shader();

}  // namespace brasa::flipbook
