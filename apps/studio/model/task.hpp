#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

namespace brasa::studio {

/// Work on a thread of its own. The destructor cancels it, and waits for it to end.
template <typename Result>
class Task {
public:
    /// Its argument takes the share that is done, and throws once the task is cancelled.
    using Work = std::function<Result(const std::function<void(double)>&)>;

    /// `on_end` is called on the task's thread.
    Task(Work work, std::function<void()> on_end)
        : thread_([this, work = std::move(work), on_end = std::move(on_end)](const std::stop_token& stop) {
              run(work, stop);
              if (on_end) on_end();
          }) {}

    void cancel() { thread_.request_stop(); }

    [[nodiscard]] double share() const { return share_; }
    [[nodiscard]] bool is_cancelled() const { return thread_.get_stop_token().stop_requested(); }
    [[nodiscard]] bool has_ended() const { return has_ended_; }

    // Read these two only once it has ended. The fault is empty if it succeeded.
    [[nodiscard]] const Result& result() const { return result_; }
    [[nodiscard]] const std::string& fault() const { return fault_; }

private:
    void run(const Work& work, const std::stop_token& stop) {
        try {
            result_ = work([&](double share) {
                share_ = share;
                if (stop.stop_requested()) throw std::runtime_error("cancelled");
            });
        } catch (const std::bad_alloc&) {
            fault_ = "out of memory";
        } catch (const std::exception& error) {
            fault_ = error.what();
        }
        has_ended_ = true;
    }

    std::atomic<double> share_{0};
    std::atomic<bool> has_ended_{false};
    Result result_;
    std::string fault_;
    std::jthread thread_;  ///< last, since it starts at once
};

}  // namespace brasa::studio
