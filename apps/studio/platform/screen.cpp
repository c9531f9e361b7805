#include "platform/screen.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "base/error.hpp"
#include "host/device.hpp"
#include "host/instance.hpp"

namespace brasa::studio {
namespace {

using host::check_vulkan;

std::vector<const char*> window_extensions() {
    uint32_t count = 0;
    const char** names = glfwGetRequiredInstanceExtensions(&count);
    if (names == nullptr) host::fail_without_driver();
    return {names, names + count};
}

/// Vulkan's way of listing: once for the count, and once for the items.
template <typename Item, typename List, typename... Args>
std::vector<Item> listed(List list, Args... args) {
    uint32_t count = 0;
    list(args..., &count, nullptr);
    std::vector<Item> items(count);
    list(args..., &count, items.data());
    return items;
}

}  // namespace

struct Screen::State {
    struct Target {
        VkImageView view = VK_NULL_HANDLE;
        VkFramebuffer framebuffer = VK_NULL_HANDLE;
        VkSemaphore drawn = VK_NULL_HANDLE;
    };

    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    ~State() {
        if (device != VK_NULL_HANDLE) {
            destroy_swapchain();
            vk.vkDestroyRenderPass(device, render_pass, nullptr);
            vk.vkDestroySemaphore(device, acquired, nullptr);
            vk.vkDestroyFence(device, finished, nullptr);
            vk.vkDestroyCommandPool(device, pool, nullptr);
            vk.vkDestroyDevice(device, nullptr);
        }
        if (surface != VK_NULL_HANDLE) destroy_surface(instance.handle(), surface, nullptr);
    }

    void choose_device();
    void open_device();
    void create_render_pass();
    void create_swapchain(VkExtent2D wanted);
    void destroy_swapchain();

    [[nodiscard]] VkSemaphore make_semaphore() const {
        const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
        VkSemaphore semaphore = VK_NULL_HANDLE;
        check_vulkan(vk.vkCreateSemaphore(device, &info, nullptr, &semaphore), "make a semaphore");
        return semaphore;
    }

    /// Another thread may make an instance at any time, and volk's globals then lack the window's functions.
    template <typename Function>
    [[nodiscard]] Function function(const char* name) const {
        return reinterpret_cast<Function>(vkGetInstanceProcAddr(instance.handle(), name));
    }

    host::Instance instance{host::validation_handler(), window_extensions()};
    PFN_vkDestroySurfaceKHR destroy_surface = function<PFN_vkDestroySurfaceKHR>("vkDestroySurfaceKHR");
    PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR get_capabilities =
        function<PFN_vkGetPhysicalDeviceSurfaceCapabilitiesKHR>("vkGetPhysicalDeviceSurfaceCapabilitiesKHR");
    VkSurfaceKHR surface = VK_NULL_HANDLE;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkPhysicalDeviceMemoryProperties memory{};
    uint32_t family = 0;
    VkSurfaceFormatKHR format{};

    VkDevice device = VK_NULL_HANDLE;
    VolkDeviceTable vk{};
    VkQueue queue = VK_NULL_HANDLE;
    VkCommandPool pool = VK_NULL_HANDLE;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkFence finished = VK_NULL_HANDLE;
    VkSemaphore acquired = VK_NULL_HANDLE;
    VkRenderPass render_pass = VK_NULL_HANDLE;

    VkSwapchainKHR swapchain = VK_NULL_HANDLE;
    VkExtent2D asked_size{}, size{};
    std::vector<Target> targets;
};

void Screen::State::choose_device() {
    const auto get_support = function<PFN_vkGetPhysicalDeviceSurfaceSupportKHR>("vkGetPhysicalDeviceSurfaceSupportKHR");
    const auto get_formats = function<PFN_vkGetPhysicalDeviceSurfaceFormatsKHR>("vkGetPhysicalDeviceSurfaceFormatsKHR");
    bool is_cpu = true;
    for (VkPhysicalDevice candidate : listed<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance.handle())) {
        VkPhysicalDeviceProperties properties{};
        vkGetPhysicalDeviceProperties(candidate, &properties);
        const auto families = listed<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, candidate);
        for (uint32_t i = 0; i < families.size() && is_cpu; ++i) {
            VkBool32 presents = VK_FALSE;
            get_support(candidate, i, surface, &presents);
            if (presents == VK_FALSE || (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) == 0) continue;
            physical = candidate;
            family = i;
            is_cpu = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        }
    }
    if (physical == VK_NULL_HANDLE) {
        fail(BRASA_ERROR_DEVICE,
             "no Vulkan device can draw on this display; mesa-vulkan-drivers has one that always can");
    }
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    // Colours are sRGB already, so the format must not encode them again.
    const auto formats = listed<VkSurfaceFormatKHR>(get_formats, physical, surface);
    const auto plain = std::ranges::find_if(formats, [](const VkSurfaceFormatKHR& offered) {
        return offered.format == VK_FORMAT_B8G8R8A8_UNORM || offered.format == VK_FORMAT_R8G8B8A8_UNORM ||
               offered.format == VK_FORMAT_A2R10G10B10_UNORM_PACK32;
    });
    if (plain == formats.end()) fail(BRASA_ERROR_DEVICE, "the display offers no plain RGB format");
    format = *plain;
}

void Screen::State::open_device() {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue_info{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                             .queueFamilyIndex = family,
                                             .queueCount = 1,
                                             .pQueuePriorities = &priority};
    const std::vector<const char*> extensions = host::device_extensions(physical, {VK_KHR_SWAPCHAIN_EXTENSION_NAME});
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue_info,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
    check_vulkan(vkCreateDevice(physical, &info, nullptr, &device), "open the display's device");
    volkLoadDeviceTable(&vk, device);
    vk.vkGetDeviceQueue(device, family, 0, &queue);
    const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                            .queueFamilyIndex = family};
    check_vulkan(vk.vkCreateCommandPool(device, &pool_info, nullptr, &pool), "make a command pool");
    const VkCommandBufferAllocateInfo commands_info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
    check_vulkan(vk.vkAllocateCommandBuffers(device, &commands_info, &commands), "make a command buffer");
    const VkFenceCreateInfo fence_info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    check_vulkan(vk.vkCreateFence(device, &fence_info, nullptr, &finished), "make a fence");
    acquired = make_semaphore();
}

void Screen::State::create_render_pass() {
    const VkAttachmentDescription attachment{.format = format.format,
                                             .samples = VK_SAMPLE_COUNT_1_BIT,
                                             .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                             .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                             .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                             .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &colour};
    const VkSubpassDependency after_acquire{
        .srcSubpass = VK_SUBPASS_EXTERNAL,
        .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
        .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .attachmentCount = 1,
                                      .pAttachments = &attachment,
                                      .subpassCount = 1,
                                      .pSubpasses = &subpass,
                                      .dependencyCount = 1,
                                      .pDependencies = &after_acquire};
    check_vulkan(vk.vkCreateRenderPass(device, &info, nullptr, &render_pass), "make a render pass");
}

void Screen::State::create_swapchain(VkExtent2D wanted) {
    VkSurfaceCapabilitiesKHR can{.currentTransform = VK_SURFACE_TRANSFORM_IDENTITY_BIT_KHR};
    check_vulkan(get_capabilities(physical, surface, &can), "measure the window");
    asked_size = wanted;
    size = {std::clamp(wanted.width, can.minImageExtent.width, can.maxImageExtent.width),
            std::clamp(wanted.height, can.minImageExtent.height, can.maxImageExtent.height)};
    if (size.width == 0 || size.height == 0) return;
    const VkCompositeAlphaFlagsKHR first_alpha = can.supportedCompositeAlpha & (0U - can.supportedCompositeAlpha);
    const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                        .surface = surface,
                                        .minImageCount = can.minImageCount,
                                        .imageFormat = format.format,
                                        .imageColorSpace = format.colorSpace,
                                        .imageExtent = size,
                                        .imageArrayLayers = 1,
                                        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                        .preTransform = can.currentTransform,
                                        .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(first_alpha),
                                        .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                        .clipped = VK_TRUE};
    check_vulkan(vk.vkCreateSwapchainKHR(device, &info, nullptr, &swapchain), "make a swapchain");
    for (VkImage image : listed<VkImage>(vk.vkGetSwapchainImagesKHR, device, swapchain)) {
        Target& target = targets.emplace_back(Target{.drawn = make_semaphore()});
        const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                         .image = image,
                                         .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                         .format = format.format,
                                         .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
        check_vulkan(vk.vkCreateImageView(device, &view, nullptr, &target.view), "make an image view");
        const VkFramebufferCreateInfo frame{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                            .renderPass = render_pass,
                                            .attachmentCount = 1,
                                            .pAttachments = &target.view,
                                            .width = size.width,
                                            .height = size.height,
                                            .layers = 1};
        check_vulkan(vk.vkCreateFramebuffer(device, &frame, nullptr, &target.framebuffer), "make a framebuffer");
    }
}

void Screen::State::destroy_swapchain() {
    vk.vkDeviceWaitIdle(device);
    for (const Target& target : std::exchange(targets, {})) {
        vk.vkDestroyFramebuffer(device, target.framebuffer, nullptr);
        vk.vkDestroyImageView(device, target.view, nullptr);
        vk.vkDestroySemaphore(device, target.drawn, nullptr);
    }
    vk.vkDestroySwapchainKHR(device, std::exchange(swapchain, VK_NULL_HANDLE), nullptr);
}

Screen::Screen(GLFWwindow* window) : state_(std::make_unique<State>()) {
    check_vulkan(glfwCreateWindowSurface(state_->instance.handle(), window, nullptr, &state_->surface),
                 "draw in the window");
    state_->choose_device();
    state_->open_device();
    state_->create_render_pass();
}

Screen::~Screen() = default;

const VolkDeviceTable& Screen::vk() const {
    return state_->vk;
}

VkDevice Screen::device() const {
    return state_->device;
}

VkRenderPass Screen::render_pass() const {
    return state_->render_pass;
}

VkDeviceMemory Screen::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties) const {
    VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    for (uint32_t& type = info.memoryTypeIndex; type < state_->memory.memoryTypeCount; ++type) {
        const bool suits = (state_->memory.memoryTypes[type].propertyFlags & properties) == properties;
        if (!suits || (needs.memoryTypeBits >> type & 1U) == 0) continue;
        VkDeviceMemory memory = VK_NULL_HANDLE;
        check_vulkan(vk().vkAllocateMemory(device(), &info, nullptr, &memory), "allocate for the interface");
        return memory;
    }
    fail(BRASA_ERROR_DEVICE, "the display's device has no memory that suits the interface");
}

void Screen::show(VkExtent2D size, const VkClearColorValue& background, const Record& before, const Record& draw) {
    State& state = *state_;
    const VolkDeviceTable& vk = state.vk;
    if (size.width == 0 || size.height == 0) return;
    // Not every driver reports a resize as an outdated swapchain.
    if (size.width != state.asked_size.width || size.height != state.asked_size.height) state.destroy_swapchain();
    if (state.swapchain == VK_NULL_HANDLE) state.create_swapchain(size);
    if (state.swapchain == VK_NULL_HANDLE) return;
    uint32_t index = 0;
    constexpr uint64_t patience = 500'000'000;  // a hidden window may never get an image
    const VkResult got = vk.vkAcquireNextImageKHR(state.device, state.swapchain, patience, state.acquired, {}, &index);
    if (got == VK_ERROR_OUT_OF_DATE_KHR) return state.destroy_swapchain();
    if (got == VK_TIMEOUT || got == VK_NOT_READY) return;
    if (got != VK_SUBOPTIMAL_KHR) check_vulkan(got, "get the window's image");

    check_vulkan(vk.vkResetCommandPool(state.device, state.pool, 0), "reset the command buffer");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                         .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    check_vulkan(vk.vkBeginCommandBuffer(state.commands, &begin), "begin the command buffer");
    before(state.commands);
    const VkClearValue clear{.color = background};
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = state.render_pass,
                                     .framebuffer = state.targets[index].framebuffer,
                                     .renderArea = {{0, 0}, state.size},
                                     .clearValueCount = 1,
                                     .pClearValues = &clear};
    vk.vkCmdBeginRenderPass(state.commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    // While the window is being resized, its image may be smaller than what was laid out.
    if (state.size.width >= size.width && state.size.height >= size.height) draw(state.commands);
    vk.vkCmdEndRenderPass(state.commands);
    check_vulkan(vk.vkEndCommandBuffer(state.commands), "record the interface");

    const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .waitSemaphoreCount = 1,
                              .pWaitSemaphores = &state.acquired,
                              .pWaitDstStageMask = &waiting,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &state.commands,
                              .signalSemaphoreCount = 1,
                              .pSignalSemaphores = &state.targets[index].drawn};
    check_vulkan(vk.vkQueueSubmit(state.queue, 1, &submit, state.finished), "draw the interface");
    const VkPresentInfoKHR present{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                   .waitSemaphoreCount = 1,
                                   .pWaitSemaphores = &state.targets[index].drawn,
                                   .swapchainCount = 1,
                                   .pSwapchains = &state.swapchain,
                                   .pImageIndices = &index};
    const VkResult shown = vk.vkQueuePresentKHR(state.queue, &present);
    check_vulkan(vk.vkWaitForFences(state.device, 1, &state.finished, VK_TRUE, UINT64_MAX), "finish the interface");
    check_vulkan(vk.vkResetFences(state.device, 1, &state.finished), "reset the fence");
    if (shown == VK_ERROR_OUT_OF_DATE_KHR || shown == VK_SUBOPTIMAL_KHR) return state.destroy_swapchain();
    check_vulkan(shown, "show the interface");
}

}  // namespace brasa::studio
