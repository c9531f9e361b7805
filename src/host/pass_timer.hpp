// GPU timestamps around steps and their passes.
#pragma once

#include <volk.h>

#include <string>
#include <vector>

#include "brasa/brasa_vulkan.h"

namespace brasa::host {

class Device;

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
    ~PassTimer();
    PassTimer(const PassTimer&) = delete;
    PassTimer& operator=(const PassTimer&) = delete;

    /// Sets `on_pass` and `user`. The timer must outlive the context that is made from the def.
    void attach(brasa_context_def& def);

    /// On by default. Timestamps between passes take time themselves, so turn them off for a true total.
    void time_passes(bool enabled) { time_passes_ = enabled; }

    void begin_step(VkCommandBuffer commands);
    void end_step(VkCommandBuffer commands);

    /// The steps since the last call, in order.
    std::vector<StepTime> collect();

private:
    struct Mark {
        size_t query;      ///< counted across the pools
        const char* pass;  ///< the pass that starts here; null at the ends of a step
    };

    void start_pool(VkCommandBuffer commands);
    void mark(VkCommandBuffer commands, const char* pass);

    Device& device_;
    bool time_passes_ = true;
    bool in_step_ = false;
    std::vector<VkQueryPool> pools_;
    std::vector<uint32_t> used_queries_;  ///< of each pool that has been reset since collect()
    std::vector<std::vector<Mark>> steps_;
};

}  // namespace brasa::host
