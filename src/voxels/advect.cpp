// Voxels are scattered forward, since files seldom hold a velocity in the clear air that a lookup would start from.
#include "voxels/advect.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "voxels/fade.hpp"
#include "voxels/tiles.hpp"

namespace brasa::voxels {
namespace {

using glm::ivec3, glm::vec3, glm::vec4;

constexpr float most_steps = 6;

// In voxels. A stray velocity would otherwise scatter tiles all over.
constexpr float longest_move = 48;

class Sums {
public:
    explicit Sums(bool has_dye) : has_dye_(has_dye) {}

    /// Shares a voxel among the eight around a place.
    void scatter(vec3 place, float weight, vec4 scalars, vec4 dye) {
        const ivec3 low(glm::floor(place));
        const vec3 beyond = place - vec3(low);
        for_each_voxel(ivec3(0), ivec3(2), [&](const ivec3& corner) {
            const vec3 parts = glm::mix(1.0F - beyond, beyond, glm::bvec3(corner));
            const float share = weight * parts.x * parts.y * parts.z;
            if (share == 0) return;
            Brick& brick = brick_at((low + corner) & -brick_side);
            const size_t index = voxel_index((low + corner) & (brick_side - 1), ivec3(brick_side));
            brick.scalars[index] += share * scalars;
            brick.cover[index] += share;
            if (has_dye_) brick.dye[index] += share * scalars[smoke] * dye;
        });
    }

    [[nodiscard]] std::vector<Block> blocks() const {
        std::vector<Block> all;
        for (const auto& [first, brick] : bricks_) {
            Block& block = all.emplace_back(Block{.first = first, .size = ivec3(brick_side)});
            for (size_t i = 0; i < brick.cover.size(); ++i) {
                // Where voxels crowd together, smoke thickens, but heat does not add up.
                vec4 mean = brick.scalars[i] / std::max(brick.cover[i], 1.0F);
                mean[smoke] = std::min(brick.scalars[i][smoke], 6e4F);
                block.scalars.push_back(brick.cover[i] > 0 ? glm::packHalf4x16(mean) : 0);
                if (has_dye_)
                    block.dye.push_back(mean[smoke] > 0 ? glm::packHalf4x16(brick.dye[i] / mean[smoke]) : no_dye);
            }
        }
        return all;
    }

private:
    struct Brick {
        std::vector<vec4> scalars, dye;
        std::vector<float> cover;
    };

    Brick& brick_at(const ivec3& first) {
        if (latest_ != nullptr && first == latest_first_) return *latest_;
        latest_first_ = first;
        latest_ = &bricks_[first];
        if (latest_->cover.empty()) {
            const size_t count = voxel_count(ivec3(brick_side));
            *latest_ = {std::vector(count, vec4(0)), std::vector(has_dye_ ? count : 0, vec4(0)),
                        std::vector(count, 0.0F)};
        }
        return *latest_;
    }

    bool has_dye_;
    std::map<ivec3, Brick, decltype(&comes_before)> bricks_{comes_before};
    Brick* latest_ = nullptr;
    ivec3 latest_first_{};
};

void scatter_block(const Block& block, const Exposure& exposure, const glm::mat3& to_voxels, Sums& sums) {
    const float longest_time = std::max(std::abs(exposure.from), std::abs(exposure.to));
    for_each_voxel(ivec3(0), block.size, [&](const ivec3& voxel) {
        const size_t index = voxel_index(voxel, block.size);
        if (block.scalars[index] == 0) return;
        vec3 flow = block.velocity.empty() ? vec3(0) : to_voxels * vec3(unpack(block.velocity[index]));
        if (!std::isfinite(glm::length(flow))) flow = vec3(0);
        flow /= std::max(glm::length(flow) * longest_time / longest_move, 1.0F);
        const vec4 dye = block.dye.empty() ? vec4(0) : glm::max(unpack(block.dye[index]), 0.0F);
        const float steps = std::clamp(std::ceil(glm::length(flow) * (exposure.to - exposure.from)), 1.0F, most_steps);
        for (int step = 0; step < static_cast<int>(steps); ++step) {
            const float time = std::lerp(exposure.from, exposure.to, (static_cast<float>(step) + 0.5F) / steps);
            sums.scatter(vec3(block.first + voxel) + time * flow, exposure.weight / steps, unpack(block.scalars[index]),
                         dye);
        }
    });
}

std::vector<float> values_of(const VoxelFrame& frame, Channel channel) {
    std::vector<float> values;
    for_each_filled(frame, [&](const ivec3& /*voxel*/, Texel texel) {
        if (channel_of(texel, channel) > 0) values.push_back(channel_of(texel, channel));
    });
    return values;
}

/// Scattering smooths the peaks that give most of a fire's light, which would then pulse from file to file.
void restore_contrast(VoxelFrame& result, std::span<const Exposure> exposures, Channel channel) {
    std::vector first = values_of(*exposures.front().frame, channel),
                last = values_of(*exposures.back().frame, channel);
    std::vector blend = values_of(result, channel);
    const size_t count = std::max({first.size(), last.size(), blend.size()});
    for (std::vector<float>* values : {&first, &last, &blend}) values->resize(count);
    match_histograms(first, last, exposures.back().weight, blend);
    auto matched = blend.begin();
    const unsigned shift = 16 * channel;
    for_each_filled(result, [&](const ivec3& /*voxel*/, Texel& texel) {
        if (channel_of(texel, channel) > 0)
            texel = (texel & ~(Texel{0xffff} << shift)) | Texel{glm::packHalf1x16(*matched++)} << shift;
    });
}

}  // namespace

VoxelFrame advect(std::span<const Exposure> exposures, const glm::mat3& to_voxels) {
    Sums sums(std::ranges::any_of(exposures, [](const Exposure& one) { return one.frame->has_dye(); }));
    VoxelFrame result{.channels = glm::bvec4(false)};
    for (const Exposure& exposure : exposures) {
        for (const Block& block : exposure.frame->blocks) scatter_block(block, exposure, to_voxels, sums);
        result.channels = result.channels || exposure.frame->channels;
        result.smoke_colour = exposure.frame->smoke_colour;
    }
    result.blocks = sums.blocks();
    for (const Channel channel : {heat, flame}) {
        if (result.channels[channel]) restore_contrast(result, exposures, channel);
    }
    return result;
}

}  // namespace brasa::voxels
