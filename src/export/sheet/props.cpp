#include "export/sheet/props.hpp"

#include <algorithm>
#include <numbers>

#include "export/sheet/looks.hpp"
#include "formats/model/polygon.hpp"
#include "host/file_loader.hpp"
#include "os/paths.hpp"
#include "scene/names.hpp"

namespace brasa::sheet {
namespace {

/// Turns a profile of (radius, height) about Y. With four sides, a radius is half a square's side.
formats::Model lathed(const std::vector<glm::vec2>& profile, uint32_t sides) {
    formats::Model model{.nodes = {{}}};
    const float step = 2 * std::numbers::pi_v<float> / static_cast<float>(sides);
    for (const glm::vec2& point : profile) {
        for (uint32_t side = 0; side < sides; ++side) {
            const float angle = (static_cast<float>(side) + 0.5F) * step;
            const float radius = point.x / std::cos(step / 2);
            model.positions.emplace_back(radius * std::sin(angle), point.y, radius * std::cos(angle));
        }
    }
    for (uint32_t low = 0; low + sides < model.positions.size(); ++low) {
        const uint32_t next = low - low % sides + (low + 1) % sides;
        model.indices.insert(model.indices.end(), {low, next, next + sides, low, next + sides, low + sides});
    }
    return model;
}

formats::Model primitive(const brasa_collider_def& shape) {
    constexpr uint32_t round_sides = 24;
    if (shape.shape == BRASA_SHAPE_CONE)
        return lathed({{0, 0}, {shape.radius, shape.height}, {0, shape.height}}, round_sides);
    if (shape.shape == BRASA_SHAPE_SPHERE || shape.shape == BRASA_SHAPE_CAPSULE) {
        const float half = shape.shape == BRASA_SHAPE_CAPSULE ? shape.height / 2 : 0;
        std::vector<glm::vec2> profile;
        for (const int end : {-1, 1}) {
            for (int i = 0; i <= 6; ++i) {
                const float angle = glm::radians(static_cast<float>(15 * i + (end < 0 ? -90 : 0)));
                profile.emplace_back(shape.radius * std::cos(angle),
                                     shape.radius * std::sin(angle) + half * static_cast<float>(end));
            }
        }
        return lathed(profile, round_sides);
    }
    formats::Model box = lathed({{0, -0.5F}, {0.5F, -0.5F}, {0.5F, 0.5F}, {0, 0.5F}}, 4);
    const glm::vec3 size(shape.size[0], shape.shape == BRASA_SHAPE_PLANE ? 0 : shape.size[1], shape.size[2]);
    for (glm::vec3& position : box.positions) position *= size;
    return box;
}

/// Round shapes are smooth, but for the rim of a cone.
formats::Facing primitive_facing(const formats::Model& model, const brasa_collider_def& shape) {
    formats::Facing facing{std::vector(model.indices.size(), glm::vec3(0)), std::vector<bool>(model.positions.size())};
    if (shape.shape == BRASA_SHAPE_CONE) {
        std::vector<uint32_t> side_or_base(model.indices.size() / 3);
        std::fill(side_or_base.begin() + std::ssize(side_or_base) / 2, side_or_base.end(), 1);
        facing.normals = formats::smooth_normals(model.positions, model.indices, side_or_base);
    } else if (shape.shape == BRASA_SHAPE_SPHERE || shape.shape == BRASA_SHAPE_CAPSULE) {
        const float half = shape.shape == BRASA_SHAPE_CAPSULE ? shape.height / 2 : 0;
        std::ranges::transform(model.indices, facing.normals.begin(), [&](uint32_t vertex) {
            return model.positions[vertex] - glm::vec3(0, std::clamp(model.positions[vertex].y, -half, half), 0);
        });
    }
    return facing;
}

formats::Model primitive_of(const scene::Node& node) {
    return node.geometry.model ? formats::Model() : primitive(std::get<scene::ColliderSettings>(node.record).collider);
}

/// A part goes with the node that holds it, and with any node above that.
bool is_named_by(const formats::Model& model, const formats::Surface& surface, const std::string& pattern) {
    const auto matches = [&](const std::string& name) { return name == pattern || os::matches_pattern(pattern, name); };
    for (auto node = static_cast<int>(surface.node); node >= 0; node = model.nodes[static_cast<size_t>(node)].parent) {
        if (matches(model.nodes[static_cast<size_t>(node)].name)) return true;
    }
    return matches(surface.name);
}

std::vector<bool> hidden_surfaces(const scene::Node& node, const formats::Model& model) {
    const std::vector<formats::Surface>& surfaces = model.appearance.surfaces;
    std::vector<bool> hidden(surfaces.size());
    const scene::Value* list = node.written.find("hide");
    if (list == nullptr) return hidden;
    for (const scene::Value& item : scene::to_list(*list, "hide", "a list of names")) {
        const std::string pattern = scene::to_text(item, "hide");
        bool found = false;
        std::vector<std::string> parts;
        for (size_t i = 0; i < surfaces.size(); ++i) {
            if (is_named_by(model, surfaces[i], pattern)) hidden[i] = found = true;
            if (parts.empty() || parts.back() != surfaces[i].name) parts.push_back(surfaces[i].name);
        }
        if (!found)
            scene::refuse(item.place, "unknown part {}; {}", scene::quote(pattern),
                          scene::suggest(pattern, parts, "parts"));
    }
    return hidden;
}

sprite::Mesh mesh_of(const scene::Node& node, const formats::Model& model, int most_paints) {
    sprite::Mesh::Options options{.hidden = hidden_surfaces(node, model), .most_paints = most_paints};
    if (const auto* collider = std::get_if<scene::ColliderSettings>(&node.record)) {
        options.plain_colour = paint_of(collider->colour);
    } else if (node.gives("colour")) {
        options.plain_colour = paint_of(std::get<scene::ModelSettings>(node.record).colour);
    }
    return {model, formats::posed_positions(model, formats::pose_model(model)), options};
}

}  // namespace

bool is_prop(const scene::Node& node) {
    // A collider that follows a model has that model's triangles.
    const bool is_own_shape = node.is<scene::ColliderSettings>() && (!node.mesh_node || node.geometry.model);
    return is_own_shape || node.is<scene::ModelSettings>();
}

Prop::Prop(const scene::Node& node, int most_paints)
    : primitive_(primitive_of(node)),
      model_(node.geometry.model ? host::file_of(*node.geometry.model) : primitive_),
      mesh_(mesh_of(node, model_, most_paints)) {}

sprite::PlacedMesh Prop::placed(const scene::NodeState& state) const {
    const auto* settings = std::get_if<scene::ModelSettings>(&state.record);
    const auto* solid = std::get_if<scene::ColliderSettings>(&state.record);
    sprite::PlacedMesh result{.mesh = &mesh_};
    result.visible = settings != nullptr ? settings->visible != 0 : solid->visible != 0 && solid->collider.enabled != 0;
    double scale = 1;
    if (&model_ == &primitive_) {
        const formats::Model shape = primitive(solid->collider);
        result.positions = shape.positions;
        result.facing = [shape, def = solid->collider] { return primitive_facing(shape, def); };
    } else {
        const formats::Pose pose = formats::pose_model(model_, state.pose.clip, state.pose.time, /*loop=*/false);
        result.positions = formats::posed_positions(model_, pose);
        result.facing = [this, pose] { return formats::posed_facing(model_, pose); };
        scale = settings != nullptr ? settings->scale : solid->collider.scale;
    }
    for (glm::vec3& position : result.positions) position = state.transform.apply(glm::dvec3(position) * scale);
    result.turn = glm::mat3_cast(state.transform.rotation);
    return result;
}

}  // namespace brasa::sheet
