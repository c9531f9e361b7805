// Draws the char and embers of burning colliders onto whatever the host drew for them, which it finds by the depth.
#pragma once

#include "render/renderer.hpp"

namespace brasa::scorch {

class CharRenderer {
public:
    CharRenderer(gpu::Device& device, world::Simulation& simulation, render::Renderer& renderer)
        : device_(device), simulation_(simulation), renderer_(renderer) {}

    /// For a collider with fuel.
    void provide();

    /// Call it before the gas is drawn, and after. It draws at the one of those times that suits the target.
    void draw(const gpu::Commands& commands, const render::View& view, const brasa_draw_target& target,
              bool is_after_gas);

private:
    void draw(const gpu::Commands& commands, const burning::FuelBed& bed, MarchArgs args);

    gpu::Device& device_;
    world::Simulation& simulation_;
    render::Renderer& renderer_;
    gpu::Buffer parameters_;
    gpu::Kernel kernel_ = nullptr;
};

}  // namespace brasa::scorch
