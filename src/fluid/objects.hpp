// All that a context's caller has made, as it stands between steps.
#pragma once

#include "base/defs.hpp"
#include "base/placement.hpp"
#include "base/slot_map.hpp"
#include "brasa/brasa_level.h"
#include "fluid/brick_use.hpp"
#include "fluid/carriage.hpp"
#include "fluid/emitter_shader.hpp"
#include "fluid/fluid_data.h"
#include "grid/shape.hpp"

namespace brasa::fluid {

class Solver;
struct Fluid;

/// One step's part of the caller's interval, or a substep of that for the gases that take `count` of them.
struct Substep {
    float dt;
    float from, to;                  ///< from 0 to 1
    const Fluid* warming = nullptr;  ///< in a warm-up, the one gas that steps
    double early = 0;                ///< in a warm-up, the seconds that are left of it when the step starts
    int index = 0, count = 0;        ///< a count of 0 is the whole step, for all gases
    float speed = 1;                 ///< outside a warm-up, only the gases of this speed step

    [[nodiscard]] bool includes(const Fluid& fluid) const;

    /// Whether the gas leaves it out, and its objects and particles go on without it.
    [[nodiscard]] bool passes_over(const Fluid& fluid) const;

    /// For a gas that it includes.
    [[nodiscard]] float seconds_for(const Fluid& fluid) const;

    /// Of a whole step.
    [[nodiscard]] Substep part(int part_index, int part_count) const;

    /// Seconds from the step's start to this one's, and to the step's end.
    [[nodiscard]] double elapsed() const { return static_cast<double>(dt) * index; }
    [[nodiscard]] double step_seconds() const { return static_cast<double>(dt) * std::max(count, 1); }
};

/// Picks the noise of an object that is made at that place, so that copies of an effect differ, and no other effect has
/// a say.
uint32_t noise_key_at(vec3 position);

/// An emitter, collider or force.
template <typename Def>
struct Placed {
    explicit Placed(const Def& initial)
        : def(initial), before(grid::pose_of(initial)), noise_key(noise_key_at(before.position)) {}

    Def def;
    grid::Pose before;  ///< at the start of the interval
    uint32_t noise_key;
    double age = 0;  ///< at the start of the step
    bool has_fired = false;
    uint64_t started_in = 0;  ///< the recording that holds its first step

    void visit_state(gpu::StateVisitor& state, uint32_t slot) {
        vec4 rotation = grid::components(before.rotation);
        state.value("position", before.position);
        state.value("rotation", rotation);
        state.value("scale", before.scale);
        state.value("age", age);
        state.flag("has fired", has_fired);
        before.rotation = grid::to_quat(rotation);
        if (state.format() >= 2) {
            state.value("extent", before.extent);
            state.value("noise key", noise_key);
        } else if (state.restores()) {
            before.extent = grid::pose_of(def).extent;
            noise_key = slot;
        }
    }
};

/// How fast a gas moves, and the substeps that it takes for that.
struct Pace {
    float driven_speed = 0;    ///< the most that objects have lately given it; it fades
    float measured_speed = 0;  ///< the latest from the device; 0 if that needs no substeps
    uint32_t pending = 0;      ///< a bit for each of SpeedMeter's frames that will tell of it
    int32_t substeps = 1;      ///< of its latest step, with all that a step does
    int32_t inner = 1;         ///< what a liquid cuts each of those into
    uint32_t capped_steps = 0;
};

/// A gas's part in a step of a game's frame. No saved state holds it.
struct Turn {
    bool skips = false;
    bool sleeps = false;  ///< it skips, and its time stands still
    bool has_waited = false;
    bool wants_coarse = false;
    float owed = 0;         ///< the seconds that it has skipped
    float stretch = 1;      ///< its step, with those, over the frame's
    float period = 0;       ///< the seconds that it would like a step to last
    uint64_t settings = 0;  ///< of its def and of those that touch it, as last seen
    double calm_since = 0;  ///< its age at the latest change
    float wait = 0;         ///< the seconds until it may turn coarse
    float patience = 0;     ///< what that starts from

    vec4 ball{};  ///< of a gas that sleeps: the centre and radius of where it matters to a picture, in the world

    /// Where its bricks lately began and ended, in the voxels of its def, if it has no box.
    std::optional<std::array<ivec3, 2>> extent;
};

/// Where a fluid that lives in its own space is in the world.
struct OwnSpace {
    Placement now, before;
    uint64_t set_in = 0;  ///< the frame; `before` is from an earlier one
};

/// One gas or liquid.
struct Fluid {
    Fluid(const brasa_gas_def& initial, uint32_t index, Solver& home);

    /// What the step's kernels are told of it. `step` is its solver's count.
    [[nodiscard]] Region region_at(uint32_t step, int32_t seed) const;

    /// Moves the box and the wind on to the end of a step.
    void advance(const Substep& substep, uint32_t step);

    /// Gives it voxels of twice its def's size, or its def's again, from a step that it is about to advance to.
    void rescale(bool coarse, uint32_t step);

    [[nodiscard]] bool rescales_in(uint32_t step) const { return formerly_born_at != NOBODY && born_at == step; }

    /// After the recording that held its latest change of voxels was discarded.
    void undo_rescale();

    /// Its voxels' size over its def's.
    [[nodiscard]] int coarseness() const { return is_coarse ? 2 : 1; }
    [[nodiscard]] float voxel_size() const { return def.voxel_size * static_cast<float>(coarseness()); }

    /// The finer of that and what its next step will have.
    [[nodiscard]] float planned_voxel_size() const { return turn.wants_coarse ? voxel_size() : def.voxel_size; }

    /// For a step of its pool that it takes no part in.
    void sit_out();

    [[nodiscard]] bool is_liquid() const;

    /// Its seconds in one of the host's, as things stand.
    [[nodiscard]] float time_rate() const { return paused || turn.sleeps ? 0 : speed; }

    /// Whether a shape acts on it, going by the shape's target alone.
    [[nodiscard]] bool meets(const Shape& shape) const {
        return shape.region == region || (shape.region == NOBODY && !is_apart());
    }

    /// Whether its lattice's space is not the world.
    [[nodiscard]] bool is_apart() const { return own_space || carriage.has_moved(); }

    /// From that space to the world.
    [[nodiscard]] Placement to_world() const;

    /// In that space: its box, or else its bricks as the host last heard of them, if it has.
    [[nodiscard]] std::optional<grid::Bounds> bounds() const;

    /// Before its first step. A gas with no box has its floor, if any, at that height of the world or at 0 in its own
    /// space, unless it has `own_floor`.
    void place_floor(double height);

    /// In its lattice's space.
    [[nodiscard]] vec3 gravity(const brasa_world_def& world) const;

    brasa_gas_def def;  ///< of a liquid, only its walls, and its box as it stood at creation
    uint32_t region;
    Solver* solver;
    std::optional<OwnSpace> own_space;
    glm::dvec3 origin{};  ///< the lattice's, which is the box's low corner at creation
    vec3 first_position, position_before;
    Carriage carriage{first_position};  ///< only a liquid's ever moves
    ivec3 offset{}, shift{};            ///< of the box: in all, and in the latest step
    vec3 wind{}, wind_change{};
    double age = 0;
    uint32_t born_at = NOBODY;              ///< its first step with the voxels that it has
    uint32_t formerly_born_at = NOBODY;     ///< with the voxels before those, if it has had others
    std::array<uint64_t, 2> rescaled_in{};  ///< the recordings of its latest change of voxels, and of the one before
    uint32_t moved_at = 0;
    uint32_t steps_rested = 0;
    uint32_t rest = AWAKE;
    float last_dt = 0, pressure_scale = 0;
    uint32_t colliders_seen = 0;  ///< their revision in its latest step
    Pace pace;
    Turn turn;
    BrickUse brick_use;
    uint32_t cycles_for_emitters = 1;
    uint64_t started_in = 0;  ///< the recording that holds its first step
    uint32_t dye = DYE_NONE;
    uint64_t dyed_in = 0;  ///< the recording in which that started
    float speed = 1;
    bool paused = false;
    bool is_coarse = false;
    bool warned_of_drops = false, warned_of_open_air = false;

    void visit_state(gpu::StateVisitor& state) {
        state.fixed("voxel size", def.voxel_size);
        state.fixed("voxels", box_voxels(def));
        state.fixed("detail", def.detail);
        if (def.variable_density != 0) state.fixed("variable density", def.variable_density);
        state.value("origin", origin);
        state.value("first position", first_position);
        state.value("position", position_before);
        state.value("offset", offset);
        state.value("shift", shift);
        state.value("wind", wind);
        state.value("wind change", wind_change);
        state.value("age", age);
        state.value("born at", born_at);
        state.value("moved at", moved_at);
        state.value("steps rested", steps_rested);
        state.value("rest", rest);
        state.value("last dt", last_dt);
        state.value("pressure scale", pressure_scale);
        state.flag("paused", paused);
        const bool coarse = state.has("is coarse", is_coarse) && state.flag("is coarse", is_coarse);
        bool has_dye = dye != DYE_NONE;
        has_dye = state.has("has dye", has_dye) && state.flag("has dye", has_dye);
        if (state.restores()) {
            dye = has_dye ? DYE_CARRIED : DYE_NONE;
            dyed_in = state.restoring()->serial();
        }
        if (state.format() >= 2) {
            state.value("pace", pace);
        } else if (state.restores()) {
            pace = {};
        }
        if (is_liquid()) carriage.visit_state(state, has_box(def) ? std::optional(first_position) : std::nullopt);
        if (!state.restores()) return;
        if (is_liquid() && has_box(def)) std::copy_n(glm::value_ptr(first_position), 3, def.position);
        turn = {};
        is_coarse = coarse;
        formerly_born_at = NOBODY;
        rescaled_in = {};
    }
};

/// One more picture of a gas.
struct Copy {
    brasa_gas gas;
    Placement place;  ///< of the gas's own space, or of the world if it has none
};

struct Objects {
    brasa_world_def world = brasa_default_world_def();
    double floor_height = 0;  ///< it moves with all else when the origin does
    SlotMap<brasa_gas, Fluid> fluids{"gas", BRASA_MAX_GASES};
    SlotMap<brasa_emitter, Placed<brasa_emitter_def>> emitters{"emitter", BRASA_MAX_EMITTERS};
    SlotMap<brasa_collider, Placed<brasa_collider_def>> colliders{"collider", BRASA_MAX_COLLIDERS};
    SlotMap<brasa_force, Placed<brasa_force_def>> forces{"force", BRASA_MAX_FORCES};
    SlotMap<brasa_mesh, grid::Mesh> meshes{"mesh", BRASA_MAX_EMITTERS + BRASA_MAX_COLLIDERS};
    SlotMap<brasa_shader, EmitterShader> shaders{"shader", BRASA_MAX_EMITTERS};
    SlotMap<brasa_copy, Copy> copies{"copy", BRASA_MAX_COPIES};
};

/// Moves all that is in the world, at once. What lives in a space of its own stays where it is in that.
void move_all(Objects& objects, const glm::dvec3& by);

/// Whether an emitter, collider, force or probe is in the world, and not in its target's own space.
template <typename Def>
bool is_in_world(const Objects& objects, const Def& def) {
    const Fluid* target = objects.fluids.find(def.target);
    return target == nullptr || !target->own_space;
}

/// Each emitter, collider and force.
template <typename Visit>
void for_each_placed(Objects& objects, const Visit& visit) {
    for (auto& placed : objects.emitters.all()) visit(placed);
    for (auto& placed : objects.colliders.all()) visit(placed);
    for (auto& placed : objects.forces.all()) visit(placed);
}

/// Null unless its shape is a mesh.
template <typename AnyObjects, typename Def>
auto* mesh_of(AnyObjects& objects, const Def& def) {
    brasa_mesh handle{};
    if constexpr (requires { def.mesh; }) handle = def.mesh;
    return def.shape == BRASA_SHAPE_MESH ? &objects.meshes.at(handle) : nullptr;
}

/// Puts an object where it is set to be, so that it does not move there.
template <typename Def>
void teleport(Objects& objects, Placed<Def>& placed) {
    placed.before = grid::pose_of(placed.def);
    if (grid::Mesh* mesh = mesh_of(objects, placed.def)) mesh->end_interval();
}

/// Whether a box has two walls that face each other, along each axis.
glm::bvec3 walled_axes(const brasa_gas_def& def);

/// The wind outside it, which cannot blow between two walls.
vec3 open_air_wind(const brasa_gas_def& def);

/// How far noise has scrolled, in textures, after `features` widths. Another `salt` starts it elsewhere.
vec3 noise_drift(double features, uint32_t salt);

}  // namespace brasa::fluid
