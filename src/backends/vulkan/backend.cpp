#include "backends/vulkan/backend.hpp"

#include <algorithm>
#include <cstring>

#include "backends/vulkan/pipelines.hpp"
#include "base/backend_table.hpp"

namespace brasa::vulkan {
namespace {

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags all_our_stages =
    compute | VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkAccessFlags all_our_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags all_our_uses =
    all_our_writes | VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_INDIRECT_COMMAND_READ_BIT;

VkCommandBuffer raw(brasa_commands commands) {
    return static_cast<VkCommandBuffer>(commands);
}

VkBufferImageCopy copy_of(const brasa_image_region& region) {
    const auto first = [&](int axis) { return static_cast<int32_t>(region.first[axis]); };
    return {.bufferOffset = region.offset,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
            .imageOffset = {first(0), first(1), first(2)},
            .imageExtent = {region.size[0], region.size[1], region.size[2]}};
}

}  // namespace

brasa_backend Backend::create(const brasa_context_def& def) {
    auto backend = std::make_unique<Backend>(def);
    const Device& made = backend->device;
    const VkPhysicalDeviceLimits& limits = made.properties.limits;
    brasa_backend table{
        .flags = BRASA_BACKEND_COMMAND_BUFFERS,
        .device_name = made.properties.deviceName,
        .max_buffer_bytes = limits.maxStorageBufferRange,
        .max_image_2d = limits.maxImageDimension2D,
        .max_image_3d = limits.maxImageDimension3D,
        .max_group_threads = std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0])};
    if ((made.def.features & BRASA_FEATURE_SAMPLER_FILTER_MINMAX) != 0) table.flags |= BRASA_BACKEND_MINMAX_SAMPLERS;
    if (made.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU) table.flags |= BRASA_BACKEND_CPU;
    for (const VkMemoryHeap& heap : std::span(made.memory.memoryHeaps, made.memory.memoryHeapCount)) {
        if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
            table.memory_bytes = std::max(table.memory_bytes, heap.size);
    }
    const bool has_timestamps = limits.timestampComputeAndGraphics == VK_TRUE;
    table = backends::with_functions(table, std::move(backend));
    if (!has_timestamps) table.timestamp = nullptr;
    return table;
}

Backend& Backend::of(const brasa_backend& table) {
    if (table.dispatch != backends::Entry<&Backend::dispatch>::checked)
        fail(BRASA_ERROR_ARGUMENT, "this call is for a context on the Vulkan back end");
    return *static_cast<Backend*>(table.user);
}

void Backend::create_buffer(const brasa_resource_desc* desc, brasa_new_resource* made) {
    resources.create_buffer(*desc, *made);
}

void Backend::create_image(const brasa_resource_desc* desc, brasa_new_resource* made) {
    resources.create_image(*desc, *made);
}

void Backend::create_kernel(const brasa_kernel_desc* desc, brasa_resource* kernel) {
    constexpr uint32_t spirv_1_3 = 0x00010300;
    if (desc->spirv[1] > spirv_1_3 && device.properties.apiVersion < VK_API_VERSION_1_2)
        fail(BRASA_ERROR_ARGUMENT, "a shader for Vulkan 1.2 met a device with Vulkan 1.1");
    *kernel = Pipeline::create(device, *desc, descriptors.layout({desc->bindings, desc->binding_count}));
}

void Backend::destroy(brasa_resource_type type, brasa_resource resource) {
    if (type == BRASA_RESOURCE_KERNEL) return Pipeline::destroy(resource);
    resources.destroy(type, resource);
}

void Backend::upload(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes,
                     const void* data) {
    constexpr uint64_t most = 65536;  // vkCmdUpdateBuffer's limit
    for (uint64_t done = 0; done < bytes; done += most) {
        device.vk.CmdUpdateBuffer(raw(commands), handle_of<VkBuffer>(buffer), offset + done,
                                  std::min(most, bytes - done), static_cast<const std::byte*>(data) + done);
    }
}

void Backend::fill(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes, uint32_t word) {
    device.vk.CmdFillBuffer(raw(commands), handle_of<VkBuffer>(buffer), offset, bytes, word);
}

void Backend::copy(brasa_commands commands, brasa_resource source, uint64_t source_offset, brasa_resource target,
                   uint64_t target_offset, uint64_t bytes) {
    const VkBufferCopy range{source_offset, target_offset, bytes};
    device.vk.CmdCopyBuffer(raw(commands), handle_of<VkBuffer>(source), handle_of<VkBuffer>(target), 1, &range);
}

void Backend::dispatch(brasa_commands commands, const brasa_dispatch* dispatch) {
    const Functions& vk = device.vk;
    descriptors.bind(raw(commands), {dispatch->bindings, dispatch->binding_count});
    if (!std::exchange(has_pushed_, true) || std::memcmp(pushed_.data(), dispatch->arguments, pushed_.size()) != 0) {
        std::memcpy(pushed_.data(), dispatch->arguments, pushed_.size());
        vk.CmdPushConstants(raw(commands), descriptors.bound_layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof pushed_,
                            pushed_.data());
    }
    vk.CmdBindPipeline(raw(commands), VK_PIPELINE_BIND_POINT_COMPUTE, Pipeline::of(dispatch->kernel));
    if (dispatch->counts != 0) {
        vk.CmdDispatchIndirect(raw(commands), handle_of<VkBuffer>(dispatch->counts), dispatch->counts_offset);
    } else {
        vk.CmdDispatch(raw(commands), dispatch->groups[0], dispatch->groups[1], dispatch->groups[2]);
    }
}

/// The buffer is mapped already, so one barrier at the end serves all.
void Backend::read_back(brasa_commands /*commands*/, brasa_resource /*buffer*/, uint64_t /*offset*/,
                        uint64_t /*bytes*/) {
    reads_back_ = true;
}

void Backend::memory_barrier(brasa_commands commands, VkPipelineStageFlags from, VkAccessFlags written,
                             VkPipelineStageFlags to, VkAccessFlags used) const {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, written, used};
    device.vk.CmdPipelineBarrier(raw(commands), from, to, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void Backend::barrier(brasa_commands commands, brasa_barrier barrier) {
    constexpr VkAccessFlags used = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
    if (barrier == BRASA_BARRIER_KERNELS) {
        memory_barrier(commands, compute, VK_ACCESS_SHADER_WRITE_BIT, compute, used);
    } else if (barrier == BRASA_BARRIER_COUNTS) {
        memory_barrier(commands, compute, VK_ACCESS_SHADER_WRITE_BIT, compute | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                       used | VK_ACCESS_INDIRECT_COMMAND_READ_BIT);
    } else {
        const VkPipelineStageFlags stages = all_our_stages | device.def.reader_stages;
        memory_barrier(commands, stages, all_our_writes, stages, all_our_uses);
    }
}

void Backend::begin_commands(brasa_commands /*commands*/) {
    descriptors.forget();
    has_pushed_ = false;
}

void Backend::end_commands(brasa_commands commands) {
    if (std::exchange(reads_back_, false))
        memory_barrier(commands, all_our_stages, all_our_writes, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
}

void Backend::end_frame(uint32_t pending) {
    descriptors.end_frame(pending);
}

void Backend::change_layout(brasa_commands commands, brasa_resource image, VkImageLayout from, VkImageLayout to) const {
    const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .srcAccessMask = all_our_writes,
                                      .dstAccessMask = all_our_uses,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                      .image = resources.image_of(image),
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    device.vk.CmdPipelineBarrier(raw(commands), all_our_stages, all_our_stages, 0, 0, nullptr, 0, nullptr, 1, &change);
}

void Backend::reset_image(brasa_commands commands, brasa_resource image) {
    change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
}

void Backend::read_back_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                              const brasa_image_region* regions, uint32_t count) {
    constexpr VkImageLayout readable = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    change_layout(commands, image, VK_IMAGE_LAYOUT_GENERAL, readable);
    std::array<VkBufferImageCopy, 256> copies;
    for (uint32_t first = 0; first < count; first += copies.size()) {
        const uint32_t taken = std::min<uint32_t>(count - first, copies.size());
        std::transform(regions + first, regions + first + taken, copies.begin(), copy_of);
        device.vk.CmdCopyImageToBuffer(raw(commands), resources.image_of(image), readable, handle_of<VkBuffer>(buffer),
                                       taken, copies.data());
    }
    change_layout(commands, image, readable, VK_IMAGE_LAYOUT_GENERAL);
    reads_back_ = true;
}

void Backend::upload_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                           const brasa_image_region* whole) {
    constexpr VkImageLayout writable = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkBufferImageCopy region = copy_of(*whole);
    change_layout(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, writable);
    device.vk.CmdCopyBufferToImage(raw(commands), handle_of<VkBuffer>(buffer), resources.image_of(image), writable, 1,
                                   &region);
    change_layout(commands, image, writable, VK_IMAGE_LAYOUT_GENERAL);
}

void Backend::label(brasa_commands commands, const char* name) {
    if (device.vk.begin_label == nullptr) return;
    if (name == nullptr) return device.vk.end_label(raw(commands));
    const VkDebugUtilsLabelEXT label{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    device.vk.begin_label(raw(commands), &label);
}

void Backend::timestamp(brasa_commands commands, uint32_t index) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = BRASA_MAX_TIMESTAMPS};
    if (timestamps_ == VK_NULL_HANDLE) timestamps_ = device.create(device.vk.CreateQueryPool, info);
    device.vk.CmdResetQueryPool(raw(commands), timestamps_, index, 1);
    device.vk.CmdWriteTimestamp(raw(commands), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timestamps_, index);
}

void Backend::read_timestamp(uint32_t index, double* milliseconds) {
    uint64_t ticks = 0;
    const VkResult result = device.vk.GetQueryPoolResults(device.def.device, timestamps_, index, 1, sizeof ticks,
                                                          &ticks, sizeof ticks, VK_QUERY_RESULT_64_BIT);
    if (result != VK_SUCCESS) fail(BRASA_ERROR_DEVICE, "a timestamp is not ready");
    *milliseconds = static_cast<double>(ticks) * double{device.properties.limits.timestampPeriod} * 1e-6;
}

}  // namespace brasa::vulkan
