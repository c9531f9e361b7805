#include "export/flipbook/plan.hpp"

#include <cmath>

#include "base/error.hpp"
#include "voxels/fade.hpp"

namespace brasa::flipbook {
namespace {

constexpr int usual_side = 8;
constexpr int longest_sheet = 16384;
constexpr int64_t most_pixels = int64_t{8192} * 8192;

template <typename Number>
void check_range(const char* flag, Number value, Number least, Number most) {
    const bool fits = value >= least && value <= most;
    if (!fits) fail(BRASA_ERROR_ARGUMENT, "{} is {}, not from {} to {}", flag, value, least, most);
}

void check_ranges(const Options& options) {
    for (int axis = 0; axis < 2; ++axis) {
        check_range("a side of --tile", options.tile[axis], 8, 2048);
        if (options.grid) check_range("a side of --grid", (*options.grid)[axis], 1, 64);
    }
    if (options.fps) check_range("--fps", *options.fps, 0.1, 10000.0);
    if (options.border) check_range("--border", *options.border, 0, std::min(options.tile.x, options.tile.y) / 4);
    check_range("--loop", options.loop, 0, 4096);
    check_range("--fade-out", options.fade_out, 0, 4096);
    check_range("--supersample", options.supersample, 1, 8);
    check_range("--cutoff", options.cutoff, 1e-5F, 0.5F);
    if (options.loop > 0 && options.fade_out > 0) fail(BRASA_ERROR_ARGUMENT, "a --loop has no end to --fade-out");
}

scene::SceneSettings& settings_of(scene::Scene& scene) {
    return std::get<scene::SceneSettings>(scene.nodes[scene::Scene::settings_node].record);
}

/// A simulation can be run at any rate, so it fills every tile.
void time_simulation(Plan& plan) {
    const Options& options = plan.options;
    scene::SceneSettings& settings = settings_of(plan.scene);
    plan.grid = options.grid.value_or(glm::ivec2(usual_side));
    plan.frames = plan.grid.x * plan.grid.y;
    const double spanning = double{settings.fps} * plan.frames / settings.frames;
    const auto fps = static_cast<float>(options.fps.value_or(options.loop > 0 ? settings.fps : spanning));
    for (scene::Node& node : plan.scene.nodes) {
        auto* volume = std::get_if<scene::VolumeSettings>(&node.record);
        if (volume != nullptr && volume->fps == 0) volume->fps = settings.fps;
    }
    plan.fps = settings.fps = fps;
    settings.frames = plan.frames + options.loop;
    if (options.loop > 0) voxels::warm_up_for_loop(plan.scene);
    for (int frame = 1; frame <= settings.frames; ++frame) plan.moments.push_back(frame);
}

/// Files come at their own rate, so a tile may fall between two.
void time_volumes(Plan& plan) {
    const Options& options = plan.options;
    scene::SceneSettings& settings = settings_of(plan.scene);
    double stride = settings.fps / options.fps.value_or(settings.fps);
    const auto on_offer = static_cast<int>(std::min((settings.frames - 1) / stride + 1.001, 1e9));
    if (2 * options.loop > on_offer) {
        fail(BRASA_ERROR_ARGUMENT, "--loop is {}, more than half of the {} frame{} of {}", options.loop, on_offer,
             on_offer == 1 ? "" : "s", plan.scene.label);
    }
    const int tiles = options.grid ? options.grid->x * options.grid->y : usual_side * usual_side;
    plan.frames = std::min(tiles, on_offer - options.loop);
    const auto columns = static_cast<int>(std::ceil(std::sqrt(plan.frames)));
    plan.grid = options.grid.value_or(glm::ivec2(columns, (plan.frames + columns - 1) / columns));
    if (!options.fps && options.loop == 0 && plan.frames > 1) stride = (settings.frames - 1.0) / (plan.frames - 1);
    plan.fps = settings.fps / stride;
    for (int i = 0; i < plan.frames + options.loop; ++i) {
        const double moment = std::min<double>(1 + i * stride, settings.frames);
        plan.moments.push_back(std::abs(moment - std::round(moment)) < 0.01 ? std::round(moment) : moment);
    }
    settings.frames = static_cast<int32_t>(std::ceil(plan.moments.back()));
}

void check_sheet(const Plan& plan) {
    const glm::ivec2 sheet = plan.grid * plan.options.tile;
    if (std::max(sheet.x, sheet.y) > longest_sheet || int64_t{sheet.x} * sheet.y > most_pixels) {
        fail(BRASA_ERROR_ARGUMENT,
             "--grid and --tile make a sheet of {}x{} pixels; it may have those of 8192x8192, and sides of {}", sheet.x,
             sheet.y, longest_sheet);
    }
    for (const auto& [flag, frames] : {std::pair("--loop", plan.options.loop), {"--fade-out", plan.options.fade_out}}) {
        if (frames <= plan.frames) continue;
        fail(BRASA_ERROR_ARGUMENT, "{} is {}, more than the flipbook's {} frame{}", flag, frames, plan.frames,
             plan.frames == 1 ? "" : "s");
    }
}

}  // namespace

Plan make_plan(const scene::Scene& scene, const Options& options) {
    check_ranges(options);
    Plan plan{.options = options, .scene = scene, .packings = packings_for(options)};
    plan.layers = layers_of(plan.packings);
    scene.simulates() ? time_simulation(plan) : time_volumes(plan);
    check_sheet(plan);
    const int side = std::min(options.tile.x, options.tile.y);
    plan.border = options.border.value_or(std::max(side / 64, 2));
    plan.soft_edge = plan.border == 0 ? 0 : std::max(side / 64, 1);
    for (scene::Node& node : plan.scene.nodes) {
        if (node.is<brasa_light_def>()) node.in_scene = false;
        // A flipbook shows no solids, so it has their shadows only on request.
        auto* solid = std::get_if<scene::ColliderSettings>(&node.record);
        if (solid != nullptr && !node.gives("casts_shadow")) solid->collider.casts_shadow = 0;
    }
    return plan;
}

void check_options(const scene::Scene& scene, const Options& options) {
    make_plan(scene, options);
}

}  // namespace brasa::flipbook
