// Loops on all cores. TBB takes seconds to compile, so only parallel.cpp includes it.
#pragma once

#include <functional>

namespace brasa::formats {

void in_parallel(size_t count, const std::function<void(size_t)>& work);

/// `progress` is called on this thread, between batches.
void in_parallel(size_t count, const std::function<void(double)>& progress, const std::function<void(size_t)>& work);

}  // namespace brasa::formats
