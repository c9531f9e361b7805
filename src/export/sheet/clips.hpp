// How a model's clips become rows: each from its first key, and looped only if it is a cycle.
#pragma once

#include "scene/scene.hpp"

namespace brasa::sheet {

/// Makes the model node's clip start at its first key, and returns that key's time in the file.
double trim_clip(scene::Node& node);

/// Whether the node's clip repeats: as [sprite] lists it, else as the node's `loop` says, else if it is a cycle.
bool clip_loops(const scene::Node& node, const scene::Node& sprite);

/// The clips under a key of [sprite]. A name that is not among `known` is an error that lists them.
std::vector<std::string> clips_under(const scene::Node& sprite, const char* key, std::span<const std::string> known);

}  // namespace brasa::sheet
