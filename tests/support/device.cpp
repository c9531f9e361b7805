#include "support/device.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <mutex>
#include <utility>

namespace brasa::test {
namespace {

/// One fault in a kernel repeats at every step, and the first few messages say it all.
constexpr size_t max_messages = 10;

struct SharedDevice {
    std::mutex mutex;
    std::vector<std::string> messages;
    std::unique_ptr<host::VulkanDevice> device;
};

SharedDevice& shared() {
    static SharedDevice state;
    return state;
}

void keep_message(const std::string& message) {
    const std::lock_guard lock(shared().mutex);
    if (shared().messages.size() < max_messages) shared().messages.push_back(message);
}

class ValidationListener : public testing::EmptyTestEventListener {
    void OnTestEnd(const testing::TestInfo& /*test*/) override { report_validation_messages(); }

    void OnEnvironmentsTearDownStart(const testing::UnitTest& /*tests*/) override {
        shared().device.reset();
        report_validation_messages();
    }
};

[[maybe_unused]] const bool listening = [] {
    testing::UnitTest::GetInstance()->listeners().Append(new ValidationListener);  // which takes ownership
    return true;
}();

}  // namespace

host::DeviceOptions validated(host::DeviceOptions options) {
    options.validate = true;
    options.on_validation_message = keep_message;
    return options;
}

host::VulkanDevice& device() {
    if (!shared().device) {
        shared().device = std::make_unique<host::VulkanDevice>(validated());
    }
    return *shared().device;
}

void report_validation_messages() {
    const std::lock_guard lock(shared().mutex);
    for (const std::string& message : std::exchange(shared().messages, {})) {
        ADD_FAILURE() << "Device validation: " << message;
    }
}

}  // namespace brasa::test
