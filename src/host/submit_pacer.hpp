// Says where to cut commands into submits. Windows and amdgpu reset a card that spends 2 s on one, which a slow card
// would on one step of a large effect.
#pragma once

#include <algorithm>
#include <cmath>

namespace brasa::host {

class SubmitPacer {
public:
    /// A submit may cost ten times what was expected before a watchdog sees it.
    static constexpr double good_seconds = 0.2;

    [[nodiscard]] bool is_full() const { return dispatches_ > 0 && (dispatches_ + 1) * slowest_ > good_seconds; }

    void note_dispatch() { ++dispatches_; }

    void note_submit(double seconds) {
        if (dispatches_ == 0) return;
        // It remembers several steps, so that their costly passes count, and then forgets a driver's one-off stall.
        constexpr double half_life = 1000;
        slowest_ = std::max(slowest_ * std::exp2(-dispatches_ / half_life), seconds / dispatches_);
        dispatches_ = 0;
    }

private:
    int dispatches_ = 0;
    double slowest_ = good_seconds / 4;  ///< seconds for a dispatch
};

}  // namespace brasa::host
