// Lets the library wait for the device within a step, which it needs to grow its budgets and to choose substeps from
// the flow. Reports the limits that a step still meets.
#pragma once

#include "host/device.hpp"
#include "scene/player.hpp"

namespace brasa::host {

class StepMonitor {
public:
    explicit StepMonitor(Device& device) : device_(device) {}
    StepMonitor(const StepMonitor&) = delete;
    StepMonitor& operator=(const StepMonitor&) = delete;

    /// The def with this monitor's callbacks. The monitor must outlive the context.
    [[nodiscard]] brasa_host_def attached_to(brasa_host_def def);

    /// Records and runs one step. Returns why its result is wrong, if it met a limit of memory or of substeps.
    [[nodiscard]] std::optional<std::string> run_step(const scene::Scene& scene, const scene::Player& player,
                                                      brasa_context* context,
                                                      const std::function<void(brasa_commands)>& record);

    /// The limits that leave the result right, without repeats.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
    void forget_warnings() { warnings_.clear(); }

private:
    void warn(const std::string& warning);

    Device& device_;
    std::vector<std::string> messages_;  ///< the library's warnings in the present step
    std::vector<std::string> warnings_;
};

}  // namespace brasa::host
