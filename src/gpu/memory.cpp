#include "gpu/memory.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "gpu/device.hpp"

namespace brasa::gpu {
namespace {

constexpr VkMemoryPropertyFlags readable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

double in_mebibytes(uint64_t bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

void check_allocation(VkResult result, const brasa_memory_request& request, uint64_t held) {
    if (result == VK_SUCCESS) return;
    check(result, fmt::format("allocating {:.1f} MiB for the {}, beside the {:.1f} MiB in use",
                              in_mebibytes(request.requirements.size), request.name, in_mebibytes(held))
                      .c_str());
}

}  // namespace

void Retire::operator()(Allocation* allocation) const noexcept {
    allocation->owner->retire(allocation);
}

OwnedAllocation Memory::begin(Tag tag) {
    return OwnedAllocation(new Allocation{.owner = this, .tag = tag, .made_at = recordings_});
}

void Memory::allocate(Allocation& allocation, const VkMemoryRequirements& needs, bool host_visible) {
    if (needs.size > left_in_budget()) {
        fail(BRASA_ERROR_LIMIT,
             "the memory_budget of {:.1f} MiB has no room for {:.1f} MiB for the {}: {:.1f} MiB are in use, and {:.1f} "
             "MiB wait for frames in flight",
             in_mebibytes(device_.def().memory_budget), in_mebibytes(needs.size), allocation.tag.name,
             in_mebibytes(report_.total - report_.retired), in_mebibytes(report_.retired));
    }
    const brasa_memory_request request{
        .requirements = needs,
        .properties = host_visible ? readable : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
        .kind = allocation.tag.kind,
        .buffer = allocation.buffer,
        .image = allocation.image,
        .name = allocation.tag.name};
    if (device_.def().on_allocate != nullptr) {
        ask_host(allocation, request);
    } else {
        ask_driver(allocation, request);
    }
    allocation.bytes = needs.size;
    bytes_of(allocation.tag.kind) += needs.size;
    report_.total += needs.size;
    ++report_.allocations;
}

void Memory::ask_host(Allocation& allocation, const brasa_memory_request& request) const {
    const brasa_context_def& host = device_.def();
    brasa_memory given{};
    check_allocation(host.on_allocate(host.user, &request, &given), request, report_.total);
    if (given.memory == VK_NULL_HANDLE) fail(BRASA_ERROR_ARGUMENT, "on_allocate gave no memory, yet no error");
    allocation.memory = given;
    if (given.offset % request.requirements.alignment != 0) {
        fail(BRASA_ERROR_ARGUMENT, "on_allocate gave the offset {}, which is no multiple of {}", given.offset,
             request.requirements.alignment);
    }
    if (request.properties == readable && given.mapped == nullptr) {
        fail(BRASA_ERROR_ARGUMENT, "on_allocate gave host-visible memory that is not mapped");
    }
}

void Memory::ask_driver(Allocation& allocation, const brasa_memory_request& request) const {
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = request.requirements.size,
                                    .memoryTypeIndex = choose_type(request)};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    check_allocation(device_.vk().AllocateMemory(device_.handle(), &info, device_.callbacks(), &memory), request,
                     report_.total);
    allocation.memory.memory = memory;
    if (request.properties != readable) return;
    check(device_.vk().MapMemory(device_.handle(), memory, 0, VK_WHOLE_SIZE, 0, &allocation.memory.mapped),
          "mapping a buffer");
}

uint32_t Memory::choose_type(const brasa_memory_request& request) const {
    // The host reads cached memory many times faster.
    const VkMemoryPropertyFlags best =
        request.properties == readable ? readable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : request.properties;
    for (const VkMemoryPropertyFlags wanted : {best, request.properties}) {
        for (uint32_t index = 0; index < properties_.memoryTypeCount; ++index) {
            const VkMemoryType& type = properties_.memoryTypes[index];
            const bool allowed = (request.requirements.memoryTypeBits >> index & 1U) != 0;
            const bool fits = request.requirements.size <= properties_.memoryHeaps[type.heapIndex].size;
            if (allowed && fits && (type.propertyFlags & wanted) == wanted) return index;
        }
    }
    fail(BRASA_ERROR_OUT_OF_MEMORY, "{} has no memory that holds {:.1f} MiB", device_.name(),
         in_mebibytes(request.requirements.size));
}

void Memory::retire(Allocation* allocation) noexcept {
    bytes_of(allocation->tag.kind) -= allocation->bytes;
    report_.retired += allocation->bytes;
    const bool unused = allocation->made_at == recordings_ && open_recordings_ == 0;
    if (unused || device_.def().frames_in_flight == 0) return destroy(allocation);
    allocation->retired_in = frame_;
    allocation->next_retired = std::exchange(retired_, allocation);
}

void Memory::begin_frame() {
    const uint32_t in_flight = device_.def().frames_in_flight;
    if (++frame_ >= in_flight) free_retired_before(frame_ - in_flight + 1);
}

void Memory::free_retired() {
    free_retired_before(UINT64_MAX);
}

void Memory::free_retired_before(uint64_t frame) {
    Allocation** link = &retired_;
    while (*link != nullptr && (*link)->retired_in >= frame) link = &(*link)->next_retired;
    while (*link != nullptr) destroy(std::exchange(*link, (*link)->next_retired));
}

void Memory::end_recording() {
    --open_recordings_;
    ++recordings_;
}

void Memory::destroy(Allocation* allocation) noexcept {
    const std::unique_ptr<Allocation> gone(allocation);
    const Functions& vk = device_.vk();
    const brasa_context_def& host = device_.def();
    vk.DestroyPipeline(host.device, gone->pipeline, host.allocation_callbacks);
    vk.DestroyImageView(host.device, gone->view, host.allocation_callbacks);
    vk.DestroyImage(host.device, gone->image, host.allocation_callbacks);
    vk.DestroyBuffer(host.device, gone->buffer, host.allocation_callbacks);
    if (gone->memory.memory == VK_NULL_HANDLE) return;
    if (host.on_free != nullptr) {
        host.on_free(host.user, &gone->memory);
    } else {
        vk.FreeMemory(host.device, gone->memory.memory, host.allocation_callbacks);
    }
    report_.retired -= gone->bytes;
    report_.total -= gone->bytes;
    report_.allocations -= gone->bytes > 0 ? 1 : 0;
}

uint64_t& Memory::bytes_of(brasa_memory_kind kind) {
    if (kind == BRASA_MEMORY_PERSISTENT) return report_.persistent;
    return kind == BRASA_MEMORY_SCRATCH ? report_.scratch : report_.renderer;
}

uint64_t Memory::left_in_budget() const {
    const uint64_t budget = device_.def().memory_budget;
    return budget == 0 ? UINT64_MAX : budget - report_.total;
}

uint64_t Memory::left_in_heap() const {
    uint64_t largest = 0;
    for (const VkMemoryHeap& heap : std::span(properties_.memoryHeaps, properties_.memoryHeapCount)) {
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) largest = std::max(largest, heap.size);
    }
    return largest - std::min(largest, report_.total);
}

}  // namespace brasa::gpu
