// The colliders that cast shadows on smoke, as trees of boxes on the device. They are taken from the defs and not from
// the latest step, so they are right where no gas steps.
#pragma once

#include "fluid/objects.hpp"
#include "render/box_tree.hpp"

namespace brasa::render {

class Occluders {
public:
    /// Whether some collider casts shadows, even one that is off.
    static bool are_needed(const fluid::Objects& objects);

    explicit Occluders(gpu::Device& device);

    /// Builds a tree for each mesh that has none, and makes room for it. Nothing else here allocates.
    void provide(const fluid::Objects& objects);

    /// Takes the colliders as they now stand, or none of them. Returns whether anything has changed.
    bool follow(const fluid::Objects& objects, bool any);

    /// Between transfer barriers. It sends what has changed.
    void upload(const gpu::Commands& commands);
    void forget_uploads();
    void bind(const gpu::Commands& commands) const;

private:
    struct MeshTree {
        MeshTree(brasa_mesh of, const grid::Mesh& mesh);

        /// Follows the mesh's vertices.
        void refit(const grid::Mesh& mesh);

        brasa_mesh handle;
        uint32_t revision = 0;
        BoxTree tree;
        std::vector<glm::mat3> triangles;  ///< in the tree's order
        uint32_t first_node = 0, first_triangle = 0;
        bool is_sent = false;
    };

    [[nodiscard]] MeshTree* find_tree(brasa_mesh mesh);
    void lay_out_meshes();

    gpu::Device& device_;
    gpu::Buffer occluder_buffer_, node_buffer_, triangle_buffer_;
    std::vector<MeshTree> meshes_;
    std::vector<Occluder> latest_, before_, ordered_;
    std::vector<Box> boxes_;
    BoxTree tree_;
    bool is_sent_ = false;
};

}  // namespace brasa::render
