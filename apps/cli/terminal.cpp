#include "terminal.hpp"

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <system_error>

#include "base/error.hpp"
#include "os/environment.hpp"

namespace brasa::cli {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

void write_stderr(std::string_view text) noexcept {
    os::write_text(stderr, text);
}

std::string duration_text(double seconds) {
    const long whole = std::lround(std::ceil(seconds));
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

void print(std::string_view text) {
    if (os::write_text(stdout, text)) return;
    fail(BRASA_ERROR_ARGUMENT, "cannot write to stdout: {}", std::generic_category().message(errno));
}

void report(std::string_view message) noexcept {
    write_stderr("brasa: ");
    write_stderr(message);
    write_stderr("\n");
}

ProgressLine::ProgressLine(std::string activity)
    : activity_(std::move(activity)), on_terminal_(os::stderr_is_terminal()), is_visible_(on_terminal_) {
    if (on_terminal_) write_stderr(activity_);
}

void ProgressLine::wipe() {
    if (std::exchange(is_visible_, false)) write_stderr(wipe_line);
}

void ProgressLine::show(double share) {
    const Clock::time_point now = Clock::now();
    if (!on_terminal_ || now - shown_at_ < std::chrono::milliseconds(100)) return;
    shown_at_ = now;
    if (first_share_ < 0) {
        first_share_ = share;
        first_at_ = now;
    }
    std::string line = fmt::format("{}{} {:3.0f}%", wipe_line, activity_, std::floor(100 * share));
    if (share > first_share_) {
        const double taken = std::chrono::duration<double>(now - first_at_).count();
        line += fmt::format(", about {} left", duration_text(taken * (1 - share) / (share - first_share_)));
    }
    write_stderr(line);
    is_visible_ = true;
}

}  // namespace brasa::cli
