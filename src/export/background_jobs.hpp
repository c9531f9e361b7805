#pragma once

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

namespace brasa::exports {

/// Encodes and writes while the next frames are simulated. The destructor waits for the jobs that have started.
class BackgroundJobs {
public:
    /// With a width of 1, jobs run in their order.
    explicit BackgroundJobs(size_t width) : width_(width) {}

    /// Each job holds a frame in memory, so there are never many.
    static size_t width_for_separate_files() { return std::clamp(std::thread::hardware_concurrency() / 2, 1U, 6U); }

    void set_width(size_t width) { width_ = width; }

    /// Waits for room, and throws what an earlier job threw.
    template <typename Job>
    void add(Job job) {
        wait_until_at_most(width_ - 1);
        running_.push_back(std::async(std::launch::async, std::move(job)));
    }

    void finish() { wait_until_at_most(0); }

private:
    void wait_until_at_most(size_t count) {
        while (running_.size() > count) {
            std::future<void> oldest = std::move(running_.front());
            running_.pop_front();
            oldest.get();
        }
    }

    size_t width_;
    std::deque<std::future<void>> running_;
};

}  // namespace brasa::exports
