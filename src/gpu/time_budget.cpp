#include "gpu/time_budget.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace brasa::gpu {
namespace {

// The mean is held a little under the budget, since frames differ.
constexpr float aim = 0.9F;

// Strain changes by this in a frame that takes twice or half its aim. More would overshoot, since readings come late.
constexpr float gain = 0.04F;

}  // namespace

void TimeBudget::set(float milliseconds) {
    constexpr float longest = 1e5F;
    if (std::isnan(milliseconds) || milliseconds < 0 || milliseconds > longest)
        fail(BRASA_ERROR_ARGUMENT, "the budget is {} ms, outside its range of 0 to {} ms", milliseconds, longest);
    const brasa_backend& backend = device_.backend();
    if (milliseconds > 0 && (backend.timestamp == nullptr || backend.read_timestamp == nullptr))
        fail(BRASA_ERROR_DEVICE, "the back end has no timestamps on {}, which a time budget needs", device_.name());
    budget_ = milliseconds;
    if (budget_ == 0) milliseconds_ = strain_ = 0;
}

void TimeBudget::begin_frame() {
    const uint64_t finished = device_.memory().frame() - std::max(device_.def().frames_in_flight, 1U);
    Frame& frame = frames_[finished % frames_.size()];
    const uint32_t stamps = std::exchange(frame.stamps, 0);
    if (stamps == 0 || budget_ == 0) return;
    const brasa_backend& backend = device_.backend();
    double total = 0;
    for (uint32_t i = 0; i < stamps; ++i) {
        double time = 0;
        if (backend.read_timestamp(backend.user, first_stamp(frame) + i, &time) != BRASA_OK) return;
        total += i % 2 == 0 ? -time : time;
    }
    // The device's clock may wrap round.
    if (total <= 0) return;
    milliseconds_ = static_cast<float>(total);
    strain_ =
        std::clamp(strain_ + gain * std::clamp(std::log2(milliseconds_ / (aim * budget_)), -1.0F, 1.0F), 0.0F, 1.0F);
}

}  // namespace brasa::gpu
