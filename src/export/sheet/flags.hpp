// What the flags of `brasa sprite` add to a scene.
#pragma once

#include "scene/scene.hpp"

namespace brasa::sheet {

struct SheetFlags {
    std::string subject;  ///< a scene, a preset, a model or a VDB file; empty for none
    std::optional<int> size, directions, frames;
    std::string palette;
    std::vector<std::string> clips;
    std::vector<std::string> hidden;
    std::vector<std::string> volumes;
    std::vector<std::string> effects;
};

/// The subject, or `scene` if it has none, with a node or key for each flag. A fault in one of those names the flag.
scene::SceneSource source_for(const SheetFlags& flags, std::optional<scene::SceneSource> scene = {});

}  // namespace brasa::sheet
