// The stage's props and their meshes, on the device.
#pragma once

#include "api/for_tools.hpp"
#include "scene/prop.hpp"
#include "stage/posed_mesh.hpp"

namespace brasa::stage {

class Props {
public:
    explicit Props(gpu::Device& device);

    /// Needs a full barrier on each side. A mesh is built again only when its pose changes.
    void upload(const gpu::Commands& commands, std::span<const scene::Prop> props);
    void bind(const gpu::Commands& commands) const;

    [[nodiscard]] uint32_t count() const { return count_; }

private:
    struct Mesh {
        std::shared_ptr<const scene::Model> model;
        scene::Pose pose;
        PosedMesh posed;
        size_t first_node = SIZE_MAX;  ///< where it is on the device, if it is
        size_t first_triangle = SIZE_MAX;

        [[nodiscard]] bool serves(const scene::Prop& prop) const;
    };

    void pose_meshes(std::span<const scene::Prop> props);
    void upload_meshes(const gpu::Commands& commands);
    [[nodiscard]] static StageProp describe(const scene::Prop& prop, const Mesh* mesh);

    gpu::Device& device_;
    gpu::Buffer props_, tree_, mesh_trees_, triangles_;
    std::vector<Mesh> meshes_;
    uint32_t count_ = 0;
};

}  // namespace brasa::stage
