#include "voxels/fade.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "voxels/tiles.hpp"

namespace brasa::voxels {
namespace {

Texel blend(Texel from, Texel to, double share) {
    if (from == to) return from;
    return glm::packHalf4x16(glm::mix(unpack(from), unpack(to), static_cast<float>(share)));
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

    Histogram(std::span<const Block> blocks, unsigned channel) {
        for (const Block& block : blocks) {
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

/// Gives the blend's nth lowest value a mix of the nth lowest values of the two frames. Empty voxels stay empty.
void match_histograms(std::span<const Block> from, std::span<const Block> to, double share, unsigned channel,
                      std::span<Block> blended) {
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
    for (Block& block : blended) {
        for (Texel& texel : block.scalars) {
            texel = (texel & ~(Texel{0xffff} << shift)) | Texel{replacement[Histogram::bin_of(texel, channel)]}
                                                              << shift;
        }
    }
}

/// Velocity is blended plainly, which keeps it free of divergence where both frames have it.
void blend_block(const Block& to, double share, Block& block) {
    for (size_t i = 0; i < block.scalars.size(); ++i) block.scalars[i] = blend(block.scalars[i], to.scalars[i], share);
    for (size_t i = 0; i < block.cells.size(); ++i) {
        if (block.cells[i] == missing_cell) {
            block.velocity[i] = to.velocity[i];
            block.cells[i] = to.cells[i] == missing_cell ? uint8_t{BRASA_WALL_ALL} : to.cells[i];
        } else if (to.cells[i] != missing_cell) {
            block.velocity[i] = blend(block.velocity[i], to.velocity[i], share);
            block.cells[i] |= to.cells[i];
        }
    }
}

}  // namespace

VoxelFrame fade_loop(const VoxelFrame& end, const VoxelFrame& start, int index, int length) {
    const double share = (index + 1) / (length + 1.0);
    std::map<glm::ivec3, std::pair<Tile, Tile>, decltype(&comes_before)> bricks(comes_before);
    for (const Tile& brick : find_tiles(end.blocks, brick_side)) bricks[brick.first].first = brick;
    for (const Tile& brick : find_tiles(start.blocks, brick_side)) bricks[brick.first].second = brick;
    const bool with_velocity = end.has_velocity() || start.has_velocity();
    std::vector<Block> from, to;
    for (const auto& [first, both] : bricks) {
        Box box = both.first.used;
        box.add(both.second.used);
        from.push_back(copy_box(both.first, box, end.detail, with_velocity));
        to.push_back(copy_box(both.second, box, end.detail, with_velocity));
    }
    VoxelFrame faded{end.origin, end.voxel_size, end.detail, from, end.domain, end.channels || start.channels};
    for (size_t i = 0; i < to.size(); ++i) blend_block(to[i], share, faded.blocks[i]);
    for (const Channel channel : {heat, fuel, smoke, flame}) {
        if (faded.channels[channel]) match_histograms(from, to, share, channel, faded.blocks);
    }
    return faded;
}

void fade_edges(VoxelFrame& frame, const brasa_gas_def& gas) {
    if (gas.size[0] == 0 || gas.edge_fade == 0) return;
    // The same band as in the renderer's gather_gas.comp.
    const float metres = std::clamp(0.06F * std::ranges::min(gas.size), 5 * gas.voxel_size, 32 * gas.voxel_size);
    const auto band = static_cast<float>(gas.edge_fade * metres / frame.scalar_voxel_size());
    const glm::ivec3 first = frame.domain.first * frame.detail, end = frame.domain.end * frame.detail;
    for_each_filled(frame, [&](const glm::ivec3& voxel, Texel& texel) {
        float distance = band;
        for (int face = 0; face < 6; ++face) {
            if ((static_cast<unsigned>(gas.walls) >> static_cast<unsigned>(face) & 1U) != 0) continue;
            const int between = (face % 2 == 0 ? voxel - first : end - 1 - voxel)[face / 2];
            distance = std::min(distance, static_cast<float>(between) + 0.5F);
        }
        if (distance < band) texel = glm::packHalf4x16(unpack(texel) * glm::smoothstep(0.F, band, distance));
    });
}

}  // namespace brasa::voxels
