// A player carries a torch through a room. effects.cpp has the calls to Brasa, and this file the frame around them.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include "effects.hpp"
#include "window.hpp"

namespace {

constexpr float alarm_kelvin = 400;
constexpr float alarm_seconds = 2;

struct Options {
    bool headless = false;
    uint32_t width = 0, height = 0;
    double fps = 0, seconds = 0;  ///< of the scripted walk
    int every = 0;                ///< frames from one of its pictures to the next
    std::string output;
    EffectOptions effects;
};

Options read_flags(const char* default_torch) {
    Options options{.headless = flag_is_set("--headless") != 0,
                    .width = static_cast<uint32_t>(flag_number("--width", 960, 8, 8192)),
                    .height = static_cast<uint32_t>(flag_number("--height", 540, 8, 8192)),
                    .fps = flag_number("--fps", 60, 1, 1000),
                    .seconds = flag_number("--seconds", 8, 0, 3600),
                    .every = static_cast<int>(flag_number("--every", 60, 1, 1e6)),
                    .output = flag_text("--output", "game"),
                    .effects = {.torch_file = flag_text("--torch", default_torch),
                                .smoke_voxel = static_cast<float>(flag_number("--smoke-voxel", 0.0625, 0.005, 0.25)),
                                .smoke_warm_up = static_cast<float>(flag_number("--smoke-warm-up", 5, 0, 60))}};
    while (const char* assignment = flag_text("--set", nullptr)) options.effects.torch_overrides.push_back(assignment);
    return options;
}

/// Down the room and through the smoke, to stand with the torch under the sensor.
Controls scripted_controls(const Player& player, float seconds) {
    const float metres_left = player.torch_position().z - sensor_position.z;
    return {.forward = std::clamp(metres_left / std::max(seconds, 0.2F), 0.0F, 1.0F)};
}

/// A command buffer and a fence for each frame in flight.
class Frames {
public:
    explicit Frames(const Gpu& gpu) : gpu_(gpu) {
        const VkCommandBufferAllocateInfo buffers{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  .commandPool = gpu.pool,
                                                  .commandBufferCount = frames_in_flight};
        VULKAN(vkAllocateCommandBuffers(gpu.device, &buffers, commands_.data()));
        const VkFenceCreateInfo signalled{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
        for (VkFence& fence : fences_) VULKAN(vkCreateFence(gpu.device, &signalled, nullptr, &fence));
    }

    ~Frames() {
        vkDeviceWaitIdle(gpu_.device);
        for (VkFence fence : fences_) vkDestroyFence(gpu_.device, fence, nullptr);
    }

    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;

    /// Waits for the frame that last used this one's command buffer.
    VkCommandBuffer begin() {
        slot_ = (slot_ + 1) % frames_in_flight;
        VULKAN(vkWaitForFences(gpu_.device, 1, &fences_.at(slot_), VK_TRUE, UINT64_MAX));
        VULKAN(vkResetFences(gpu_.device, 1, &fences_.at(slot_)));
        const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        VULKAN(vkBeginCommandBuffer(commands_.at(slot_), &info));
        return commands_.at(slot_);
    }

    [[nodiscard]] VkFence fence() const { return fences_.at(slot_); }

    void submit() {
        VULKAN(vkEndCommandBuffer(commands_.at(slot_)));
        const VkSubmitInfo info{
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands_.at(slot_)};
        VULKAN(vkQueueSubmit(gpu_.queue, 1, &info, fence()));
    }

private:
    const Gpu& gpu_;
    std::array<VkCommandBuffer, frames_in_flight> commands_{};
    std::array<VkFence, frames_in_flight> fences_{};
    uint32_t slot_ = 0;
};

class Game {
public:
    Game(const Gpu& gpu, const Options& options, const Picture& picture)
        : gpu_(gpu),
          picture_(picture),
          raster_(gpu, options.width, options.height),
          effects_(gpu, options.effects, player_),
          frames_(gpu) {}

    void play(Window& window) {
        auto before = std::chrono::steady_clock::now();
        for (Controls controls; window.poll(controls);) {
            const auto now = std::chrono::steady_clock::now();
            // A long frame would ask for more steps, and make the next one longer still.
            VkCommandBuffer commands =
                simulate(controls, std::min(std::chrono::duration<float>(now - before).count(), 1.0F / 30));
            before = now;
            draw(commands);
            picture_develop(&gpu_, commands, &picture_);
            window.submit_and_present(commands, picture_.shown, frames_.fence());
        }
    }

    void walk(const Options& options) {
        const auto seconds = static_cast<float>(1 / options.fps);
        const auto last = static_cast<int>(std::lround(options.seconds * options.fps));
        for (int frame = 1; frame <= last; ++frame) {
            VkCommandBuffer commands = simulate(scripted_controls(player_, seconds), seconds);
            draw(commands);
            frames_.submit();
            if (frame % options.every != 0 && frame != last) continue;
            std::array<char, 32> ending{};
            std::snprintf(ending.data(), ending.size(), "_%04d.png", frame);
            picture_save(&gpu_, &picture_, (options.output + ending.data()).c_str());
        }
    }

private:
    /// Begins a frame's commands.
    VkCommandBuffer simulate(const Controls& controls, float seconds) {
        VkCommandBuffer commands = frames_.begin();
        effects_.begin_frame();
        time_ += seconds;
        player_.move(controls, seconds);

        const float kelvin = effects_.sensor_temperature();
        if (kelvin > alarm_kelvin) {
            if (!is_alarmed()) std::printf("the sensor tripped at %.2f s, at %.0f K\n", time_, kelvin);
            alarm_ends_ = time_ + alarm_seconds;
        }
        effects_.set_alarm(is_alarmed());
        effects_.step(commands, player_, seconds);
        return commands;
    }

    void draw(VkCommandBuffer commands) {
        raster_.draw(commands, player_, is_alarmed(), effects_.light(commands, player_));
        effects_.draw(commands, player_, raster_, picture_.hdr);
    }

    [[nodiscard]] bool is_alarmed() const { return time_ < alarm_ends_; }

    const Gpu& gpu_;
    const Picture& picture_;
    Player player_;
    Raster raster_;
    Effects effects_;
    Frames frames_;  // last, so that it waits for the device before the others are destroyed
    double time_ = 0, alarm_ends_ = 0;
};

}  // namespace

int main(int argc, char** argv) try {
    const std::string torch_beside_program = std::filesystem::path(argv[0]).replace_filename("torch.toml").string();
    flags_begin(argc, argv);
    const Options options = read_flags(torch_beside_program.c_str());
    std::span<const char* const> extensions;
    if (!options.headless) extensions = Window::instance_extensions();
    const Gpu gpu = gpu_open(extensions.data(), static_cast<uint32_t>(extensions.size()));
    const Picture picture = picture_create(&gpu, options.width, options.height);
    if (options.headless) {
        Game(gpu, options, picture).walk(options);
    } else {
        const std::unique_ptr<Window> window = Window::open(gpu, options.width, options.height);
        Game(gpu, options, picture).play(*window);
    }
    picture_destroy(&gpu, &picture);
    return gpu_close(&gpu);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
