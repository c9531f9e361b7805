#include "export/vdb/gas_fade.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "formats/vdb/voxel_tiles.hpp"

namespace brasa::exports {
namespace {

using formats::for_each_voxel;
using formats::voxel_index;
using glm::ivec3;
using host::GasBlock;
using host::GasSnapshot;
using host::Texel;

// No cell has these bits, and they stand for a voxel that a frame does not simulate.
constexpr uint8_t absent = 0xff;
constexpr uint8_t all_faces_open = 63;

struct Box {
    ivec3 first, end;
};

size_t volume(ivec3 size) {
    return voxel_index({0, 0, size.z}, size);
}

/// Calls `visit(brick, part)` for each brick that a block reaches into. Bricks are named so as to sort as blocks do.
template <typename Visit>
void for_each_part(const GasBlock& block, const Visit& visit) {
    static_assert(BRASA_BRICK_SIDE == 1 << 4);
    const ivec3 end = block.first + block.size;
    for_each_voxel(block.first >> 4, ((end - 1) >> 4) + 1, [&](const ivec3& brick) {
        visit(std::array{brick.z, brick.y, brick.x},
              Box{glm::max(block.first, brick * BRASA_BRICK_SIDE), glm::min(end, (brick + 1) * BRASA_BRICK_SIDE)});
    });
}

using Outline = std::map<std::array<int, 3>, Box>;

/// In each brick, a box around what either frame has there.
Outline outline_of(const GasSnapshot& from, const GasSnapshot& to) {
    Outline outline;
    for (const GasSnapshot* frame : {&from, &to}) {
        for (const GasBlock& block : frame->blocks) {
            for_each_part(block, [&](const std::array<int, 3>& brick, const Box& part) {
                Box& box = outline.try_emplace(brick, part).first->second;
                box = {glm::min(box.first, part.first), glm::max(box.end, part.end)};
            });
        }
    }
    return outline;
}

template <typename Value>
void copy_part(const GasBlock& source, GasBlock& target, std::vector<Value> GasBlock::*field, const Box& part,
               int scale) {
    const ivec3 first = part.first * scale;
    const ivec3 end = part.end * scale;
    for_each_voxel(first, {first.x + 1, end.y, end.z}, [&](const ivec3& row) {
        std::copy_n(&(source.*field)[voxel_index(row - source.first * scale, source.size * scale)], end.x - first.x,
                    &(target.*field)[voxel_index(row - target.first * scale, target.size * scale)]);
    });
}

/// The frame's voxels, in the outline's boxes.
std::vector<GasBlock> regroup(const GasSnapshot& frame, const Outline& outline) {
    std::map<std::array<int, 3>, GasBlock> blocks;
    for (const auto& [brick, box] : outline) {
        const ivec3 size = box.end - box.first;
        blocks[brick] = {box.first, size, std::vector<Texel>(volume(size)), std::vector(volume(size), absent),
                         std::vector<Texel>(volume(size * frame.detail))};
    }
    for (const GasBlock& source : frame.blocks) {
        for_each_part(source, [&](const std::array<int, 3>& brick, const Box& part) {
            GasBlock& target = blocks.at(brick);
            copy_part(source, target, &GasBlock::velocity, part, 1);
            copy_part(source, target, &GasBlock::cells, part, 1);
            copy_part(source, target, &GasBlock::scalars, part, frame.detail);
        });
    }
    std::vector<GasBlock> listed;
    listed.reserve(blocks.size());
    for (auto& entry : blocks) listed.push_back(std::move(entry.second));
    return listed;
}

Texel blend(Texel from, Texel to, double share) {
    if (from == to) return from;
    return glm::packHalf4x16(glm::mix(host::unpack(from), host::unpack(to), static_cast<float>(share)));
}

/// How often each half float occurs in one channel, from the most negative up.
class Histogram {
public:
    static constexpr size_t bins = 1 << 16;

    static uint16_t bin_of(Texel texel, unsigned channel) {
        const auto bits = static_cast<uint16_t>(texel >> 16 * channel);
        return bits ^ ((bits & sign) != 0 ? 0xffff : sign);
    }

    static float value_of(size_t bin) {
        return glm::unpackHalf1x16(static_cast<uint16_t>(bin ^ ((bin & sign) != 0 ? sign : 0xffff)));
    }

    Histogram(std::span<const GasBlock> blocks, unsigned channel) {
        for (const GasBlock& block : blocks) {
            for (const Texel texel : block.scalars) ++counts_[bin_of(texel, channel)];
        }
    }

    [[nodiscard]] uint64_t count(size_t bin) const { return counts_[bin]; }

    /// Removes that many of the lowest values, and returns their mean.
    double take_lowest(uint64_t wanted) {
        double sum = 0;
        for (uint64_t left = wanted; left > 0;) {
            while (counts_[lowest_] == 0) ++lowest_;
            const uint64_t taken = std::min(left, counts_[lowest_]);
            sum += static_cast<double>(taken) * value_of(lowest_);
            counts_[lowest_] -= taken;
            left -= taken;
        }
        return sum / static_cast<double>(wanted);
    }

private:
    static constexpr uint16_t sign = 0x8000;

    std::vector<uint64_t> counts_ = std::vector<uint64_t>(bins);
    size_t lowest_ = 0;
};

void match_ranks(std::span<const GasBlock> from, std::span<const GasBlock> to, double share, unsigned channel,
                 std::span<GasBlock> blended) {
    Histogram of_from(from, channel);
    Histogram of_to(to, channel);
    const Histogram of_blend(blended, channel);
    std::vector<uint16_t> replacement(Histogram::bins);
    for (size_t bin = 0; bin < Histogram::bins; ++bin) {
        const uint64_t count = of_blend.count(bin);
        if (count == 0) continue;
        const double value = std::lerp(of_from.take_lowest(count), of_to.take_lowest(count), share);
        if (Histogram::value_of(bin) != 0) replacement[bin] = glm::packHalf1x16(static_cast<float>(value));
    }
    const unsigned shift = 16 * channel;
    for (GasBlock& block : blended) {
        for (Texel& texel : block.scalars) {
            texel = (texel & ~(Texel{0xffff} << shift)) | Texel{replacement[Histogram::bin_of(texel, channel)]}
                                                              << shift;
        }
    }
}

/// Velocity is blended plainly, which keeps it free of divergence where both frames have it.
void blend_block(const GasBlock& to, double share, GasBlock& block) {
    for (size_t i = 0; i < block.scalars.size(); ++i) block.scalars[i] = blend(block.scalars[i], to.scalars[i], share);
    for (size_t i = 0; i < block.cells.size(); ++i) {
        if (block.cells[i] == absent) {
            block.velocity[i] = to.velocity[i];
            block.cells[i] = to.cells[i] == absent ? all_faces_open : to.cells[i];
        } else if (to.cells[i] != absent) {
            block.velocity[i] = blend(block.velocity[i], to.velocity[i], share);
            block.cells[i] |= to.cells[i];
        }
    }
}

}  // namespace

GasSnapshot fade_gas(const GasSnapshot& from, const GasSnapshot& to, double share) {
    const Outline outline = outline_of(from, to);
    const std::vector<GasBlock> from_blocks = regroup(from, outline);
    const std::vector<GasBlock> to_blocks = regroup(to, outline);
    GasSnapshot faded{from.origin, from.voxel_size, from.detail, from_blocks};
    for (size_t i = 0; i < to_blocks.size(); ++i) blend_block(to_blocks[i], share, faded.blocks[i]);
    for (unsigned channel = 0; channel < 4; ++channel)
        match_ranks(from_blocks, to_blocks, share, channel, faded.blocks);
    return faded;
}

}  // namespace brasa::exports
