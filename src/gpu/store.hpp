// The kernels and the prepared resources of one context. Its rehearsals add to them, from other threads.
#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "gpu/memory.hpp"
#include "gpu/reflection.hpp"

namespace brasa::gpu {

struct CompiledKernel {
    brasa_resource handle = 0;
    brasa_kernel_desc desc{};  ///< without its code
};

using Kernel = const CompiledKernel*;

class Store {
public:
    explicit Store(const brasa_backend& backend) : backend_(backend) {}
    ~Store();
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;

    /// Where a kernel is or will be. It is never null, and has no handle until set().
    CompiledKernel* find(Spirv code, const Constants& constants, bool& is_compiled);

    /// If another thread was quicker, `compiled` is destroyed.
    void set(CompiledKernel& place, const CompiledKernel& compiled);

    /// A prepared resource just like that one, or null.
    std::unique_ptr<Allocation> take(brasa_resource_type type, const brasa_resource_desc& desc);

    /// Keeps it if it is a prepared one, and otherwise destroys it.
    void give_back(std::unique_ptr<Allocation> allocation) noexcept;

    /// Destroys one that is not in use. False if there is none.
    bool evict() noexcept;

    /// Destroys all those, and makes the rest ordinary.
    void release() noexcept;

    // Of the context and its rehearsals together.
    std::atomic<uint64_t> bytes_held = 0, bytes_idle = 0;
    std::atomic<uint64_t> generation = 1;   ///< a prepared resource has this one
    std::atomic<uint64_t> atlas_tiles = 0;  ///< of the renderer's prepared atlas
    std::atomic<bool> is_prepared = false;  ///< a rehearsal has ended, and its memory has not been released

private:
    void destroy(const Allocation& allocation) noexcept;

    brasa_backend backend_;
    std::mutex mutex_;
    std::map<std::pair<const uint32_t*, Constants>, CompiledKernel> kernels_;
    Allocation* idle_ = nullptr;
};

}  // namespace brasa::gpu
