// Recording into a host's commands, through its back end.
#pragma once

#include <cstring>
#include <initializer_list>
#include <ranges>

#include "gpu/resources.hpp"
#include "gpu/shared.h"

namespace brasa::gpu {

struct Binding {
    uint32_t slot;
    brasa_resource resource = 0;
    Sampler sampler = Sampler::linear;
    uint32_t layout = 0;
};

inline Binding buffer(uint32_t slot, const Buffer& resource) {
    return {slot, resource.handle()};
}

inline Binding sampled(uint32_t index, brasa_resource image, Sampler sampler = Sampler::linear) {
    return {SLOT_SAMPLED + index, image, sampler};
}

inline Binding sampled(uint32_t index, const Image& image, Sampler sampler = Sampler::linear) {
    return sampled(index, image.handle(), sampler);
}

inline Binding storage(uint32_t index, brasa_resource image) {
    return {SLOT_IMAGE + index, image};
}

inline Binding storage(uint32_t index, const Image& image) {
    return storage(index, image.handle());
}

constexpr uint32_t groups_for(uint32_t items, uint32_t group_size) {
    return (items + group_size - 1) / group_size;
}

/// Whether the kernels after a dispatch wait for it. If not, the next dispatch or barrier waits for both.
/// Indirect dispatches wait for their counts only if they are asked to.
enum class Then : uint8_t { wait, wait_for_counts, go_on };

struct BufferCopy {
    uint64_t source_offset = 0, target_offset = 0, bytes = 0;
};

class Receipts;

class Commands {
public:
    /// With `receipts`, the recording gets a serial number at its first full barrier.
    Commands(Device& device, brasa_commands commands, Receipts* receipts = nullptr);
    ~Commands();
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;

    /// Tells the host that a pass begins. Its label lasts until the next one, or until this object goes.
    void pass(const char* name) const;

    /// Bindings and push constants last until they are replaced, or until this object goes.
    void bind(std::initializer_list<Binding> bindings) const;

    template <typename Args>
    void push(const Args& args, uint32_t offset = 0) const {
        static_assert(sizeof args <= PUSH_BYTES);
        std::memcpy(&arguments_[offset], &args, sizeof args);
    }

    void dispatch(Kernel kernel, glm::uvec3 groups, Then then = Then::wait) const;
    void dispatch_indirect(Kernel kernel, const Buffer& groups, uint64_t offset, Then then = Then::wait) const;

    /// Orders all compute, transfer and indirect work. Transfers need one on each side.
    void full_barrier() const;
    void timestamp(uint32_t index) const;

    [[nodiscard]] uint64_t serial() const { return serial_; }

    /// Has the host run what is recorded so far, if its context has `on_wait`.
    [[nodiscard]] bool can_wait() const { return device_.def().on_wait != nullptr; }
    void wait() const;

    /// The data travels with the commands, so nothing here depends on frames in flight.
    void upload(const Buffer& target, std::span<const std::byte> data, uint64_t offset = 0) const;

    template <std::ranges::contiguous_range Items>
    void upload_items(const Buffer& target, const Items& items, uint64_t offset = 0) const {
        upload(target, std::as_bytes(std::span(items)), offset);
    }

    void fill(const Buffer& target, uint32_t word) const { fill(target, word, target.size()); }
    void fill(const Buffer& target, uint32_t word, uint64_t bytes, uint64_t offset = 0) const;
    void copy(const Buffer& source, const Buffer& target) const;
    void copy(brasa_resource source, brasa_resource target, const BufferCopy& range) const;

    /// Brings a part of a read-back buffer to its mapped address.
    void read_back(brasa_resource buffer, uint64_t offset, uint64_t bytes) const;

    /// Copies into a read-back buffer, and brings that there.
    void read_back(const Buffer& source, const Buffer& target) const;
    void read_back(brasa_resource source, brasa_resource target, const BufferCopy& range) const;

    /// These throw if the back end cannot copy images. A target need not have been adopted.
    void read_back(brasa_resource image, brasa_resource target, std::span<const brasa_image_region> regions) const;
    void read_back(const Image& source, brasa_resource target, uint64_t offset) const;
    void copy(brasa_resource staging, uint64_t offset, const Image& target) const;
    void require_image_copies() const;

    /// Before an image's first use. Its contents become undefined.
    void adopt(const Image& image) const;

private:
    /// Calls one of the back end's recording functions, unless it is null.
    template <typename Function, typename... Args>
    void record(Function function, Args... args) const {
        if (function != nullptr) function(backend_.user, commands_, args...);
    }

    void run(Kernel kernel, brasa_dispatch dispatch, Then then) const;
    void end_label() const;

    Device& device_;
    const brasa_backend& backend_;
    brasa_commands commands_;
    Receipts* receipts_;
    mutable std::array<Binding, SLOT_COUNT> bound_{};
    alignas(16) mutable std::array<std::byte, PUSH_BYTES> arguments_{};
    mutable uint64_t serial_ = 0;
    mutable bool in_label_ = false, is_open_ = true;
};

}  // namespace brasa::gpu
