#include "gpu/resources.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace brasa::gpu {

Buffer::Buffer(Device& device, Tag tag, uint64_t bytes, brasa_buffer_use use) : size_(bytes) {
    // The limit is on what a kernel binds. The large buffers of other uses are only copied.
    const uint64_t most = device.backend().max_buffer_bytes;
    if (use == BRASA_BUFFER_DEVICE && bytes > most) {
        fail(BRASA_ERROR_LIMIT, "a buffer of {} MiB is too large for {}, which allows {} MiB", bytes >> 20,
             device.name(), most >> 20);
    }
    allocation_ = device.memory().create(BRASA_RESOURCE_BUFFER, tag, {.bytes = bytes, .use = use});
}

Image::Image(Device& device, Tag tag, glm::uvec3 size, brasa_format format) : size_(size), format_(format) {
    const uint32_t longest = size.z == 0 ? device.backend().max_image_2d : device.backend().max_image_3d;
    if (std::max({size.x, size.y, size.z}) > longest) {
        fail(BRASA_ERROR_LIMIT, "an image {} texels long is too large for {}, which allows {}",
             std::max({size.x, size.y, size.z}), device.name(), longest);
    }
    allocation_ = device.memory().create(BRASA_RESOURCE_IMAGE, tag,
                                         {.bytes = packed_bytes(), .format = format, .size = {size.x, size.y, size.z}});
}

uint64_t Image::packed_bytes() const {
    return uint64_t{format_ == BRASA_FORMAT_R32F ? 4U : 8U} * size_.x * size_.y * std::max(size_.z, 1U);
}

Pipeline::Pipeline(Device& device, const brasa_kernel_desc& desc) : kernel_(std::make_unique<CompiledKernel>()) {
    // A prepared one is known by its code's length and hash.
    const std::string_view code(reinterpret_cast<const char*>(desc.spirv), sizeof(uint32_t) * desc.word_count);
    allocation_ = device.memory().begin(BRASA_RESOURCE_KERNEL, {},
                                        {.bytes = std::hash<std::string_view>()(code), .size = {desc.word_count}});
    if (allocation_->made.handle == 0) allocation_->made.handle = device.compile(desc).handle;
    device.memory().keep_if_rehearsed(*allocation_);
    *kernel_ = {allocation_->made.handle, desc};
    kernel_->desc.spirv = nullptr;
}

}  // namespace brasa::gpu
