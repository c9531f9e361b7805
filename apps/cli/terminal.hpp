// Results go to stdout. Errors, warnings and progress go to stderr.
#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

namespace brasa::cli {

/// Throws if stdout does not take it all.
void print(std::string_view text);

/// One message on stderr, after the program's name.
void report(std::string_view message) noexcept;

/// Prints each of the files but `named`, on a line of its own.
void list_other_files(std::span<const std::string> files, std::string_view named);

/// Before other output while a ProgressLine shows, which then draws itself again.
void wipe_progress_line();

/// A line that counts up and estimates the time left, and is wiped at the end. Silent unless stderr is a terminal.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity);
    ~ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(double share);

private:
    using Clock = std::chrono::steady_clock;

    std::string activity_;
    bool on_terminal_;
    Clock::time_point shown_at_;
    Clock::time_point first_at_;  ///< the estimate leaves out the start, when the driver compiles kernels
    double first_share_ = -1;
};

}  // namespace brasa::cli
