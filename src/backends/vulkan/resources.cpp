#include "backends/vulkan/resources.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"

namespace brasa::vulkan {
namespace {

constexpr VkMemoryPropertyFlags mappable = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

}  // namespace

Resources::Resource::~Resource() {
    device.destroy(device.vk.DestroyImageView, view);
    device.destroy(device.vk.DestroyImage, image);
    device.destroy(device.vk.DestroyBuffer, buffer);
    if (device.def.on_free == nullptr) {
        device.destroy(device.vk.FreeMemory, memory.memory);
    } else if (memory.memory != VK_NULL_HANDLE) {
        device.def.on_free(device.def.user, &memory);
    }
}

void Resources::create_buffer(const brasa_resource_desc& desc, brasa_new_resource& made) {
    const Functions& vk = device_.vk;
    auto own = std::make_unique<Resource>(device_);
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = desc.bytes,
                                  .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                                           VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    own->buffer = device_.create(vk.CreateBuffer, info);
    set_name(VK_OBJECT_TYPE_BUFFER, resource_of(own->buffer), desc.name);
    VkMemoryRequirements needs{};
    vk.GetBufferMemoryRequirements(device_.def.device, own->buffer, &needs);
    allocate(*own, desc, needs, made);
    check(vk.BindBufferMemory(device_.def.device, own->buffer, own->memory.memory, own->memory.offset));
    made.handle = resource_of(own->buffer);
    made.mapped = own->memory.mapped;
    if (desc.use == BRASA_BUFFER_READ_BACK) std::memset(made.mapped, 0, desc.bytes);
    keep(BRASA_RESOURCE_BUFFER, made.handle, std::move(own));
}

void Resources::create_image(const brasa_resource_desc& desc, brasa_new_resource& made) {
    const Functions& vk = device_.vk;
    auto own = std::make_unique<Resource>(device_);
    const bool flat = desc.size[2] == 0;
    const VkImageCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = flat ? VK_IMAGE_TYPE_2D : VK_IMAGE_TYPE_3D,
        .format = desc.format == BRASA_FORMAT_R32F ? VK_FORMAT_R32_SFLOAT : VK_FORMAT_R16G16B16A16_SFLOAT,
        .extent = {desc.size[0], desc.size[1], std::max(desc.size[2], 1U)},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    own->image = device_.create(vk.CreateImage, info);
    set_name(VK_OBJECT_TYPE_IMAGE, resource_of(own->image), desc.name);
    VkMemoryRequirements needs{};
    vk.GetImageMemoryRequirements(device_.def.device, own->image, &needs);
    allocate(*own, desc, needs, made);
    check(vk.BindImageMemory(device_.def.device, own->image, own->memory.memory, own->memory.offset));
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = own->image,
                                     .viewType = flat ? VK_IMAGE_VIEW_TYPE_2D : VK_IMAGE_VIEW_TYPE_3D,
                                     .format = info.format,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    own->view = device_.create(vk.CreateImageView, view);
    made.handle = resource_of(own->view);
    keep(BRASA_RESOURCE_IMAGE, made.handle, std::move(own));
}

void Resources::keep(brasa_resource_type type, brasa_resource handle, std::unique_ptr<Resource> resource) {
    const std::lock_guard lock(mutex_);
    all_[{type, handle}] = std::move(resource);
}

void Resources::destroy(brasa_resource_type type, brasa_resource resource) {
    std::unique_lock lock(mutex_);
    const auto gone = all_.extract({type, resource});
    lock.unlock();  // freeing memory is slow
}

VkImage Resources::image_of(brasa_resource view) const {
    const std::lock_guard lock(mutex_);
    return all_.at({BRASA_RESOURCE_IMAGE, view})->image;
}

void Resources::allocate(Resource& resource, const brasa_resource_desc& desc, const VkMemoryRequirements& needs,
                         brasa_new_resource& made) const {
    made.bytes = needs.size;
    if (needs.size > desc.most_bytes) fail(BRASA_ERROR_LIMIT, "the memory_budget is spent");
    const brasa_memory_request request{.requirements = needs,
                                       .properties = desc.use != BRASA_BUFFER_DEVICE
                                                         ? mappable
                                                         : VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
                                       .kind = desc.kind,
                                       .buffer = resource.buffer,
                                       .image = resource.image,
                                       .name = desc.name};
    if (device_.def.on_allocate != nullptr) {
        ask_host(resource, request);
    } else {
        ask_driver(resource, request);
    }
}

void Resources::ask_host(Resource& resource, const brasa_memory_request& request) const {
    brasa_memory given{};
    check(device_.def.on_allocate(device_.def.user, &request, &given));
    if (given.memory == VK_NULL_HANDLE) fail(BRASA_ERROR_ARGUMENT, "on_allocate gave no memory, yet no error");
    resource.memory = given;
    if (given.offset % request.requirements.alignment != 0) {
        fail(BRASA_ERROR_ARGUMENT, "on_allocate gave the offset {}, which is no multiple of {}", given.offset,
             request.requirements.alignment);
    }
    if (request.properties == mappable && given.mapped == nullptr)
        fail(BRASA_ERROR_ARGUMENT, "on_allocate gave host-visible memory that is not mapped");
}

void Resources::ask_driver(Resource& resource, const brasa_memory_request& request) const {
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .allocationSize = request.requirements.size,
                                    .memoryTypeIndex = choose_type(request)};
    resource.memory.memory = device_.create(device_.vk.AllocateMemory, info);
    if (request.properties != mappable) return;
    check(
        device_.vk.MapMemory(device_.def.device, resource.memory.memory, 0, VK_WHOLE_SIZE, 0, &resource.memory.mapped));
}

uint32_t Resources::choose_type(const brasa_memory_request& request) const {
    // The host reads cached memory many times faster.
    const VkMemoryPropertyFlags best =
        request.properties == mappable ? mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT : request.properties;
    const VkPhysicalDeviceMemoryProperties& memory = device_.memory;
    for (const VkMemoryPropertyFlags wanted : {best, request.properties}) {
        for (uint32_t index = 0; index < memory.memoryTypeCount; ++index) {
            const VkMemoryType& type = memory.memoryTypes[index];
            const bool allowed = (request.requirements.memoryTypeBits >> index & 1U) != 0;
            const bool fits = request.requirements.size <= memory.memoryHeaps[type.heapIndex].size;
            if (allowed && fits && (type.propertyFlags & wanted) == wanted) return index;
        }
    }
    fail(BRASA_ERROR_OUT_OF_MEMORY, "{} had no memory large enough", device_.properties.deviceName);
}

void Resources::set_name(VkObjectType type, brasa_resource object, const char* name) const {
    if (device_.vk.set_name == nullptr || name == nullptr) return;
    const std::string whole = fmt::format("brasa {}", name);
    const VkDebugUtilsObjectNameInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                             .objectType = type,
                                             .objectHandle = object,
                                             .pObjectName = whole.c_str()};
    check(device_.vk.set_name(device_.def.device, &info));
}

}  // namespace brasa::vulkan
