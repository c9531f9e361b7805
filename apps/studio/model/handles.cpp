#include "model/handles.hpp"

#include <algorithm>

#include "model/sections.hpp"
#include "model/wireframes.hpp"

namespace brasa::studio {
namespace {

using glm::dvec2, glm::dvec3;

dvec3 vector_of(const Triple& value) {
    return {value[0], value[1], value[2]};
}

Triple rounded(const dvec3& vector, double step) {
    const dvec3 near = glm::round(vector / step) * step;
    return {near.x, near.y, near.z};
}

double power_of_ten_under(double value) {
    return std::pow(10.0, std::floor(std::log10(value)));
}

double distance_to_line(dvec2 point, dvec2 from, dvec2 to) {
    const double share = glm::dot(point - from, to - from) / std::max(glm::dot(to - from, to - from), 1e-9);
    return glm::distance(point, glm::mix(from, to, std::clamp(share, 0.0, 1.0)));
}

/// The Euler angles nearest to `before` that give the same rotation, so that a keyframed spin keeps its whole turns.
dvec3 nearest_to(const dvec3& before, const dvec3& angles) {
    const auto unwound = [&](const dvec3& some) { return some + 360.0 * glm::round((before - some) / 360.0); };
    const dvec3 plain = unwound(angles), flipped = unwound({angles.x + 180, 180 - angles.y, angles.z + 180});
    return glm::distance(plain, before) <= glm::distance(flipped, before) ? plain : flipped;
}

}  // namespace

Gizmo::Gizmo(const Entry& entry, const scene::Scene& scene, const scene::NodeState& state, double time, Tool tool,
             const Projector& view, double length)
    : own_(state.transform),
      frame_(entry.is({"gas", "volume", "effect"}) ? glm::dquat(1, 0, 0, 0) : state.parent.rotation),
      time_(time),
      tool_(tool),
      view_(view),
      length_(length) {
    if (entry.table->stands_alone) return;
    const std::vector<Setting> all = settings_of(entry, &scene, time);
    for (const Section& section : sections_of(entry, all)) {
        for (const Setting* setting : section.settings) {
            // Changing a volume's size would load it again, so its handles change `scale`. A gas may have no size.
            if (setting->key() != "size" || (setting->value != Triple{} && !entry.is({"volume"})))
                settings_.push_back(*setting);
        }
    }
    if (entry.is({"row"})) own_.position = vector_of(find_setting(settings_, "position")->value);
}

dvec3 Gizmo::direction(int axis) const {
    dvec3 unit(0);
    unit[axis] = 1;
    return tool_ == Tool::scale ? own_.rotation * unit : unit;
}

std::vector<const Setting*> Gizmo::changed_by(int axis) const {
    std::vector<const char*> keys{"position"};
    if (tool_ == Tool::turn) keys = {"rotation", "direction"};
    if (tool_ == Tool::turn && axis == Handle::middle) keys = {};
    if (tool_ == Tool::scale) keys = {"size", "scale", "radius", "height"};
    // The `size` of particles is each one's own, and not their shape's.
    if (tool_ == Tool::scale && find_setting(settings_, "size_variation") != nullptr) keys.front() = "sides";
    if (tool_ == Tool::scale && axis != Handle::middle && find_setting(settings_, "height") != nullptr)
        keys = {axis == 1 ? "height" : "radius"};
    std::vector<const Setting*> changed;
    for (const char* key : keys) {
        if (const Setting* setting = find_setting(settings_, key)) changed.push_back(setting);
    }
    return changed;
}

std::vector<Handle> Gizmo::handles() const {
    std::vector<Handle> handles;
    if (!view_.pixel_of(own_.position)) return handles;
    const double metres = length_ * view_.metres_per_pixel(own_.position);
    for (int axis = 0; axis <= Handle::middle; ++axis) {
        if (changed_by(axis).empty()) continue;
        std::vector<dvec3> points{own_.position};
        if (tool_ == Tool::turn) {
            points = circle(own_.position, direction(axis), 0.8 * metres);
        } else if (axis != Handle::middle) {
            // Along an axis that points at the camera, a drag of one pixel would move the node far away.
            if (std::abs(glm::dot(direction(axis), view_.ray_through(*view_.pixel_of(own_.position)).direction)) > 0.98)
                continue;
            points.push_back(own_.position + metres * direction(axis));
        }
        Handle handle{.axis = axis};
        for (const dvec3& point : points) {
            if (const auto pixel = view_.pixel_of(point)) handle.pixels.push_back(*pixel);
        }
        if (handle.pixels.size() == points.size()) handles.push_back(std::move(handle));
    }
    return handles;
}

std::optional<int> Gizmo::handle_at(dvec2 pixel, double reach) const {
    std::optional<int> nearest;
    double least = reach;
    for (const Handle& handle : handles()) {
        if (handle.axis == Handle::middle && glm::distance(pixel, handle.pixels[0]) < 1.3 * reach) return handle.axis;
        for (size_t i = 1; i < handle.pixels.size(); ++i) {
            const double distance = distance_to_line(pixel, handle.pixels[i - 1], handle.pixels[i]);
            if (distance < least) nearest = handle.axis;
            least = std::min(least, distance);
        }
    }
    return nearest;
}

/// Metres along an axis, to where it passes nearest to a pixel's ray.
double Gizmo::along(int axis, dvec2 pixel) const {
    const Ray ray = view_.ray_through(pixel);
    const dvec3 offset = ray.origin - own_.position;
    const double cosine = glm::dot(direction(axis), ray.direction);
    return (glm::dot(offset, direction(axis)) - cosine * glm::dot(offset, ray.direction)) /
           std::max(1 - cosine * cosine, 1e-3);
}

Triple Gizmo::moved(const Triple& position, int axis, dvec2 from, dvec2 to, bool snaps) const {
    const double pixel = view_.metres_per_pixel(own_.position);
    const dvec3 shift = axis == Handle::middle
                            ? pixel * ((to.x - from.x) * view_.right() - (to.y - from.y) * view_.up())
                            : (along(axis, to) - along(axis, from)) * direction(axis);
    const dvec3 own_shift = glm::conjugate(frame_) * shift;
    Triple result = rounded(vector_of(position) + own_shift, power_of_ten_under(snaps ? 100 * pixel : pixel));
    for (int i = 0; i < 3; ++i) {
        if (std::abs(own_shift[i]) < 1e-9) result[static_cast<size_t>(i)] = position[static_cast<size_t>(i)];
    }
    return result;
}

Triple Gizmo::turned(const Setting& setting, int axis, dvec2 from, dvec2 to, bool snaps) const {
    const dvec2 centre = view_.pixel_of(own_.position).value_or(dvec2(0));
    const double facing = glm::dot(direction(axis), view_.ray_through(centre).direction);
    const auto bearing = [&](dvec2 pixel) { return std::atan2(pixel.y - centre.y, pixel.x - centre.x); };
    double degrees = std::copysign(1.0, facing) * glm::degrees(bearing(to) - bearing(from));
    if (std::abs(facing) < 0.35) {
        // Seen from its edge a ring is a line, and its near side follows the mouse.
        const dvec3 way = glm::cross(view_.forward(), direction(axis));
        const dvec2 on_screen = glm::normalize(dvec2(glm::dot(way, view_.right()), -glm::dot(way, view_.up())));
        degrees = glm::degrees(glm::dot(to - from, on_screen) / (0.8 * length_));
    }
    if (snaps) degrees = 15 * std::round(degrees / 15);
    const glm::dquat turn = glm::angleAxis(glm::radians(degrees), glm::conjugate(frame_) * direction(axis));
    const dvec3 before = vector_of(setting.value);
    if (setting.key() == "direction") return rounded(turn * before, 0.001);
    return rounded(nearest_to(before, to_angles(turn * glm::dquat(glm::radians(before)))), 0.1);
}

Triple Gizmo::scaled(const Setting& setting, int axis, dvec2 from, dvec2 to, bool snaps) const {
    const double metres = length_ * view_.metres_per_pixel(own_.position);
    double factor = axis == Handle::middle ? std::exp2((to.x - from.x - to.y + from.y) / length_)
                                           : 1 + (along(axis, to) - along(axis, from)) / metres;
    factor = snaps ? std::max(std::round(4 * factor) / 4, 0.25) : std::max(factor, 0.02);
    Triple result = setting.value;
    for (size_t i = 0; i < result.size(); ++i) {
        const bool is_other_side =
            setting.param.type == BRASA_PARAM_VECTOR && axis != Handle::middle && static_cast<size_t>(axis) != i;
        if (is_other_side || result[i] <= 0) continue;
        result[i] = rounded(dvec3(result[i] * factor), power_of_ten_under(result[i] * factor) / 100)[0];
    }
    return result;
}

std::string Gizmo::dragged(const std::string& text, int axis, dvec2 from, dvec2 to, bool snaps) const {
    std::string changed = text;
    for (const Setting* setting : changed_by(axis)) {
        const Triple value = tool_ == Tool::move   ? moved(setting->value, axis, from, to, snaps)
                             : tool_ == Tool::turn ? turned(*setting, axis, from, to, snaps)
                                                   : scaled(*setting, axis, from, to, snaps);
        changed = with_value(changed, *setting, value, time_);
    }
    return changed;
}

}  // namespace brasa::studio
