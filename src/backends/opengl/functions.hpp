// The OpenGL functions that the back end calls, from the host's loader.
#pragma once

#define GL_GLEXT_PROTOTYPES  // only for their types
#include <GL/glcorearb.h>
#undef MemoryBarrier  // a macro of windows.h

#include "brasa/brasa_opengl.h"

namespace brasa::opengl {

// clang-format off
#define BRASA_GL_FUNCTIONS(X) \
    X(GetIntegerv) X(GetInteger64v) X(GetIntegeri_v) X(GetInteger64i_v) \
    X(GetString) X(GetStringi) X(GetInternalformativ) X(CreateBuffers) \
    X(DeleteBuffers) X(NamedBufferStorage) X(NamedBufferSubData) X(GetNamedBufferParameteri64v) \
    X(MapNamedBufferRange) X(ClearNamedBufferSubData) X(CopyNamedBufferSubData) X(BindBuffer) \
    X(BindBufferBase) X(BindBufferRange) X(CreateTextures) X(DeleteTextures) \
    X(TextureStorage2D) X(TextureStorage3D) X(TextureSubImage2D) X(TextureSubImage3D) \
    X(GetTextureSubImage) X(GetTextureLevelParameteriv) X(TextureParameteri) X(ActiveTexture) \
    X(BindTexture) X(BindTextureUnit) X(BindImageTexture) X(CreateSamplers) \
    X(DeleteSamplers) X(SamplerParameteri) X(BindSampler) X(PixelStorei) \
    X(CreateShaderProgramv) X(GetProgramiv) X(GetProgramInfoLog) X(DeleteProgram) \
    X(UseProgram) X(DispatchCompute) X(DispatchComputeIndirect) X(MemoryBarrier) \
    X(FenceSync) X(ClientWaitSync) X(DeleteSync) X(ObjectLabel) \
    X(PushDebugGroup) X(PopDebugGroup) X(GetTextureParameteriv)
// clang-format on

struct Functions {
    /// Throws unless the current context has OpenGL 4.5.
    explicit Functions(brasa_opengl_loader loader);

    [[nodiscard]] GLint integer(GLenum name) const;
    [[nodiscard]] GLint integer(GLenum name, GLuint index) const;

#define BRASA_DECLARE(name) \
    decltype(&gl##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses): it is a declaration
    BRASA_GL_FUNCTIONS(BRASA_DECLARE)    // NOLINT(readability-identifier-naming): OpenGL's own names
#undef BRASA_DECLARE
};

}  // namespace brasa::opengl
