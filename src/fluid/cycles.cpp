#include "fluid/cycles.hpp"

#include <cmath>

#include "fluid/timing.hpp"

namespace brasa::fluid {
namespace {

// A step makes the more divergence, the more of an emitter's width its gas crosses in it. One cycle leaves about this
// many percent for each width that buoyancy gives, and for each that a jet gives. Each further cycle leaves a third.
constexpr float leak_of_rise = 10.5F, leak_of_jet = 2.5F, cycle_gain = 3;
constexpr uint32_t most_for_emitters = 4;

// What burning adds, in kelvin, before cooling keeps pace with it.
constexpr float flame_heat = 1700;

float def_period(const Fluid& fluid) {
    return fluid.def.step_rate > 0 ? std::min(1 / fluid.def.step_rate, fluid.turn.period) : 0;
}

uint32_t cycles_for(const brasa_emitter_def& emitter, float width, const Fluid& fluid, const brasa_world_def& world,
                    float dt) {
    const brasa_gas_def& def = fluid.def;
    const float heat =
        std::max(std::abs(emitter.temperature - world.ambient_temperature), emitter.fuel > 0 ? flame_heat : 0);
    const float weight =
        std::abs(def.buoyancy) * heat / world.ambient_temperature + std::abs(def.smoke_weight) * emitter.smoke;
    const float lift =
        std::max(weight * glm::length(glm::make_vec3(world.gravity)), def.turbulence * std::min(heat / 1000, 1.0F));
    const float jet = jet_speed_of(emitter);
    width = std::max(width, 2 * fluid.voxel_size());
    dt /= static_cast<float>(fluid.pace.substeps);
    float percent = dt * std::max(leak_of_rise * std::sqrt(lift / width), leak_of_jet * jet / width);
    uint32_t cycles = 1;
    for (; percent > 1 && cycles < most_for_emitters; ++cycles) percent /= cycle_gain;
    return cycles;
}

}  // namespace

void choose_cycles(Objects& objects, const Substep& step) {
    for (Fluid& fluid : objects.fluids.all()) fluid.cycles_for_emitters = 1;
    // One that is off counts too, since its gas may still be rising.
    for (const auto& emitter : objects.emitters.all()) {
        const brasa_emitter_def& def = emitter.def;
        const grid::Mesh* mesh = mesh_of(objects, def);
        const vec3 sides = mesh != nullptr ? def.scale * (mesh->bounds().high - mesh->bounds().low)
                                           : grid::extent_of(grid::outline_of(def));
        const float width = std::max({sides.x, sides.y, sides.z});
        const auto feed = [&](Fluid& fluid) {
            const vec3 away = glm::abs(glm::make_vec3(def.position) - glm::make_vec3(fluid.def.position));
            const bool is_outside = mesh == nullptr && has_box(fluid.def) &&
                                    glm::any(glm::greaterThan(away, 0.5F * glm::make_vec3(fluid.def.size) + width));
            if (is_outside || !meets(objects, fluid, def)) return;
            // Steps that are long only because it is small on screen may leak more.
            const float dt = std::max(step.dt, def_period(fluid));
            fluid.cycles_for_emitters =
                std::max(fluid.cycles_for_emitters, cycles_for(def, width, fluid, objects.world, dt));
        };
        if (is_none(def.target)) {
            std::ranges::for_each(objects.fluids.all(), feed);
        } else if (objects.fluids.find(def.target) != nullptr) {
            feed(objects.fluids.at(def.target));
        }
    }
}

// The coarse levels cannot see a thin wall within a cell, and the last step's pressure is no guess at one that has
// moved. A mesh is thin walls throughout.
uint32_t cycles_needed(const Objects& objects, const Fluid& fluid) {
    if (fluid.def.pressure_cycles > 0) return static_cast<uint32_t>(fluid.def.pressure_cycles);
    // Confinement pushes from voxel to voxel, and much of that push is divergence.
    constexpr float strong_vorticity = 5;
    uint32_t cycles = std::max(fluid.def.vorticity > strong_vorticity ? 2U : 1U, fluid.cycles_for_emitters);
    for (const auto& collider : objects.colliders.all()) {
        if (collider.def.enabled == 0 || !meets(objects, fluid, collider.def)) continue;
        const bool is_mesh = collider.def.shape == BRASA_SHAPE_MESH;
        const bool is_round = collider.def.shape == BRASA_SHAPE_SPHERE || collider.def.shape == BRASA_SHAPE_CAPSULE;
        const bool moves = collider.before != grid::pose_of(collider.def) ||
                           (is_mesh && objects.meshes.at(collider.def.mesh).travel() > 0);
        cycles = std::max(cycles, is_round ? 2U : (moves ? 8U : 3U));
    }
    return cycles;
}

}  // namespace brasa::fluid
