// One frame of sparse voxels on the host: a gas or a liquid that was read back, a VDB file, or a built-in shape.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <glm/gtc/packing.hpp>
#include <limits>
#include <vector>

namespace brasa::voxels {

/// Four half floats, as the device stores them.
using Texel = uint64_t;

/// Every half float, by its bits. A lookup is several times as fast as glm's conversion.
extern const std::array<float, 65536> half_values;

inline float channel_of(Texel texel, unsigned channel) {
    return half_values[static_cast<uint16_t>(texel >> 16 * channel)];
}

inline glm::vec4 unpack(Texel texel) {
    return {channel_of(texel, 0), channel_of(texel, 1), channel_of(texel, 2), channel_of(texel, 3)};
}

/// The components of a scalar texel. In a liquid, smoke is over 0.5 inside the surface, and flame is foam.
enum Channel : uint8_t { heat, fuel, smoke, flame };

/// The dye of a voxel with no smoke or fuel: an alpha of -1.
constexpr Texel no_dye = Texel{0xbc00} << 48U;

/// x changes fastest, and z slowest.
inline size_t voxel_index(const glm::ivec3& voxel, const glm::ivec3& size) {
    return (static_cast<size_t>(voxel.z) * static_cast<size_t>(size.y) + static_cast<size_t>(voxel.y)) *
               static_cast<size_t>(size.x) +
           static_cast<size_t>(voxel.x);
}

inline size_t voxel_count(const glm::ivec3& size) {
    return voxel_index({0, 0, size.z}, size);
}

/// Calls `visit` with each voxel from `first` up to, and without, `end`, in the order of voxel_index().
template <typename Visit>
void for_each_voxel(const glm::ivec3& first, const glm::ivec3& end, const Visit& visit) {
    for (int z = first.z; z < end.z; ++z) {
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) visit(glm::ivec3(x, y, z));
        }
    }
}

/// The voxels from `first` up to, and without, `end`.
struct Box {
    glm::ivec3 first{std::numeric_limits<int>::max()};
    glm::ivec3 end{std::numeric_limits<int>::min()};

    [[nodiscard]] bool empty() const { return first.x >= end.x; }
    [[nodiscard]] glm::ivec3 size() const { return empty() ? glm::ivec3(0) : end - first; }
    void add(const Box& other) { *this = {glm::min(first, other.first), glm::max(end, other.end)}; }

    bool operator==(const Box&) const = default;
};

/// A box of voxels: a whole dense grid, or the used part of one brick.
struct Block {
    glm::ivec3 first{};  ///< in velocity voxels, from the frame's origin
    glm::ivec3 size{};   ///< in velocity voxels
    /// In m/s. A simulation's is on each voxel's -x, -y and -z faces. A file's is at the centre, or is left empty.
    std::vector<Texel> velocity;
    std::vector<uint8_t> cells;  ///< of a simulation: each voxel's open faces, as in brasa_wall, and BRASA_CELL_FLUID
    std::vector<Texel> scalars;  ///< for size * detail voxels
    std::vector<Texel> dye;  ///< for `size` voxels, as in brasa_gas_storage; empty if no smoke has a colour of its own

    bool operator==(const Block&) const = default;
};

struct VoxelFrame {
    glm::dvec3 origin{};        ///< the low corner of voxel (0, 0, 0); the same in every frame of a simulation
    float voxel_size = 1;       ///< of a velocity voxel
    int detail = 1;             ///< scalar voxels along each side of a velocity voxel
    std::vector<Block> blocks;  ///< none overlap; a simulation's are sorted by z, y and x
    Box domain;                 ///< a simulation's box, in velocity voxels; very wide where it has none
    glm::bvec4 channels{true};  ///< by Channel: those that the source has. The others are to be ignored
    glm::mat3 axes{1};          ///< a voxel's edges, in units of `voxel_size`. Only a file's are rotated or stretched
    glm::vec3 smoke_colour{0};  ///< where dye gives none

    [[nodiscard]] double scalar_voxel_size() const { return voxel_size / static_cast<float>(detail); }
    [[nodiscard]] glm::mat3 voxel_edges() const { return axes * voxel_size; }
    [[nodiscard]] bool has_velocity() const { return !blocks.empty() && !blocks.front().velocity.empty(); }
    [[nodiscard]] bool has_dye() const { return !blocks.empty() && !blocks.front().dye.empty(); }

    /// Of the smoke in a voxel that has this dye.
    [[nodiscard]] glm::vec3 colour_of(Texel dye) const {
        const glm::vec4 own = glm::max(unpack(dye), 0.0F);
        return glm::clamp(glm::vec3(own) + (1 - own.a) * smoke_colour, 0.0F, 1.0F);
    }

    bool operator==(const VoxelFrame&) const = default;
};

/// Calls `visit(scalar voxel, texel)` for the texels that are not all zeros.
template <typename Frame, typename Visit>
void for_each_filled(Frame& frame, const Visit& visit) {
    for (auto& block : frame.blocks) {
        auto texel = block.scalars.begin();
        for_each_voxel(block.first * frame.detail, (block.first + block.size) * frame.detail,
                       [&](const glm::ivec3& voxel) {
                           if (*texel != 0) visit(voxel, *texel);
                           ++texel;
                       });
    }
}

/// The smoke of a block's velocity voxel, summed over its scalar voxels.
float smoke_in(const Block& block, const glm::ivec3& voxel, int detail);

/// Multiplies the frame's lengths and its velocities.
void rescale(VoxelFrame& frame, double lengths, double velocities);

/// Averages cubes of `factor` scalar voxels, over all of `box`, into a frame of one block at detail 1. The block starts
/// at voxel (0, 0, 0), and its velocity is at the voxels' centres. Empty voxels count as still.
VoxelFrame downsample(const VoxelFrame& frame, const Box& box, int factor);

}  // namespace brasa::voxels
