// GPU timestamps around steps and their passes.
#pragma once

#include "host/device.hpp"

namespace brasa::host {

struct PassTime {
    std::string name;
    double ms = 0;  ///< summed over every time that the name came up in the step
};

struct StepTime {
    double ms = 0;
    std::vector<PassTime> passes;  ///< in the order of their first appearance; empty unless passes were timed
};

/// Bracket each step with begin_step() and end_step(), as many as wanted in one command buffer or several; when the
/// device has finished them, collect(). Passes outside a bracket are ignored.
class PassTimer {
public:
    explicit PassTimer(Device& device);
    PassTimer(const PassTimer&) = delete;
    PassTimer& operator=(const PassTimer&) = delete;

    /// Sets `on_pass` and `user`. The timer must outlive the context that is made from the def.
    void attach(brasa_host_def& def);

    /// On by default. Timestamps between passes take time themselves, so turn them off for a true total.
    void time_passes(bool enabled) { time_passes_ = enabled; }

    void begin_step(brasa_commands commands);
    void end_step(brasa_commands commands);

    /// The steps since the last call, in order.
    std::vector<StepTime> collect();

private:
    std::unique_ptr<Timestamps> timestamps_;
    bool time_passes_ = true;
    bool in_step_ = false;
    std::vector<std::vector<const char*>>
        steps_;  ///< the passes of each; a timestamp stands before each and around all
};

}  // namespace brasa::host
