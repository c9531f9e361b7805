// The camera and lights of a scene that gives none.
#pragma once

#include "scene/scene.hpp"

namespace brasa::scene {

/// Of its vertices at rest, and before it is scaled.
Bounds rest_bounds(const Model& model);

/// Of a node's mesh at rest, and before it is scaled; empty if it has none.
Bounds mesh_bounds(const Scene& scene, const Node& node);

/// In the emitter's own frame.
Bounds emitter_bounds(const brasa_emitter_def& emitter, const Bounds& mesh);

/// The same for a collider that starts with fuel; empty for any other node.
Bounds fuel_bounds(const Scene& scene, const Node& node);

/// The width of a pool fire that is about as large as the fire on those bounds.
double fire_width(const Bounds& fuel);

/// The camera's keys that the file left out.
struct OpenCameraKeys {
    bool position = false;
    bool target = false;
    bool height = false;
};

/// Chooses those, so that gases and volumes are in view through the whole animation.
void frame_camera(Scene& scene, OpenCameraKeys open);

std::array<brasa_light_def, 2> default_lights();

}  // namespace brasa::scene
