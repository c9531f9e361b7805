// A value that changes with time.
#pragma once

#include <array>
#include <vector>

namespace brasa::scene {

enum class Ease {
    linear,
    smooth,  ///< a curve that starts and ends at rest, and never overshoots a key
    step,
};

struct Keyframe {
    double time = 0;
    std::array<double, 3> value{};  ///< a single number uses the first
};

/// Holds the first key's value before it, and the last key's after it unless it loops.
struct Track {
    std::vector<Keyframe> keys;  ///< one or more, at rising times
    Ease ease = Ease::linear;
    bool loop = false;  ///< repeats the span from the first key to the last

    [[nodiscard]] std::array<double, 3> at(double time) const;

    /// Whether its value leaps after one time, and by another: at a key of a stepped track, or where a loop starts
    /// over.
    [[nodiscard]] bool jumps(double after, double until) const;

    /// Of the first component, from time 0.
    [[nodiscard]] double integral(double time) const;
};

}  // namespace brasa::scene
