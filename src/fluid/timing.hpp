// What objects do in a step: which gases they meet, when they are on, and where and how fast they go.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::fluid {

/// How long an emitter that fires once expands for, whatever the step.
constexpr float once_seconds = 1.0F / 60;

/// An emitter or force keeps its target's time, or with none the world's, which stands still in a warm-up, and while
/// gases of another speed step.
template <typename Def>
bool keeps_time(const Objects& objects, const Def& def, const Substep& substep) {
    const Fluid* target = objects.fluids.find(def.target);
    return target != nullptr ? substep.includes(*target) : substep.warming == nullptr && substep.speed == 1;
}

/// Whether it is enabled, and its target is not gone.
template <typename Def>
bool is_active(const Objects& objects, const Def& def) {
    return def.enabled != 0 && (is_none(def.target) || objects.fluids.find(def.target) != nullptr);
}

/// Whether an emitter, collider or force acts on a gas.
template <typename Def>
bool meets(const Objects& objects, const Fluid& fluid, const Def& def) {
    return is_none(def.target) ? !fluid.own_space : objects.fluids.find(def.target) == &fluid;
}

/// The most that an emitter's own velocity and outward speed add up to.
inline float jet_speed_of(const brasa_emitter_def& def) {
    return glm::length(glm::make_vec3(def.velocity)) + std::abs(def.outward_speed);
}

/// Of an emitter's shape along its own axes. A mesh emits from a shell, which is as thin as the voxels allow.
inline vec3 thickness_of(const brasa_emitter_def& def) {
    return def.shape == BRASA_SHAPE_MESH ? vec3(0) : grid::extent_of(grid::outline_of(def));
}

/// The seconds for which it is on, between two times that count from the step's start.
template <typename Def>
double time_on_between(const Placed<Def>& placed, double from, double to) {
    return std::min<double>(placed.age + to, placed.def.stop) - std::max<double>(placed.age + from, placed.def.start);
}

/// Ages are sums of rounded steps, so a start on a step's edge may fall this share of a step inside the one before.
constexpr double step_slack = 1e-3;

/// The seconds of a step or substep for which an emitter or force is on.
template <typename Def>
float time_on(const Objects& objects, const Placed<Def>& placed, const Substep& substep) {
    const Def& def = placed.def;
    if (!is_active(objects, def)) return 0;
    bool fires_once = false;
    if constexpr (requires { def.once; }) fires_once = def.once != 0;
    if (!keeps_time(objects, def, substep)) {
        return !fires_once && is_none(def.target) && placed.age >= def.start && placed.age < def.stop ? substep.dt : 0;
    }
    if (fires_once && placed.has_fired) return 0;
    if (time_on_between(placed, 0, substep.step_seconds()) <= step_slack * substep.step_seconds()) return 0;
    const double on = time_on_between(placed, substep.elapsed(), substep.elapsed() + substep.dt);
    return on > step_slack * substep.dt ? static_cast<float>(on) : 0;
}

/// Its poses at the start and the end of a step or substep.
template <typename Def>
std::array<grid::Pose, 2> poses_in(const Placed<Def>& placed, const Substep& substep) {
    const grid::Pose goal = grid::pose_of(placed.def);
    return {grid::blend(placed.before, goal, substep.from), grid::blend(placed.before, goal, substep.to)};
}

/// The space that it sweeps, with `margin` metres to spare. For a liquid whose box has moved, which is `carried` or its
/// target, that is in the lattice's space, and is for that liquid alone.
template <typename Def>
Shape sweep_of(const Objects& objects, const Placed<Def>& placed, const Substep& substep, float margin,
               const Fluid* carried = nullptr) {
    const Fluid* target = carried != nullptr ? carried : objects.fluids.find(placed.def.target);
    auto [before, after] = poses_in(placed, substep);
    if (target != nullptr && target->carriage.has_moved()) {
        before = target->carriage.relative(before, substep.from);
        after = target->carriage.relative(after, substep.to);
    }
    Shape shape = grid::sweep_shape(grid::outline_of(placed.def, mesh_of(objects, placed.def)), before, after, margin,
                                    substep.to - substep.from);
    if (target != nullptr) shape.region = target->region;
    return shape;
}

/// Whether it is a liquid that needs its own copy of each shape in the world.
inline bool is_carried_in_world(const Fluid& fluid) {
    return fluid.carriage.has_moved() && !fluid.own_space;
}

}  // namespace brasa::fluid
