#include "render/marcher.hpp"

#include <glm/gtc/packing.hpp>
#include <utility>

#include "library_kernels.hpp"

namespace brasa::render {
namespace {

using gpu::sampled, gpu::Sampler, gpu::storage;

// In a taller picture, voxels are mostly wide enough for a level at every fourth pixel to pay.
constexpr uint32_t tallest_by_halves = 1200;

/// What an adaptive march may leave out.
struct Shortcuts {
    float tolerance;  ///< the roughness that may be interpolated, on a screen's scale of 0 to 1; at 1, any
    float stretch;    ///< of the steps
    uint32_t coarsest_stride = 2;
};

constexpr auto by_quality = std::to_array<Shortcuts>({{0.6F, 2.5F}, {0.25F, 1.75F}, {0.06F, 1.125F}});
constexpr Shortcuts at_full_strain{0.8F, 3.5F};

Shortcuts shortcuts_for(int32_t quality, float strain, bool halves) {
    Shortcuts chosen{.tolerance = 0, .stretch = 1};
    if (quality != BRASA_QUALITY_EXACT) {
        chosen = by_quality.at(static_cast<size_t>(quality));
        chosen.tolerance = std::lerp(chosen.tolerance, at_full_strain.tolerance, strain);
        chosen.stretch = std::lerp(chosen.stretch, at_full_strain.stretch, strain);
    }
    return halves ? Shortcuts{1, chosen.stretch, 2} : chosen;
}

// Of LEVEL_ROW texels. They hold a picture of 1920 x 1200 whole.
constexpr std::array<uint32_t, 2> level_rows{592, 224};

/// The most rows of a picture that the levels have room for, with the blocks that a band cuts and the rings around.
uint32_t band_rows(uint32_t width) {
    constexpr uint32_t spare = 20;
    const auto rows = [&](uint32_t stride) {
        return stride *
               (std::max(LEVEL_ROW * level_rows[stride / 4] / gpu::groups_for(width, stride), spare + 1) - spare);
    };
    return std::min(rows(2), rows(4));
}

/// The rows of the level before it that a level's blocks read.
MarchArgs coarser(MarchArgs args) {
    args.pixel_size *= 2;
    args.first_row = std::max(args.first_row / block_side * (block_side / 2), 1U) - 1;
    args.end_row = std::min(gpu::groups_for(args.end_row, block_side) * (block_side / 2) + 2,
                            gpu::groups_for(args.lens.height, args.pixel_size));
    return args;
}

}  // namespace

glm::uvec3 blocks_over(const MarchArgs& args, uint32_t side) {
    return {gpu::groups_for(args.lens.width, side * args.pixel_size),
            gpu::groups_for(args.end_row, side) - args.first_row / side, 1};
}

glm::uvec3 groups_over(const MarchArgs& args) {
    return {gpu::groups_for(args.lens.width, 8), gpu::groups_for(args.end_row - args.first_row, 8), 1};
}

Marcher::Kernels Marcher::compile(const gpu::Constants& features, bool finds_depth) const {
    return {
        .exact = device_.kernel(finds_depth ? spirv::march_with_depth : spirv::march, features),
        .coarsest = device_.kernel(finds_depth ? spirv::march_coarsest_with_depth : spirv::march_coarsest, features),
        .refine = device_.kernel(finds_depth ? spirv::refine_with_depth : spirv::refine, features)};
}

void Marcher::provide(bool finds_depth) {
    for (size_t level = 0; level < level_rows.size(); ++level) {
        const glm::uvec3 size(LEVEL_ROW, level_rows[level], 0);
        if (levels_.gas[level] && (levels_.distances[level] || !finds_depth)) continue;
        are_adopted_ = false;
        if (!levels_.gas[level]) levels_.gas[level] = gpu::Image(device_, size);
        if (finds_depth) levels_.distances[level] = gpu::Image(device_, size, BRASA_FORMAT_R32F);
    }
}

void Marcher::prepare(const gpu::Commands& commands, MarchArgs& args, int32_t quality, float strain, bool halves) {
    if (quality == BRASA_QUALITY_EXACT && !halves) return;
    Shortcuts chosen = shortcuts_for(quality, strain, halves);
    if (args.lens.height > tallest_by_halves && !halves) chosen.coarsest_stride = 4;
    args.shortcuts = glm::packUnorm1x8(chosen.tolerance) |
                     static_cast<uint32_t>(std::lround(STRETCH_STEPS * chosen.stretch)) << 8U |
                     chosen.coarsest_stride << 16U;
    if (std::exchange(are_adopted_, true)) return;
    for (const auto* images : {&levels_.gas, &levels_.distances}) {
        for (const gpu::Image& image : *images) {
            if (image) commands.adopt(image);
        }
    }
}

void Marcher::march_levels(const gpu::Commands& commands, const Kernels& kernels, const MarchArgs& band,
                           const brasa_draw_target& target) const {
    const uint32_t coarsest = band.shortcuts >> 16U;
    for (uint32_t stride = coarsest; stride > 1; stride /= 2) {
        const brasa_resource gas = target.half_colour != 0 ? target.half_colour : levels_.gas[stride / 4].handle();
        const gpu::Image& distances = levels_.distances[stride / 4];
        const MarchArgs own = stride == 2 ? coarser(band) : coarser(coarser(band));
        commands.pass(stride == 2 ? "march_halves" : "march_quarters");
        commands.bind({storage(0, gas)});
        if (distances) commands.bind({storage(2, distances)});
        commands.push(own);
        if (stride == coarsest) {
            commands.dispatch(kernels.coarsest, blocks_over(own, 8));
        } else {
            commands.dispatch(kernels.refine, blocks_over(own));
        }
        commands.bind({sampled(2, gas, Sampler::nearest)});
        if (distances) commands.bind({sampled(3, distances, Sampler::nearest)});
    }
}

void Marcher::march(const gpu::Commands& commands, const Kernels& kernels, const MarchArgs& args,
                    const brasa_draw_target& target, brasa_resource gas_depth) const {
    const bool is_exact = args.shortcuts == 0;
    for (MarchArgs band = args; band.first_row < args.end_row; band.first_row = band.end_row) {
        if (!is_exact) band.end_row = std::min(band.first_row + band_rows(args.lens.width), args.end_row);
        march_levels(commands, kernels, band, target);
        commands.pass("march");
        commands.bind({storage(0, target.colour), storage(2, gas_depth)});
        commands.push(band);
        commands.dispatch(is_exact ? kernels.exact : kernels.refine, is_exact ? groups_over(band) : blocks_over(band));
    }
}

}  // namespace brasa::render
