#include "host/opengl_device.hpp"

#include <epoxy/egl.h>

#include "base/error.hpp"
#include "brasa/brasa_opengl.h"

namespace brasa::host {
namespace {

std::vector<EGLDeviceEXT> egl_devices() {
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device"))
        eglQueryDevicesEXT(static_cast<EGLint>(devices.size()), devices.data(), &count);
    if (count == 0)
        fail(BRASA_ERROR_DEVICE,
             "no OpenGL driver was found; install your GPU's driver, or libegl1 and libgl1-mesa-dri (Debian, Ubuntu)");
    devices.resize(count);
    return devices;
}

/// Current from its creation. Its display is never terminated, since all of a process's contexts share it.
class EglContext {
public:
    EglContext(EGLDeviceEXT device, bool debug)
        : display_(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr)) {
        const std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                           4,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           5,
                                           EGL_CONTEXT_OPENGL_DEBUG,
                                           debug ? 1 : 0,
                                           EGL_NONE};
        if (eglInitialize(display_, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE)
            context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
        if (context_ == EGL_NO_CONTEXT ||
            eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE)
            fail(BRASA_ERROR_DEVICE, "it gives no OpenGL 4.5 context: EGL error {:#x}", eglGetError());
    }

    ~EglContext() {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
    }

    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;

private:
    EGLDisplay display_;
    EGLContext context_ = EGL_NO_CONTEXT;
};

brasa_backend make_backend() {
    brasa_backend backend{.struct_size = sizeof backend};
    const brasa_result result = brasa_opengl_create_backend(eglGetProcAddress, &backend);
    if (result != BRASA_OK) throw Error(result, brasa_opengl_last_error());
    return backend;
}

class Queries final : public Timestamps {
public:
    ~Queries() override { glDeleteQueries(static_cast<GLsizei>(queries_.size()), queries_.data()); }

    void write(brasa_commands /*commands*/) override {
        if (used_ == queries_.size()) glGenQueries(1, &queries_.emplace_back());
        glQueryCounter(queries_[used_++], GL_TIMESTAMP);
    }

    std::vector<double> collect() override {
        std::vector<double> times(std::exchange(used_, 0));
        GLuint64 first = 0;
        for (size_t i = 0; i < times.size(); ++i) {
            GLuint64 nanoseconds = 0;
            glGetQueryObjectui64v(queries_[i], GL_QUERY_RESULT, &nanoseconds);
            if (i == 0) first = nanoseconds;
            times[i] = static_cast<double>(nanoseconds - first) * 1e-6;
        }
        return times;
    }

private:
    std::vector<GLuint> queries_;
    size_t used_ = 0;
};

class OpenglDevice final : public Device {
public:
    OpenglDevice(const DeviceInfo& chosen, MessageHandler on_message)
        : on_message_(std::move(on_message)), context_(egl_devices().at(chosen.index), on_message_ != nullptr) {
        if (on_message_) {
            glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
            glDebugMessageCallback(forward_message, this);
        }
        open(chosen, make_backend());
    }

    ~OpenglDevice() override { close(); }

    [[nodiscard]] std::unique_ptr<Timestamps> make_timestamps() override { return std::make_unique<Queries>(); }

private:
    static void GLAPIENTRY forward_message(GLenum /*source*/, GLenum type, GLuint /*id*/, GLenum /*severity*/,
                                           GLsizei /*length*/, const GLchar* text, const void* device) {
        if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR)
            static_cast<const OpenglDevice*>(device)->on_message_(text);
    }

    brasa_commands begin() override { return nullptr; }

    /// The back end does the waiting, when it ends the frame.
    void submit_and_wait() override {
        const GLenum error = glGetError();
        if (error == GL_OUT_OF_MEMORY)
            fail(BRASA_ERROR_OUT_OF_MEMORY, "cannot run the commands: the device is out of memory");
        if (error != GL_NO_ERROR) fail(BRASA_ERROR_DEVICE, "cannot run the commands: OpenGL gave error {:#x}", error);
    }

    MessageHandler on_message_;
    EglContext context_;
};

}  // namespace

std::vector<DeviceInfo> list_opengl_devices() {
    std::vector<DeviceInfo> all;
    for (EGLDeviceEXT device : egl_devices()) {
        const auto index = static_cast<uint32_t>(all.size());
        DeviceInfo& info =
            all.emplace_back(DeviceInfo{.index = index, .name = fmt::format("EGL device {}", index), .type = "other"});
        try {
            const EglContext context(device, false);
            info.name = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
            info.driver = reinterpret_cast<const char*>(glGetString(GL_VERSION));
            info.api_version = fmt::format("{}.{}", epoxy_gl_version() / 10, epoxy_gl_version() % 10);
            const brasa_backend backend = make_backend();
            info.memory_bytes = backend.memory_bytes;
            // OpenGL does not tell the kinds of card apart.
            info.type = (backend.flags & BRASA_BACKEND_CPU) != 0 ? "cpu" : "discrete";
            backend.release(backend.user);
        } catch (const Error& error) {
            info.unusable_because = error.what();
        }
    }
    return all;
}

std::unique_ptr<Device> open_opengl_device(const DeviceOptions& options) {
    return std::make_unique<OpenglDevice>(choose_device(list_opengl_devices(), options),
                                          validation_handler(options.validate, options.on_validation_message));
}

}  // namespace brasa::host
