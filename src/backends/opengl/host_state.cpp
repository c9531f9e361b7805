#include "backends/opengl/host_state.hpp"

namespace brasa::opengl {
namespace {

constexpr PixelTransfer::Settings pack_settings{GL_PACK_ALIGNMENT,    GL_PACK_SWAP_BYTES,  GL_PACK_ROW_LENGTH,
                                                GL_PACK_IMAGE_HEIGHT, GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,
                                                GL_PACK_SKIP_IMAGES};
constexpr PixelTransfer::Settings unpack_settings{GL_UNPACK_ALIGNMENT,    GL_UNPACK_SWAP_BYTES,  GL_UNPACK_ROW_LENGTH,
                                                  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,
                                                  GL_UNPACK_SKIP_IMAGES};

}  // namespace

SavedBindings::SavedBindings(const Functions& gl)
    : gl_(gl),
      program_(gl.integer(GL_CURRENT_PROGRAM)),
      active_texture_(gl.integer(GL_ACTIVE_TEXTURE)),
      storage_buffer_(gl.integer(GL_SHADER_STORAGE_BUFFER_BINDING)),
      uniform_buffer_(gl.integer(GL_UNIFORM_BUFFER_BINDING)),
      counts_buffer_(gl.integer(GL_DISPATCH_INDIRECT_BUFFER_BINDING)),
      uniforms_(save_range(GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE, 0)) {
    for (GLuint i = 0; i < storage_.size(); ++i)
        storage_[i] = save_range(GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                                 GL_SHADER_STORAGE_BUFFER_SIZE, i);
    for (GLuint i = 0; i < textures_.size(); ++i) {
        gl.ActiveTexture(GL_TEXTURE0 + i);
        textures_[i] = {gl.integer(GL_TEXTURE_BINDING_2D), gl.integer(GL_TEXTURE_BINDING_3D),
                        gl.integer(GL_SAMPLER_BINDING)};
    }
    for (GLuint i = 0; i < images_.size(); ++i) {
        images_[i] = {gl.integer(GL_IMAGE_BINDING_NAME, i),    gl.integer(GL_IMAGE_BINDING_LEVEL, i),
                      gl.integer(GL_IMAGE_BINDING_LAYERED, i), gl.integer(GL_IMAGE_BINDING_LAYER, i),
                      gl.integer(GL_IMAGE_BINDING_ACCESS, i),  gl.integer(GL_IMAGE_BINDING_FORMAT, i)};
    }
}

SavedBindings::~SavedBindings() {
    gl_.UseProgram(program_);
    restore_range(GL_UNIFORM_BUFFER, 0, uniforms_);
    for (GLuint i = 0; i < storage_.size(); ++i) restore_range(GL_SHADER_STORAGE_BUFFER, i, storage_[i]);
    // After the ranges, which change these too.
    gl_.BindBuffer(GL_SHADER_STORAGE_BUFFER, storage_buffer_);
    gl_.BindBuffer(GL_UNIFORM_BUFFER, uniform_buffer_);
    gl_.BindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counts_buffer_);
    for (GLuint i = 0; i < textures_.size(); ++i) {
        gl_.ActiveTexture(GL_TEXTURE0 + i);
        gl_.BindTexture(GL_TEXTURE_2D, textures_[i].flat);
        gl_.BindTexture(GL_TEXTURE_3D, textures_[i].solid);
        gl_.BindSampler(i, textures_[i].sampler);
    }
    gl_.ActiveTexture(active_texture_);
    for (GLuint i = 0; i < images_.size(); ++i) {
        const ImageUnit& unit = images_[i];
        gl_.BindImageTexture(i, unit.texture, unit.level, unit.layered != 0 ? GL_TRUE : GL_FALSE, unit.layer,
                             unit.access, unit.format);
    }
}

SavedBindings::BufferRange SavedBindings::save_range(GLenum binding, GLenum start, GLenum size, GLuint index) const {
    BufferRange range{.buffer = gl_.integer(binding, index)};
    if (range.buffer == 0) return range;
    gl_.GetInteger64i_v(start, index, &range.start);
    gl_.GetInteger64i_v(size, index, &range.size);
    return range;
}

void SavedBindings::restore_range(GLenum target, GLuint index, const BufferRange& range) const {
    if (range.size == 0) return gl_.BindBufferBase(target, index, range.buffer);
    gl_.BindBufferRange(target, index, range.buffer, range.start, range.size);
}

PixelTransfer::PixelTransfer(const Functions& gl, GLenum target, GLuint buffer)
    : gl_(gl),
      target_(target),
      names_(target == GL_PIXEL_PACK_BUFFER ? pack_settings : unpack_settings),
      buffer_(
          gl.integer(target == GL_PIXEL_PACK_BUFFER ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING)) {
    gl.BindBuffer(target, buffer);
    for (size_t i = 0; i < names_.size(); ++i) {
        values_[i] = gl.integer(names_[i]);
        gl.PixelStorei(names_[i], i == 0 ? 4 : 0);
    }
}

PixelTransfer::~PixelTransfer() {
    gl_.BindBuffer(target_, buffer_);
    for (size_t i = 0; i < names_.size(); ++i) gl_.PixelStorei(names_[i], values_[i]);
}

}  // namespace brasa::opengl
