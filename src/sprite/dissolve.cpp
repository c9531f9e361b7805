#include "sprite/dissolve.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::sprite {
namespace {

constexpr float puffs_along = 5.5F;  ///< the longest side

/// A fixed place in each cell of a lattice, and a size from 0.75 to 1.
glm::vec4 puff_in(const glm::ivec3& cell) {
    const glm::uvec3 mixed = glm::uvec3(cell) * glm::uvec3(73856093U, 19349663U, 83492791U);
    uint32_t bits = (mixed.x ^ mixed.y ^ mixed.z) * 2654435761U;
    bits = (bits ^ bits >> 15U) * 2246822519U;
    const glm::vec4 shares = glm::vec4(glm::uvec4(bits, bits >> 8U, bits >> 16U, bits >> 24U) & 255U) / 255.F;
    return {glm::vec3(cell) + 0.15F + 0.7F * glm::vec3(shares), 0.75F + 0.25F * shares.w};
}

/// In cells, as a share of that puff's size.
float distance_to_puff(const glm::vec3& point) {
    const glm::ivec3 first = glm::floor(point - 0.5F);
    float nearest = 2;
    for (int i = 0; i < 8; ++i) {
        const glm::vec4 puff = puff_in(first + glm::ivec3(i % 2, i / 2 % 2, i / 4));
        nearest = std::min(nearest, glm::distance(glm::vec3(puff), point) / puff.w);
    }
    return nearest;
}

void carve(VoxelFrame& frame, float cell, float radius) {
    const auto place = [&](const glm::ivec3& voxel) { return frame.voxel_edges() * (glm::vec3(voxel) + 0.5F); };
    // The puffs travel with the smoke's centre of mass.
    glm::dvec4 moments(0);
    voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, voxels::Texel texel) {
        moments += glm::dvec4(place(voxel), 1) * double{voxels::channel_of(texel, voxels::smoke)};
    });
    if (moments.w <= 0) return;
    const glm::vec3 centre = moments / moments.w;
    voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, voxels::Texel& texel) {
        const float distance = distance_to_puff((place(voxel) - centre) / cell);
        const float kept = 1 - glm::smoothstep(radius - 0.12F, radius + 0.04F, distance);
        texel = glm::packHalf4x16(voxels::unpack(texel) * glm::vec4(1, 1, kept, kept));  // smoke and flame
    });
}

}  // namespace

Volume dissolving(Volume volume) {
    volume.load = [whole = volume](int index, int count) {
        VoxelFrame frame = whole.load(index, count);
        const float age = (static_cast<float>(index) + 0.5F) / static_cast<float>(whole.frames);
        // A liquid has no billows, and only its last ripples break up.
        const float radius = whole.liquid ? std::lerp(4.F, 0.3F, age)
                                          : std::min(std::lerp(0.95F, 0.5F, age), std::lerp(1.6F, 0.28F, age));
        carve(frame, whole.longest_side / puffs_along, radius);
        return frame;
    };
    return volume;
}

}  // namespace brasa::sprite
