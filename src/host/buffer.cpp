#include "host/buffer.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "host/device.hpp"

namespace brasa::host {
namespace {

/// Uncached memory is very slow to read, so it is only the fallback.
uint32_t host_memory_type(VkPhysicalDevice device, uint32_t allowed) {
    VkPhysicalDeviceMemoryProperties memory{};
    vkGetPhysicalDeviceMemoryProperties(device, &memory);
    constexpr VkMemoryPropertyFlags coherent =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    for (const VkMemoryPropertyFlags wanted : {coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, coherent}) {
        for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
            if ((allowed >> i & 1U) != 0 && (memory.memoryTypes[i].propertyFlags & wanted) == wanted) return i;
        }
    }
    fail(BRASA_ERROR_DEVICE, "the device has no memory that the host can map");
}

}  // namespace

HostBuffer::HostBuffer(Device& device, size_t size) : device_(device.handle()) {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = std::max<size_t>(size, 1),  // Vulkan has no empty buffers
                                  .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    const std::string action = fmt::format("make a host buffer of {} bytes", size);
    check_vulkan(vkCreateBuffer(device_, &info, nullptr, &buffer_), action.c_str());
    try {
        VkMemoryRequirements needs{};
        vkGetBufferMemoryRequirements(device_, buffer_, &needs);
        const VkMemoryAllocateInfo allocation{
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .allocationSize = needs.size,
            .memoryTypeIndex = host_memory_type(device.physical_device(), needs.memoryTypeBits)};
        check_vulkan(vkAllocateMemory(device_, &allocation, nullptr, &memory_), action.c_str());
        check_vulkan(vkBindBufferMemory(device_, buffer_, memory_, 0), action.c_str());
        void* mapped = nullptr;
        check_vulkan(vkMapMemory(device_, memory_, 0, VK_WHOLE_SIZE, 0, &mapped), action.c_str());
        bytes_ = {static_cast<std::byte*>(mapped), size};
    } catch (...) {
        release();
        throw;
    }
}

HostBuffer::~HostBuffer() {
    release();
}

void HostBuffer::release() {
    vkDestroyBuffer(device_, buffer_, nullptr);
    vkFreeMemory(device_, memory_, nullptr);
}

}  // namespace brasa::host
