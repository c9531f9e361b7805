// The file NAME.import, from which Godot takes its settings for the texture NAME. Godot rewrites it, adding the uid by
// which scenes find the texture, and users edit it. So unlike other side files it is never replaced or removed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace brasa::exports {

enum class GodotTexture : uint8_t { flipbook_map, sprite_sheet };

/// A new file, whose settings leave the texture as it was baked.
std::string godot_import(GodotTexture kind);

/// If Godot made `file` with its own defaults, this returns it with just the harmful ones changed.
std::optional<std::string> mend_godot_import(std::string file, GodotTexture kind);

}  // namespace brasa::exports
