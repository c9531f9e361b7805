// A host's back end, with the kernels that have been compiled on it.
#pragma once

#include "gpu/store.hpp"

namespace brasa::gpu {

enum class Sampler : uint8_t { nearest, linear, repeat, minimum, maximum };  // as brasa_sampler

class Device {
public:
    /// It copies the back end's table, and never releases it. A rehearsal is given its context's store.
    explicit Device(const brasa_host_def& def, std::shared_ptr<Store> store = nullptr);
    ~Device() { memory_.free_retired(); }
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const brasa_host_def& def() const { return def_; }
    [[nodiscard]] const brasa_backend& backend() const { return backend_; }
    [[nodiscard]] const char* name() const { return backend_.device_name; }
    [[nodiscard]] bool has(brasa_backend_flag flag) const { return (backend_.flags & flag) != 0; }

    /// Threads for a kernel that runs as a single workgroup.
    [[nodiscard]] uint32_t widest_group() const;

    /// Compiled once, and kept as long as the device. `code` must be static.
    Kernel kernel(Spirv code, const Constants& constants = {});

    /// The caller destroys this one; a Pipeline does that at the right time.
    [[nodiscard]] CompiledKernel compile(const brasa_kernel_desc& desc) const;

    [[nodiscard]] const std::shared_ptr<Store>& store() const { return store_; }
    [[nodiscard]] Memory& memory() { return memory_; }
    [[nodiscard]] uint64_t bytes_held() const { return memory_.report().total; }

    /// Throws unless one of the back end's functions succeeded. `doing` completes "... while".
    void check(brasa_result result, const char* doing) const;

    /// Tells the back end that all but the latest `pending` frames have finished.
    void end_frame(uint32_t pending) const;

    /// Passes a message to the host's callback, if it has one.
    void tell(brasa_severity severity, const char* message) const;

private:
    brasa_host_def def_;
    brasa_backend backend_;
    std::shared_ptr<Store> store_;
    Memory memory_{*this, *store_};
};

}  // namespace brasa::gpu
