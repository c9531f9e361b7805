#include "export/sheet/recording.hpp"

#include <algorithm>
#include <cmath>

#include "export/sheet/looks.hpp"
#include "formats/vdb/voxel_tiles.hpp"
#include "host/gas_snapshot.hpp"

namespace brasa::sheet {
namespace {

using scene::Bounds;

/// Beside fire, smoke counts as full only at this optical depth, so that a clean flame stays clean. Alone, even fog
/// shows.
constexpr float opaque_depth = 3;

/// A voxel that holds something.
struct Speck {
    glm::ivec3 voxel;
    host::Texel gas;  ///< heat, fuel, smoke and flame
    host::Texel velocity;
};

struct Recording {
    glm::dvec3 origin{0};
    double voxel_size = 1;
    std::vector<std::vector<Speck>> frames;
    Bounds reach;  ///< in voxels
    bool burns = false;
    bool is_liquid = false;

    [[nodiscard]] double longest() const {
        return reach.empty() ? 1 : 1 + std::max({reach.size().x, reach.size().y, reach.size().z});
    }
};

/// Gas that leaves a box would be cut off flat, so it thins toward the open top and sides.
float fade_toward_faces(const glm::ivec3& voxel, const glm::ivec3& size, const brasa_gas_def& gas) {
    float share = 1;
    for (int face = 0; face < 6; ++face) {
        if ((static_cast<unsigned>(gas.walls) >> static_cast<unsigned>(face) & 1U) != 0 || face == 2) continue;
        const float along = (static_cast<float>(voxel[face / 2]) + 0.5F) / static_cast<float>(size[face / 2]);
        share *= glm::smoothstep(0.F, face == 3 ? 0.2F : 0.08F, face % 2 == 0 ? along : 1 - along);
    }
    return share;
}

void add_frame(Recording& recording, const host::GasSnapshot& snapshot, const brasa_gas_def& gas, float ambient) {
    recording.origin = snapshot.origin;
    recording.voxel_size = snapshot.voxel_size / static_cast<float>(snapshot.detail);
    const auto faintest = static_cast<float>(0.002 / (std::max(gas.extinction, 1e-6F) * recording.voxel_size));
    const float flame_edge = gas.flame_edge > 0 ? gas.flame_edge : 0.2F;  // with 0, a flame has no skin
    const bool is_one_box = gas.size[0] > 0 && snapshot.blocks.size() == 1;
    std::vector<Speck>& specks = recording.frames.emplace_back();
    for (const host::GasBlock& block : snapshot.blocks) {
        const glm::ivec3 size = block.size * snapshot.detail;
        formats::for_each_voxel({}, size, [&](const glm::ivec3& voxel) {
            glm::vec4 values = host::unpack(block.scalars[formats::voxel_index(voxel, size)]);
            values.w = glm::smoothstep(0.3F, 1.5F, values.w / flame_edge);  // as `render` finds a flame's skin
            // Hot fuel is fire too. At the start of a blast, it is all that there is.
            values.w =
                std::max(values.w, glm::smoothstep(0.05F, 0.4F, values.y) * glm::smoothstep(0.6F, 1.F, values.x));
            if (values.z < faintest && values.w <= 0) return;
            if (is_one_box) values *= fade_toward_faces(voxel, size, gas);
            specks.push_back({block.first * snapshot.detail + voxel, glm::packHalf4x16(values),
                              block.velocity[formats::voxel_index(voxel / snapshot.detail, block.size)]});
            recording.reach.add(specks.back().voxel);
            recording.burns = recording.burns || ambient + 1000 * values.x > dullest_glow;
        });
    }
    specks.shrink_to_fit();
}

/// Its smoke is how full each voxel is, which a solid's surface follows, and its flame is foam.
void add_liquid_frame(Recording& recording, const host::GasSnapshot& snapshot) {
    recording.origin = snapshot.origin;
    recording.voxel_size = snapshot.voxel_size;
    recording.is_liquid = true;
    std::vector<Speck>& specks = recording.frames.emplace_back();
    const host::GasBlock& box = snapshot.blocks.front();
    formats::for_each_voxel({}, box.size, [&](const glm::ivec3& voxel) {
        const size_t index = formats::voxel_index(voxel, box.size);
        const glm::vec4 values = host::unpack(box.scalars[index]);
        if (values.z < 0.02F && values.w < 0.1F) return;
        specks.push_back({voxel, glm::packHalf4x16({0, 0, std::min(values.z, 1.F), values.w}), box.velocity[index]});
        recording.reach.add(voxel);
    });
}

/// Averages cubes of whole voxels, and fades the frames after the last into the first ones.
sprite::Voxels play_back(const Recording& recording, size_t frame, size_t fade, int voxels) {
    std::vector<std::pair<const std::vector<Speck>*, float>> parts{{&recording.frames[frame], 1}};
    if (frame < fade) {
        parts[0].second = static_cast<float>(frame + 1) / static_cast<float>(fade + 1);
        parts.emplace_back(&recording.frames[recording.frames.size() - fade + frame], 1 - parts[0].second);
    }
    const double cube = std::max(1.0, std::round(recording.longest() / voxels));
    const auto coarse = [&](const Speck& speck) { return glm::floor(glm::dvec3(speck.voxel) / cube); };
    Bounds box;
    for (const auto& [specks, share] : parts) {
        for (const Speck& speck : *specks) box.add(coarse(speck));
    }
    if (box.empty()) return {};
    sprite::Voxels dense{.size = box.size() + 1.0,
                         .axes = glm::mat3(static_cast<float>(cube * recording.voxel_size)),
                         .origin = recording.origin + box.low * cube * recording.voxel_size};
    dense.smoke.resize(dense.count());
    dense.heat.resize(dense.count());
    dense.flame.resize(dense.count());
    dense.velocity.resize(dense.count());
    for (const auto& [specks, share] : parts) {
        const auto weight = static_cast<float>(share / (cube * cube * cube));
        for (const Speck& speck : *specks) {
            const size_t index = dense.index_of(coarse(speck) - box.low);
            const glm::vec4 values = weight * host::unpack(speck.gas);
            dense.heat[index] += values.x;
            dense.smoke[index] += values.z;
            dense.flame[index] += values.w;
            dense.velocity[index] += weight * glm::vec3(host::unpack(speck.velocity));
        }
    }
    if (!recording.burns) dense.heat = {};
    if (recording.is_liquid) std::swap(dense.foam, dense.flame);
    return dense;
}

/// The size of the smallest emitter, which a voxel must not outgrow.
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

/// Returns whether any gas could have been finer.
bool coarsen(scene::Scene& scene, double voxel_size, bool may_refine) {
    brasa_world_def& world = std::get<scene::SceneSettings>(scene.nodes[scene::Scene::settings_node].record).world;
    double least_growth = std::numeric_limits<double>::max();
    for (const size_t node : scene.gases()) {
        if (auto* liquid = std::get_if<brasa_liquid_def>(&scene.nodes[node].record)) {
            const double fitting = std::min<double>(voxel_size, std::ranges::min(liquid->size) / 6);
            liquid->voxel_size = static_cast<float>(std::max<double>(fitting, may_refine ? 1e-4 : liquid->voxel_size));
            continue;
        }
        auto& gas = std::get<brasa_gas_def>(scene.nodes[node].record);
        const double widest = gas.size[0] > 0 ? std::ranges::min(gas.size) / 6 : 1000;
        const double size = std::max<double>(std::min(voxel_size, widest), may_refine ? 1e-4 : gas.voxel_size);
        least_growth = std::min(least_growth, size / gas.voxel_size);
        if (size == gas.voxel_size) continue;
        gas.voxel_size = static_cast<float>(size);
        gas.detail = 2;
        gas.turbulence_size = std::max(gas.turbulence_size, 2 * gas.voxel_size);
    }
    if (least_growth <= 1 || least_growth == std::numeric_limits<double>::max()) return false;
    world.max_step = std::max(world.max_step, std::min(1.F / 30, static_cast<float>(world.max_step * least_growth)));
    // A pool's memory is taken whole. Bricks have margins, so their number falls more slowly than the voxels'.
    world.brick_budget =
        std::min(world.brick_budget, std::max(192.F, static_cast<float>(world.brick_budget / least_growth)));
    return true;
}

std::vector<Recording> simulate(const scene::Scene& scene, host::Device& device, const host::Progress& progress) {
    brasa_context_def context = device.context_def();
    context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(device, scene, context);
    const std::vector<size_t> gases = scene.gases();
    std::vector<Recording> recordings(gases.size());
    for (int frame = 1; frame <= scene.settings().frames; ++frame) {
        runner.run_to_frame(frame, progress);
        for (size_t i = 0; i < gases.size(); ++i) {
            const host::GasSnapshot taken = host::read_gas(device, runner.context(), runner.player().gas(gases[i]));
            if (const auto* gas = std::get_if<brasa_gas_def>(&scene.nodes[gases[i]].record)) {
                add_frame(recordings[i], taken, *gas, scene.settings().world.ambient_temperature);
            } else {
                add_liquid_frame(recordings[i], taken);
            }
        }
    }
    return recordings;
}

/// The camera only hints at how large the gas will be, so a run that turns out too coarse is made again.
std::vector<Recording> simulate_for_pixels(const scene::Scene& scene, const Shoot& shoot, host::Device& device,
                                           const host::Progress& progress) {
    scene::Scene coarse = scene;
    if (shoot.voxel_size > 0) coarsen(coarse, shoot.voxel_size, /*may_refine=*/true);
    if (shoot.voxel_size > 0 || shoot.pixels == 0) return simulate(coarse, device, progress);

    const double guess = std::min(picture_size(scene) / shoot.pixels, smallest_source(scene) / 1.5);
    const bool could_be_finer = coarsen(coarse, guess, /*may_refine=*/false);
    std::vector<Recording> recordings = simulate(coarse, device, progress);
    double metres = 0;
    for (const Recording& recording : recordings) {
        if (!recording.reach.empty()) metres = std::max(metres, recording.longest() * recording.voxel_size);
    }
    const double needed = metres / shoot.pixels;
    if (!could_be_finer || metres == 0 || guess < 1.7 * needed) return recordings;
    coarse = scene;
    coarsen(coarse, 1.2 * needed, /*may_refine=*/false);
    return simulate(coarse, device, progress);
}

}  // namespace

double picture_size(const scene::Scene& scene) {
    const auto& camera = std::get<brasa_camera_def>(scene.nodes[scene::Scene::camera_node].record);
    const auto& picture = std::get<scene::RenderSettings>(scene.nodes[scene::Scene::render_node].record);
    const double distance = glm::distance(scene::load_vector(camera.position), scene::load_vector(camera.target));
    const double height = camera.projection == BRASA_PROJECTION_ORTHOGRAPHIC
                              ? camera.height
                              : 2 * distance * std::tan(glm::radians(camera.fov) / 2);
    return height * std::max(1.0, static_cast<double>(picture.width) / picture.height);
}

std::vector<sprite::Volume> record_gases(const scene::Scene& scene, const Shoot& shoot, host::Device& device,
                                         const host::Progress& progress) {
    scene::Scene timed = scene;
    auto& settings = std::get<scene::SceneSettings>(timed.nodes[scene::Scene::settings_node].record);
    settings.frames = shoot.frames + shoot.fade;
    settings.fps = static_cast<float>(shoot.frames / shoot.seconds);
    std::vector<sprite::Volume> volumes;
    for (Recording& made : simulate_for_pixels(timed, shoot, device, progress)) {
        const scene::Record& record = scene.nodes[scene.gases()[volumes.size()]].record;
        const brasa_gas_def gas = scene::simulated_box(record);
        const auto recording = std::make_shared<const Recording>(std::move(made));
        const auto load = [recording, fade = static_cast<size_t>(shoot.fade)](int frame, int voxels) {
            return play_back(*recording, static_cast<size_t>(frame), fade, voxels);
        };
        volumes.push_back({.frames = shoot.frames,
                           .seamless = shoot.fade > 0,
                           .load = load,
                           .longest_side = static_cast<float>(recording->longest() * recording->voxel_size),
                           .least_full_smoke = recording->burns ? opaque_depth / std::max(gas.extinction, 1e-6F) : 0,
                           .colour = smoke_paint(gas.smoke_colour)});
        volumes.back().hot_colour = flame_paint(gas.flame_ramp).value_or(volumes.back().hot_colour);
        if (const auto* liquid = std::get_if<brasa_liquid_def>(&record)) {
            volumes.back().solid = true;
            volumes.back().least_full_smoke = 0;
            volumes.back().colour = smoke_paint(liquid->colour);
        }
    }
    return volumes;
}

}  // namespace brasa::sheet
