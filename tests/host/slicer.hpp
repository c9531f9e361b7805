// A host's own raster pipeline, which reads a gas through sample.glsl.
#pragma once

#include <glm/glm.hpp>
#include <vector>

#include "host/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {

/// The push constants of slice.glsl.
struct Slice {
    enum Shown : uint32_t { gas, flow, low_bound, high_bound };

    glm::vec3 corner;
    uint32_t gas_index;
    glm::vec3 across;
    Shown shown;
    glm::vec3 down;

    [[nodiscard]] glm::vec3 position(size_t pixel) const;
};

class Slicer {
public:
    static constexpr uint32_t side = 24;

    Slicer();
    ~Slicer();
    Slicer(const Slicer&) = delete;
    Slicer& operator=(const Slicer&) = delete;

    /// Once in a submission. It sets no barrier for the library's resources.
    void draw(VkCommandBuffer commands, const brasa_sample_resources& resources, const Slice& slice) const;
    [[nodiscard]] std::vector<glm::vec4> pixels() const;

private:
    void create_target();
    void create_layout();
    void create_pipeline();

    VkDevice device_;
    HostBuffer copy_;
    VkImage image_{};
    VkDeviceMemory memory_{};
    VkImageView view_{};
    VkRenderPass pass_{};
    VkFramebuffer framebuffer_{};
    std::array<VkDescriptorSetLayout, 2> sets_{};
    VkPipelineLayout layout_{};
    VkPipeline pipeline_{};
};

}  // namespace brasa::test
