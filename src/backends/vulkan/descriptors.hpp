// The one layout that all kernels share, and binding a dispatch's resources to it: by push descriptors where the device
// has them, and otherwise in sets from pools that are reused once their frame has finished.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "backends/vulkan/device.hpp"

namespace brasa::vulkan {

class Descriptors {
public:
    explicit Descriptors(const Device& device);
    ~Descriptors() { destroy(); }
    Descriptors(const Descriptors&) = delete;
    Descriptors& operator=(const Descriptors&) = delete;

    [[nodiscard]] VkPipelineLayout layout() const { return layout_; }
    [[nodiscard]] VkSampler sampler(int32_t kind) const { return samplers_[static_cast<size_t>(kind)]; }

    /// It records only what differs from the dispatches since forget().
    void bind(VkCommandBuffer commands, std::span<const brasa_binding> bindings);
    void forget() { bound_ = {}; }

    void end_frame(uint32_t pending);

private:
    struct Pool {
        VkDescriptorPool handle = VK_NULL_HANDLE;
        uint32_t used = 0;
        uint64_t frame = 0;  ///< the latest that took a set from it
    };

    void create_layout();
    void create_samplers();
    void destroy();
    [[nodiscard]] bool is_bound(const brasa_binding& binding) const;
    VkDescriptorSet take_set();

    const Device& device_;
    VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
    VkPipelineLayout layout_ = VK_NULL_HANDLE;
    std::array<VkSampler, BRASA_SAMPLER_COUNT> samplers_{};
    std::array<brasa_binding, BRASA_MAX_BINDINGS> bound_{};
    std::vector<Pool> pools_;
    size_t current_ = 0;
    uint64_t frame_ = 0;
};

}  // namespace brasa::vulkan
