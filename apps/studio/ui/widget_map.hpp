// Tells a script where the controls are, and what the studio shows, so that it can drive the real window.
// BRASA_STUDIO_MAP names the file. Each line is "NAME<tab>X<tab>Y" for a control, or "NAME<tab>TEXT" for a value.
#pragma once

#include <imgui.h>

#include <string_view>

namespace brasa::studio {

/// ImGui's latest item, if it can be seen.
void map_item(std::string_view name);
void map_point(std::string_view name, ImVec2 point);
void map_value(std::string_view name, std::string_view text);

/// Ends a frame. Returns false if the map needs another, as while controls are still finding their places.
bool write_map();

}  // namespace brasa::studio
