// A scene's models and volumes, as the sprite renderer takes them.
#pragma once

#include "scene/scene.hpp"
#include "sprite/drawing.hpp"

namespace brasa::sheet {

/// Reads a scene with its materials and velocities, and gives the look in [sprite] to its volumes and effects.
/// volume_of() needs one that was read this way.
scene::Scene read_sprite_scene(const scene::SceneSource& source, std::span<const std::string> overrides);

/// Its voxels are in the source's own units, about its centre, and are filtered down by the reader.
sprite::Volume volume_of(const scene::Node& node);

}  // namespace brasa::sheet
