// Loops on all cores. TBB takes seconds to compile, so only parallel.cpp includes it.
#pragma once

#include <functional>
#include <memory>

namespace brasa::formats {

void in_parallel(size_t count, const std::function<void(size_t)>& work);

/// `progress` is called on this thread, between batches.
void in_parallel(size_t count, const std::function<void(double)>& progress, const std::function<void(size_t)>& work);

/// Work that goes on beside the caller's. Its destructor waits for all of it.
class Background {
public:
    Background();
    ~Background();
    Background(const Background&) = delete;
    Background& operator=(const Background&) = delete;

    /// `work` must not throw.
    void start(std::function<void()> work);

private:
    struct Tasks;
    std::unique_ptr<Tasks> tasks_;
};

}  // namespace brasa::formats
