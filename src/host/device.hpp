// The tools' own device, on Vulkan or OpenGL, made as a game would make it. One thread uses it.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "api/for_tools.hpp"
#include "host/submit_pacer.hpp"

namespace brasa::host {

enum class Api : uint8_t { vulkan, opengl };

struct DeviceInfo {
    uint32_t index = 0;
    std::string name;
    std::string type;  ///< "discrete", "integrated", "virtual", "cpu" or "other"
    std::string driver;
    std::string api_version;
    uint64_t memory_bytes = 0;
    std::string unusable_because;  ///< empty if Brasa can run on it
    bool best = false;
};

struct DeviceOptions {
    std::string choice;  ///< an index or part of a name; empty takes BRASA_DEVICE, or else picks the best
    Api api = Api::vulkan;
    bool validate = false;  ///< as BRASA_VALIDATE=1: Vulkan's validation layer, or OpenGL's debug output
    std::function<void(const std::string&)> on_validation_message;  ///< without it, messages go to stderr
    bool minimal = false;                                           ///< Vulkan 1.1, with no extension or feature
    std::optional<bool> cuts_submits;  ///< as a SubmitPacer says. By default on a GPU, since a CPU has no watchdog
};

class Timestamps {
public:
    virtual ~Timestamps() = default;

    /// Readies that many, so that doing so does not fall between them.
    virtual void reserve(brasa_commands /*commands*/, uint32_t /*count*/) {}
    virtual void write(brasa_commands commands) = 0;

    /// Those written since the last call, in milliseconds from the first. The device must have finished them.
    virtual std::vector<double> collect() = 0;
};

class Device {
public:
    virtual ~Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const DeviceInfo& info() const { return info_; }

    /// For a context on this device's back end, which it does not take.
    [[nodiscard]] brasa_host_def host_def() const {
        return {.struct_size = sizeof(brasa_host_def), .backend = &backend_};
    }

    /// For the tools' own kernels, images and buffers.
    [[nodiscard]] gpu::Device& gpu() { return *gpu_; }

    /// Null if the device has none.
    [[nodiscard]] virtual std::unique_ptr<Timestamps> make_timestamps() = 0;

    /// Records, submits and waits. Afterwards the host sees all that the commands read back.
    void run(const std::function<void(brasa_commands)>& record);
    void run_own(const std::function<void(const gpu::Commands&)>& record);

    /// Inside run(): submits what has been recorded, waits for it, and begins the same commands again.
    void flush();

    [[nodiscard]] uint64_t submits() const { return submits_; }

    /// Any thread may call this. The buffer is freed by the device's own, before its next commands.
    void retire(gpu::Buffer buffer);

protected:
    Device() = default;

    /// Takes the back end. Call close() before what that stands on is destroyed.
    void open(const DeviceInfo& info, const brasa_backend& backend, bool cuts_submits = false);
    void close();

    virtual brasa_commands begin() = 0;
    virtual void submit_and_wait() = 0;

private:
    void free_retired();
    void submit();
    static brasa_result paced_dispatch(void* user, brasa_commands commands, const brasa_dispatch* dispatch);

    DeviceInfo info_;
    brasa_backend backend_{};
    void (*release_)(void*) = nullptr;
    decltype(brasa_backend::dispatch) dispatch_ = nullptr;  ///< the back end's own
    SubmitPacer pacer_;
    uint64_t submits_ = 0;
    std::optional<gpu::Device> gpu_;
    std::mutex mutex_;
    std::vector<gpu::Buffer> retired_;
};

std::unique_ptr<Device> open_device(const DeviceOptions& options = {});

/// Throws if there is no driver for that API.
std::vector<DeviceInfo> list_devices(Api api = Api::vulkan);

// For the two kinds of device.
using MessageHandler = std::function<void(const std::string&)>;

/// Empty unless `forced` or BRASA_VALIDATE asks for validation. Then it is `handler`, or one that prints to stderr.
MessageHandler validation_handler(bool forced = false, MessageHandler handler = {});

/// Throws unless the choice names a usable device.
DeviceInfo choose_device(const std::vector<DeviceInfo>& devices, const DeviceOptions& options);

}  // namespace brasa::host
