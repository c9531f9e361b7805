#include "gas/substeps.hpp"

#include <cmath>

#include "gas/solver.hpp"
#include "gas/timing.hpp"
#include "gpu/warning.hpp"

namespace brasa::gas {
namespace {

// In velocity voxels. Gas may move this far in a whole step, which leaves a margin under the kernels' reach of 14.5.
constexpr float longest_step = 12;

// Faster gas takes another substep for each this many voxels more. A front lags in long steps, since each voxel looks
// back along its own flow and misses faster gas behind it.
constexpr float short_step = 3;

// No def can ask for more, in m/s.
constexpr float leap_speed = 1000;

// Seconds for which a driven speed is assumed to last, so that it bridges the frames until it has been measured.
constexpr float driven_life = 0.05F;

using Demands = std::array<Demand, MAX_REGIONS>;

bool overlap(const grid::Bounds& bounds, const Shape& shape) {
    return glm::all(glm::lessThanEqual(bounds.low, shape.high)) && glm::all(glm::lessThanEqual(shape.low, bounds.high));
}

/// Whether an object may touch a gas. Without a box, a game's host knows only where the gas comes from; whatever stirs
/// it further away shows in the measured speed.
bool may_touch(const Objects& objects, const Gas& gas, const Shape& shape, const Substep& step) {
    if (shape.region != NOBODY && shape.region != gas.region) return false;
    if (has_box(gas.def)) {
        const vec3 half = 0.5F * glm::make_vec3(gas.def.size) + 2 * gas.def.voxel_size;
        const vec3 goal = glm::make_vec3(gas.def.position);
        return overlap({glm::min(gas.position_before, goal) - half, glm::max(gas.position_before, goal) + half}, shape);
    }
    if (gas.solver->grid().device().def().on_wait != nullptr && gas.born_at != NOBODY) {
        const Census census = gas.solver->allocator()->census(gas.region);
        if (overlap({vec3(census.low) * gas.def.voxel_size, vec3(census.end) * gas.def.voxel_size}, shape)) return true;
    }
    const float near = 4 * BRICK_SIDE * gas.def.voxel_size;
    return std::ranges::any_of(objects.emitters.all(), [&](const auto& emitter) {
        if (!meets(objects, gas, emitter.def)) return false;
        const Shape source = sweep_of(objects, emitter, step, near);
        return overlap({source.low, source.high}, shape);
    });
}

/// Of an emitter's shape along its own axes. A mesh emits from a shell, which is as thin as the voxels allow.
vec3 thickness_of(const brasa_emitter_def& def) {
    return def.shape == BRASA_SHAPE_MESH ? vec3(0) : grid::extent_of(grid::outline_of(def));
}

Demand demand_of(const brasa_emitter_def& def, float motion, const Gas& gas, float dt) {
    const vec3 thickness = thickness_of(def);
    const float thinnest = std::min({thickness.x, thickness.y, thickness.z});
    const float depth = thinnest / (def.shape == BRASA_SHAPE_SPHERE ? 6.0F : 2.0F);
    const float blast = std::abs(def.expansion) * (def.once != 0 ? once_seconds / dt : 1) * depth;
    const vec3 jet = glm::abs(glm::make_vec3(def.velocity)) + std::abs(def.outward_speed);
    const float jet_speed = jet_speed_of(def);
    if (gas.solver->carrier() == nullptr) {
        // A jet that would outrun its own head in one step takes short ones.
        const float head = std::min(thinnest, 0.5F * std::max({thickness.x, thickness.y, thickness.z}));
        return {.driven_speed = jet_speed + def.inherit_velocity * motion + blast,
                .object_speed = motion,
                .jet_rate = jet_speed * dt > head ? jet_speed / (short_step * gas.def.voxel_size) : 0};
    }
    if (def.drain != 0) return {.object_speed = motion};
    // Each substep refills what has left the shape. That is area times speed while most of the liquid has stayed
    // inside. A round shape thins out toward its rim, down to the half voxel between particles.
    const bool is_flat = def.shape == BRASA_SHAPE_BOX || def.shape == BRASA_SHAPE_PLANE;
    const vec3 rates = jet / (is_flat ? glm::max(thickness / 4.0F, gas.def.voxel_size)
                                      : glm::max(thickness - 2 * gas.def.voxel_size, 2.5F * gas.def.voxel_size) / 5.0F);
    return {.driven_speed = jet_speed + def.inherit_velocity * motion,
            .object_speed = motion,
            .jet_rate = def.once != 0 ? 0 : std::max({rates.x, rates.y, rates.z})};
}

Demand demand_of(const brasa_collider_def& /*def*/, float motion, const Gas& /*gas*/, float /*dt*/) {
    return {.driven_speed = motion, .object_speed = motion};
}

Demand demand_of(const brasa_force_def& def, float /*motion*/, const Gas& /*gas*/, float dt) {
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
    if (!std::is_same_v<Def, brasa_force_def> && shape.travel > leap_speed * step.dt) {
        teleport(objects, placed);
        shape = sweep_of(objects, placed, step, 0);
    }
    const auto add = [&](const Gas& gas) {
        if (!step.includes(gas)) return;
        const Demand own = demand_of(placed.def, shape.travel / step.dt, gas, step.dt);
        const bool is_slow =
            std::max(own.driven_speed, own.object_speed) <= notable_speed(gas, step.dt) && own.jet_rate * step.dt <= 1;
        if ((is_slow && gas.solver->carrier() == nullptr) || !may_touch(objects, gas, shape, step)) return;
        Demand& all = demands[gas.region];
        all.driven_speed = std::max(all.driven_speed, own.driven_speed);
        all.object_speed = std::max(all.object_speed, own.object_speed);
        all.switches = all.switches || (own.jet_rate > 0 && on < (1 - step_slack) * step.dt);
        all.jet_rate = std::max(all.jet_rate, own.jet_rate);
    };
    if (const Gas* target = objects.gases.find(placed.def.target)) return add(*target);
    for (const Gas& gas : objects.gases.all()) add(gas);
}

SubstepCounts count_for_gas(const Gas& gas, const Demand& demand, float dt, int most) {
    const float speed = std::max({demand.driven_speed, demand.measured_speed, demand.object_speed});
    const float travel = speed * dt / gas.def.voxel_size;
    const float wanted = std::max(1 + (travel - longest_step) / short_step, demand.jet_rate * dt);
    return {.outer = std::min(whole_substeps(wanted), most), .is_capped = whole_substeps(travel / longest_step) > most};
}

}  // namespace

int whole_substeps(float wanted) {
    return static_cast<int>(std::clamp(std::ceil(wanted - 1e-3F), 1.0F, 1e6F));
}

float notable_speed(const Gas& gas, float max_step) {
    const Carrier* carrier = gas.solver->carrier();
    return (carrier != nullptr ? carrier->longest_step() : longest_step) * gas.def.voxel_size / max_step;
}

void choose_substeps(const gpu::Device& device, Objects& objects, const Substep& step) {
    Demands demands{};
    for_each_placed(objects, [&](auto& placed) { add_demand(objects, placed, step, demands); });
    for (Gas& gas : objects.gases.all()) {
        if (!step.includes(gas)) continue;
        Pace& pace = gas.pace;
        Demand& demand = demands[gas.region];
        const vec3 wind = glm::mix(glm::abs(glm::make_vec3(gas.def.wind)), vec3(0), walled_axes(gas.def));
        demand.driven_speed = std::max({demand.driven_speed, pace.driven_speed, wind.x, wind.y, wind.z});
        demand.measured_speed = pace.measured_speed;
        pace.driven_speed = demand.driven_speed * std::exp(-step.dt / driven_life);

        Carrier* carrier = gas.solver->carrier();
        const SubstepCounts counts = carrier != nullptr
                                         ? carrier->count_substeps(demand, step.dt, objects.world)
                                         : count_for_gas(gas, demand, step.dt, objects.world.max_substeps);
        pace.substeps = counts.outer;
        pace.inner = counts.inner;
        if (counts.is_capped && pace.capped_steps++ == 0) {
            gpu::warn(device, "the {} in slot {} moves at {:.3g} m/s, which is too fast for a max_substeps of {}",
                      carrier != nullptr ? "liquid" : "gas", gas.region,
                      std::max({demand.driven_speed, demand.measured_speed, demand.object_speed}),
                      objects.world.max_substeps);
        }
    }
}

}  // namespace brasa::gas
