#include "sprite/dense_grid.hpp"

#include <cmath>
#include <utility>

namespace brasa::sprite {
namespace {

using glm::ivec3;

ivec3 divided(const ivec3& voxel, int by) {
    return by == 1 ? voxel : voxel / by;
}

/// Adds a block's share to the grid, whose voxel (0, 0, 0) starts at the scalar voxel `corner`.
void add_block(const voxels::Block& block, int detail, const Resampling& how, const ivec3& corner, DenseGrid& grid) {
    const auto weight = static_cast<float>(std::pow(how.factor, -3));
    const ivec3 first = block.first * detail, size = block.size * detail;
    const bool skips_empty = how.masks_velocity || grid.velocity.empty();
    const auto add = [&](const ivec3& voxel) {
        const voxels::Texel texel = block.scalars[voxels::voxel_index(voxel - first, size)];
        if (texel == 0 && skips_empty) return;
        const size_t index = grid.index_of(divided(voxel - corner, how.factor));
        const voxels::Texel velocity =
            grid.velocity.empty() ? 0 : block.velocity[voxels::voxel_index(divided(voxel - first, detail), block.size)];
        if (velocity != 0) grid.velocity[index] += weight * glm::vec3(voxels::unpack(velocity));
        if (texel == 0) return;
        const glm::vec4 values = weight * voxels::unpack(texel);
        if (!grid.smoke.empty()) grid.smoke[index] += values[voxels::smoke];
        if (!grid.heat.empty()) grid.heat[index] += values[voxels::heat];
        if (!grid.flame.empty()) grid.flame[index] += values[voxels::flame];
    };
    voxels::for_each_voxel(glm::max(first, how.box.first), glm::min(first + size, how.box.end), add);
}

}  // namespace

DenseGrid resample(const voxels::VoxelFrame& frame, const Resampling& how) {
    if (how.box.empty()) return {};
    const auto factor = static_cast<double>(how.factor);
    const ivec3 low = glm::floor(glm::dvec3(how.box.first) / factor);
    DenseGrid grid{.size = ivec3(glm::ceil(glm::dvec3(how.box.end) / factor)) - low,
                   .axes = glm::mat3(static_cast<float>(factor * frame.scalar_voxel_size())),
                   .origin = frame.origin + glm::dvec3(low) * factor * frame.scalar_voxel_size()};
    if (frame.channels[voxels::smoke]) grid.smoke.resize(grid.count());
    if (frame.channels[voxels::flame]) grid.flame.resize(grid.count());
    if (frame.channels[voxels::heat] && how.with_heat) grid.heat.resize(grid.count());
    if (frame.has_velocity()) grid.velocity.resize(grid.count());
    for (const voxels::Block& block : frame.blocks) add_block(block, frame.detail, how, low * how.factor, grid);
    if (how.is_liquid) std::swap(grid.foam, grid.flame);
    return grid;
}

}  // namespace brasa::sprite
