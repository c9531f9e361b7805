#include "export/sheet/recording.hpp"

#include <algorithm>
#include <cmath>

#include "export/sheet/fluid_recording.hpp"
#include "export/sheet/looks.hpp"
#include "export/sheet/splash.hpp"
#include "host/particle_copy.hpp"
#include "host/read_back.hpp"
#include "voxels/box_cut.hpp"
#include "voxels/coarsen.hpp"
#include "voxels/fade.hpp"

namespace brasa::sheet {
namespace {

using voxels::VoxelFrame;

/// In a gas that burns, smoke looks opaque only from this optical depth, so that a clean flame stays clean. Without
/// fire, even thin fog is scaled up until it shows.
constexpr float opaque_depth = 3;

struct Simulated {
    std::vector<FluidRecording> recordings;
    std::vector<SparkRecording> sparks;
    std::vector<std::string> warnings;
};

void trim(FluidRecording& recording, const scene::Record& record, const RecordingOptions& options) {
    if (options.trims_smoke) recording.trim_smoke();
    if (!options.dissolves) return;
    const auto* liquid = std::get_if<brasa_liquid_def>(&record);
    if (liquid != nullptr && options.clip_below)
        shape_splash(recording, *options.clip_below, liquid->foam > 0 && liquid->temperature == 0);
    recording.trim_trails();
    recording.undo_thinning();
}

/// Simulates `coarse`. The looks come from `scene`, which has the same nodes with the voxel sizes that were written.
Simulated simulate(const scene::Scene& scene, const scene::Scene& coarse, const RecordingOptions& options,
                   host::Device& device, const host::Progress& progress) {
    brasa_host_def context = device.host_def();
    context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(device, coarse, context);
    const std::vector<size_t> gases = scene.gases();
    const auto count = static_cast<size_t>(options.frames);
    std::vector recordings(gases.size(), FluidRecording(count));
    const std::vector<size_t> systems = scene.particles();
    std::vector<SparkRecording> sparks;
    sparks.reserve(systems.size());
    for (const size_t node : systems) sparks.emplace_back(scene, node, options.frames, options.pixels);
    std::vector<voxels::BoxCut> cuts;
    cuts.reserve(gases.size());
    for (const size_t node : gases) cuts.emplace_back(scene.nodes[node], options.trims_smoke);
    for (int step = 0; step < options.frames + options.fade; ++step) {
        runner.run_to_frame(step + 1, progress);
        const int index = step % options.frames;
        for (size_t i = 0; i < systems.size(); ++i)
            sparks[i].store(static_cast<size_t>(index), host::read_particles(runner, systems[i]), options.fade);
        for (size_t i = 0; i < gases.size(); ++i) {
            VoxelFrame frame = host::read_gas(runner, gases[i]);
            cuts[i].add(frame);
            VoxelFrame& held = recordings[i].frames[static_cast<size_t>(index)];
            if (step < options.fade) {
                held = std::move(frame);  // as it is, until the end of the loop fades into it
                continue;
            }
            if (step >= options.frames) frame = voxels::fade_loop(frame, held, index, options.fade);
            recordings[i].store(static_cast<size_t>(index), std::move(frame), scene.nodes[gases[i]].record,
                                scene.settings().world.ambient_temperature, options.clip_below);
        }
    }
    for (size_t i = 0; i < gases.size(); ++i) trim(recordings[i], scene.nodes[gases[i]].record, options);
    std::vector<std::string> warnings = runner.warnings();
    for (const voxels::BoxCut& cut : cuts) {
        if (const auto warning = cut.warning()) warnings.push_back(*warning);
    }
    return {std::move(recordings), std::move(sparks), std::move(warnings)};
}

/// The camera only hints at how large the gas will be, so a run that turns out too coarse is made again.
Simulated simulate_for_pixels(const scene::Scene& scene, const RecordingOptions& options, host::Device& device,
                              const host::Progress& progress) {
    bool is_coarser = false;
    const auto simulate_at = [&](double voxel_size, bool may_refine) {
        scene::Scene coarse = scene;
        const auto wanted = [&](const glm::dvec3& /*box*/) { return voxel_size; };
        is_coarser = voxels::coarsen(coarse, {.voxel_size = wanted, .may_refine = may_refine, .detail = 2});
        return simulate(scene, coarse, options, device, progress);
    };
    if (options.voxel_size > 0) return simulate_at(options.voxel_size, /*may_refine=*/true);
    if (options.pixels == 0) return simulate(scene, scene, options, device, progress);

    double guess = std::min(picture_size(scene) / options.pixels, smallest_source(scene) / 1.5);
    // What is left above a cut is a splash's crown, which does not form in coarse voxels.
    for (const size_t node : scene.gases()) {
        const auto* liquid = std::get_if<brasa_liquid_def>(&scene.nodes[node].record);
        if (liquid != nullptr && options.clip_below) guess = std::min(guess, 1.5 * liquid->voxel_size);
    }
    Simulated first = simulate_at(guess, /*may_refine=*/false);
    double metres = 0;
    for (const FluidRecording& recording : first.recordings) {
        if (!recording.bounds.empty()) metres = std::max(metres, recording.longest_in_metres());
    }
    const double needed = metres / options.pixels;
    if (!is_coarser || metres == 0 || guess < 1.7 * needed) return first;
    return simulate_at(1.2 * needed, /*may_refine=*/false);
}

}  // namespace

double smallest_source(const scene::Scene& scene) {
    double smallest = std::numeric_limits<double>::max();
    for (const scene::Node& node : scene.nodes) {
        const auto* emitter = std::get_if<brasa_emitter_def>(&node.record);
        if (emitter == nullptr || emitter->shape == BRASA_SHAPE_MESH) continue;
        const bool is_round = emitter->shape == BRASA_SHAPE_SPHERE || emitter->shape == BRASA_SHAPE_CAPSULE ||
                              emitter->shape == BRASA_SHAPE_CONE;
        smallest = std::min<double>(smallest, is_round ? emitter->radius : std::ranges::max(emitter->size) / 2);
    }
    return smallest;
}

double picture_size(const scene::Scene& scene) {
    const auto& camera = std::get<brasa_camera_def>(scene.nodes[scene::Scene::camera_node].record);
    const auto& picture = std::get<scene::RenderSettings>(scene.nodes[scene::Scene::render_node].record);
    const double distance = glm::distance(scene::load_vector(camera.position), scene::load_vector(camera.target));
    const double height = camera.projection == BRASA_PROJECTION_ORTHOGRAPHIC
                              ? camera.height
                              : 2 * distance * std::tan(glm::radians(camera.fov) / 2);
    return height * std::max(1.0, static_cast<double>(picture.width) / picture.height);
}

Recorded record_scene(const scene::Scene& scene, const RecordingOptions& options, host::Device& device,
                      const host::Progress& progress, std::vector<std::string>& warnings) {
    scene::Scene timed = scene;
    auto& settings = std::get<scene::SceneSettings>(timed.nodes[scene::Scene::settings_node].record);
    settings.frames = options.frames + options.fade;
    settings.fps = static_cast<float>(options.frames / options.seconds);
    std::vector<sprite::Volume> volumes;
    Simulated simulated = simulate_for_pixels(timed, options, device, progress);
    warnings.insert(warnings.end(), simulated.warnings.begin(), simulated.warnings.end());
    scene::Bounds filled;
    std::vector<std::pair<DropRecording, glm::vec3>> drops;
    for (FluidRecording& made : simulated.recordings) {
        const VoxelFrame& first = made.frames.front();
        const voxels::Box& box = made.flames.empty() ? made.bounds : made.flames;
        for (const glm::ivec3& corner : {box.first, box.end}) {
            if (!box.empty()) filled.add(first.origin + glm::dvec3(corner) * first.scalar_voxel_size());
        }
        const scene::Record& record = scene.nodes[scene.gases()[volumes.size()]].record;
        brasa_gas_def gas = scene::simulated_box(record);
        // A sprite's smoke is painted from one ramp.
        if (made.dyed_smoke.w > 0) scene::store_vector(made.dyed_smoke / made.dyed_smoke.w, gas.smoke_colour);
        if (const auto* liquid = std::get_if<brasa_liquid_def>(&record))
            drops.emplace_back(std::move(made.drops), glm::make_vec3(liquid->colour));
        const auto recording = std::make_shared<const FluidRecording>(std::move(made));
        const auto load = [recording](int frame, int voxels) {
            return recording->resample(static_cast<size_t>(frame), voxels);
        };
        volumes.push_back({.name = scene.nodes[scene.gases()[volumes.size()]].name,
                           .frames = options.frames,
                           .seamless = options.fade > 0,
                           .load = load,
                           .longest_side = static_cast<float>(recording->longest_in_metres()),
                           .least_full_smoke = recording->burns ? opaque_depth / std::max(gas.extinction, 1e-6F) : 0,
                           .colour = smoke_paint(gas.smoke_colour)});
        volumes.back().hot_colour = flame_paint(gas.flame_ramp).value_or(volumes.back().hot_colour);
        if (const auto* liquid = std::get_if<brasa_liquid_def>(&record)) {
            volumes.back().solid = volumes.back().liquid = true;
            volumes.back().least_full_smoke = 0;
            volumes.back().colour = smoke_paint(liquid->colour);
        }
    }
    const auto& camera = std::get<brasa_camera_def>(scene.nodes[scene::Scene::camera_node].record);
    // Sparks fly far, and to frame them all would leave the gas few pixels.
    const auto view =
        filled.empty()
            ? scene::Bounds::around(scene::load_vector(camera.target), glm::dvec3(picture_size(scene) / 2))
            : scene::Bounds::around(filled.centre(),
                                    glm::dvec3(0.7 * std::max({filled.size().x, filled.size().y, filled.size().z})));
    Recorded recorded{std::move(volumes)};
    for (const SparkRecording& sparks : simulated.sparks)
        recorded.sprays.push_back(sparks.spray(view, options.dissolves));
    for (const auto& [own, colour] : drops)
        recorded.sprays.push_back(own.spray(colour, view, options.pixels, options.dissolves));
    return recorded;
}

}  // namespace brasa::sheet
