#include "voxels/fade.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "voxels/tiles.hpp"

namespace brasa::voxels {
namespace {

/// Has a bin for each half float, from the most negative up.
class Histogram {
public:
    static constexpr int bins_a_sign = 40 << 10, bins = 2 * bins_a_sign + 1;

    static int bin_of(float value) {
        constexpr int below_least_half = ((127 - 24) << 10) - 1;
        const auto exponent_and_mantissa = static_cast<int>(std::bit_cast<uint32_t>(std::abs(value)) >> 13U);
        const int magnitude = std::clamp(exponent_and_mantissa - below_least_half, 0, bins_a_sign);
        return bins_a_sign + (value < 0 ? -magnitude : magnitude);
    }

    explicit Histogram(std::span<const float> values) {
        for (const float value : values) {
            Bin& bin = bins_[bin_of(value)];
            ++bin.count;
            bin.sum += value;
        }
    }

    [[nodiscard]] size_t count(size_t bin) const { return bins_[bin].count; }

    /// Removes that many of the lowest values, and returns their mean.
    double take_lowest(size_t wanted) {
        double sum = 0;
        for (size_t left = wanted; left > 0;) {
            while (taken_ == bins_[lowest_].count) {
                ++lowest_;
                taken_ = 0;
            }
            const Bin& bin = bins_[lowest_];
            const size_t count = std::min(left, bin.count - taken_);
            sum += bin.sum / static_cast<double>(bin.count) * static_cast<double>(count);
            taken_ += count;
            left -= count;
        }
        return sum / static_cast<double>(wanted);
    }

private:
    struct Bin {
        size_t count = 0;
        double sum = 0;
    };

    std::vector<Bin> bins_ = std::vector<Bin>(bins);
    size_t lowest_ = 0, taken_ = 0;  ///< the lowest bin that is not used up, and how many it has given
};

/// `blocks` hold the loop's end, and `start` has blocks in the same places. Voxels that are empty in both stay empty.
void fade_channel(std::span<Block> blocks, std::span<const Block> start, float share, Channel channel) {
    std::vector<float> from, to, blend;
    std::vector<Texel*> texels;
    for (size_t block = 0; block < blocks.size(); ++block) {
        for (size_t i = 0; i < blocks[block].scalars.size(); ++i) {
            const float a = channel_of(blocks[block].scalars[i], channel);
            const float b = channel_of(start[block].scalars[i], channel);
            if (a == 0 && b == 0) continue;
            from.push_back(a);
            to.push_back(b);
            blend.push_back(std::lerp(a, b, share));
            texels.push_back(&blocks[block].scalars[i]);
        }
    }
    match_histograms(from, to, share, blend);
    const unsigned shift = 16 * channel;
    for (size_t i = 0; i < texels.size(); ++i)
        *texels[i] = (*texels[i] & ~(Texel{0xffff} << shift)) | Texel{glm::packHalf1x16(blend[i])} << shift;
}

/// A plain blend, which keeps the velocity free of divergence where both frames have it.
/// The fourth half is bits, which tell of a liquid's drop. So it comes whole from one frame or the other.
void fade_velocity(Block& block, const Block& start, float share) {
    for (size_t i = 0; i < block.cells.size(); ++i) {
        if (block.cells[i] == missing_cell) {
            block.velocity[i] = start.velocity[i];
            block.cells[i] = start.cells[i] == missing_cell ? uint8_t{BRASA_WALL_ALL} : start.cells[i];
        } else if (start.cells[i] != missing_cell) {
            constexpr Texel drop = Texel{0xffff} << 48U;
            const Texel blend =
                glm::packHalf4x16(glm::mix(unpack(block.velocity[i]), unpack(start.velocity[i]), share));
            const bool has_turned = glm::fract(static_cast<double>(i) * std::numbers::phi) < share;
            block.velocity[i] = (blend & ~drop) | ((has_turned ? start.velocity[i] : block.velocity[i]) & drop);
            block.cells[i] |= start.cells[i];
        }
    }
}

/// Each frame's dye counts by the smoke that it brings. Call it before the smoke is faded.
void fade_dye(Block& block, const Block& start, float share, int detail) {
    block.dye.resize(voxel_count(block.size));
    for_each_voxel(glm::ivec3(0), block.size, [&](const glm::ivec3& voxel) {
        const size_t index = voxel_index(voxel, block.size);
        const float from = (1 - share) * smoke_in(block, voxel, detail), to = share * smoke_in(start, voxel, detail);
        const glm::vec4 coming = glm::max(unpack(start.dye.empty() ? 0 : start.dye[index]), 0.0F);
        Texel& own = block.dye[index];
        own =
            from + to > 0 ? glm::packHalf4x16(glm::mix(glm::max(unpack(own), 0.0F), coming, to / (from + to))) : no_dye;
    });
}

}  // namespace

// With its contrast kept, a blend turns from one frame to the other through a right angle. A constant angular speed
// makes the smallest steps. It eases in and out, so that the step from the last frame to the first is like any other.
float fade_share(int index, int length) {
    constexpr double ease = 0.2;
    const double time = (index + 0.5) / length, from_end = std::min(time, 1 - time);
    const double turned = (from_end < ease ? from_end * from_end / (2 * ease) : from_end - ease / 2) / (1 - ease);
    const double angle = glm::radians(90.0) * (time < 0.5 ? turned : 1 - turned);
    return static_cast<float>(std::sin(angle) / (std::sin(angle) + std::cos(angle)));
}

void match_histograms(std::span<const float> end, std::span<const float> start, float share, std::span<float> blend) {
    Histogram of_end(end), of_start(start);
    const Histogram of_blend(blend);
    std::vector<float> matched(Histogram::bins);
    for (size_t bin = 0; bin < matched.size(); ++bin) {
        const size_t count = of_blend.count(bin);
        if (count == 0) continue;
        matched[bin] = static_cast<float>(std::lerp(of_end.take_lowest(count), of_start.take_lowest(count), share));
    }
    for (float& value : blend) value = matched[Histogram::bin_of(value)];
}

void warm_up_for_loop(scene::Scene& scene) {
    constexpr float usual_seconds = 2;
    scene::Node& settings = scene.nodes[scene::Scene::settings_node];
    if (!settings.gives("warm_up")) std::get<scene::SceneSettings>(settings.record).warm_up = usual_seconds;
}

VoxelFrame fade_loop(const VoxelFrame& end, const VoxelFrame& start, int index, int length) {
    const float share = fade_share(index, length);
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
    VoxelFrame faded{end.origin,      end.voxel_size, end.detail,
                     std::move(from), end.domain,     end.channels || start.channels};
    for (size_t i = 0; i < to.size(); ++i) fade_velocity(faded.blocks[i], to[i], share);
    faded.smoke_colour = end.smoke_colour;
    for (size_t i = 0; i < to.size() && (end.has_dye() || start.has_dye()); ++i)
        fade_dye(faded.blocks[i], to[i], share, end.detail);
    for (const Channel channel : {heat, fuel, smoke, flame}) {
        if (faded.channels[channel]) fade_channel(faded.blocks, to, share, channel);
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
