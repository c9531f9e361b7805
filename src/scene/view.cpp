#include "scene/view.hpp"

namespace brasa::scene {
namespace {

brasa_collider_def shape_of(const ModelSettings& model) {
    brasa_collider_def shape = brasa_default_collider_def();
    shape.shape = BRASA_SHAPE_MESH;
    shape.scale = model.scale;
    store_vector(load_vector(model.position.data()), shape.position);
    store_vector(load_vector(model.rotation.data()), shape.rotation);
    return shape;
}

template <typename Surface>
Prop make_prop(const Scene& scene, size_t node, const NodeState& state, const brasa_collider_def& shape,
               const Surface& surface) {
    return {.collider = shape,
            .colour = surface.colour,
            .roughness = surface.roughness,
            .metallic = surface.metallic,
            .grain = surface.grain,
            .embers = surface.embers,
            .seed = static_cast<uint32_t>(node),
            .model = scene.nodes[node].geometry.model,
            .pose = state.pose};
}

}  // namespace

Surroundings View::surroundings() const {
    for (size_t i = 0; i < maps.size(); ++i) {
        if (maps[i]) return {maps[i], lights[i]};
    }
    return {};
}

View view_at(const Scene& scene, double time) {
    const std::vector<NodeState> states = evaluate(scene, time);
    View view{.camera = std::get<brasa_camera_def>(states[Scene::camera_node].record),
              .settings = std::get<RenderSettings>(states[Scene::render_node].record)};
    for (size_t i = 0; i < states.size(); ++i) {
        const auto* light = std::get_if<brasa_light_def>(&states[i].record);
        if (light != nullptr && light->enabled != 0) {
            view.lights.push_back(*light);
            view.maps.push_back(scene.nodes[i].environment);
        }
        if (!scene.nodes[i].in_scene) continue;
        if (const auto* model = std::get_if<ModelSettings>(&states[i].record)) {
            if (model->visible != 0) view.props.push_back(make_prop(scene, i, states[i], shape_of(*model), *model));
        } else if (const auto* solid = std::get_if<ColliderSettings>(&states[i].record)) {
            // A model that lends its triangles draws them itself.
            const bool borrows = scene.nodes[i].mesh_node.value_or(i) != i;
            if (solid->visible == 0 || solid->collider.enabled == 0 || borrows) continue;
            view.props.push_back(make_prop(scene, i, states[i], solid->collider, *solid));
        }
    }
    return view;
}

}  // namespace brasa::scene
