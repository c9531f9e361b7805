#include "render/occluders.hpp"

#include <functional>

#include "fluid/timing.hpp"

namespace brasa::render {
namespace {

constexpr uint32_t triangles_in_leaf = 2;

// The meshes' nodes come after these.
constexpr uint32_t own_nodes = 2 * BRASA_MAX_COLLIDERS;

glm::mat3 triangle_of(const grid::Mesh& mesh, size_t triangle) {
    const auto corner = [&](size_t i) {
        return glm::make_vec3(&mesh.positions()[size_t{3} * mesh.indices()[3 * triangle + i]]);
    };
    return {corner(0), corner(1), corner(2)};
}

Box box_around(const glm::mat3& triangle) {
    Box box;
    for (int corner = 0; corner < 3; ++corner) box.add(triangle[corner]);
    return box;
}

bool casts_with_mesh(const brasa_collider_def& def) {
    return def.casts_shadow != 0 && def.shape == BRASA_SHAPE_MESH;
}

/// `space` leads to the world from the space that the collider is in.
Occluder describe(const brasa_collider_def& def, const Placement& space, const TreeNode* mesh_root) {
    const auto scale = static_cast<float>(space.scale);
    const grid::Pose own = grid::pose_of(def);
    const grid::Pose pose{space.position + space.rotation * (space.scale * glm::dvec3(own.position)),
                          glm::quat(space.rotation) * own.rotation};
    Occluder occluder{.scale = scale * def.scale};
    if (mesh_root == nullptr) {
        const grid::Outline outline{static_cast<brasa_shape>(def.shape), scale * def.radius, scale * def.height,
                                    scale * glm::make_vec3(def.size)};
        occluder.shape = grid::sweep_shape(outline, pose, pose, 0);
        return occluder;
    }
    const Box box{occluder.scale * mesh_root->low, occluder.scale * mesh_root->high};
    const grid::Pose centred{pose.position + pose.rotation * box.centre(), pose.rotation};
    occluder.shape = grid::sweep_shape({.kind = BRASA_SHAPE_BOX, .size = box.high - box.low}, centred, centred, 0);
    occluder.shape.kind = SHAPE_MESH;
    occluder.shape.position = pose.position;
    return occluder;
}

}  // namespace

Occluders::MeshTree::MeshTree(brasa_mesh of, const grid::Mesh& mesh) : handle(of), triangles(mesh.triangle_count()) {
    std::vector<Box> boxes(triangles.size());
    for (size_t i = 0; i < boxes.size(); ++i) boxes[i] = box_around(triangle_of(mesh, i));
    tree.build(boxes, triangles_in_leaf);
    refit(mesh);
}

void Occluders::MeshTree::refit(const grid::Mesh& mesh) {
    tree.refit([&](uint32_t i) { return box_around(triangles[i] = triangle_of(mesh, tree.order[i])); });
    revision = mesh.revision();
    is_sent = false;
}

bool Occluders::are_needed(const fluid::Objects& objects) {
    return std::ranges::any_of(objects.colliders.all(),
                               [](const auto& placed) { return placed.def.casts_shadow != 0; });
}

Occluders::Occluders(gpu::Device& device)
    : device_(device),
      occluder_buffer_(device, sizeof(Occluder) * BRASA_MAX_COLLIDERS),
      node_buffer_(device, sizeof(TreeNode) * own_nodes),
      triangle_buffer_(device, sizeof(glm::mat3)) {
    for (std::vector<Occluder>* list : {&latest_, &before_, &ordered_}) list->reserve(BRASA_MAX_COLLIDERS);
    boxes_.reserve(BRASA_MAX_COLLIDERS);
    tree_.order.reserve(BRASA_MAX_COLLIDERS);
    tree_.nodes.reserve(own_nodes);
}

Occluders::MeshTree* Occluders::find_tree(brasa_mesh mesh) {
    const auto found = std::ranges::find_if(meshes_, [&](const MeshTree& own) { return same(own.handle, mesh); });
    return found != meshes_.end() ? &*found : nullptr;
}

// A change that fails is taken back, and the colliders from before it must still find their trees. So old trees go
// only once the new ones are in.
void Occluders::provide(const fluid::Objects& objects) {
    const auto is_unused = [&](const MeshTree& own) {
        return std::ranges::none_of(objects.colliders.all(), [&](const auto& placed) {
            return casts_with_mesh(placed.def) && same(placed.def.mesh, own.handle);
        });
    };
    const auto kept = static_cast<ptrdiff_t>(meshes_.size());
    try {
        for (const auto& placed : objects.colliders.all()) {
            if (casts_with_mesh(placed.def) && find_tree(placed.def.mesh) == nullptr)
                meshes_.emplace_back(placed.def.mesh, objects.meshes.at(placed.def.mesh));
        }
        uint64_t node_bytes = sizeof(TreeNode) * own_nodes, triangle_bytes = sizeof(glm::mat3);
        for (const MeshTree& own : meshes_ | std::views::filter(std::not_fn(is_unused))) {
            node_bytes += sizeof(TreeNode) * own.tree.nodes.size();
            triangle_bytes += sizeof(glm::mat3) * own.triangles.size();
        }
        for (const auto& [buffer, bytes] :
             {std::pair(&node_buffer_, node_bytes), {&triangle_buffer_, triangle_bytes}}) {
            if (bytes <= buffer->size()) continue;
            const uint64_t roomy = std::min<uint64_t>(2 * buffer->size(), device_.backend().max_buffer_bytes);
            *buffer = gpu::Buffer(device_, std::max(bytes, roomy));
            forget_uploads();
        }
    } catch (...) {
        meshes_.erase(meshes_.begin() + kept, meshes_.end());
        throw;
    }
    std::erase_if(meshes_, is_unused);
    lay_out_meshes();
}

void Occluders::lay_out_meshes() {
    uint32_t node = own_nodes, triangle = 0;
    for (MeshTree& own : meshes_) {
        own.is_sent = own.is_sent && own.first_node == node && own.first_triangle == triangle;
        own.first_node = std::exchange(node, node + static_cast<uint32_t>(own.tree.nodes.size()));
        own.first_triangle = std::exchange(triangle, triangle + static_cast<uint32_t>(own.triangles.size()));
    }
}

bool Occluders::follow(const fluid::Objects& objects, bool any) {
    latest_.swap(before_);
    latest_.clear();
    bool deforms = false;
    for (const auto& placed : objects.colliders.all()) {
        const brasa_collider_def& def = placed.def;
        if (!any || def.casts_shadow == 0 || !fluid::is_active(objects, def)) continue;
        const Placement space =
            fluid::is_in_world(objects, def) ? Placement{} : objects.fluids.at(def.target).own_space->now;
        if (def.shape != BRASA_SHAPE_MESH) {
            latest_.push_back(describe(def, space, nullptr));
        } else if (MeshTree* own = find_tree(def.mesh)) {
            const grid::Mesh& mesh = objects.meshes.at(def.mesh);
            if (own->revision != mesh.revision()) own->refit(mesh);
            deforms = deforms || !own->is_sent;
            Occluder& added = latest_.emplace_back(describe(def, space, own->tree.nodes.data()));
            added.first_node = own->first_node;
            added.node_count = static_cast<uint>(own->tree.nodes.size());
            added.first_triangle = own->first_triangle;
        }
    }
    if (!std::ranges::equal(std::as_bytes(std::span(latest_)), std::as_bytes(std::span(before_)))) is_sent_ = false;
    return deforms || !is_sent_;
}

void Occluders::upload(const gpu::Commands& commands) {
    for (MeshTree& own : meshes_) {
        if (std::exchange(own.is_sent, true)) continue;
        commands.upload_items(node_buffer_, own.tree.nodes, sizeof(TreeNode) * own.first_node);
        commands.upload_items(triangle_buffer_, own.triangles, sizeof(glm::mat3) * own.first_triangle);
    }
    if (std::exchange(is_sent_, true)) return;
    boxes_.clear();
    for (const Occluder& occluder : latest_) boxes_.push_back({occluder.shape.low, occluder.shape.high});
    tree_.build(boxes_, 1);
    // A walk ends at the root's `after`.
    if (tree_.nodes.empty()) tree_.nodes.push_back({});
    ordered_.clear();
    for (const uint32_t index : tree_.order) ordered_.push_back(latest_[index]);
    commands.upload_items(occluder_buffer_, ordered_);
    commands.upload_items(node_buffer_, tree_.nodes);
}

void Occluders::forget_uploads() {
    is_sent_ = false;
    for (MeshTree& own : meshes_) own.is_sent = false;
}

void Occluders::bind(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(3, occluder_buffer_), gpu::buffer(4, node_buffer_), gpu::buffer(5, triangle_buffer_)});
}

}  // namespace brasa::render
