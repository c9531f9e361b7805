// Carries a pool's gases over to voxels of twice or half the size, around the step's allocation of bricks.
#pragma once

#include "grid/grid.hpp"

namespace brasa::fluid {

struct Fields;

class Rescaler {
public:
    static constexpr uint64_t bytes_per_brick = sizeof(ivec4);

    explicit Rescaler(const grid::Grid& grid);

    /// Before their bricks are freed. It overwrites both predictions.
    void stash(const gpu::Commands& commands, const Fields& fields) const;

    /// Once their new bricks are ready.
    void resample(const gpu::Commands& commands, const Fields& fields) const;

private:
    const grid::Grid& grid_;
    gpu::Buffer former_;
    gpu::Kernel stash_, resample_;
};

}  // namespace brasa::fluid
