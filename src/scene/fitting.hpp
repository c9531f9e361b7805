// The defaults of format 2, which follow the size of a scene's emitters.
#pragma once

#include "scene/scene.hpp"

namespace brasa::scene {

/// Gives them to the keys that the file leaves out, and lists those in Node::chosen. The nodes must be linked.
void fit_to_emitters(Scene& scene);

}  // namespace brasa::scene
