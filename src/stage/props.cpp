#include "stage/props.hpp"

#include <algorithm>

#include "api/for_tools.hpp"
#include "base/error.hpp"

namespace brasa::stage {
namespace {

// Half of the middle side, which suits a plank as well as a block.
float size_of(vec3 sides) {
    const float middle = std::max(std::min(sides.x, sides.y), std::min(std::max(sides.x, sides.y), sides.z));
    return std::max(middle / 2, 1e-6F);
}

}  // namespace

Props::Props(gpu::Device& device)
    : device_(device),
      props_(device, sizeof(StageProp) * MAX_PROPS),
      tree_(device, sizeof(TreeNode) * 2 * MAX_PROPS),
      mesh_trees_(device, sizeof(TreeNode)),
      triangles_(device, sizeof(MeshTriangle)) {}

bool Props::Mesh::serves(const scene::Prop& prop) const {
    return model == prop.model && pose.clip == prop.pose.clip && pose.time == prop.pose.time;
}

// Those that stay come first, and so keep their places on the device.
void Props::pose_meshes(std::span<const scene::Prop> props) {
    std::erase_if(meshes_, [&](const Mesh& mesh) {
        return std::ranges::none_of(props, [&](const scene::Prop& prop) { return mesh.serves(prop); });
    });
    for (const scene::Prop& prop : props) {
        if (!prop.model || std::ranges::any_of(meshes_, [&](const Mesh& mesh) { return mesh.serves(prop); })) continue;
        meshes_.push_back({.model = prop.model, .pose = prop.pose, .posed = pose_mesh(*prop.model, prop.pose)});
    }
}

void Props::upload_meshes(const gpu::Commands& commands) {
    size_t triangles = 0;
    for (const Mesh& mesh : meshes_) triangles += mesh.posed.triangles.size();
    const size_t most = device_.backend().max_buffer_bytes / sizeof(MeshTriangle);
    if (triangles > most) {
        fail(BRASA_ERROR_LIMIT, "the visible meshes have {} triangles, and {} can draw at most {}", triangles,
             device_.name(), most);
    }
    const bool grows = sizeof(MeshTriangle) * triangles > triangles_.size();
    if (grows) {
        mesh_trees_ = gpu::Buffer(device_, sizeof(TreeNode) * 2 * triangles);
        triangles_ = gpu::Buffer(device_, sizeof(MeshTriangle) * triangles);
    }
    size_t node = 0;
    size_t triangle = 0;
    for (Mesh& mesh : meshes_) {
        if (grows || mesh.first_node != node || mesh.first_triangle != triangle) {
            commands.upload_items(mesh_trees_, mesh.posed.nodes, sizeof(TreeNode) * node);
            commands.upload_items(triangles_, mesh.posed.triangles, sizeof(MeshTriangle) * triangle);
        }
        mesh.first_node = std::exchange(node, node + mesh.posed.nodes.size());
        mesh.first_triangle = std::exchange(triangle, triangle + mesh.posed.triangles.size());
    }
}

StageProp Props::describe(const scene::Prop& prop, const Mesh* mesh) {
    const grid::Pose pose = grid::pose_of(prop.collider);
    StageProp result{.finish = {.colour = glm::make_vec3(prop.colour.data()),
                                .roughness = prop.roughness,
                                .metallic = prop.metallic,
                                .grain = prop.grain,
                                .embers = prop.embers,
                                .seed = prop.seed},
                     .scale = pose.scale};
    grid::Outline outline = grid::outline_of(prop.collider);
    vec3 sides{};
    if (mesh != nullptr) {
        const Box box{mesh->posed.nodes[0].low, mesh->posed.nodes[0].high};
        const grid::Pose centred{pose.position + pose.rotation * (pose.scale * box.centre()), pose.rotation};
        outline = {.kind = BRASA_SHAPE_BOX, .size = pose.scale * (box.high - box.low)};
        result.shape = grid::sweep_shape(outline, centred, centred, 0);
        result.shape.kind = SHAPE_MESH;
        result.shape.position = pose.position;
        result.first_node = static_cast<uint>(mesh->first_node);
        result.node_count = static_cast<uint>(mesh->posed.nodes.size());
        result.first_triangle = static_cast<uint>(mesh->first_triangle);
        sides = pose.scale * (mesh->posed.at_rest.high - mesh->posed.at_rest.low);
    } else {
        result.shape = grid::sweep_shape(outline, pose, pose, 0);
        const Shape upright = grid::sweep_shape(outline, {}, {}, 0);
        sides = upright.high - upright.low;
    }
    result.size = size_of(sides);
    result.reach = std::max(0.1F * glm::length(sides), 1e-6F);
    return result;
}

void Props::upload(const gpu::Commands& commands, std::span<const scene::Prop> props) {
    if (props.size() > MAX_PROPS) {
        fail(BRASA_ERROR_LIMIT, "{} colliders and models are visible, and at most {} can be drawn", props.size(),
             MAX_PROPS);
    }
    pose_meshes(props);
    upload_meshes(commands);
    std::vector<StageProp> described;
    std::vector<Box> boxes;
    for (const scene::Prop& prop : props) {
        const auto found = std::ranges::find_if(meshes_, [&](const Mesh& mesh) { return mesh.serves(prop); });
        const Mesh* mesh = found != meshes_.end() && !found->posed.nodes.empty() ? &*found : nullptr;
        if (prop.collider.shape == BRASA_SHAPE_MESH && mesh == nullptr) continue;
        described.push_back(describe(prop, mesh));
        boxes.push_back({described.back().shape.low, described.back().shape.high});
    }
    BoxTree tree;
    tree.build(boxes, 1);
    std::vector<StageProp> ordered;
    ordered.reserve(described.size());
    for (const uint32_t index : tree.order) ordered.push_back(described[index]);
    commands.upload_items(props_, ordered);
    commands.upload_items(tree_, tree.nodes);
    count_ = static_cast<uint32_t>(ordered.size());
}

void Props::bind(const gpu::Commands& commands) const {
    commands.bind({gpu::buffer(SLOT_PROPS, props_), gpu::buffer(SLOT_PROP_TREE, tree_),
                   gpu::buffer(SLOT_MESH_TREES, mesh_trees_), gpu::buffer(SLOT_MESH_TRIANGLES, triangles_)});
}

}  // namespace brasa::stage
