// The emitters, forces and colliders of one step, as kernels read them. All grids share these lists.
#pragma once

#include "gas/gas_data.h"
#include "gas/objects.hpp"

namespace brasa::gas {

/// A mesh or shader emitter. Each takes dispatches of its own.
struct SpecialEmitter {
    uint32_t index;      ///< in Sources::emitters()
    gpu::Kernel shader;  ///< none for a mesh
    EmitterShaderArgs args;
};

class Sources {
public:
    explicit Sources(gpu::Device& device);

    /// Makes room for this many runs of mesh triangles.
    void reserve_runs(uint64_t runs);

    /// Builds the lists, and ages the objects by the step.
    void gather(Objects& objects, const Substep& substep);

    /// Before the barrier that ends a step's uploads.
    void upload(const gpu::Commands& commands) const;

    /// After it: binds the lists, and puts the meshes' triangles in the world.
    void place(const gpu::Commands& commands) const;

    [[nodiscard]] std::span<const Emitter> emitters() const { return emitters_; }
    [[nodiscard]] std::span<const SpecialEmitter> specials() const { return specials_; }
    [[nodiscard]] SourceArgs args() const;
    [[nodiscard]] SolidArgs solid_args() const;
    [[nodiscard]] const gpu::Buffer& colliders() const { return collider_buffer_; }
    [[nodiscard]] const gpu::Buffer& triangles() const { return triangles_; }

private:
    struct MeshPlacement {
        const grid::Mesh* mesh;
        PlaceMeshArgs args;
    };

    template <typename Def>
    std::optional<Shape> shape_of(const Objects& objects, const Placed<Def>& placed, const Substep& substep,
                                  float margin);
    void add_emitter(const Objects& objects, Placed<brasa_emitter_def>& placed, const Substep& substep, uint32_t salt);
    void add_force(const Objects& objects, const Placed<brasa_force_def>& placed, const Substep& substep,
                   uint32_t salt);
    void gather_colliders(const Objects& objects, const Substep& substep);

    gpu::Device& device_;
    gpu::Buffer emitter_buffer_, force_buffer_, collider_buffer_, mesh_shape_buffer_, triangles_;
    std::vector<gpu::Buffer> outgrown_;  ///< commands in flight may still read these
    gpu::Kernel place_mesh_ = VK_NULL_HANDLE;

    std::vector<Emitter> emitters_;
    std::vector<SpecialEmitter> specials_;
    std::vector<Force> forces_;
    std::vector<Shape> colliders_, old_colliders_, mesh_shapes_;
    std::vector<MeshPlacement> placements_;
    uint32_t runs_ = 0;
    bool colliders_changed_ = false;
};

}  // namespace brasa::gas
