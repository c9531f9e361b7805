// An OpenGL context with no window, through EGL. It stays current on the thread that opened it.
#pragma once

#include "host/device.hpp"

namespace brasa::host {

std::vector<DeviceInfo> list_opengl_devices();
std::unique_ptr<Device> open_opengl_device(const DeviceOptions& options);

}  // namespace brasa::host
