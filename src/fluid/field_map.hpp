// What include/brasa/sample.glsl needs in order to find a gas's voxels in one grid. It is brought up to date only when
// somebody asks, so it costs a step nothing.
#pragma once

#include "fluid/objects.hpp"
#include "grid/grid.hpp"

namespace brasa::fluid {

class FieldMap {
public:
    /// A pool's table has at most four entries for each brick.
    static constexpr uint64_t bytes_per_brick = 4 * sizeof(ivec4);

    explicit FieldMap(const grid::Grid& grid);

    [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
    [[nodiscard]] bool is_current(const Objects& objects, uint32_t revision) const;

    /// Describes the gases that live in `solver`. It needs a barrier on each side.
    void upload(const gpu::Commands& commands, const Objects& objects, const Solver& solver, uint32_t revision);

    /// Then adds what only the device knows of a pool. The grid must be bound, and have been stepped.
    void add_bricks(const gpu::Commands& commands) const;

private:
    const grid::Grid& grid_;
    gpu::Buffer buffer_;
    gpu::Kernel map_bricks_;
    std::optional<uint32_t> revision_;
    float ambient_temperature_ = 0;
};

}  // namespace brasa::fluid
