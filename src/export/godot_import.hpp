// The file NAME.import, from which Godot takes its settings for the texture or mesh NAME. Godot rewrites it, adding the
// uid by which scenes find it, and users edit it. So unlike other side files it is never replaced or removed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace brasa::exports {

enum class GodotAsset : uint8_t { map, sprite_sheet, animated_mesh };

/// A new file, whose settings leave the asset as it was baked.
std::string godot_import(GodotAsset kind);

/// If Godot made `file` with its own defaults, this returns it with just the harmful ones changed.
std::optional<std::string> mend_godot_import(std::string file, GodotAsset kind);

}  // namespace brasa::exports
