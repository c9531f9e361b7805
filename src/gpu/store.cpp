#include "gpu/store.hpp"

#include <utility>

namespace brasa::gpu {

Store::~Store() {
    release();
    for (const auto& [key, kernel] : kernels_) {
        if (kernel.handle != 0) backend_.destroy(backend_.user, BRASA_RESOURCE_KERNEL, kernel.handle);
    }
}

CompiledKernel* Store::find(Spirv code, const Constants& constants, bool& is_compiled) {
    const std::lock_guard lock(mutex_);
    CompiledKernel& kernel = kernels_[{code.words.data(), constants}];
    is_compiled = kernel.handle != 0;
    return &kernel;
}

void Store::set(CompiledKernel& place, const CompiledKernel& compiled) {
    const std::lock_guard lock(mutex_);
    if (place.handle != 0) return backend_.destroy(backend_.user, BRASA_RESOURCE_KERNEL, compiled.handle);
    place = compiled;
}

std::unique_ptr<Allocation> Store::take(brasa_resource_type type, const brasa_resource_desc& desc) {
    const std::lock_guard lock(mutex_);
    for (Allocation** link = &idle_; *link != nullptr; link = &(*link)->next) {
        if (!(*link)->serves(type, desc)) continue;
        bytes_idle -= (*link)->made.bytes;
        return std::unique_ptr<Allocation>(std::exchange(*link, (*link)->next));
    }
    return nullptr;
}

void Store::give_back(std::unique_ptr<Allocation> allocation) noexcept {
    if (allocation->generation != generation) return destroy(*allocation);
    const std::lock_guard lock(mutex_);
    bytes_idle += allocation->made.bytes;
    allocation->next = idle_;
    idle_ = allocation.release();
}

bool Store::evict() noexcept {
    std::unique_lock lock(mutex_);
    if (idle_ == nullptr) return false;
    const std::unique_ptr<Allocation> gone(std::exchange(idle_, idle_->next));
    bytes_idle -= gone->made.bytes;
    lock.unlock();
    destroy(*gone);
    return true;
}

void Store::release() noexcept {
    ++generation;
    atlas_tiles = 0;
    is_prepared = false;
    while (evict()) {
    }
}

void Store::destroy(const Allocation& allocation) noexcept {
    if (allocation.made.handle != 0) backend_.destroy(backend_.user, allocation.type, allocation.made.handle);
    bytes_held -= allocation.made.bytes;
}

}  // namespace brasa::gpu
