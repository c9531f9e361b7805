// Packed states of some frames of a run, from which it can go on without starting again.
#pragma once

#include <map>

#include "host/runner.hpp"

namespace brasa::studio {

class StateCache {
public:
    /// Of the frame that the runner has just reached. When they take too much memory, they are thinned out.
    void keep(host::Runner& runner);

    /// The latest that is no later than that one.
    [[nodiscard]] std::optional<int> frame_before(int frame) const;

    /// The runner must have just started its scene.
    void restore(host::Runner& runner, int frame) const;

    void forget_after(double time);

private:
    struct State {
        host::Runner::Position position;
        std::vector<std::byte> bytes;
    };

    void thin_out();

    std::map<int, State> states_;
};

}  // namespace brasa::studio
