#include "scene/framing.hpp"

#include <algorithm>
#include <cmath>

#include "scene/particles_node.hpp"
#include "scene/volume_node.hpp"

namespace brasa::scene {
namespace {

constexpr int most_moments = 120;
constexpr double margin = 1.02;
constexpr double farthest = 1e5;

bool has_box(const brasa_gas_def& gas) {
    return load_vector(gas.size) != glm::dvec3(0);
}

// In roots of a campfire's metres. Smoke rises only if it is warm.
double fitted_rise(const brasa_emitter_def& emitter, const EffectSize& size) {
    if (size.type == BRASA_EFFECT_SMOKE) return 2 * std::clamp((emitter.temperature - 293.0) / 50, 0.0, 1.0);
    if (size.type == BRASA_EFFECT_EXPLOSION) return 1.5;
    // The smallest flames are slender, and the largest have a column of soot to show.
    return 1.5 + 0.45 * std::abs(std::log10(size.width / 0.6)) * std::abs(std::log10(size.width / 0.6));
}

// A rule of thumb for where an emitter's gas shows: it swells, is thrown, then rises, drifts and spreads.
// `size` is that of its gas, if that has fitted defaults.
Bounds plume_bounds(const NodeState& state, const Bounds& mesh, const glm::dvec3& gravity, const glm::dvec3& wind,
                    const std::optional<EffectSize>& size) {
    // The figures are for a campfire's width, and a fitted gas is a scaled campfire.
    const double scale = size ? size->width / 0.3 : 1;
    const double flight = 0.35 * std::sqrt(scale);  // seconds for which a jet keeps its speed
    const auto& emitter = std::get<brasa_emitter_def>(state.record);
    Bounds source;
    for (const glm::dvec3& corner : emitter_bounds(emitter, mesh).corners()) source.add(state.transform.apply(corner));
    const double width = glm::length(source.high - source.low) / std::sqrt(3.0);

    const double lifetime = emitter.once != 0 ? 1.0 / 60 : std::min<double>(emitter.stop - emitter.start, flight);
    double swell = width / 2 * (std::cbrt(1 + (size ? 4 : 10) * std::max(0.0, emitter.expansion * lifetime)) - 1);
    glm::dvec3 speed = load_vector(emitter.velocity);
    if (emitter.shape == BRASA_SHAPE_CONE) {
        speed.y += emitter.outward_speed;
    } else if (!size) {
        swell += std::min(std::abs(emitter.outward_speed) * lifetime, 2 * width);
    }
    const glm::dvec3 half = (source.high - source.low) / 2.0 + swell;
    const glm::dvec3 jet =
        state.transform.rotation * speed * std::min(flight, 15 * width / (glm::length(speed) + 1e-9));
    const glm::dvec3 rise = -gravity / std::max(1.0, glm::length(gravity)) *
                            (size ? fitted_rise(emitter, *size) : 2.6) * std::sqrt(scale * (width + 2 * swell));

    Bounds plume = Bounds::around(source.centre(), half);
    plume.add(Bounds::around(source.centre() + jet, half + 0.1 * glm::length(jet)));
    plume.add(Bounds::around(source.centre() + jet + rise, half + 0.15 * glm::length(rise)));
    const double drifting = std::sqrt(scale);  // seconds for which gas stays visible
    plume.add(Bounds::around(source.centre() + jet + rise + wind * drifting,
                             half + 0.15 * glm::length(rise + wind * drifting)));
    return plume;
}

// Where an emitter's liquid shows: along its arc to the floor, or for half a second, and in a puddle around that.
Bounds stream_bounds(const NodeState& state, const Bounds& mesh, const glm::dvec3& gravity,
                     std::optional<double> floor) {
    const auto& emitter = std::get<brasa_emitter_def>(state.record);
    Bounds all;
    for (const glm::dvec3& corner : emitter_bounds(emitter, mesh).corners()) all.add(state.transform.apply(corner));
    const glm::dvec3 half = all.size() / 2.0, start = all.centre();
    const glm::dvec3 velocity = state.transform.rotation * load_vector(emitter.velocity);
    constexpr int moments = 200;
    constexpr double longest_flight = 4, free_fall = 0.5;
    glm::dvec3 place = start;
    for (int i = 1; i <= moments && place.y > floor.value_or(-INFINITY); ++i) {
        const double time = (floor ? longest_flight : free_fall) * i / moments;
        place = start + velocity * time + gravity * (time * time / 2);
        all.add(Bounds::around(place, half + std::abs(emitter.outward_speed) * time));
    }
    if (!floor) return all;
    const double puddle = 2 * std::max(half.x, half.z) + 0.4 * std::max(all.high.y - *floor, 0.0);
    all.add(Bounds::around(place, {puddle, 0, puddle}));
    all.low.y = std::min(*floor, all.high.y);
    return all;
}

bool feeds_unbounded_gas(const Scene& scene, const Node& emitter) {
    return std::ranges::any_of(scene.gases(), [&](size_t gas) {
        return emitter.target.value_or(gas) == gas && !has_box(simulated_box(scene.nodes[gas].record));
    });
}

struct FreeEmitter {
    size_t node = 0;
    Bounds mesh;
};

std::vector<FreeEmitter> free_emitters(const Scene& scene) {
    std::vector<FreeEmitter> found;
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        if (!node.is<brasa_emitter_def>() || !feeds_unbounded_gas(scene, node)) continue;
        found.push_back({i, mesh_bounds(scene, node)});
    }
    return found;
}

bool has_floor(const Scene& scene, const Node& particles) {
    return std::get<brasa_particles_def>(particles.record).floor != 0 ||
           (particles.target &&
            (std::get<brasa_gas_def>(scene.nodes[*particles.target].record).walls & BRASA_WALL_NEG_Y) != 0);
}

std::vector<Bounds> sprays_of(const Scene& scene, std::span<const NodeState> states) {
    const auto& world = std::get<SceneSettings>(states[Scene::settings_node].record).world;
    std::vector<Bounds> sprays;
    for (const size_t node : scene.particles()) {
        const auto& def = std::get<brasa_particles_def>(states[node].record);
        if (def.enabled == 0 || def.from_fire != 0) continue;
        Bounds& spray = sprays.emplace_back(spray_bounds(states[node], load_vector(world.gravity)));
        if (has_floor(scene, scene.nodes[node]))
            spray.low.y = std::max(spray.low.y, std::min(0.0, double{def.position[1]}));
    }
    return sprays;
}

/// The colliders that can burn in a gas with no box, and their own bounds.
std::vector<std::pair<size_t, Bounds>> free_fuels(const Scene& scene) {
    std::vector<std::pair<size_t, Bounds>> fuels;
    for (size_t node = 0; node < scene.nodes.size(); ++node) {
        const Bounds fuel = fuel_bounds(scene, scene.nodes[node]);
        if (!fuel.empty() && feeds_unbounded_gas(scene, scene.nodes[node])) fuels.emplace_back(node, fuel);
    }
    return fuels;
}

Bounds flame_bounds(const NodeState& state, const Bounds& fuel) {
    Bounds placed;
    for (const glm::dvec3& corner : fuel.corners()) placed.add(state.transform.apply(corner));
    const double width = fire_width(fuel);
    return {placed.low - glm::dvec3(width / 2, 0, width / 2),
            placed.high + glm::dvec3(width / 2, 2.5 * width, width / 2)};
}

std::vector<Bounds> plumes_of(const Scene& scene, const std::vector<NodeState>& states,
                              const std::vector<FreeEmitter>& emitters) {
    const auto& world = std::get<SceneSettings>(states[Scene::settings_node].record).world;
    const std::vector<size_t> gases = scene.gases();
    std::vector<Bounds> plumes;
    for (const auto& [node, mesh] : emitters) {
        if (std::get<brasa_emitter_def>(states[node].record).enabled == 0) continue;
        for (const size_t index : gases) {
            const brasa_gas_def gas = simulated_box(states[index].record);
            if (has_box(gas) || scene.nodes[node].target.value_or(index) != index) continue;
            if (scene.nodes[index].is<brasa_liquid_def>()) {
                const double floor = gas.own_floor != 0 ? gas.position[1] : 0;
                plumes.push_back(stream_bounds(states[node], mesh, load_vector(world.gravity),
                                               gas.walls != 0 ? std::optional(floor) : std::nullopt));
                continue;
            }
            Bounds& plume = plumes.emplace_back(plume_bounds(states[node], mesh, load_vector(world.gravity),
                                                             load_vector(gas.wind), scene.nodes[index].size));
            if (scene.format >= 2 && gas.walls != 0) plume.low.y = std::clamp(0.0, plume.low.y, plume.high.y);
        }
    }
    return plumes;
}

// In the frame of the camera's parent, which is the world's unless it is attached.
Bounds effect_bounds(const Scene& scene) {
    const std::vector<size_t> gases = scene.gases();
    const std::vector<size_t> volumes = scene.volumes();
    const std::vector<FreeEmitter> emitters = free_emitters(scene);
    const std::vector<std::pair<size_t, Bounds>> fuels = free_fuels(scene);
    const int moments = std::min(scene.settings().frames, most_moments);
    const double span = scene.frame_time(scene.settings().frames) - scene.frame_time(0);
    Bounds all;
    for (int moment = 0; moment <= moments; ++moment) {
        const std::vector<NodeState> states = evaluate(scene, scene.frame_time(0) + span * moment / moments);
        const auto include = [&](const Bounds& bounds) {
            for (const glm::dvec3& corner : bounds.corners()) all.add(states[Scene::camera_node].parent.undo(corner));
        };
        for (const size_t node : gases) {
            const brasa_gas_def gas = simulated_box(states[node].record);
            if (!has_box(gas)) continue;
            for (const glm::dvec3& corner : Bounds::around({}, load_vector(gas.size) / 2.0).corners())
                include(Bounds::around(states[node].transform.apply(corner), {}));
        }
        for (const size_t node : volumes) {
            const Node& volume = scene.nodes[node];
            include(volume.volume.voxels->facts().visible.moved(node_to_world(states[node]) * own_to_node(volume)));
        }
        for (const Bounds& spray : sprays_of(scene, states)) include(spray);
        for (const auto& [node, fuel] : fuels) include(flame_bounds(states[node], fuel));
        for (const Bounds& plume : plumes_of(scene, states, emitters)) include(plume);
    }
    return all.empty() ? Bounds::around({0, 1, 0}, {0.5, 1, 0.5}) : all;
}

struct Fit {
    double distance = 0;     ///< from the target, in perspective
    double half_height = 0;  ///< when orthographic
};

Fit fit_view(const Bounds& bounds, const glm::dvec3& target, const glm::dvec3& back, const brasa_camera_def& camera,
             double aspect) {
    glm::dvec3 right = glm::cross(load_vector(camera.up), back);
    right = glm::length(right) > 1e-6 ? glm::normalize(right) : glm::dvec3(1, 0, 0);
    const glm::dvec3 up = glm::cross(back, right);
    const double slope = std::tan(glm::radians(double{camera.fov}) / 2);
    Fit fit{.distance = 1e-3, .half_height = 1e-4};
    for (const glm::dvec3& corner : bounds.corners()) {
        const glm::dvec3 offset = corner - target;
        const double reach =
            margin * std::max(std::abs(glm::dot(offset, up)), std::abs(glm::dot(offset, right)) / aspect);
        fit.half_height = std::max(fit.half_height, reach);
        fit.distance = std::max(fit.distance, glm::dot(offset, back) + reach / slope);
    }
    return fit;
}

}  // namespace

Bounds rest_bounds(const Model& model) {
    Bounds bounds;
    const std::vector<float> xyz = model.positions({});
    for (size_t v = 0; v + 2 < xyz.size(); v += 3) bounds.add(load_vector(&xyz[v]));
    return bounds;
}

Bounds mesh_bounds(const Scene& scene, const Node& node) {
    return node.mesh_node ? rest_bounds(*scene.nodes[*node.mesh_node].geometry.model) : Bounds{};
}

Bounds fuel_bounds(const Scene& scene, const Node& node) {
    if (!node.is<ColliderSettings>() || !node.in_scene) return {};
    const brasa_collider_def solid = std::get<ColliderSettings>(local_record(node, 0)).collider;
    if (solid.fuel == 0) return {};
    brasa_emitter_def shape{.shape = solid.shape, .radius = solid.radius, .height = solid.height, .scale = solid.scale};
    std::ranges::copy(solid.size, shape.size);
    if (node.mesh_node && node.mesh_node == node.parent)
        shape.scale *= std::get<ModelSettings>(scene.nodes[*node.parent].record).scale;
    return emitter_bounds(shape, mesh_bounds(scene, node));
}

double fire_width(const Bounds& fuel) {
    const glm::dvec3 sides = fuel.size();
    return std::sqrt(sides.x * sides.y + sides.y * sides.z + sides.z * sides.x) * 0.75;
}

Bounds emitter_bounds(const brasa_emitter_def& emitter, const Bounds& mesh) {
    const double radius = emitter.radius;
    const glm::dvec3 half = load_vector(emitter.size) / 2.0;
    switch (emitter.shape) {
        case BRASA_SHAPE_SPHERE:
            return Bounds::around({}, glm::dvec3(radius));
        case BRASA_SHAPE_CAPSULE:
            return Bounds::around({}, {radius, radius + emitter.height / 2, radius});
        case BRASA_SHAPE_CONE:
            return {{-radius, 0, -radius}, {radius, emitter.height, radius}};
        case BRASA_SHAPE_PLANE:
            return Bounds::around({}, {half.x, 0, half.z});
        case BRASA_SHAPE_MESH:
            return {mesh.low * double{emitter.scale}, mesh.high * double{emitter.scale}};
        default:
            return Bounds::around({}, half);
    }
}

void frame_camera(Scene& scene, OpenCameraKeys open) {
    auto& camera = std::get<brasa_camera_def>(scene.nodes[Scene::camera_node].record);
    const bool orthographic = camera.projection == BRASA_PROJECTION_ORTHOGRAPHIC;
    open.height = open.height && orthographic;
    if (!open.position && !open.target && !open.height) return;

    const Bounds bounds = effect_bounds(scene);
    const glm::dvec3 target = open.target ? bounds.centre() : load_vector(camera.target);
    glm::dvec3 back = load_vector(camera.position) - target;
    // A flat volume would be seen edge on.
    const bool flat = scene.gases().empty() && bounds.size().y < 0.5 * std::min(bounds.size().x, bounds.size().z);
    const double rise = flat ? 0.5 : 0.14;
    if (open.position || back == glm::dvec3(0)) back = {0, orthographic ? 0 : rise, 1};
    back = glm::normalize(back);
    const auto& picture = std::get<RenderSettings>(scene.nodes[Scene::render_node].record);
    const Fit fit = fit_view(bounds, target, back, camera, static_cast<double>(picture.width) / picture.height);

    store_vector(glm::clamp(target, -farthest, farthest), camera.target);
    if (open.position) store_vector(glm::clamp(target + back * fit.distance, -farthest, farthest), camera.position);
    if (open.height) camera.height = static_cast<float>(std::min(2 * fit.half_height, farthest));
}

std::array<brasa_light_def, 2> default_lights() {
    brasa_light_def key = brasa_default_light_def();
    key.type = BRASA_LIGHT_DIRECTIONAL;
    store_vector({1, 0.96, 0.9}, key.colour);
    key.intensity = 0.6F;
    brasa_light_def ambient = brasa_default_light_def();
    ambient.type = BRASA_LIGHT_AMBIENT;
    store_vector({0.75, 0.85, 1}, ambient.colour);
    ambient.intensity = 0.08F;
    return {key, ambient};
}

}  // namespace brasa::scene
