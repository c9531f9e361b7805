// The Vulkan device and the swapchain behind the window. They are the interface's alone, so a long step of the
// simulation is never in its queue, and the simulation may run on a card that has no display.
#pragma once

#include <volk.h>

#include <functional>
#include <memory>
#include <vector>

struct GLFWwindow;

namespace brasa::studio {

class Screen {
public:
    explicit Screen(GLFWwindow* window);
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    /// volk's global functions follow the newest instance, which knows nothing of windows.
    [[nodiscard]] const VolkDeviceTable& vk() const;
    [[nodiscard]] VkDevice device() const;
    [[nodiscard]] VkRenderPass render_pass() const;
    [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) const;

    using Record = std::function<void(VkCommandBuffer)>;

    /// Runs `before`, then `draw` in the render pass, shows the result, and waits for the commands. With no room to
    /// draw in, it calls neither.
    void show(VkExtent2D size, const VkClearColorValue& background, const Record& before, const Record& draw);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace brasa::studio
