#pragma once

#include <atomic>
#include <functional>
#include <stdexcept>
#include <string>
#include <thread>

namespace brasa::studio {

/// Work on a thread of its own. The destructor cancels it, and waits until it has noticed.
class Task {
public:
    /// Takes the share that is done, and throws once the task is cancelled.
    using Progress = std::function<void(double)>;

    /// `on_end` is called on the task's thread.
    Task(std::function<void(const Progress&)> work, std::function<void()> on_end)
        : thread_([this, work = std::move(work), on_end = std::move(on_end)] {
              run(work);
              if (on_end) on_end();
          }) {}

    ~Task() {
        cancel();
        thread_.join();
    }

    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    void cancel() { is_cancelled_ = true; }

    [[nodiscard]] double share() const { return share_; }
    [[nodiscard]] bool is_cancelled() const { return is_cancelled_; }
    [[nodiscard]] bool has_ended() const { return has_ended_; }

    /// Once it has ended: what it threw, or nothing if it finished.
    [[nodiscard]] const std::string& fault() const { return fault_; }

private:
    void run(const std::function<void(const Progress&)>& work) {
        try {
            work([this](double share) {
                share_ = share;
                if (is_cancelled_) throw std::runtime_error("cancelled");
            });
        } catch (const std::bad_alloc&) {
            fault_ = "out of memory";
        } catch (const std::exception& error) {
            fault_ = error.what();
        }
        has_ended_ = true;
    }

    std::atomic<double> share_{0};
    std::atomic<bool> is_cancelled_{false}, has_ended_{false};
    std::string fault_;
    std::thread thread_;  ///< last, since it starts at once
};

}  // namespace brasa::studio
