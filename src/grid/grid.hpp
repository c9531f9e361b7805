// The storage of one dense box, or of a pool of bricks that many regions share.
#pragma once

#include "gpu/state.hpp"
#include "grid/grid_data.h"

namespace brasa::grid {

/// Some dispatches have two workgroups along an axis for each brick, and Vulkan promises 65535.
constexpr uint32_t most_bricks = 32767;

/// There is a pool for each detail level: 1, 2 and 4.
constexpr size_t pool_index(int detail) {
    return static_cast<size_t>(detail / 2);
}

struct GridShape {
    bool pooled = false;
    int detail = 1;
    uint32_t capacity = 0;  ///< bricks
    uint32_t budget = 0;    ///< the bricks that a pool may grow to in a game
    ivec3 tiles{};          ///< bricks along a dense box, or tiles along the atlas
    ivec3 box{};            ///< dense: velocity voxels
    uint32_t region = 0;    ///< of a dense box or a liquid: its one region
    bool liquid = false;    ///< its fluid has a free surface

    static GridShape dense(ivec3 box, int detail, uint32_t region);

    /// The largest pool of at most `bricks` that fills an atlas and suits the device.
    static GridShape pool(const gpu::Device& device, uint64_t bricks, int detail);

    /// The smallest `bricks` for which pool() holds at least `wanted`.
    static uint64_t whole_atlas(uint64_t wanted, int detail);

    /// Kernels are fitted to this many bricks, so growing within the budget compiles none.
    [[nodiscard]] uint32_t most() const { return std::max(capacity, budget); }

    /// The texels along a field at `scale` times the velocity's resolution.
    [[nodiscard]] glm::uvec3 field_size(int scale) const;

    /// Of a brick, for kernels that split bricks. A small grid needs more workgroups than it has bricks to fill a GPU.
    [[nodiscard]] uint32_t layers_per_group() const;

    /// For scratch that a dense box moves its state into when it shifts.
    [[nodiscard]] gpu::Tag shift_space(const char* name) const {
        return pooled ? gpu::scratch(name) : gpu::persistent(name);
    }
};

/// The specializations that a kernel may need beyond those of its grid. A fitted group has a thread for each two
/// bricks. `switched_on` sets the one switch that a kernel may declare for itself, such as ON_SCALARS.
enum Option : uint8_t { plain = 0, with_solids = 1, switched_on = 2, fitted_group = 4, split_bricks = 8, rich = 16 };

class Grid {
public:
    /// What a brick costs here, without its fields.
    static constexpr uint64_t bytes_per_brick =
        3 * sizeof(ivec4) + 31 * sizeof(uint) + sizeof(BrickState) + BRICK_VOXELS;
    static constexpr uint64_t solid_bytes_per_brick = sizeof(uvec4) * BRICK_VOXELS;

    Grid(gpu::Device& device, const GridShape& shape);

    [[nodiscard]] gpu::Device& device() const { return device_; }
    [[nodiscard]] const GridShape& shape() const { return shape_; }
    [[nodiscard]] const gpu::Buffer& owners() const { return owners_; }
    [[nodiscard]] const gpu::Buffer& cells() const { return cells_; }
    [[nodiscard]] const gpu::Buffer& census() const { return census_; }
    [[nodiscard]] uint32_t table_size() const { return table_size_; }

    [[nodiscard]] gpu::Image make_field(gpu::Tag tag, int scale) const {
        return {device_, tag, shape_.field_size(scale)};
    }

    /// `choice` is for a kernel whose switch is a number.
    [[nodiscard]] gpu::Kernel kernel(gpu::Spirv code, unsigned options = plain, uint32_t choice = 0) const;

    /// Room for the faces that solids close.
    [[nodiscard]] gpu::Buffer make_solids() const;
    void allow_solids(gpu::Buffer solids) { solids_ = std::move(solids); }
    [[nodiscard]] bool allows_solids() const { return static_cast<bool>(solids_); }

    /// Before the first step, and before the barrier that ends its uploads.
    void clear(const gpu::Commands& commands) const;

    /// Binds the grid's buffers and constants for the kernels that follow.
    void bind(const gpu::Commands& commands, uint32_t step, float dt) const;

    /// Takes the live bricks of another pool into its lowest slots, with their pressure, and leaves this grid bound. It
    /// starts with a barrier. The bricks must then be linked.
    void take_bricks(const gpu::Commands& commands, const Grid& other, const gpu::Buffer& their_pressure,
                     const gpu::Buffer& our_pressure, uint32_t step) const;

    /// Then takes one of its fields.
    void take_field(const gpu::Commands& commands, const Grid& other, const gpu::Image& theirs, const gpu::Image& ours,
                    int scale) const;

    /// In a dense box's first step.
    void lay_out_box(const gpu::Commands& commands) const;

    /// From here until show_resting(), kernels see only the bricks of a pool whose regions are awake.
    void hide_resting(const gpu::Commands& commands);
    void show_resting() { hides_resting_ = false; }

    /// Runs `groups` workgroups, a power of two, for each live brick.
    void for_each_brick(const gpu::Commands& commands, gpu::Kernel kernel, uint32_t groups = 1,
                        gpu::Then then = gpu::Then::wait) const;

    /// The workgroups of 8^3 voxels in a brick.
    static uint32_t blocks(int scale) { return static_cast<uint32_t>(8 * scale * scale * scale); }

    void visit_state(gpu::StateVisitor& state);

private:
    [[nodiscard]] const gpu::Buffer& listed() const { return hides_resting_ ? awake_ : live_; }

    gpu::Device& device_;
    GridShape shape_;
    uint32_t table_size_;
    gpu::Buffer live_, owners_, neighbours_, table_, cells_, states_, census_, solids_, awake_;
    gpu::Kernel lay_out_box_ = nullptr, list_awake_ = nullptr, move_bricks_ = nullptr, move_tiles_ = nullptr;
    bool hides_resting_ = false;
};

/// Not the solids, which the first step after a restore finds again.
inline void Grid::visit_state(gpu::StateVisitor& state) {
    state.buffer("live bricks", live_);
    state.buffer("brick owners", owners_);
    state.buffer("brick neighbours", neighbours_);
    state.buffer("brick table", table_);
    state.buffer("brick states", states_);
    state.buffer("census", census_);
    state.buffer("cells", cells_);
}

}  // namespace brasa::grid
