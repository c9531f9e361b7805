// Runs takes side by side on this machine's GPUs.
#pragma once

#include "export/job.hpp"

namespace brasa::sweep {

/// The choices themselves, or with none every usable device of the best one's type. So a laptop's integrated GPU does
/// not hold up the end of a sweep.
std::vector<std::string> devices_for(std::vector<std::string> choices, host::Api api);

/// What is left of a take once it needs its device no more. It runs on the caller's thread.
using Finish = std::function<void()>;
using Work = std::function<Finish(size_t take, const std::string& device, exports::Listener& listener)>;

/// Calls `work` for each take, on a thread for each device. `listener` hears them all on the caller's thread, as one
/// activity. The first exception, from there or from a take, cancels the rest.
void share_out(size_t takes, std::span<const std::string> devices, const std::string& activity,
               exports::Listener& listener, const Work& work);

}  // namespace brasa::sweep
