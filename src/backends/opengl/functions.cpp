#include "backends/opengl/functions.hpp"

#include "base/error.hpp"

namespace brasa::opengl {
namespace {

template <typename Function>
void load(Function& function, brasa_opengl_loader loader, const char* name) {
    function = reinterpret_cast<Function>(loader(name));
    if (function == nullptr) fail(BRASA_ERROR_DEVICE, "the OpenGL loader finds no {}", name);
}

}  // namespace

Functions::Functions(brasa_opengl_loader loader) {
#define BRASA_LOAD(name) load(name, loader, "gl" #name);
    BRASA_LOAD(GetString)
    BRASA_LOAD(GetIntegerv)
    const auto* version = reinterpret_cast<const char*>(GetString(GL_VERSION));
    if (version == nullptr) fail(BRASA_ERROR_DEVICE, "no OpenGL context is current on this thread");
    if (std::pair(integer(GL_MAJOR_VERSION), integer(GL_MINOR_VERSION)) < std::pair(4, 5))
        fail(BRASA_ERROR_DEVICE, "the context has OpenGL {}, and 4.5 is needed", version);
    BRASA_GL_FUNCTIONS(BRASA_LOAD)
#undef BRASA_LOAD
}

GLint Functions::integer(GLenum name) const {
    GLint value = 0;
    GetIntegerv(name, &value);
    return value;
}

GLint Functions::integer(GLenum name, GLuint index) const {
    GLint value = 0;
    GetIntegeri_v(name, index, &value);
    return value;
}

}  // namespace brasa::opengl
