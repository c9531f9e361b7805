#include "model/wireframes.hpp"

#include <algorithm>
#include <numbers>

#include "scene/framing.hpp"
#include "scene/volume_node.hpp"

namespace brasa::studio {
namespace {

using glm::dvec3;
using scene::Bounds, scene::load_vector;

constexpr double whole_turn = 2 * std::numbers::pi;

/// Draws in a node's own space.
struct Pen {
    Wireframe& frame;
    scene::Transform place;

    void line(const dvec3& from, const dvec3& to) const {
        frame.lines.emplace_back(place.apply(from), place.apply(to));
    }

    void ring(const dvec3& centre, const dvec3& axis, double radius) const {
        const std::vector<dvec3> points = circle(centre, axis, radius, 32);
        for (size_t i = 1; i < points.size(); ++i) line(points[i - 1], points[i]);
    }

    void box(const Bounds& bounds) const {
        const std::array<dvec3, 8> corners = bounds.corners();
        for (unsigned corner = 0; corner < corners.size(); ++corner) {
            for (const unsigned axis : {1U, 2U, 4U}) {
                if ((corner & axis) == 0) line(corners[corner], corners[corner | axis]);
            }
        }
    }

    void box(const dvec3& size) const {
        if (size != dvec3(0)) box(Bounds::around({}, size / 2.0));
    }

    /// A tube along Y. Where `round`, each end is a half sphere.
    void tube(double bottom, double bottom_radius, double top, double top_radius, bool round) const {
        ring({0, bottom, 0}, {0, 1, 0}, bottom_radius);
        if (top != bottom) ring({0, top, 0}, {0, 1, 0}, top_radius);
        for (const dvec3& side : {dvec3(1, 0, 0), dvec3(-1, 0, 0), dvec3(0, 0, 1), dvec3(0, 0, -1)}) {
            line(side * bottom_radius + dvec3(0, bottom, 0), side * top_radius + dvec3(0, top, 0));
            constexpr int pieces = 8;
            const auto arc = [&](int piece, double y, double way) {
                const double angle = whole_turn / 4 * piece / pieces;
                return top_radius * std::cos(angle) * side + dvec3(0, y + way * top_radius * std::sin(angle), 0);
            };
            for (int piece = 0; round && piece < pieces; ++piece) {
                line(arc(piece, top, 1), arc(piece + 1, top, 1));
                line(arc(piece, bottom, -1), arc(piece + 1, bottom, -1));
            }
        }
    }

    template <typename Def>
    void shape(const Def& def, const float* sides) const {
        const double radius = def.radius, height = def.height;
        const dvec3 size = load_vector(sides);
        if (def.shape == BRASA_SHAPE_SPHERE) tube(0, radius, 0, radius, true);
        if (def.shape == BRASA_SHAPE_CAPSULE) tube(-height / 2, radius, height / 2, radius, true);
        if (def.shape == BRASA_SHAPE_CONE) tube(0, 0, height, radius, false);
        if (def.shape == BRASA_SHAPE_PLANE) box(size * dvec3(1, 0, 1));
        if (def.shape == BRASA_SHAPE_BOX || def.shape == BRASA_SHAPE_SHADER) box(size);
    }

    /// The bounds of the rest pose, cached for each model: posing a character in every frame would be slow.
    void model(const std::shared_ptr<const scene::Model>& model, double scale) const {
        static std::vector<std::pair<std::weak_ptr<const scene::Model>, Bounds>> known;
        if (!model) return;
        std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
        auto found = std::ranges::find_if(known, [&](const auto& entry) { return entry.first.lock() == model; });
        if (found == known.end()) found = known.emplace(known.end(), model, scene::rest_bounds(*model));
        if (!found->second.empty()) box(Bounds{found->second.low * scale, found->second.high * scale});
    }
};

/// Returns whether the node has a position.
bool draw(const Pen& pen, const scene::Node& node, const scene::Record& record) {
    if (node.is<brasa_gas_def>() || node.is<brasa_liquid_def>()) {
        const dvec3 size = load_vector(scene::simulated_box(record).size);
        pen.box(size);
        return size != dvec3(0);
    }
    if (const auto* emitter = std::get_if<brasa_emitter_def>(&record)) {
        pen.shape(*emitter, emitter->size);
        pen.model(node.geometry.model, emitter->scale);
    } else if (const auto* solid = std::get_if<scene::ColliderSettings>(&record)) {
        pen.shape(solid->collider, solid->collider.size);
        pen.model(node.geometry.model, solid->collider.scale);
    } else if (const auto* force = std::get_if<brasa_force_def>(&record)) {
        pen.shape(*force, force->size);
        pen.frame.is_everywhere = force->shape == BRASA_SHAPE_EVERYWHERE;
    } else if (const auto* particles = std::get_if<brasa_particles_def>(&record)) {
        if (particles->from_fire != 0) return false;
        pen.shape(*particles, particles->sides);
    } else if (const auto* model = std::get_if<scene::ModelSettings>(&record)) {
        pen.model(node.geometry.model, model->scale);
    } else if (const auto* volume = std::get_if<scene::VolumeSettings>(&record)) {
        pen.box(load_vector(volume->size.data()) * static_cast<double>(volume->volume.scale));
    } else if (const auto* light = std::get_if<brasa_light_def>(&record)) {
        if (light->type != BRASA_LIGHT_POINT) pen.frame.heading = load_vector(light->direction);
        pen.frame.is_everywhere = light->type == BRASA_LIGHT_DIRECTIONAL;
        return !node.is_default && light->type != BRASA_LIGHT_AMBIENT && light->type != BRASA_LIGHT_ENVIRONMENT;
    } else {
        return node.is<scene::EffectSettings>();
    }
    return true;
}

/// A point is in the convex hull of others unless they all lie to one side of it.
bool is_in_hull(std::span<const glm::dvec2> points, glm::dvec2 point) {
    std::vector<double> angles;
    angles.reserve(points.size());
    for (const glm::dvec2& other : points) angles.push_back(std::atan2(other.y - point.y, other.x - point.x));
    std::ranges::sort(angles);
    double widest_gap = angles.front() + whole_turn - angles.back();
    for (size_t i = 1; i < angles.size(); ++i) widest_gap = std::max(widest_gap, angles[i] - angles[i - 1]);
    return widest_gap < whole_turn / 2;
}

}  // namespace

std::vector<dvec3> circle(const dvec3& centre, const dvec3& axis, double radius, int count) {
    const dvec3 first = glm::normalize(glm::cross(axis, std::abs(axis.y) < 0.9 ? dvec3(0, 1, 0) : dvec3(1, 0, 0)));
    const dvec3 second = glm::cross(axis, first);
    std::vector<dvec3> points;
    for (int i = 0; i <= count; ++i) {
        const double angle = whole_turn * i / count;
        points.push_back(centre + radius * (std::cos(angle) * first + std::sin(angle) * second));
    }
    return points;
}

std::vector<Wireframe> wireframes_of(const scene::Scene& scene, std::span<const scene::NodeState> states) {
    std::vector<Wireframe> frames;
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        const scene::Node& node = scene.nodes[i];
        Wireframe frame{node.name, scene::table_of(node.record).name, states[i].transform.position};
        if (node.in_scene && draw({frame, states[i].transform}, node, states[i].record))
            frames.push_back(std::move(frame));
    }
    return frames;
}

std::vector<std::string> nodes_under(std::span<const Wireframe> frames, const Projector& view, glm::dvec2 pixel,
                                     double reach) {
    std::vector<std::pair<double, std::string>> hits;
    for (const Wireframe& frame : frames) {
        if (frame.is_everywhere) continue;
        std::vector<glm::dvec2> points;
        Bounds extent;
        for (const auto& [from, to] : frame.lines) {
            for (const auto& point : {view.pixel_of(from), view.pixel_of(to)}) {
                if (point) extent.add(dvec3(points.emplace_back(*point), 0));
            }
        }
        const double size = points.empty() ? 0 : glm::length(extent.size());
        const std::optional<glm::dvec2> centre = view.pixel_of(frame.centre);
        const bool is_near = centre && glm::distance(*centre, pixel) <= reach;
        if (is_near || (!points.empty() && is_in_hull(points, pixel))) hits.emplace_back(size, frame.node);
    }
    std::ranges::sort(hits);
    std::vector<std::string> names;
    for (const auto& [size, name] : hits) {
        if (std::ranges::find(names, name) == names.end()) names.push_back(name);
    }
    return names;
}

}  // namespace brasa::studio
