// All that a context's caller has made, as it stands between steps.
#pragma once

#include "base/defs.hpp"
#include "base/slot_map.hpp"
#include "gas/emitter_shader.hpp"
#include "grid/shape.hpp"

namespace brasa::gas {

class Solver;
struct Gas;

/// One step's part of the caller's interval.
struct Substep {
    float dt;
    float from, to;                ///< from 0 to 1
    const Gas* warming = nullptr;  ///< in a warm-up, the one gas that steps
    double early = 0;              ///< in a warm-up, the seconds that are left of it

    [[nodiscard]] bool includes(const Gas& gas) const;
};

/// An emitter, collider or force.
template <typename Def>
struct Placed {
    Placed(const Def& initial, uint32_t index) : def(initial), slot(index), before(grid::pose_of(initial)) {}

    Def def;
    uint32_t slot;      ///< picks its noise, which so stays the same as others come and go
    grid::Pose before;  ///< at the start of the interval
    double age = 0;     ///< at the start of the step
    bool has_fired = false;

    void visit_state(gpu::StateVisitor& state) {
        vec4 rotation = grid::components(before.rotation);
        state.value("position", before.position);
        state.value("rotation", rotation);
        state.value("scale", before.scale);
        state.value("age", age);
        state.flag("has fired", has_fired);
        before.rotation = grid::to_quat(rotation);
    }
};

struct Gas {
    Gas(const brasa_gas_def& initial, uint32_t index, Solver& home);

    /// What the step's kernels are told of it. `step` is its solver's count.
    [[nodiscard]] Region region_at(uint32_t step, int32_t seed) const;

    /// Moves the box and the wind on to the end of a step.
    void advance(const Substep& substep, uint32_t step);

    /// For a step of its pool that it takes no part in.
    void sit_out();

    brasa_gas_def def;
    uint32_t region;
    Solver* solver;
    glm::dvec3 origin{};  ///< the lattice's, which is the box's low corner at creation
    vec3 first_position, position_before;
    ivec3 offset{}, shift{};  ///< of the box: in all, and in the latest step
    vec3 wind{}, wind_change{};
    double age = 0;
    uint32_t born_at = NOBODY;  ///< its first step
    uint32_t moved_at = 0;
    uint32_t steps_rested = 0;
    uint32_t rest = AWAKE;
    float last_dt = 0, pressure_scale = 0;
    uint32_t colliders_seen = 0;  ///< their revision in its latest step
    bool paused = false;
    bool warned_of_drops = false;

    void visit_state(gpu::StateVisitor& state) {
        state.fixed("voxel size", def.voxel_size);
        state.fixed("voxels", box_voxels(def));
        state.fixed("detail", def.detail);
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
    }
};

struct Objects {
    brasa_world_def world = brasa_default_world_def();
    SlotMap<brasa_gas, Gas> gases{"gas", BRASA_MAX_GASES};
    SlotMap<brasa_emitter, Placed<brasa_emitter_def>> emitters{"emitter", BRASA_MAX_EMITTERS};
    SlotMap<brasa_collider, Placed<brasa_collider_def>> colliders{"collider", BRASA_MAX_COLLIDERS};
    SlotMap<brasa_force, Placed<brasa_force_def>> forces{"force", BRASA_MAX_FORCES};
    SlotMap<brasa_mesh, grid::Mesh> meshes{"mesh", BRASA_MAX_EMITTERS + BRASA_MAX_COLLIDERS};
    SlotMap<brasa_shader, EmitterShader> shaders{"shader", BRASA_MAX_EMITTERS};
};

/// How far noise has scrolled, in textures, after `features` widths. Another `salt` starts it elsewhere.
vec3 noise_drift(double features, uint32_t salt);

}  // namespace brasa::gas
