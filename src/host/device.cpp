#include "host/device.hpp"

#include <algorithm>
#include <chrono>

#include "base/error.hpp"
#include "host/opengl_device.hpp"
#include "host/vulkan_device.hpp"
#include "os/environment.hpp"
#include "scene/text.hpp"

namespace brasa::host {
namespace {

/// The device in whose run() this thread is. A back end's functions get only its own pointer.
thread_local Device* recording = nullptr;

/// Usable before unusable, then by type, then by memory.
bool is_better(const DeviceInfo& a, const DeviceInfo& b) {
    const auto order = [](const DeviceInfo& device) {
        constexpr std::array<std::string_view, 4> types{"discrete", "integrated", "virtual", "cpu"};
        return std::tuple(!device.unusable_because.empty(), std::ranges::find(types, device.type) - types.begin(),
                          ~device.memory_bytes);
    };
    return order(a) < order(b);
}

}  // namespace

MessageHandler validation_handler(bool forced, MessageHandler handler) {
    const std::string asked = os::variable("BRASA_VALIDATE");
    if (!forced && (asked.empty() || asked == "0")) return {};
    if (handler) return handler;
    return [](const std::string& message) { fmt::print(stderr, "Device validation: {}\n", message); };
}

DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, const DeviceOptions& options) {
    const std::string choice = options.choice.empty() ? os::variable("BRASA_DEVICE") : options.choice;
    const char* api = options.api == Api::vulkan ? "Vulkan" : "OpenGL";
    // A short number is an index, so that "0" does not pick an "RTX 4090" further down the list.
    const bool is_index =
        !choice.empty() && choice.size() <= 2 && choice.find_first_not_of("0123456789") == std::string::npos;
    std::vector<DeviceInfo> matches;
    std::string all;
    for (const DeviceInfo& device : devices) {
        all += fmt::format("\n  {}: {}", device.index, device.name);
        if (is_index ? choice == std::to_string(device.index)
                     : scene::lower_case(device.name).find(scene::lower_case(choice)) != std::string::npos)
            matches.push_back(device);
    }
    if (matches.empty()) {
        fail(BRASA_ERROR_ARGUMENT, "no {} device matches \"{}\"{}; the devices are:{}", api, choice,
             options.choice.empty() ? " (from BRASA_DEVICE)" : "", all);
    }
    DeviceInfo best = std::ranges::min(matches, is_better);
    if (!best.unusable_because.empty())
        fail(BRASA_ERROR_DEVICE, "cannot run on the {} device {}: {}", api, best.name, best.unusable_because);
    return best;
}

std::vector<DeviceInfo> list_devices(Api api) {
    std::vector<DeviceInfo> devices = api == Api::vulkan ? list_vulkan_devices() : list_opengl_devices();
    DeviceInfo& best = *std::ranges::min_element(devices, is_better);
    best.best = best.unusable_because.empty();
    return devices;
}

std::unique_ptr<Device> open_device(const DeviceOptions& options) {
    if (options.api == Api::opengl) return open_opengl_device(options);
    return std::make_unique<VulkanDevice>(options);
}

void Device::open(const DeviceInfo& info, const brasa_backend& backend, bool cuts_submits) {
    backend_ = backend;
    if (cuts_submits) dispatch_ = std::exchange(backend_.dispatch, paced_dispatch);
    release_ = std::exchange(backend_.release, nullptr);
    info_ = info;
    gpu_.emplace(host_def());
}

void Device::close() {
    free_retired();
    gpu_.reset();
    if (release_ != nullptr) std::exchange(release_, nullptr)(backend_.user);
}

void Device::run(const std::function<void(brasa_commands)>& record) {
    free_retired();
    recording = this;
    record(begin());
    submit();
    gpu_->end_frame(0);
}

void Device::run_own(const std::function<void(const gpu::Commands&)>& record) {
    run([&](brasa_commands commands) { record({*gpu_, commands}); });
}

void Device::flush() {
    submit();
    begin();
}

void Device::submit() {
    const auto start = std::chrono::steady_clock::now();
    submit_and_wait();
    pacer_.note_submit(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    ++submits_;
}

brasa_result Device::paced_dispatch(void* user, brasa_commands commands, const brasa_dispatch* dispatch) {
    Device& device = *recording;
    if (device.pacer_.is_full()) {
        device.backend_.end_commands(user, commands);
        device.flush();
        device.backend_.begin_commands(user, commands);
    }
    device.pacer_.note_dispatch();
    return device.dispatch_(user, commands, dispatch);
}

void Device::retire(gpu::Buffer buffer) {
    const std::lock_guard lock(mutex_);
    retired_.push_back(std::move(buffer));
}

void Device::free_retired() {
    const std::lock_guard lock(mutex_);
    retired_.clear();
}

}  // namespace brasa::host
