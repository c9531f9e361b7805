// A window, its keys and its swapchain. In a build without GLFW, opening one fails.
#pragma once

#include <memory>
#include <span>

#include "common/gpu.h"
#include "room/room.hpp"

class Window {
public:
    /// For gpu_open(). Empty if there is no display.
    static std::span<const char* const> instance_extensions();
    static std::unique_ptr<Window> open(const Gpu& gpu, uint32_t width, uint32_t height);

    virtual ~Window() = default;

    /// False once the player has left.
    virtual bool poll(Controls& controls) = 0;

    /// Ends `commands` with a copy of `shown`, a transfer source, to the screen, and submits them.
    virtual void submit_and_present(VkCommandBuffer commands, const Image& shown, VkFence finished) = 0;
};
