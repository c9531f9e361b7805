// Draws particles over a picture that the renderer has just finished.
#pragma once

#include "render/renderer.hpp"

namespace brasa::streaks {

class StreakRenderer {
public:
    StreakRenderer(gpu::Device& device, const particles::Systems& systems, render::Renderer& renderer)
        : device_(device), systems_(systems), renderer_(renderer) {}

    /// Call it when systems come or go. With none, it holds nothing, and cannot fail.
    void provide();

    /// After commands were discarded.
    void forget_uploads();

    void draw(const gpu::Commands& commands, const render::View& view, const brasa_draw_target& target);

private:
    struct Workspace {
        explicit Workspace(gpu::Device& device);

        gpu::Buffer sums;
        gpu::Image no_image;  ///< for the slots of images that a target lacks
        gpu::Kernel splat, resolve;
        bool is_ready = false;
    };

    [[nodiscard]] bool shows(const particles::System& system) const;
    void upload(const gpu::Commands& commands);
    void splat(const gpu::Commands& commands) const;

    gpu::Device& device_;
    const particles::Systems& systems_;
    render::Renderer& renderer_;
    std::unique_ptr<Workspace> work_;
};

}  // namespace brasa::streaks
