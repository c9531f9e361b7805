#include "voxels/coarsen.hpp"

#include <algorithm>
#include <cmath>

#include "scene/evaluate.hpp"

namespace brasa::voxels {

bool coarsen(scene::Scene& scene, const Coarsening& coarsening) {
    const auto size_for = [&](const auto& def) {
        const double widest = def.size[0] > 0 ? std::ranges::min(def.size) / 6 : 1000;
        return std::max<double>(std::min(coarsening.voxel_size(scene::load_vector(def.size)), widest),
                                coarsening.may_refine ? 1e-4 : def.voxel_size);
    };
    double least_growth = INFINITY;
    bool has_liquid = false;
    for (const size_t node : scene.gases()) {
        if (auto* liquid = std::get_if<brasa_liquid_def>(&scene.nodes[node].record)) {
            liquid->voxel_size = static_cast<float>(size_for(*liquid));
            has_liquid = true;
            continue;
        }
        auto& gas = std::get<brasa_gas_def>(scene.nodes[node].record);
        const double size = size_for(gas);
        least_growth = std::min(least_growth, size / gas.voxel_size);
        if (size == gas.voxel_size) continue;
        gas.voxel_size = static_cast<float>(size);
        gas.turbulence_size = std::max(gas.turbulence_size, 2 * gas.voxel_size);
        if (coarsening.detail > 0) gas.detail = coarsening.detail;
    }
    if (least_growth <= 1 || std::isinf(least_growth)) return false;

    brasa_world_def& world = std::get<scene::SceneSettings>(scene.nodes[scene::Scene::settings_node].record).world;
    // A liquid would only cut a longer step into more substeps.
    const float step = has_liquid ? 0 : std::min(1.F / 30, static_cast<float>(world.max_step * least_growth));
    world.max_step = std::max(world.max_step, step);
    // A pool's memory is taken whole. Bricks have margins, so their number falls more slowly than the voxels'.
    world.brick_budget =
        std::min(world.brick_budget, std::max(192.F, static_cast<float>(world.brick_budget / least_growth)));
    return true;
}

}  // namespace brasa::voxels
