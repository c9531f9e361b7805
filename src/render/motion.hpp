// Motion vectors for a host's temporal filters, from the gas's depth and its flow there.
#pragma once

#include "render/view.hpp"
#include "world/simulation.hpp"

namespace brasa::render {

class Motion {
public:
    Motion(gpu::Device& device, world::Simulation& simulation);

    /// After the march, with its bindings and arguments still in place.
    void draw(const gpu::Commands& commands, const View& view, const brasa_draw_target& target, glm::uvec3 groups);

private:
    gpu::Device& device_;
    world::Simulation& simulation_;
    gpu::Buffer buffer_;
    gpu::Kernel start_, add_gas_;
    std::array<Reprojection, MAX_REGIONS> reprojections_{};
};

}  // namespace brasa::render
