// The room on Vulkan: triangles into HDR colour and a reversed depth buffer with no far plane.
#pragma once

#include <brasa/brasa_draw.h>

#include "common/gpu.h"
#include "room.hpp"

class Raster {
public:
    Raster(const Gpu& gpu, uint32_t width, uint32_t height);
    ~Raster();
    Raster(const Raster&) = delete;
    Raster& operator=(const Raster&) = delete;

    /// Depth is near / distance, and the first row of pixels is the top.
    [[nodiscard]] glm::mat4 projection() const;

    /// Leaves its colour and depth ready for compute shaders to read.
    void draw(VkCommandBuffer commands, const Player& player, bool alarm, const brasa_lit_scene& lit) const;

    /// For laying gas over what draw() left, into `picture`.
    [[nodiscard]] brasa_draw_target target(const Image& picture) const;

private:
    void create_pass();
    void create_pipeline();
    void create_sampler();

    const Gpu& gpu_;
    Image colour_, depth_;
    VkRenderPass pass_{};
    VkFramebuffer framebuffer_{};
    Layout layout_{};
    VkPipeline pipeline_{};
    Buffer vertices_{};
    VkSampler sampler_{};
    Meshes meshes_;
};
