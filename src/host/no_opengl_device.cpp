// The tools reach OpenGL through EGL, which Windows lacks.
#include "base/error.hpp"
#include "host/opengl_device.hpp"

namespace brasa::host {
namespace {

[[noreturn]] void refuse() {
    fail(BRASA_ERROR_DEVICE, "on Windows the tools run only on Vulkan; leave out --api opengl");
}

}  // namespace

std::vector<DeviceInfo> list_opengl_devices() {
    refuse();
}

std::unique_ptr<Device> open_opengl_device(const DeviceOptions& /*options*/) {
    refuse();
}

}  // namespace brasa::host
