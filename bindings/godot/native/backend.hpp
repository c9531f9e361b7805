// Brasa's back-end interface on a RenderingDevice. A handle is a RID.
#pragma once

#include <unordered_map>

#include "device.hpp"

namespace brasa::godot {

/// Commands are for the thread that owns the device, and so are collect() and the destructor. The rest may be called on
/// any thread, one at a time.
class Backend {
public:
    /// The table owns the back end, which is its `user`.
    static brasa_backend create(std::shared_ptr<Device> device);

    explicit Backend(std::shared_ptr<Device> device);
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    ~Backend();

    /// Frees what has been destroyed.
    void collect();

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
    void read_back_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                         const brasa_image_region* regions, uint32_t count);
    void upload_image(brasa_commands commands, brasa_resource image, brasa_resource buffer,
                      const brasa_image_region* whole);

private:
    struct Resource {
        bool is_on_device = true;  ///< false for a staging buffer, whose handle is its address

        /// Shared with the downloads that are on their way.
        std::shared_ptr<std::vector<std::byte>> mapped;
        brasa_resource_desc desc{};

        /// A copy of its first bytes, for indirect dispatches that also bind it.
        Rid counts{};
        uint64_t counts_end = 0;  ///< of those that they have used
        bool counts_are_current = false;
    };

    [[nodiscard]] Rid make_buffer(uint64_t bytes, const Bytes& content = {}) const;
    Rid copy_of_counts(brasa_resource buffer, uint64_t offset);
    void note_write(brasa_resource buffer);
    void keep(Rid handle, Resource resource, brasa_new_resource& made);

    std::shared_ptr<Device> device_;
    std::string name_;
    std::unordered_map<brasa_resource, Resource> resources_;
    std::vector<Rid> destroyed_;
};

}  // namespace brasa::godot
