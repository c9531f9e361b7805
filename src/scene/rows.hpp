// Which nodes are connected to the picture, and the copies that rows make.
#pragma once

#include "scene/scene.hpp"

namespace brasa::scene {

/// Throws if rows feed each other in a circle. Then takes each row's input out of the scene, unless `nodes` lists it.
void disconnect_row_inputs(Scene& scene, bool has_node_list);

/// Whether the node is in the scene, or a row that is will copy it.
bool is_drawn_or_copied(const Scene& scene, size_t node);

/// Appends each connected row's copies, with the volumes and models that ride on them.
void lay_out_rows(Scene& scene);

}  // namespace brasa::scene
