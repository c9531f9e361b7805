#include "voxels/frame.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::voxels {

const std::array<float, 65536> half_values = [] {
    std::array<float, 65536> all{};
    for (size_t bits = 0; bits < all.size(); ++bits) all[bits] = glm::unpackHalf1x16(static_cast<uint16_t>(bits));
    return all;
}();

float smoke_in(const Block& block, const glm::ivec3& voxel, int detail) {
    float sum = 0;
    for_each_voxel(voxel * detail, (voxel + 1) * detail, [&](const glm::ivec3& fine) {
        sum += channel_of(block.scalars[voxel_index(fine, block.size * detail)], smoke);
    });
    return sum;
}

void rescale(VoxelFrame& frame, double lengths, double velocities) {
    frame.origin *= lengths;
    frame.voxel_size = static_cast<float>(frame.voxel_size * lengths);
    if (velocities == 1) return;
    const glm::vec4 factors(velocities, velocities, velocities, 1);
    for (Block& block : frame.blocks) {
        for (Texel& texel : block.velocity) texel = glm::packHalf4x16(unpack(texel) * factors);
    }
}

VoxelFrame downsample(const VoxelFrame& frame, const Box& box, int factor) {
    if (box.empty()) return {.blocks = {{}}, .channels = glm::bvec4(false)};
    const glm::ivec3 low = glm::floor(glm::dvec3(box.first) / double(factor));
    const glm::ivec3 size = glm::ivec3(glm::ceil(glm::dvec3(box.end) / double(factor))) - low;
    const auto weight = static_cast<float>(std::pow(factor, -3));
    std::vector<glm::vec4> scalars(voxel_count(size)), velocity(frame.has_velocity() ? scalars.size() : 0);
    for (const Block& block : frame.blocks) {
        const glm::ivec3 first = block.first * frame.detail, sides = block.size * frame.detail;
        for_each_voxel(glm::max(first, box.first), glm::min(first + sides, box.end), [&](const glm::ivec3& voxel) {
            const Texel texel = block.scalars[voxel_index(voxel - first, sides)];
            if (texel == 0) return;
            const size_t index = voxel_index((voxel - low * factor) / factor, size);
            scalars[index] += weight * unpack(texel);
            if (velocity.empty()) return;
            velocity[index] += weight * unpack(block.velocity[voxel_index((voxel - first) / frame.detail, block.size)]);
        });
    }
    const auto packed = [](const std::vector<glm::vec4>& values) {
        std::vector<Texel> texels(values.size());
        std::ranges::transform(values, texels.begin(), glm::packHalf4x16);
        return texels;
    };
    const double side = factor * frame.scalar_voxel_size();
    return {.origin = frame.origin + glm::dvec3(low) * side,
            .voxel_size = static_cast<float>(side),
            .blocks = {{.size = size, .velocity = packed(velocity), .scalars = packed(scalars)}},
            .channels = frame.channels};
}

}  // namespace brasa::voxels
