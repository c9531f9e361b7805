// Buffers and images, with their memory. An image is known by its view.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "backends/vulkan/device.hpp"

namespace brasa::vulkan {

class Resources {
public:
    explicit Resources(const Device& device) : device_(device) {}

    void create_buffer(const brasa_resource_desc& desc, brasa_new_resource& made);
    void create_image(const brasa_resource_desc& desc, brasa_new_resource& made);
    void destroy(brasa_resource_type type, brasa_resource resource);

    /// Of one of our own views.
    [[nodiscard]] VkImage image_of(brasa_resource view) const;

private:
    struct Resource {
        explicit Resource(const Device& owner) : device(owner) {}
        ~Resource();
        Resource(const Resource&) = delete;
        Resource& operator=(const Resource&) = delete;

        const Device& device;
        VkBuffer buffer = VK_NULL_HANDLE;
        VkImage image = VK_NULL_HANDLE;
        VkImageView view = VK_NULL_HANDLE;
        brasa_memory memory{};
    };

    void keep(brasa_resource_type type, brasa_resource handle, std::unique_ptr<Resource> resource);
    void allocate(Resource& resource, const brasa_resource_desc& desc, const VkMemoryRequirements& needs,
                  brasa_new_resource& made) const;
    void ask_host(Resource& resource, const brasa_memory_request& request) const;
    void ask_driver(Resource& resource, const brasa_memory_request& request) const;
    [[nodiscard]] uint32_t choose_type(const brasa_memory_request& request) const;
    void set_name(VkObjectType type, brasa_resource object, const char* name) const;

    const Device& device_;
    mutable std::mutex mutex_;  ///< a rehearsal creates and destroys on another thread
    std::map<std::pair<brasa_resource_type, brasa_resource>, std::unique_ptr<Resource>> all_;
};

}  // namespace brasa::vulkan
