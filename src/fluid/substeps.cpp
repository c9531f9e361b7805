#include "fluid/substeps.hpp"

#include <cmath>

#include "fluid/solver.hpp"
#include "fluid/timing.hpp"
#include "gpu/warning.hpp"

namespace brasa::fluid {
namespace {

// No def can ask for more, in m/s.
constexpr float leap_speed = 1000;

// Seconds for which a driven speed is assumed to last, so that it bridges the frames until it has been measured.
constexpr float driven_life = 0.05F;

using Demands = std::array<Demand, MAX_REGIONS>;

bool overlap(const grid::Bounds& bounds, const Shape& shape) {
    return grid::overlap(bounds, {shape.low, shape.high});
}

/// Whether an object may touch a gas. Without a box, a game's host knows only where the gas comes from; whatever stirs
/// it further away shows in the measured speed.
bool may_touch(const Objects& objects, const Fluid& fluid, const Shape& shape, const Substep& step) {
    if (!fluid.meets(shape)) return false;
    if (has_box(fluid.def)) {
        const vec3 half = 0.5F * glm::make_vec3(fluid.def.size) + 2 * fluid.voxel_size();
        const vec3 goal = glm::make_vec3(fluid.def.position);
        return overlap({glm::min(fluid.position_before, goal) - half, glm::max(fluid.position_before, goal) + half},
                       shape);
    }
    if (fluid.solver->grid().device().def().on_wait != nullptr || fluid.is_liquid()) {
        const std::optional<grid::Bounds> bricks = fluid.bounds();
        if (bricks && overlap(*bricks, shape)) return true;
    }
    const float near = 4 * BRICK_SIDE * fluid.voxel_size();
    return std::ranges::any_of(objects.emitters.all(), [&](const auto& emitter) {
        if (!meets(objects, fluid, emitter.def)) return false;
        const Shape source = sweep_of(objects, emitter, step, near);
        return overlap({source.low, source.high}, shape);
    });
}

Demand demand_of(const brasa_emitter_def& def, float motion, const Fluid& fluid, float dt) {
    return fluid.solver->demand_of(def, motion, fluid, dt);
}

Demand demand_of(const brasa_collider_def& /*def*/, float motion, const Fluid& /*fluid*/, float /*dt*/) {
    return {.driven_speed = motion, .object_speed = motion};
}

Demand demand_of(const brasa_force_def& def, float /*motion*/, const Fluid& /*fluid*/, float dt) {
    if (def.type == BRASA_FORCE_DRAG || def.strength == 0) return {};
    return {.driven_speed =
                def.type == BRASA_FORCE_WIND ? glm::length(glm::make_vec3(def.velocity)) : std::abs(def.strength) * dt};
}

template <typename Def>
void add_demand(Objects& objects, Placed<Def>& placed, const Substep& step, Demands& demands) {
    if (!is_active(objects, placed.def)) return;
    float on = step.dt;
    if constexpr (requires { placed.def.start; }) on = time_on(objects, placed, step);
    if (on == 0) return;
    Shape shape = sweep_of(objects, placed, step, 0);
    if (!std::is_same_v<Def, brasa_force_def> && shape.travel > leap_speed * step.dt / step.speed) {
        teleport(objects, placed);
        shape = sweep_of(objects, placed, step, 0);
    }
    const auto add = [&](const Fluid& fluid) {
        if (!step.includes(fluid)) return;
        const bool is_copied = is_none(placed.def.target) && is_carried_in_world(fluid);
        const Shape seen = is_copied ? sweep_of(objects, placed, step, 0, &fluid) : shape;
        const Demand own = demand_of(placed.def, seen.travel / step.dt, fluid, step.dt);
        // Only a gas has a speed under which nothing changes its substeps.
        const bool is_slow = std::max(own.driven_speed, own.object_speed) <= notable_speed(fluid, step.dt) &&
                             own.jet_rate * step.dt <= 1;
        if ((is_slow && !fluid.is_liquid()) || !may_touch(objects, fluid, seen, step)) return;
        Demand& all = demands[fluid.region];
        all.driven_speed = std::max(all.driven_speed, own.driven_speed);
        all.object_speed = std::max(all.object_speed, own.object_speed);
        all.switches = all.switches || (own.jet_rate > 0 && on < (1 - step_slack) * step.dt);
        all.jet_rate = std::max(all.jet_rate, own.jet_rate);
    };
    if (const Fluid* target = objects.fluids.find(placed.def.target)) return add(*target);
    for (const Fluid& fluid : objects.fluids.all()) add(fluid);
}

}  // namespace

int whole_substeps(float wanted) {
    return static_cast<int>(std::clamp(std::ceil(wanted - 1e-3F), 1.0F, 1e6F));
}

float notable_speed(const Fluid& fluid, float max_step) {
    return fluid.solver->longest_step() * fluid.def.voxel_size / std::max(max_step, fluid.turn.period);
}

void choose_substeps(const gpu::Device& device, Objects& objects, const Substep& step) {
    Demands demands{};
    for_each_placed(objects, [&](auto& placed) { add_demand(objects, placed, step, demands); });
    for (Fluid& fluid : objects.fluids.all()) {
        if (!step.includes(fluid)) continue;
        Pace& pace = fluid.pace;
        Demand& demand = demands[fluid.region];
        const vec3 wind = glm::abs(open_air_wind(fluid.def));
        demand.driven_speed = std::max({demand.driven_speed, pace.driven_speed, wind.x, wind.y, wind.z});
        demand.measured_speed = pace.measured_speed;
        pace.driven_speed = demand.driven_speed * std::exp(-step.seconds_for(fluid) / driven_life);

        const SubstepCounts counts = fluid.solver->count_substeps(fluid, demand, step.dt, objects.world);
        pace.substeps = counts.outer;
        pace.inner = counts.inner;
        if (counts.is_capped && pace.capped_steps++ == 0) {
            gpu::warn(device, "the {} in slot {} moves at {:.3g} m/s, which is too fast for a max_substeps of {}",
                      fluid.is_liquid() ? "liquid" : "gas", fluid.region, demand.top_speed(),
                      objects.world.max_substeps);
        }
    }
}

}  // namespace brasa::fluid
