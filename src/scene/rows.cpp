#include "scene/rows.hpp"

#include <algorithm>
#include <map>

#include "scene/evaluate.hpp"
#include "scene/framing.hpp"

namespace brasa::scene {
namespace {

/// The volume or model at the end of a chain of rows.
size_t original_of(const Scene& scene, size_t node) {
    while (scene.nodes[node].input) node = *scene.nodes[node].input;
    return node;
}

double width_of(const Node& node) {
    if (const auto* volume = std::get_if<VolumeSettings>(&node.record)) return volume->size[0] * volume->volume.scale;
    return rest_bounds(*node.geometry.model).size().x * std::get<ModelSettings>(node.record).scale;
}

std::vector<glm::dvec3> offsets_of(const Scene& scene, const Node& row) {
    std::vector<const Node*> chain;
    const Node* original = &row;
    for (; original->input; original = &scene.nodes[*original->input]) chain.insert(chain.begin(), original);

    std::vector<glm::dvec3> offsets{glm::dvec3(0)};
    for (const Node* link : chain) {
        const auto& settings = std::get<RowSettings>(link->record);
        if (offsets.size() * static_cast<size_t>(settings.count) > most_nodes) {
            fail(BRASA_ERROR_LIMIT, "{} makes more than {} copies", row.label(), most_nodes);
        }
        glm::dvec3 spacing = load_vector(settings.spacing.data());
        if (spacing == glm::dvec3(0)) {
            const auto [left, right] =
                std::ranges::minmax(offsets, {}, [](const glm::dvec3& offset) { return offset.x; });
            spacing.x = 1.1 * width_of(*original) + right.x - left.x;
        }
        std::vector<glm::dvec3> longer;
        for (int i = 0; i < settings.count; ++i) {
            const glm::dvec3 place = load_vector(settings.position.data()) + spacing * (i - (settings.count - 1) / 2.0);
            for (const glm::dvec3& offset : offsets) longer.push_back(place + offset);
        }
        offsets = std::move(longer);
    }
    return offsets;
}

/// The node, and the volumes and models that are attached to it, parents first.
std::vector<size_t> with_riders(const Scene& scene, size_t carrier) {
    std::vector<size_t> group{carrier};
    for (const size_t index : scene.parents_first) {
        const Node& node = scene.nodes[index];
        const bool can_ride = node.in_scene && !node.copy_of && (node.is<VolumeSettings>() || node.is<ModelSettings>());
        if (can_ride && node.parent && std::ranges::find(group, *node.parent) != group.end()) group.push_back(index);
    }
    return group;
}

void add_copies(Scene& scene, std::span<const size_t> group, const glm::dvec3& offset) {
    std::map<size_t, size_t> copies;
    for (const size_t index : group) {
        Node copy = scene.nodes[index];
        copy.copy_of = index;
        copy.in_scene = true;
        if (index == group.front()) {
            copy.offset = offset;
        } else {
            copy.parent = copies.at(*copy.parent);
        }
        copies[index] = scene.nodes.size();
        scene.parents_first.push_back(scene.nodes.size());
        scene.nodes.push_back(std::move(copy));
    }
}

}  // namespace

void disconnect_row_inputs(Scene& scene, bool has_node_list) {
    for (const Node& row : scene.nodes) {
        size_t steps = 0;
        for (const Node* link = &row; link->input; link = &scene.nodes[*link->input]) {
            if (++steps <= scene.nodes.size()) continue;
            fail(BRASA_ERROR_ARGUMENT, "{} is its own input, through a circle of rows", link->label());
        }
        if (row.input && !has_node_list) scene.nodes[*row.input].in_scene = false;
    }
}

bool is_drawn_or_copied(const Scene& scene, size_t node) {
    for (size_t i = 0; i < scene.nodes.size(); ++i) {
        if (scene.nodes[i].in_scene && original_of(scene, i) == node) return true;
    }
    return false;
}

void lay_out_rows(Scene& scene) {
    std::vector<size_t> left_behind;
    const size_t written = scene.nodes.size();
    for (size_t row = 0; row < written; ++row) {
        if (!scene.nodes[row].input || !scene.nodes[row].in_scene) continue;
        const std::vector<size_t> group = with_riders(scene, original_of(scene, row));
        const std::vector<glm::dvec3> offsets = offsets_of(scene, scene.nodes[row]);
        if (scene.nodes.size() + offsets.size() * group.size() > 2 * most_nodes) {
            fail(BRASA_ERROR_LIMIT, "{} brings the scene to more than {} nodes", scene.nodes[row].label(),
                 2 * most_nodes);
        }
        for (const glm::dvec3& offset : offsets) add_copies(scene, group, offset);
        if (!scene.nodes[group.front()].in_scene) left_behind.insert(left_behind.end(), group.begin(), group.end());
    }
    for (const size_t rider : left_behind) scene.nodes[rider].in_scene = false;
}

}  // namespace brasa::scene
