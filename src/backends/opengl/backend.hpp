// The OpenGL 4.5 back end. Kernels are translated to GLSL as they are created, so users' shader emitters run too.
#pragma once

#include <optional>
#include <string>

#include "backends/opengl/host_state.hpp"

namespace brasa::opengl {

class Backend {
public:
    /// The table owns the back end.
    static brasa_backend create(brasa_opengl_loader loader);

    explicit Backend(brasa_opengl_loader loader);
    ~Backend();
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

private:
    void check_limits() const;
    [[nodiscard]] bool has_extension(std::string_view name) const;
    [[nodiscard]] bool filters_minmax() const;
    void create_samplers();
    void set_label(GLenum type, GLuint object, const char* name) const;
    [[nodiscard]] GLint texture_value(GLuint texture, GLenum name) const;

    Functions gl_;
    std::string name_;
    bool has_minmax_ = false;
    std::array<GLuint, BRASA_SAMPLER_COUNT> samplers_{};
    GLuint arguments_ = 0;
    std::optional<SavedBindings> saved_;
    int open_recordings_ = 0;
    std::array<GLsync, BRASA_MAX_FRAMES_IN_FLIGHT> fences_{};  ///< a ring, with one for the end of each frame
    uint64_t frames_ended_ = 0, frames_finished_ = 0;
};

}  // namespace brasa::opengl
