#include "scene/particles_node.hpp"

#include <algorithm>
#include <cmath>

#include "scene/fitting.hpp"

namespace brasa::scene {
namespace {

// Embers are flakes, which sink far more slowly than a ball with the same drag.
constexpr double ember_weight = 0.1;

/// With each keyed number at its largest, but for the start.
brasa_particles_def at_its_peak(const Node& node) {
    auto def = std::get<brasa_particles_def>(node.record);
    for (const auto& [param, track] : node.channels) {
        if (param::components(param) != 1) continue;
        const auto [least, most] = track.extent();
        param::write(param, &def, 0, (param.offset == offsetof(brasa_particles_def, start) ? least : most)[0]);
    }
    return def;
}

void choose_gas(const Scene& scene, Node& node) {
    if (node.target && !scene.nodes[*node.target].is<brasa_gas_def>())
        fail(BRASA_ERROR_ARGUMENT, "{} can ride only a gas, and not a liquid", node.label());
    for (const size_t gas : scene.gases()) {
        if (!node.target && scene.nodes[gas].is<brasa_gas_def>()) node.target = gas;
    }
    const brasa_particles_def peak = at_its_peak(node);
    if (node.target || (peak.from_fire == 0 && !has_trails(peak))) return;
    fail(BRASA_ERROR_ARGUMENT, "{} needs a gas {}; add a [gas.NAME] table", node.label(),
         peak.from_fire != 0 ? "to be born from" : "to leave its trails in");
}

}  // namespace

void settle_particles(Scene& scene, size_t index) {
    Node& node = scene.nodes[index];
    const auto& def = std::get<brasa_particles_def>(node.record);
    choose_gas(scene, node);
    if (node.gives("from")) choose(node, "from_fire", {1});
    if (def.from_fire != 0) choose(node, "weight", {ember_weight});
    if (node.gives("count")) choose(node, "rate", {0});
    const bool has_floor = std::get<RenderSettings>(scene.nodes[Scene::render_node].record).floor != 0;
    if (!node.target && has_floor) choose(node, "floor", {1});

    // So that keyframes never make the library allocate.
    const double needed = most_alive(at_its_peak(node));
    if (needed > most_alive(def) && needed < most_particles) choose(node, "capacity", {std::floor(needed) + 1});
}

Bounds spray_bounds(const NodeState& state, const glm::dvec3& gravity) {
    const auto& def = std::get<brasa_particles_def>(state.record);
    const double seconds = def.life / 4.0, damping = std::max(def.drag * seconds, 1e-3);
    const double coasting = seconds * -std::expm1(-damping) / damping;
    const glm::dvec3 fall = gravity * double{def.weight} * (seconds - coasting) * seconds / damping;

    const bool is_cone = def.shape == BRASA_SHAPE_CONE,
               is_flat = def.shape == BRASA_SHAPE_BOX || def.shape == BRASA_SHAPE_PLANE;
    const double half_width =
        is_flat ? std::ranges::max(def.sides) / 2 : def.radius + (def.shape == BRASA_SHAPE_SPHERE ? 0 : def.height / 2);
    const double opening = is_cone ? def.radius / std::hypot(def.radius, def.height) : 1;
    const glm::dvec3 thrown = state.transform.rotation *
                              (load_vector(def.velocity) + glm::dvec3(0, is_cone ? def.outward_speed : 0, 0)) *
                              coasting;
    const glm::dvec3 spread(half_width + (def.random_speed + opening * std::abs(def.outward_speed)) * coasting);

    Bounds spray = Bounds::around(state.transform.position, glm::dvec3(half_width));
    spray.add(Bounds::around(state.transform.position + thrown + fall, spread));
    return spray;
}

}  // namespace brasa::scene
