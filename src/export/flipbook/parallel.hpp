#pragma once

#include <functional>

namespace brasa::flipbook {

/// On all cores.
void in_parallel(size_t count, const std::function<void(size_t)>& work);

/// The same, with `progress` called on this thread now and then.
void in_parallel(size_t count, const std::function<void(double)>& progress, const std::function<void(size_t)>& work);

}  // namespace brasa::flipbook
