// Results go to stdout. Errors, warnings and progress go to stderr.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace brasa::cli {

/// Throws if stdout does not take it all.
void print(std::string_view text);

/// One message on stderr, after the program's name.
void report(std::string_view message) noexcept;

/// A line that counts up and estimates the time left, and is wiped at the end. Silent unless stderr is a terminal.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity);
    ~ProgressLine() { wipe(); }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(double share);

    /// Makes room for other output. The next show() draws the line again.
    void wipe();

private:
    using Clock = std::chrono::steady_clock;

    std::string activity_;
    bool on_terminal_;
    bool is_visible_;
    Clock::time_point shown_at_;
    Clock::time_point first_at_;  ///< the estimate leaves out the start, when the driver compiles kernels
    double first_share_ = -1;
};

}  // namespace brasa::cli
