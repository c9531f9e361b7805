#include "export/draft.hpp"

#include <algorithm>
#include <cmath>

#include "export/sheet/recording.hpp"
#include "voxels/coarsen.hpp"

namespace brasa::exports {
namespace {

constexpr double draft_voxels = 22, medium_voxels = 64;

scene::Scene coarsened_to(scene::Scene scene, double voxels, double extent) {
    const bool is_draft = voxels <= draft_voxels;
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

/// About as many as the whole scene takes. A liquid cuts them so that it falls only a few voxels in each.
double count_steps(const scene::Scene& scene) {
    const brasa_world_def& world = scene.settings().world;
    double step = world.max_step;
    for (const size_t node : scene.gases()) {
        if (const auto* liquid = std::get_if<brasa_liquid_def>(&scene.nodes[node].record)) {
            const double height = liquid->size[1] > 0 ? liquid->size[1] : draft_voxels * liquid->voxel_size;
            const double speed = std::sqrt(glm::length(scene::load_vector(world.gravity)) * height);
            step = std::min(step, liquid->voxel_size / std::max(speed, 1e-9));
        }
    }
    return scene.frame_time(scene.settings().frames) / step;
}

}  // namespace

scene::Scene coarsened(scene::Scene scene, Quality quality, double extent) {
    if (quality == Quality::full) return scene;
    return coarsened_to(std::move(scene), quality == Quality::draft ? draft_voxels : medium_voxels, extent);
}

scene::Scene draft_simulation_of(scene::Scene scene) {
    constexpr double usual_steps = 300, fewest_voxels = 12;
    const double extent = sheet::picture_size(scene);
    const double steps = count_steps(coarsened(scene, Quality::draft, extent));
    // The work goes as the fourth power of the voxels, since the step shrinks with them.
    const double voxels = draft_voxels * std::pow(usual_steps / std::max(steps, usual_steps), 0.25);
    return coarsened_to(std::move(scene), std::max(voxels, fewest_voxels), extent);
}

scene::Scene draft_of(scene::Scene scene) {
    constexpr double most_pixels = 256 * 256, highest_rate = 15, most_frames = 48;
    scene = draft_simulation_of(std::move(scene));
    scene::Node& render = scene.nodes[scene::Scene::render_node];
    auto& picture = std::get<scene::RenderSettings>(render.record);
    const double shrink = std::min(std::sqrt(most_pixels / picture.width / picture.height), 1.0);
    for (int32_t* side : {&picture.width, &picture.height})
        *side = std::max(static_cast<int32_t>(std::lround(*side * shrink)), 1);
    picture.motion_blur = 0;
    std::erase_if(render.channels, [](const scene::Channel& keyed) {
        return keyed.param.offset == offsetof(scene::RenderSettings, motion_blur);
    });

    auto& settings = std::get<scene::SceneSettings>(scene.nodes[scene::Scene::settings_node].record);
    for (scene::Node& node : scene.nodes) {
        auto* volume = std::get_if<scene::VolumeSettings>(&node.record);
        if (volume != nullptr && volume->fps == 0) volume->fps = settings.fps;
    }
    const double frames =
        std::min(std::ceil(settings.frames * std::min(highest_rate / settings.fps, 1.0)), most_frames);
    settings.fps = static_cast<float>(settings.fps * frames / settings.frames);
    settings.frames = static_cast<int32_t>(frames);
    return scene;
}

}  // namespace brasa::exports
