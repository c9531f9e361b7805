// The message that shows over the view for a few seconds.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace brasa::studio {

struct Notices {
    struct Notice {
        std::string text;
        bool is_fault = false;
        std::chrono::steady_clock::time_point until;
    };

    std::optional<Notice> shown;

    void post(std::string text, bool is_fault = false) {
        shown = {std::move(text), is_fault, std::chrono::steady_clock::now() + std::chrono::seconds(is_fault ? 20 : 6)};
    }

    /// Runs an action, and posts what it throws. Returns whether it succeeded.
    bool attempt(const std::function<void()>& action) {
        try {
            action();
            return true;
        } catch (const std::exception& error) {
            post(error.what(), /*is_fault=*/true);
            return false;
        }
    }

    /// Returns whether it removed a notice.
    bool expire() { return shown && std::chrono::steady_clock::now() > shown->until && std::exchange(shown, {}); }
};

}  // namespace brasa::studio
