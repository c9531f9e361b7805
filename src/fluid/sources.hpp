// The emitters, forces and colliders of one step, as kernels read them. All grids share these lists.
#pragma once

#include "fluid/fluid_data.h"
#include "fluid/objects.hpp"

namespace brasa::fluid {

/// A mesh or shader emitter. Each takes dispatches of its own.
struct SpecialEmitter {
    uint32_t index;      ///< in Sources::emitters()
    uint32_t stream;     ///< for random numbers
    gpu::Kernel shader;  ///< none for a mesh
    EmitterShaderArgs args;
};

/// After all the substeps of a step: ages the emitters and forces that keep time in it.
void age_sources(Objects& objects, const Substep& step);

class Sources {
public:
    explicit Sources(gpu::Device& device);

    /// Room for this many runs of mesh triangles; empty if there is enough. Nothing changes until commit().
    [[nodiscard]] gpu::Buffer prepare(uint64_t runs);
    void commit(gpu::Buffer& triangles) noexcept;

    /// Builds the lists.
    void gather(const Objects& objects, const Substep& substep);

    /// Before the barrier that ends a step's uploads.
    void upload(const gpu::Commands& commands);

    /// After it: binds the lists, and puts the meshes' triangles in the world.
    void place(const gpu::Commands& commands) const;

    [[nodiscard]] std::span<const Emitter> emitters() const { return emitters_; }
    [[nodiscard]] std::span<const SpecialEmitter> specials() const { return specials_; }
    [[nodiscard]] std::span<const Shape> collider_shapes() const { return colliders_; }
    [[nodiscard]] SourceArgs args() const;
    [[nodiscard]] uint32_t collider_count() const { return static_cast<uint32_t>(colliders_.size()); }

    /// Where a collider and its copies start and end in the latest list. It has none if it was off, or not there yet.
    [[nodiscard]] std::array<uint32_t, 2> range_of(brasa_collider collider) const;

    /// Changes in each step in which a collider moves, or differs from the step before.
    [[nodiscard]] uint32_t collider_revision() const { return collider_revision_; }

    /// Makes every grid find its solids again in its next step.
    void forget_colliders() { ++collider_revision_; }

    [[nodiscard]] const gpu::Buffer& colliders() const { return collider_buffer_; }
    [[nodiscard]] const gpu::Buffer& triangles() const { return triangles_; }

private:
    struct MeshPlacement {
        const grid::Mesh* mesh;
        PlaceMeshArgs args;
    };

    /// Calls `add(shape)` for an object, and again for each liquid whose box has moved and is near it. It adds no more
    /// than `list` has room for.
    template <typename Def, typename Add>
    void for_each_shape(const Objects& objects, const Placed<Def>& placed, const Substep& substep, float margin,
                        const auto& list, const Add& add);
    template <typename Def>
    Shape with_mesh(Shape shape, const Objects& objects, const Placed<Def>& placed, const Substep& substep);
    void add_emitter(const Objects& objects, const Placed<brasa_emitter_def>& placed, const Substep& substep,
                     const Shape& shape);
    void add_force(const Objects& objects, const Placed<brasa_force_def>& placed, const Substep& substep,
                   const Shape& shape);
    void gather_colliders(const Objects& objects, const Substep& substep);

    gpu::Device& device_;
    gpu::Buffer emitter_buffer_, force_buffer_, collider_buffer_, mesh_shape_buffer_, triangles_;
    gpu::Kernel place_mesh_ = nullptr;

    std::vector<Emitter> emitters_;
    std::vector<SpecialEmitter> specials_;
    std::vector<Force> forces_;
    std::vector<Shape> colliders_, old_colliders_, mesh_shapes_;
    std::vector<brasa_collider> collider_handles_;
    std::vector<const Fluid*> carried_;
    std::vector<MeshPlacement> placements_;
    uint32_t runs_ = 0;
    uint32_t collider_revision_ = 0, revision_sent_ = 0;
};

}  // namespace brasa::fluid
