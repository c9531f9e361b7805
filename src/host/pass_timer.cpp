#include "host/pass_timer.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace brasa::host {
namespace {

/// A step starts with this much room, so that making more does not fall inside its time.
constexpr uint32_t step_queries = 512;

void add_time(std::vector<PassTime>& passes, const char* name, double ms) {
    const auto found = std::ranges::find_if(passes, [&](const PassTime& pass) { return pass.name == name; });
    if (found == passes.end()) {
        passes.push_back({name, ms});
    } else {
        found->ms += ms;
    }
}

}  // namespace

PassTimer::PassTimer(Device& device) : timestamps_(device.make_timestamps()) {
    if (!timestamps_) fail(BRASA_ERROR_DEVICE, "{} has no timestamps", device.info().name);
}

void PassTimer::attach(brasa_host_def& def) {
    def.user = this;
    def.on_pass = [](void* user, brasa_commands commands, const char* pass) {
        auto& timer = *static_cast<PassTimer*>(user);
        if (!timer.in_step_ || !timer.time_passes_) return;
        timer.timestamps_->write(commands);
        timer.steps_.back().push_back(pass);
    };
}

void PassTimer::begin_step(brasa_commands commands) {
    timestamps_->reserve(commands, step_queries);
    timestamps_->write(commands);
    steps_.emplace_back();
    in_step_ = true;
}

void PassTimer::end_step(brasa_commands commands) {
    if (!std::exchange(in_step_, false)) fail(BRASA_ERROR_INTERNAL, "a timed step ended that never began");
    timestamps_->write(commands);
}

std::vector<StepTime> PassTimer::collect() {
    const std::vector<double> ms = timestamps_->collect();
    std::vector<StepTime> times;
    size_t first = 0;
    for (const std::vector<const char*>& passes : std::exchange(steps_, {})) {
        StepTime& time = times.emplace_back(StepTime{.ms = ms.at(first + passes.size() + 1) - ms[first]});
        for (size_t i = 0; i < passes.size(); ++i)
            add_time(time.passes, passes[i], ms[first + i + 2] - ms[first + i + 1]);
        first += passes.size() + 2;
    }
    return times;
}

}  // namespace brasa::host
