// Marches a view's rays through the lit atlas: exactly, or adaptively from coarser levels.
#pragma once

#include "gpu/commands.hpp"
#include "render/view.hpp"

namespace brasa::render {

/// The gas at every second pixel and at every fourth, and its mean distance there. Their size is fixed, so a large view
/// is drawn in bands.
struct Levels {
    std::array<gpu::Image, 2> gas, distances;
};

class Marcher {
public:
    struct Kernels {
        gpu::Kernel exact, coarsest, refine;
    };

    explicit Marcher(gpu::Device& device) : device_(device) {}

    /// `features` are the constants of march_options.glsl.
    [[nodiscard]] Kernels compile(const gpu::Constants& features, bool finds_depth) const;

    /// Makes the levels that are lacking.
    void provide(bool finds_depth);

    /// Sets the args' shortcuts.
    void prepare(const gpu::Commands& commands, MarchArgs& args, int32_t quality, float strain, bool halves);

    /// With the lit atlas, and the target's other images, bound.
    void march(const gpu::Commands& commands, const Kernels& kernels, const MarchArgs& args,
               const brasa_draw_target& target, brasa_resource gas_depth) const;

    void forget_uploads() { are_adopted_ = false; }

private:
    void march_levels(const gpu::Commands& commands, const Kernels& kernels, const MarchArgs& band,
                      const brasa_draw_target& target) const;

    gpu::Device& device_;
    Levels levels_;
    bool are_adopted_ = false;
};

constexpr uint32_t block_side = 16;

/// For a kernel that includes blocks.glsl.
glm::uvec3 blocks_over(const MarchArgs& args, uint32_t side = block_side);

/// For one that includes pixels.glsl alone.
glm::uvec3 groups_over(const MarchArgs& args);

}  // namespace brasa::render
