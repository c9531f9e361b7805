// The defaults of format 2, which follow the size of a scene's emitters.
#pragma once

#include "base/param.hpp"
#include "scene/scene.hpp"

namespace brasa::scene {

/// Gives a key that the file leaves out another value than its default, and lists it in Node::chosen.
void choose(Node& node, std::string_view key, const param::Triple& value);

/// Chooses them. The nodes must be linked.
void fit_to_emitters(Scene& scene);

/// Unless the file gives a `quality`, it gets the library's default in place of the exact march.
void draw_as_in_a_game(Scene& scene);

}  // namespace brasa::scene
