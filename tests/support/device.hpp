// The device that tests run on. Any message from its validation layer fails the running test.
#pragma once

#include "host/vulkan_device.hpp"

namespace brasa::test {

/// One for the whole program, made on first use; BRASA_DEVICE picks it. Throws if the validation layer is missing.
/// It is closed after the last test, and any Vulkan object that is left then fails the program.
/// The vk* functions are null until the first call.
host::VulkanDevice& device();

/// For a device of a test's own, whose messages fail it likewise.
host::DeviceOptions validated(host::DeviceOptions options = {});

/// Turns the validation messages so far into failures. This happens anyway at the end of each test.
void report_validation_messages();

}  // namespace brasa::test
