// A RenderingDevice, with what all of its contexts share: samplers, and kernels, which outlive a change of scene.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "brasa/brasa_backend.h"
#include "engine.hpp"

namespace brasa::godot {

/// One of RenderingDevice's constants.
Variant device_constant(const char* name);

/// At once, unless the project has a separate thread for rendering.
void on_render_thread(std::function<void()> work);

class Device {
public:
    struct Kernel;

    explicit Device(const Variant& object);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    /// The one that Godot draws with. It stays until release_main().
    static std::shared_ptr<Device> main();
    static void release_main();

    [[nodiscard]] const Variant& object() const { return object_; }

    /// It compiles on Godot's worker threads, and its first dispatch waits for that.
    Kernel& kernel(const brasa_kernel_desc& desc);

    // The rest, and the destructor, are for the thread that owns the device.

    void dispatch(Kernel& kernel, const brasa_dispatch& dispatch);
    void upload(Rid buffer, uint64_t offset, std::span<const std::byte> data);
    void fill(Rid buffer, uint64_t offset, uint64_t bytes, uint32_t word);
    void copy(Rid source, uint64_t source_offset, Rid target, uint64_t target_offset, uint64_t bytes) const;

    /// `receive` is called once the device has finished this frame.
    void download(Rid buffer, uint64_t offset, uint64_t bytes, std::function<void(const Bytes&)> receive) const;

private:
    using Int = int64_t;

    template <typename Signature>
    static Method<Signature> method(const char* name, Int hash) {
        return {"RenderingDevice", name, hash};
    }

    Rid uniform_set(Kernel& kernel, std::span<const brasa_binding> bindings);
    [[nodiscard]] Rid make_uniform_set(const Kernel& kernel, std::span<const brasa_binding> bindings) const;

    Variant object_;
    ObjectPointer pointer_;
    std::array<Rid, BRASA_SAMPLER_LINEAR_REPEAT + 1> samplers_{};
    Bytes scratch_;
    std::mutex mutex_;
    std::map<std::pair<std::string, std::array<uint32_t, BRASA_MAX_CONSTANTS>>, std::unique_ptr<Kernel>> kernels_;

    // clang-format off
    Method<Int()> begin_list_ = method<Int()>("compute_list_begin", 2455072627);
    Method<void(Int, Rid)> bind_pipeline_ = method<void(Int, Rid)>("compute_list_bind_compute_pipeline", 4040184819);
    Method<void(Int, Rid, Int)> bind_set_ = method<void(Int, Rid, Int)>("compute_list_bind_uniform_set", 749655778);
    Method<void(Int, Bytes, Int)> push_ = method<void(Int, Bytes, Int)>("compute_list_set_push_constant", 2772371345);
    Method<void(Int, Int, Int, Int)> run_ = method<void(Int, Int, Int, Int)>("compute_list_dispatch", 4275841770);
    Method<void(Int, Rid, Int)> run_from_ = method<void(Int, Rid, Int)>("compute_list_dispatch_indirect", 749655778);
    Method<void()> end_list_ = method<void()>("compute_list_end", 3218959716);
    Method<Int(Rid, Int, Int, Bytes)> update_ = method<Int(Rid, Int, Int, Bytes)>("buffer_update", 3454956949);
    Method<Int(Rid, Int, Int)> clear_ = method<Int(Rid, Int, Int)>("buffer_clear", 2452320800);
    Method<Int(Rid, Rid, Int, Int, Int)> copy_ = method<Int(Rid, Rid, Int, Int, Int)>("buffer_copy", 864257779);
    Method<Int(Rid, Callable, Int, Int)> get_ = method<Int(Rid, Callable, Int, Int)>("buffer_get_data_async", 2370287848);
    // clang-format on
};

}  // namespace brasa::godot
