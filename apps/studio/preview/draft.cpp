#include "preview/draft.hpp"

#include <algorithm>
#include <cmath>

#include "voxels/coarsen.hpp"

namespace brasa::studio {

scene::Scene coarsened(scene::Scene scene, Quality quality, double extent) {
    if (quality == Quality::full) return scene;
    const bool is_draft = quality == Quality::draft;
    const double voxels = is_draft ? 22 : 64;
    const auto voxel_size = [&](const glm::dvec3& box) {
        return (box.x == 0 ? extent / 1.25 : std::cbrt(box.x * box.y * box.z)) / voxels;
    };
    voxels::coarsen(scene, {.voxel_size = voxel_size});
    for (scene::Node& node : scene.nodes) {
        if (auto* gas = std::get_if<brasa_gas_def>(&node.record)) gas->detail = std::min(gas->detail, 2);
    }
    auto& world = std::get<scene::SceneSettings>(scene.nodes[scene::Scene::settings_node].record).world;
    world.brick_budget = std::min(world.brick_budget, is_draft ? 96.F : 768.F);
    auto& picture = std::get<scene::RenderSettings>(scene.nodes[scene::Scene::render_node].record);
    picture.samples = 1;
    if (is_draft) picture.reflections = std::min(picture.reflections, 1);
    return scene;
}

}  // namespace brasa::studio
