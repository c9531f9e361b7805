#include "window.hpp"

#include <stdexcept>

#ifdef HAS_GLFW
#include <GLFW/glfw3.h>

#include <algorithm>
#include <array>

#include "effects.hpp"

namespace {

VkSemaphore make_semaphore(const Gpu& gpu) {
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore{};
    VULKAN(vkCreateSemaphore(gpu.device, &info, nullptr, &semaphore));
    return semaphore;
}

class GlfwWindow final : public Window {
public:
    GlfwWindow(const Gpu& gpu, uint32_t width, uint32_t height) : gpu_(gpu) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
        window_ = glfwCreateWindow(static_cast<int>(width), static_cast<int>(height), "Brasa: WASD walks, arrows turn",
                                   nullptr, nullptr);
        if (window_ == nullptr) throw std::runtime_error("cannot open a window; try --headless");
        glfwSetWindowAspectRatio(window_, static_cast<int>(width), static_cast<int>(height));
        // Not every driver reports a resize as an outdated swapchain.
        glfwSetWindowUserPointer(window_, &is_outdated_);
        glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* resized, int /*width*/, int /*height*/) {
            *static_cast<bool*>(glfwGetWindowUserPointer(resized)) = true;
        });
        VULKAN(glfwCreateWindowSurface(gpu.instance, window_, nullptr, &surface_));
        VkBool32 presents = VK_FALSE;
        VULKAN(vkGetPhysicalDeviceSurfaceSupportKHR(gpu.physical_device, gpu.queue_family, surface_, &presents));
        if (presents == VK_FALSE)
            throw std::runtime_error("the device cannot show a window; try --device or --headless");
        for (VkSemaphore& semaphore : acquired_) semaphore = make_semaphore(gpu);
        create_swapchain();
    }

    ~GlfwWindow() override {
        destroy_swapchain();
        for (VkSemaphore semaphore : acquired_) vkDestroySemaphore(gpu_.device, semaphore, nullptr);
        vkDestroySurfaceKHR(gpu_.instance, surface_, nullptr);
        glfwDestroyWindow(window_);
    }

    bool poll(Controls& controls) override {
        glfwPollEvents();
        const auto axis = [&](int more, int less) {
            return static_cast<float>(glfwGetKey(window_, more) - glfwGetKey(window_, less));
        };
        controls = {axis(GLFW_KEY_W, GLFW_KEY_S), axis(GLFW_KEY_D, GLFW_KEY_A), axis(GLFW_KEY_LEFT, GLFW_KEY_RIGHT)};
        return glfwWindowShouldClose(window_) == GLFW_FALSE && glfwGetKey(window_, GLFW_KEY_ESCAPE) != GLFW_PRESS;
    }

    void submit_and_present(VkCommandBuffer commands, const Image& shown, VkFence finished) override {
        VkSemaphore acquired = acquired_.at(frame_++ % acquired_.size());
        const uint32_t index = acquire(acquired);
        image_change_layout(commands, images_[index], VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        const VkImageSubresourceLayers colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
        const VkImageBlit whole{colour,
                                {{}, {static_cast<int32_t>(shown.width), static_cast<int32_t>(shown.height), 1}},
                                colour,
                                {{}, {static_cast<int32_t>(size_.width), static_cast<int32_t>(size_.height), 1}}};
        vkCmdBlitImage(commands, shown.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, images_[index],
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &whole, VK_FILTER_LINEAR);
        image_change_layout(commands, images_[index], VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                            VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
        VULKAN(vkEndCommandBuffer(commands));

        const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_TRANSFER_BIT;
        const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                  .waitSemaphoreCount = 1,
                                  .pWaitSemaphores = &acquired,
                                  .pWaitDstStageMask = &waiting,
                                  .commandBufferCount = 1,
                                  .pCommandBuffers = &commands,
                                  .signalSemaphoreCount = 1,
                                  .pSignalSemaphores = &drawn_[index]};
        VULKAN(vkQueueSubmit(gpu_.queue, 1, &submit, finished));
        const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                       .waitSemaphoreCount = 1,
                                       .pWaitSemaphores = &drawn_[index],
                                       .swapchainCount = 1,
                                       .pSwapchains = &swapchain_,
                                       .pImageIndices = &index};
        const VkResult result = vkQueuePresentKHR(gpu_.queue, &present);
        if (result != VK_ERROR_OUT_OF_DATE_KHR) check_vulkan(result, "vkQueuePresentKHR");
        is_outdated_ = result != VK_SUCCESS;
    }

private:
    uint32_t acquire(VkSemaphore acquired) {
        uint32_t index = 0;
        do {
            if (is_outdated_) {
                destroy_swapchain();
                create_swapchain();
            }
            const VkResult result = vkAcquireNextImageKHR(gpu_.device, swapchain_, UINT64_MAX, acquired, {}, &index);
            is_outdated_ = result == VK_ERROR_OUT_OF_DATE_KHR;
            if (!is_outdated_) check_vulkan(result, "vkAcquireNextImageKHR");
        } while (is_outdated_);
        return index;
    }

    /// The picture holds sRGB values already, so the format must not encode them again.
    [[nodiscard]] VkSurfaceFormatKHR choose_format() const {
        uint32_t count = 0;
        VULKAN(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu_.physical_device, surface_, &count, nullptr));
        std::vector<VkSurfaceFormatKHR> formats(count);
        VULKAN(vkGetPhysicalDeviceSurfaceFormatsKHR(gpu_.physical_device, surface_, &count, formats.data()));
        for (const VkSurfaceFormatKHR& offered : formats) {
            if (offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM)
                return offered;
        }
        throw std::runtime_error("the window offers no 8-bit UNORM format");
    }

    void create_swapchain() {
        int width = 0;
        int height = 0;
        while (glfwGetFramebufferSize(window_, &width, &height), width == 0 || height == 0)
            glfwWaitEvents();  // minimised
        VkSurfaceCapabilitiesKHR can{};
        VULKAN(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_.physical_device, surface_, &can));
        size_ = {std::clamp<uint32_t>(width, can.minImageExtent.width, can.maxImageExtent.width),
                 std::clamp<uint32_t>(height, can.minImageExtent.height, can.maxImageExtent.height)};
        const VkSurfaceFormatKHR format = choose_format();
        const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                            .surface = surface_,
                                            .minImageCount = can.minImageCount,
                                            .imageFormat = format.format,
                                            .imageColorSpace = format.colorSpace,
                                            .imageExtent = size_,
                                            .imageArrayLayers = 1,
                                            .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                            .preTransform = can.currentTransform,
                                            .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                            .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                            .clipped = VK_TRUE};
        VULKAN(vkCreateSwapchainKHR(gpu_.device, &info, nullptr, &swapchain_));
        uint32_t count = 0;
        VULKAN(vkGetSwapchainImagesKHR(gpu_.device, swapchain_, &count, nullptr));
        images_.resize(count);
        VULKAN(vkGetSwapchainImagesKHR(gpu_.device, swapchain_, &count, images_.data()));
        while (drawn_.size() < count) drawn_.push_back(make_semaphore(gpu_));
    }

    void destroy_swapchain() {
        vkDeviceWaitIdle(gpu_.device);
        vkDestroySwapchainKHR(gpu_.device, swapchain_, nullptr);
        for (VkSemaphore semaphore : drawn_) vkDestroySemaphore(gpu_.device, semaphore, nullptr);
        drawn_.clear();
    }

    const Gpu& gpu_;
    GLFWwindow* window_ = nullptr;
    VkSurfaceKHR surface_{};
    VkSwapchainKHR swapchain_{};
    VkExtent2D size_{};
    std::vector<VkImage> images_;
    std::vector<VkSemaphore> drawn_;  ///< one for each image
    std::array<VkSemaphore, frames_in_flight> acquired_{};
    uint32_t frame_ = 0;
    bool is_outdated_ = false;
};

}  // namespace

std::span<const char* const> Window::instance_extensions() {
    uint32_t count = 0;
    const char** names = glfwInit() == GLFW_TRUE ? glfwGetRequiredInstanceExtensions(&count) : nullptr;
    return {names, count};
}

std::unique_ptr<Window> Window::open(const Gpu& gpu, uint32_t width, uint32_t height) {
    return std::make_unique<GlfwWindow>(gpu, width, height);
}

#else

std::span<const char* const> Window::instance_extensions() {
    return {};
}

std::unique_ptr<Window> Window::open(const Gpu& /*gpu*/, uint32_t /*width*/, uint32_t /*height*/) {
    throw std::runtime_error("this build has no GLFW, and runs only with --headless");
}

#endif
