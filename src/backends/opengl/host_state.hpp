// The host's bindings and settings that the back end changes. Each class saves its part, and restores it when it goes.
#pragma once

#include <array>

#include "backends/opengl/functions.hpp"

namespace brasa::opengl {

constexpr GLuint texture_units = 8, image_units = 4;

/// All that dispatches change.
class SavedBindings {
public:
    explicit SavedBindings(const Functions& gl);
    ~SavedBindings();
    SavedBindings(const SavedBindings&) = delete;
    SavedBindings& operator=(const SavedBindings&) = delete;

private:
    struct BufferRange {
        GLint buffer = 0;
        GLint64 start = 0, size = 0;  ///< no size if it is bound whole
    };

    struct TextureUnit {
        GLint flat = 0, solid = 0, sampler = 0;
    };

    struct ImageUnit {
        GLint texture = 0, level = 0, layered = 0, layer = 0, access = 0, format = 0;
    };

    [[nodiscard]] BufferRange save_range(GLenum binding, GLenum start, GLenum size, GLuint index) const;
    void restore_range(GLenum target, GLuint index, const BufferRange& range) const;

    const Functions& gl_;
    GLint program_, active_texture_, storage_buffer_, uniform_buffer_, counts_buffer_;
    BufferRange uniforms_;
    std::array<BufferRange, BRASA_MAX_KERNEL_BUFFERS> storage_;
    std::array<TextureUnit, texture_units> textures_;
    std::array<ImageUnit, image_units> images_;
};

/// Binds a buffer for texels to be copied to or from, with nothing between them.
class PixelTransfer {
public:
    /// `target` is GL_PIXEL_PACK_BUFFER or GL_PIXEL_UNPACK_BUFFER.
    PixelTransfer(const Functions& gl, GLenum target, GLuint buffer);
    ~PixelTransfer();
    PixelTransfer(const PixelTransfer&) = delete;
    PixelTransfer& operator=(const PixelTransfer&) = delete;

    using Settings = std::array<GLenum, 7>;  ///< the alignment first

private:
    const Functions& gl_;
    GLenum target_;
    const Settings& names_;
    GLint buffer_;
    std::array<GLint, std::tuple_size_v<Settings>> values_{};
};

}  // namespace brasa::opengl
