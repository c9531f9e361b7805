#include "voxels/carry.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/packing.hpp>

namespace brasa::voxels {
namespace {

using glm::ivec3, glm::vec3, glm::vec4;

size_t nearest_index(const Block& block, ivec3 voxel) {
    return voxel_index(glm::clamp(voxel, ivec3(0), block.size - 1), block.size);
}

/// `place` is in voxels from the block's corner.
vec4 blended(const Block& block, const std::vector<Texel>& field, vec3 place) {
    const ivec3 low(glm::floor(place - 0.5F));
    vec4 total(0);
    for_each_voxel(low, low + 2, [&](const ivec3& voxel) {
        const vec3 shares = 1.0F - glm::abs(vec3(voxel) + 0.5F - place);
        if (const Texel texel = field[nearest_index(block, voxel)]; texel != 0)
            total += shares.x * shares.y * shares.z * unpack(texel);
    });
    return total;
}

/// Through the low faces of a turned voxel that has its centre at `place`.
vec3 velocity_at(const Block& block, vec3 place, const glm::mat3& axes) {
    vec3 flow(0);
    for (int face = 0; face < 3; ++face) {
        for (int axis = 0; axis < 3; ++axis) {
            const vec3 point = place - 0.5F * axes[face] + 0.5F * glm::mat3(1)[axis];
            flow[face] += axes[face][axis] * blended(block, block.velocity, point)[axis];
        }
    }
    return flow;
}

Box box_around(const Block& block, const glm::dmat4& forward) {
    Box all;
    for_each_voxel(ivec3(0), ivec3(2), [&](const ivec3& corner) {
        const ivec3 voxel(glm::floor(forward * glm::dvec4(corner * block.size, 1)));
        all.add({voxel - 1, voxel + 2});
    });
    return all;
}

}  // namespace

VoxelFrame carried(const VoxelFrame& liquid, const glm::dmat4& motion) {
    // The surface's field changes by about this much in a voxel.
    constexpr float slope = 0.44F;
    constexpr uint8_t all_faces_open = 63;
    const Block& from = liquid.blocks.front();
    const glm::dmat4 to_metres =
        glm::scale(glm::translate(glm::dmat4(1), liquid.origin), glm::dvec3(liquid.voxel_size));
    const glm::dmat4 forward = glm::translate(glm::inverse(to_metres) * motion * to_metres, glm::dvec3(from.first));
    const glm::dmat4 back = glm::inverse(forward);

    VoxelFrame frame{.origin = liquid.origin, .voxel_size = liquid.voxel_size, .domain = box_around(from, forward)};
    const size_t count = voxel_count(frame.domain.size());
    Block& block = frame.blocks.emplace_back(Block{.first = frame.domain.first,
                                                   .size = frame.domain.size(),
                                                   .velocity = std::vector<Texel>(count),
                                                   .cells = std::vector(count, all_faces_open),
                                                   .scalars = std::vector<Texel>(count)});
    for_each_voxel(ivec3(0), block.size, [&](const ivec3& voxel) {
        const vec3 place(back * glm::dvec4(glm::dvec3(block.first + voxel) + 0.5, 1));
        const vec3 room = glm::min(place, vec3(from.size) - place);
        const float depth = std::min({room.x, room.y, room.z});
        vec4 scalars = depth > -1.5F ? blended(from, from.scalars, place) : vec4(0);
        if (scalars == vec4(0)) return;
        scalars[fuel] *= glm::clamp(0.5F + depth, 0.0F, 1.0F);
        scalars[smoke] = std::min(scalars[smoke], std::max(0.5F + slope * depth, 0.0F));
        const size_t index = voxel_index(voxel, block.size);
        block.scalars[index] = glm::packHalf4x16(scalars);
        block.velocity[index] = glm::packHalf4x16({velocity_at(from, place, glm::mat3(back)), 0});
        if (from.cells[nearest_index(from, ivec3(place))] == 0) block.cells[index] = 0;
    });
    return frame;
}

}  // namespace brasa::voxels
