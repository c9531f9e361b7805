#include "world/schedule.hpp"

#include <cmath>
#include <string_view>

#include "fluid/solver.hpp"
#include "fluid/timing.hpp"

namespace brasa::world {
namespace {

using fluid::Fluid, fluid::Placed, fluid::Substep;

// A gas this many pixels across takes 60 steps a second, and a smaller one fewer, down to the second figure.
constexpr float pixels_at_full_rate = 240, lowest_rate = 15;

// At full strain, gases count as this many times smaller.
constexpr float most_shrinkage = 16;

// A fire this many of its radii out of sight still lights what is seen, and that light must flicker.
constexpr float reach_of_light = 6;

// A gas takes about this many seconds for each square root of its size in metres to settle after a change.
constexpr float settling_time = 2;

// Changes often come every few frames, and a long step must wait for the flow's speed to be measured. So after one, a
// gas takes every step for this many seconds.
constexpr float watchful_time = 0.25F;

// A jet's front lags in steps that carry it more voxels than this.
constexpr float longest_jet_travel = 3;

// A gas turns coarse when a voxel of its scalars is narrower than the first of these, in pixels, and fine again at the
// second.
constexpr float coarse_below = 0.3F, fine_above = 0.4F;

// It waits this many seconds after it last needed its own voxels. Each time that it needs them again within twice that,
// it waits four times longer, so that it does not go to and fro.
constexpr float least_patience = 1, most_patience = 256;

// An emitter must span this many coarse voxels, and a box the second figure.
constexpr float narrowest_emitter = 4;
constexpr int narrowest_box = 8;

// An emitter's `stop` from here on means never.
constexpr float never = 1e8F;

template <typename Def>
uint64_t fingerprint(const Def& def) {
    return std::hash<std::string_view>()({reinterpret_cast<const char*>(&def), sizeof def});
}

/// In the gas's own space. Nothing for a gas with no box that has not been measured yet, or is empty.
std::optional<grid::Bounds> bounds_of(const Fluid& gas) {
    if (has_box(gas.def)) {
        const vec3 centre = glm::make_vec3(gas.def.position), half = 0.5F * glm::make_vec3(gas.def.size);
        return grid::Bounds{centre - half, centre + half};
    }
    if (!gas.turn.extent) return std::nullopt;
    const auto corner = [&](size_t which) {
        return vec3(gas.origin + glm::dvec3((*gas.turn.extent)[which]) * double{gas.def.voxel_size});
    };
    return grid::Bounds{corner(0), corner(1)};
}

bool can_halve(const brasa_gas_def& def) {
    if (!uses_bricks(def) || !has_box(def)) return uses_bricks(def);
    const ivec3 box = box_voxels(def);
    return box % 2 == ivec3(0) && glm::all(glm::greaterThanEqual(box, ivec3(2 * narrowest_box)));
}

/// The widest voxel that still shows an emitter. A flat one needs only one across.
float widest_voxel_for(const brasa_emitter_def& def) {
    if (def.shape == BRASA_SHAPE_SHADER) return 0;
    const vec3 thickness = fluid::thickness_of(def);
    std::array sides{thickness.x, thickness.y, thickness.z};
    std::ranges::sort(sides);
    return std::min(sides[0], sides[1] / narrowest_emitter);
}

bool is_near(const std::optional<grid::Bounds>& bounds, float margin, const Shape& shape) {
    return !bounds || (glm::all(glm::lessThanEqual(bounds->low - margin, shape.high)) &&
                       glm::all(glm::lessThanEqual(shape.low, bounds->high + margin)));
}

}  // namespace

/// What the objects that touch a gas are doing.
struct Schedule::Activity {
    std::optional<grid::Bounds> bounds;
    uint64_t settings = 0;  ///< changes when any def does
    float jet_speed = 0;
    float widest_voxel = FLT_MAX;  ///< that they can all act on
    bool is_eventful = false;      ///< a longer step would get it wrong
    bool is_due = false;           ///< the next step will be eventful, so no time may be owed by then
    bool is_fed = false;
    bool is_timed = false;  ///< something is still to start or to stop

    /// Returns whether the emitter or force is on in the step.
    template <typename Def>
    bool note_timing(const Placed<Def>& placed, float dt) {
        const double slack = fluid::step_slack * dt;
        for (const float time : {placed.def.start, placed.def.stop}) {
            const double ahead = time - placed.age + slack;
            if (ahead < 0 || time >= never) continue;
            is_timed = true;
            is_eventful = is_eventful || ahead < dt;
            is_due = is_due || ahead < 3 * dt;
        }
        return fluid::time_on_between(placed, 0, dt) > slack;
    }

    void note(const Placed<brasa_emitter_def>& emitter, float dt) {
        const brasa_emitter_def& def = emitter.def;
        widest_voxel = std::min(widest_voxel, widest_voxel_for(def));
        if ((def.once != 0 && emitter.has_fired) || !note_timing(emitter, dt)) return;
        is_fed = true;
        is_eventful = is_eventful || def.once != 0 || def.shape == BRASA_SHAPE_SHADER;
        jet_speed = std::max(jet_speed, fluid::jet_speed_of(def));
    }

    void note(const Placed<brasa_force_def>& force, float dt) { static_cast<void>(note_timing(force, dt)); }

    void note(const Placed<brasa_collider_def>& collider, float /*dt*/) {
        is_eventful = is_eventful || collider.def.fuel > 0;
        // Resampling would carry gas through a thin wall.
        widest_voxel = 0;
    }
};

void Schedule::set_viewers(std::span<const Viewer> viewers) {
    std::ranges::copy(viewers, viewers_.begin());
    viewer_count_ = viewers.size();
}

bool Schedule::is_active() const {
    return viewer_count_ > 0 ||
           std::ranges::any_of(objects_.fluids.all(), [](const Fluid& gas) { return gas.def.step_rate > 0; });
}

void Schedule::move_all(const glm::dvec3& by) {
    for (Viewer& viewer : viewers_) {
        viewer.eye += by;
        for (vec4& side : viewer.sides) side.w -= glm::dot(vec3(side), vec3(by));
    }
    for (Fluid& gas : objects_.fluids.all()) gas.turn.ball += vec4(by, 0);
}

void Schedule::clear() {
    for (Fluid& gas : objects_.fluids.all()) gas.turn = {.extent = gas.turn.extent};
}

template <typename Def>
void Schedule::note(const Placed<Def>& placed, const Substep& step, std::span<Activity> activities) const {
    if (!fluid::is_active(objects_, placed.def)) return;
    const uint64_t settings = fingerprint(placed.def);
    const grid::Mesh* mesh = fluid::mesh_of(objects_, placed.def);
    const bool moves = placed.before != grid::pose_of(placed.def) || (mesh != nullptr && mesh->travel() > 0);
    const auto add = [&](const Fluid& gas) {
        Activity& activity = activities[gas.region];
        // Walls come and go at the edge of a gas with no box, as its bricks do.
        if (!std::is_same_v<Def, brasa_collider_def> || !is_none(placed.def.target) || has_box(gas.def))
            activity.settings += settings;
        activity.is_eventful = activity.is_eventful || moves;
        activity.note(placed, step.dt);
    };
    if (const Fluid* target = objects_.fluids.find(placed.def.target)) return add(*target);
    float falloff = 0;
    if constexpr (requires { placed.def.falloff; }) falloff = placed.def.falloff;
    const Shape shape = fluid::sweep_of(objects_, placed, step, falloff);
    for (const Fluid& gas : objects_.fluids.all()) {
        // An emitter starts bricks wherever it is, in a gas with no box.
        const bool seeds = std::is_same_v<Def, brasa_emitter_def> && !has_box(gas.def);
        const float margin = 2 * BRICK_SIDE * gas.def.voxel_size;
        if (!gas.own_space && (seeds || is_near(activities[gas.region].bounds, margin, shape))) add(gas);
    }
}

Schedule::Sight Schedule::sight_of(const Fluid& gas, const grid::Bounds& bounds) const {
    Sight sight;
    const auto look_at = [&](const Placement& place) {
        const vec3 centre(place.position +
                          place.rotation * glm::dvec3(0.5F * (bounds.low + bounds.high)) * place.scale);
        const float radius = 0.5F * glm::distance(bounds.low, bounds.high) * static_cast<float>(place.scale);
        for (const Viewer& viewer : viewers()) {
            // From its near side, and whichever way the viewer faces, since a view turns faster than a gas sharpens.
            const vec3 toward = viewer.eye - centre;
            const vec3 nearest = centre + toward * std::min(radius / std::max(glm::length(toward), 1e-6F), 1.0F);
            const double voxel = gas.def.voxel_size * place.scale / gas.def.detail;
            sight.voxel_pixels =
                std::max(sight.voxel_pixels, viewer.pixels_across(nearest, static_cast<float>(voxel / 2)));
            if (viewer.distance_outside(centre) > reach_of_light * radius) continue;
            sight.pixels = std::max(sight.pixels, viewer.pixels_across(centre, radius));
            sight.is_seen = true;
        }
        return vec4(centre, reach_of_light * radius);
    };
    sight.ball = look_at(gas.own_space ? gas.own_space->now : Placement{});
    for (const fluid::Copy& copy : objects_.copies.all()) {
        if (objects_.fluids.find(copy.gas) == &gas) look_at(copy.place);
    }
    return sight;
}

float Schedule::wanted_period(const Fluid& gas, const Sight& sight) const {
    const float own = gas.def.step_rate > 0 ? 1 / gas.def.step_rate : 0;
    if (viewer_count_ == 0) return own;
    const float pixels = sight.pixels * gas.def.priority / std::pow(most_shrinkage, strain_);
    return std::max(own, 1 / std::max(60 * pixels / pixels_at_full_rate, lowest_rate));
}

void Schedule::choose_voxels(Fluid& gas, const Activity& activity, const Sight& sight, float dt) const {
    const float pixels = sight.voxel_pixels * gas.def.priority / std::pow(most_shrinkage, strain_ / 2);
    const bool needs_fine = viewer_count_ == 0 || pixels > (gas.is_coarse ? fine_above : coarse_below) ||
                            activity.widest_voxel < 2 * gas.def.voxel_size || gas.dye != DYE_NONE ||
                            !can_halve(gas.def);
    fluid::Turn& turn = gas.turn;
    turn.wait -= dt;
    if (needs_fine && turn.wants_coarse) {
        const bool is_soon = turn.wait > -2 * turn.patience;
        turn.patience = is_soon ? std::min(4 * turn.patience, most_patience) : 0;
    }
    turn.patience = std::max(turn.patience, least_patience);
    if (needs_fine) turn.wait = turn.patience;
    turn.wants_coarse = turn.wait <= 0;
}

void Schedule::plan(Fluid& gas, const Activity& activity, float dt) const {
    fluid::Turn& turn = gas.turn;
    const uint64_t settings = activity.settings + fingerprint(gas.def);
    const uint64_t before = std::exchange(turn.settings, settings);
    const bool is_eventful = activity.is_eventful || (before != 0 && before != settings);
    if (is_eventful) turn.calm_since = gas.age;
    turn.stretch = 1;
    turn.skips = turn.sleeps = false;
    // The time that it is owed is lost, since the event must have a step of its own length.
    if (is_eventful || !activity.bounds || gas.speed != 1) turn.owed = turn.period = 0;
    if (!activity.bounds) {
        turn.wants_coarse = false;
        return;
    }
    const Sight sight = sight_of(gas, *activity.bounds);
    choose_voxels(gas, activity, sight, dt);
    if (gas.born_at == NOBODY) return;

    const bool rescales = turn.wants_coarse != gas.is_coarse;
    turn.ball = sight.ball;
    const float size = glm::distance(activity.bounds->low, activity.bounds->high);
    turn.skips = turn.sleeps = viewer_count_ > 0 && !sight.is_seen && activity.is_fed && !activity.is_timed &&
                               turn.owed == 0 && !rescales &&
                               gas.age - turn.calm_since > settling_time * std::sqrt(size);
    if (turn.sleeps || gas.speed != 1) return;

    turn.period = wanted_period(gas, sight);
    // Kernels reach only so far. In a gas that is tiny on screen, the few fastest voxels may fall behind.
    const float reach =
        gas.solver->longest_step() * (turn.period * lowest_rate > 0.99F && viewer_count_ > 0 ? 1.5F : 1);
    const float speed = std::max({gas.pace.measured_speed, gas.pace.driven_speed, 1e-6F});
    const float longest =
        gas.voxel_size() * std::min(reach / speed, longest_jet_travel / std::max(activity.jet_speed, 1e-6F));
    const bool is_watched = activity.is_due || rescales || gas.age - turn.calm_since < watchful_time;
    // Gases that start together must not all step in the same frames.
    const float phase = turn.has_waited ? 1 : glm::fract(0.618F * static_cast<float>(gas.region + 1));
    turn.has_waited = turn.has_waited || turn.owed + 1.5F * dt > phase * turn.period;
    turn.skips = turn.owed + 1.5F * dt <= phase * turn.period && turn.owed + 2 * dt <= longest && !is_watched;
    if (turn.period < 1.5F * dt || is_watched) turn.has_waited = false;
    turn.owed += dt;
    if (!turn.skips) turn.stretch = std::exchange(turn.owed, 0) / dt;
}

void Schedule::plan(const Substep& step) {
    std::array<Activity, MAX_REGIONS> activities;
    for (const Fluid& gas : objects_.fluids.all()) activities[gas.region].bounds = bounds_of(gas);
    for_each_placed(objects_, [&](const auto& placed) { note(placed, step, activities); });
    for (const particles::System& system : particles_.all().all()) {
        const Fluid* gas = particles_.gas_of(system);
        if (gas == nullptr || !has_trails(system.def())) continue;
        activities[gas->region].is_eventful = true;
        activities[gas->region].widest_voxel = 0;
    }
    for (Fluid& gas : objects_.fluids.all()) {
        if (!gas.paused && !gas.is_liquid()) plan(gas, activities[gas.region], step.dt);
    }
}

}  // namespace brasa::world
