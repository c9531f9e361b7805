#include "fluid/carriage.hpp"

#include <algorithm>
#include <utility>

namespace brasa::fluid {
namespace {

// A box whose motion changes by more than this in one interval was put in another place, not thrown there.
constexpr double hardest_jolt = 20, hardest_twist = 30;  // m/s, and radians a second

/// Along its axis, and as long as its angle in radians.
glm::dvec3 rotation_vector(glm::dquat turn) {
    if (turn.w < 0) turn = -turn;
    const glm::dvec3 axis(turn.x, turn.y, turn.z);
    const double sine = glm::length(axis);
    return sine > 0 ? axis * (2 * std::atan2(sine, turn.w) / sine) : axis;
}

}  // namespace

void Carriage::aim(const grid::Pose& goal) {
    goal_ = goal;
    has_moved_ = has_moved_ || goal != grid::Pose{centre_};
}

void Carriage::teleport() {
    earlier_ = before_ = goal_;
    motion_ = {};
    acceleration_ = spin_ = spin_rate_ = vec3(0);
}

Placement Carriage::placement_of(const grid::Pose& pose) const {
    const glm::dquat rotation(pose.rotation);
    return {glm::dvec3(pose.position) - rotation * glm::dvec3(centre_), rotation};
}

grid::Pose Carriage::relative(grid::Pose pose, float share) const {
    const grid::Pose box = grid::blend(before_, goal_, share);
    pose.position = centre_ + glm::conjugate(box.rotation) * (pose.position - box.position);
    pose.rotation = glm::conjugate(box.rotation) * pose.rotation;
    return pose;
}

void Carriage::begin_interval(const Placement& space, double seconds) {
    if (seconds <= 0) return teleport();
    Motion now{.position = space.position + space.rotation * glm::dvec3(goal_.position) * space.scale,
               .rotation = space.rotation * glm::dquat(goal_.rotation),
               .intervals = std::min<uint64_t>(motion_.intervals + 1, 2)};
    if (motion_.intervals > 0) {
        now.velocity = (now.position - motion_.position) / seconds;
        if (now.rotation != motion_.rotation)
            now.spin = rotation_vector(now.rotation * glm::conjugate(motion_.rotation)) / seconds;
    }
    const bool has_leapt = (motion_.intervals == 2 && glm::distance(now.velocity, motion_.velocity) > hardest_jolt) ||
                           glm::distance(now.spin, motion_.spin) > hardest_twist;
    const glm::dquat to_box = glm::conjugate(now.rotation);
    const double rate = motion_.intervals == 2 && !has_leapt ? 1 / seconds : 0;
    acceleration_ = to_box * (now.velocity - motion_.velocity) * (rate / space.scale);
    spin_rate_ = to_box * (now.spin - motion_.spin) * rate;
    spin_ = has_leapt ? glm::dvec3(0) : to_box * now.spin;
    if (has_leapt) now.intervals = 1;
    motion_ = now;
}

void Carriage::end_interval() {
    earlier_ = std::exchange(before_, goal_);
}

vec3 Carriage::felt_gravity(vec3 in_def_space) const {
    return (has_moved_ ? glm::conjugate(goal_.rotation) * in_def_space : in_def_space) - acceleration_;
}

void Carriage::move_origin(const glm::dvec3& by, bool is_in_world) {
    motion_.position += by;
    if (!is_in_world) return;
    for (vec3* point : {&centre_, &earlier_.position, &before_.position, &goal_.position})
        *point = glm::dvec3(*point) + by;
}

void Carriage::visit_state(gpu::StateVisitor& state, std::optional<vec3> centre) {
    if (state.restores()) {
        centre_ = centre.value_or(centre_);
        aim(goal_);
        teleport();
    }
    if (!state.has("box motion", true)) return;
    vec4 rotation = grid::components(before_.rotation);
    state.value("box motion", motion_);
    state.value("box position", before_.position);
    state.value("box rotation", rotation);
    state.flag("box has moved", has_moved_);
    before_.rotation = grid::to_quat(rotation);
    if (!state.restores()) return;
    if (!centre) goal_.position = earlier_.position = centre_ = before_.position;
    aim(goal_);
}

}  // namespace brasa::fluid
