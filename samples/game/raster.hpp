// The game's own renderer: triangles into HDR colour and a reversed depth buffer with no far plane.
#pragma once

#include <brasa/brasa_render.h>

#include "common/gpu.h"
#include "room.hpp"

class Raster {
public:
    static constexpr float near_plane = 0.05F;
    static constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;

    Raster(const Gpu& gpu, uint32_t width, uint32_t height);
    ~Raster();
    Raster(const Raster&) = delete;
    Raster& operator=(const Raster&) = delete;

    /// Leaves both images ready for compute shaders to read: colour in the general layout, and depth in `depth_layout`.
    void draw(VkCommandBuffer commands, const Player& player, bool alarm, const brasa_trace_resources& lighting) const;

    [[nodiscard]] const Image& colour() const { return colour_; }
    [[nodiscard]] const Image& depth() const { return depth_; }

private:
    struct Mesh {
        uint32_t first = 0, count = 0;
    };

    void create_pass();
    void create_pipeline();
    void upload_meshes();

    const Gpu& gpu_;
    Image colour_, depth_;
    VkRenderPass pass_{};
    VkFramebuffer framebuffer_{};
    Layout layout_{};
    VkPipeline pipeline_{};
    Buffer vertices_{};
    Mesh room_, torch_, sensor_;
};
