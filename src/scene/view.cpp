#include "scene/view.hpp"

namespace brasa::scene {

View view_at(const Scene& scene, double time) {
    const std::vector<NodeState> states = evaluate(scene, time);
    View view{.camera = std::get<brasa_camera_def>(states[Scene::camera_node].record),
              .settings = std::get<RenderSettings>(states[Scene::render_node].record)};
    for (size_t i = 0; i < states.size(); ++i) {
        const auto* light = std::get_if<brasa_light_def>(&states[i].record);
        if (light != nullptr && light->enabled != 0) view.lights.push_back(*light);
        const auto* solid = std::get_if<ColliderSettings>(&states[i].record);
        if (solid == nullptr || !scene.nodes[i].in_scene) continue;
        if (solid->visible != 0 && solid->collider.enabled != 0 && solid->collider.shape != BRASA_SHAPE_MESH) {
            view.props.push_back({.collider = solid->collider, .colour = solid->colour});
        }
    }
    return view;
}

}  // namespace brasa::scene
