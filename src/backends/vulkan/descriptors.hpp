// The kernels' layouts, and binding a dispatch's resources: by push descriptors where the device has them, and
// otherwise in sets from pools that are reused once their frame has finished.
#pragma once

#include <array>
#include <map>
#include <mutex>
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

    /// For a kernel with these bindings. Any thread may ask.
    VkPipelineLayout layout(std::span<const brasa_binding> bindings) { return layouts_for(bindings).pipeline; }
    /// Every layout has the same push constants, so the one last bound serves for all.
    [[nodiscard]] VkPipelineLayout bound_layout() const { return bound_layouts_.pipeline; }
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

    struct Layouts {
        VkDescriptorSetLayout set = VK_NULL_HANDLE;
        VkPipelineLayout pipeline = VK_NULL_HANDLE;
    };

    Layouts layouts_for(std::span<const brasa_binding> bindings);
    void create_samplers();
    void destroy();
    [[nodiscard]] bool is_bound(const brasa_binding& binding) const;
    VkDescriptorSet take_set();

    const Device& device_;
    std::mutex layouts_mutex_;             ///< brasa_prepare() makes kernels on another thread
    std::map<uint32_t, Layouts> layouts_;  ///< by their slots, a bit for each
    Layouts bound_layouts_;
    std::array<VkSampler, BRASA_SAMPLER_COUNT> samplers_{};
    std::array<brasa_binding, BRASA_MAX_BINDINGS> bound_{};
    std::vector<Pool> pools_;
    size_t current_ = 0;
    uint64_t frame_ = 0;
};

}  // namespace brasa::vulkan
