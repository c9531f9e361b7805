#include "preview/draft.hpp"

#include <algorithm>
#include <cmath>

#include "scene/evaluate.hpp"

namespace brasa::studio {
namespace {

/// A box keeps at least a few voxels along its shortest side.
float voxel_size_for(const float* size, double extent, double voxels) {
    const glm::dvec3 box = scene::load_vector(size);
    if (box == glm::dvec3(0)) return static_cast<float>(extent / (1.25 * voxels));
    return static_cast<float>(std::min(std::cbrt(box.x * box.y * box.z) / voxels, std::min({box.x, box.y, box.z}) / 6));
}

}  // namespace

scene::Scene coarsened(scene::Scene scene, Quality quality, double extent) {
    if (quality == Quality::full) return scene;
    const bool is_draft = quality == Quality::draft;
    const double voxels = is_draft ? 22 : 64;
    float least_growth = 4;
    for (const size_t index : scene.gases()) {
        scene::Record& record = scene.nodes[index].record;
        if (auto* liquid = std::get_if<brasa_liquid_def>(&record)) {
            liquid->voxel_size = std::max(liquid->voxel_size, voxel_size_for(liquid->size, extent, voxels));
            least_growth = 1;  // its substeps make up for a longer step
            continue;
        }
        auto& gas = std::get<brasa_gas_def>(record);
        const float size = std::max(gas.voxel_size, voxel_size_for(gas.size, extent, voxels));
        least_growth = std::min(least_growth, size / gas.voxel_size);
        if (size > gas.voxel_size) gas.turbulence_size = std::max(gas.turbulence_size, 2 * size);
        gas.voxel_size = size;
        gas.detail = std::min(gas.detail, 2);
    }
    auto& world = std::get<scene::SceneSettings>(scene.nodes[scene::Scene::settings_node].record).world;
    world.max_step = std::max(world.max_step, std::min(1.F / 30, world.max_step * least_growth));
    world.brick_budget = std::min(world.brick_budget, is_draft ? 96.F : 768.F);
    auto& picture = std::get<scene::RenderSettings>(scene.nodes[scene::Scene::render_node].record);
    picture.samples = 1;
    if (is_draft) picture.reflections = std::min(picture.reflections, 1);
    return scene;
}

}  // namespace brasa::studio
