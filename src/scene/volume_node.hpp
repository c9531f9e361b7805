// Where a volume node's voxels stand, and which frame it shows. It needs no device.
#pragma once

#include "scene/evaluate.hpp"

namespace brasa::scene {

/// What the node asks of the loader, apart from its source and grids. `written` is its table.
VolumeRequest volume_request(const Node& node, const Value& written);

/// Gives the node its voxels, and fills in the size, place and look that `written` leaves open.
void adopt_volume(Node& node, const Value& written, std::shared_ptr<const Volume> volume);

/// In a scene with no gas, chooses the number of frames and whether there is a floor, unless the tables say.
void fit_scene_to_volumes(Scene& scene, const Value& settings, const Value& render);

/// From the volume's own space to the node's: centred, and stretched to its size.
glm::dmat4 own_to_node(const Node& node);

/// The node's position, rotation and scale.
glm::dmat4 node_to_world(const NodeState& state);

/// The scene's frame 1 shows the volume's frame 0.
int volume_frame(const Scene& scene, const Node& node, double time);

/// With `extinction` for the frames' smoke, which need not be the file's density.
brasa_volume_def volume_def(const Node& node, const VolumeSettings& settings);

}  // namespace brasa::scene
