// The Vulkan back end. Every image stays in the general layout, and barriers are global.
#pragma once

#include "backends/vulkan/descriptors.hpp"
#include "backends/vulkan/resources.hpp"

namespace brasa::vulkan {

class Backend {
public:
    /// The table owns the back end.
    static brasa_backend create(const brasa_context_def& def);

    /// Throws if it is another back end's table.
    static Backend& of(const brasa_backend& table);

    explicit Backend(const brasa_context_def& def) : device(def) {}
    ~Backend() { device.destroy(device.vk.DestroyQueryPool, timestamps_); }
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;

    // The table's functions.
    void create_buffer(const brasa_resource_desc* desc, brasa_new_resource* made);
    void create_image(const brasa_resource_desc* desc, brasa_new_resource* made);
    void create_kernel(const brasa_kernel_desc* desc, brasa_resource* kernel);
    void destroy(brasa_resource_type type, brasa_resource resource);
    void upload(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes, const void* data);
    void fill(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes, uint32_t word);
    void copy(brasa_commands commands, brasa_resource source, uint64_t source_offset, brasa_resource target,
              uint64_t target_offset, uint64_t bytes);
    void dispatch(brasa_commands commands, const brasa_dispatch* dispatch);
    void read_back(brasa_commands commands, brasa_resource buffer, uint64_t offset, uint64_t bytes);
    void barrier(brasa_commands commands, brasa_barrier barrier);
    void begin_commands(brasa_commands commands);
    void end_commands(brasa_commands commands);
    void end_frame(uint32_t pending);
    void reset_image(brasa_commands commands, brasa_resource image);
    void read_back_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                         const brasa_image_region* regions, uint32_t count);
    void upload_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                      const brasa_image_region* whole);
    void label(brasa_commands commands, const char* name);
    void timestamp(brasa_commands commands, uint32_t index);
    void read_timestamp(uint32_t index, double* milliseconds);

    const Device device;
    Descriptors descriptors{device};
    Resources resources{device};

private:
    void memory_barrier(brasa_commands commands, VkPipelineStageFlags from, VkAccessFlags written,
                        VkPipelineStageFlags to, VkAccessFlags used) const;
    void change_layout(brasa_commands commands, brasa_resource image, VkImageLayout from, VkImageLayout to) const;

    std::array<std::byte, BRASA_MAX_ARGUMENT_BYTES> pushed_{};
    VkQueryPool timestamps_ = VK_NULL_HANDLE;  ///< made for the first
    bool has_pushed_ = false;
    bool reads_back_ = false;
};

}  // namespace brasa::vulkan
