// A value that changes with time.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

namespace brasa::scene {

enum class Ease {
    linear,
    smooth,  ///< a curve that starts and ends at rest, and never overshoots a key
    step,
    in,   ///< from rest
    out,  ///< to rest
};
inline constexpr std::array ease_names{"linear", "smooth", "step", "in", "out"};

struct Keyframe {
    double time = 0;
    std::array<double, 3> value{};  ///< a single number uses the first
    std::optional<Ease> ease;       ///< of the way to the next key, in place of the track's

    bool operator==(const Keyframe&) const = default;
};

/// Is added to a value, and moves it by at most `amount` each way.
struct Wobble {
    std::array<double, 3> amount{};
    double period = 1;  ///< seconds
    double phase = 0;   ///< a wave's share of a period; a noise's seed

    [[nodiscard]] bool is_on() const { return amount != std::array<double, 3>{}; }
    bool operator==(const Wobble&) const = default;
};

struct Wobbles {
    Wobble wave, noise;

    [[nodiscard]] bool any() const { return wave.is_on() || noise.is_on(); }
    /// The most that both together move one component.
    [[nodiscard]] double reach(size_t component) const {
        return std::abs(wave.amount[component]) + std::abs(noise.amount[component]);
    }
    bool operator==(const Wobbles&) const = default;
};

/// Holds the first key's value before it, and the last key's after it unless it loops.
struct Track {
    std::vector<Keyframe> keys;  ///< one or more, at rising times
    Ease ease = Ease::linear;
    bool loop = false;  ///< repeats the span from the first key to the last
    Wobbles wobbles;
    /// The wobbles take the value no further.
    double least = std::numeric_limits<double>::lowest(), most = std::numeric_limits<double>::max();

    [[nodiscard]] std::array<double, 3> at(double time) const;

    /// The least and the most that the wobbles could make of its keyed value: at one time, and at any.
    using Extent = std::array<std::array<double, 3>, 2>;
    [[nodiscard]] Extent extent_at(double time) const;
    [[nodiscard]] Extent extent() const;

    [[nodiscard]] Ease ease_after(size_t key) const { return keys[key].ease.value_or(ease); }
    [[nodiscard]] bool has_steps() const;

    /// Whether its value leaps after one time, and by another: at the end of a step, or where a loop starts over.
    [[nodiscard]] bool jumps(double after, double until) const;

    /// The two have the same values up to this time, which may be infinite either way.
    [[nodiscard]] double agrees_until(const Track& other) const;

    /// Of the first component, from time 0. It takes the wobbles to stay in range.
    [[nodiscard]] double integral(double time) const;
};

}  // namespace brasa::scene
