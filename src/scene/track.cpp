#include "scene/track.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace brasa::scene {
namespace {

// A step's time and a key's may differ by rounding, and a jump must not come a step late for that.
constexpr double same_time = 1e-7;

// Fritsch and Butland's harmonic mean of the slopes on either side, which keeps a cubic from overshooting.
double tangent(const std::vector<Keyframe>& keys, size_t key, size_t component) {
    if (key == 0 || key + 1 == keys.size()) return 0;
    const auto slope = [&](size_t from) {
        return (keys[from + 1].value[component] - keys[from].value[component]) /
               (keys[from + 1].time - keys[from].time);
    };
    const double before = slope(key - 1);
    const double after = slope(key);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

// `share` runs from 0 at `key` to 1 at the next.
double between(const Track& track, size_t key, size_t component, double share) {
    const double from = track.keys[key].value[component];
    const double to = track.keys[key + 1].value[component];
    const Ease ease = track.ease_after(key);
    if (ease == Ease::step) return from;
    if (ease == Ease::linear) return std::lerp(from, to, share);
    if (ease != Ease::smooth) return std::lerp(from, to, share * (ease == Ease::in ? share : 2 - share));
    const double span = track.keys[key + 1].time - track.keys[key].time;
    const double bend =
        (1 - share) * tangent(track.keys, key, component) - share * tangent(track.keys, key + 1, component);
    const double value = std::lerp(from, to, share * share * (3 - 2 * share)) + span * share * (1 - share) * bend;
    return std::clamp(value, std::min(from, to), std::max(from, to));
}

// From the first key to `time`, without looping. Gauss's two-point rule is exact for cubics.
double area_to(const Track& track, double time) {
    const auto& keys = track.keys;
    if (time <= keys.front().time) return (time - keys.front().time) * keys.front().value[0];
    double area = std::max(0.0, time - keys.back().time) * keys.back().value[0];
    for (size_t key = 0; key + 1 < keys.size() && keys[key].time < time; ++key) {
        const double span = keys[key + 1].time - keys[key].time;
        const double half = std::min(1.0, (time - keys[key].time) / span) / 2;
        const double offset = half * std::numbers::inv_sqrt3;
        area += span * half * (between(track, key, 0, half - offset) + between(track, key, 0, half + offset));
    }
    return area;
}

double period(const Track& track) {
    return track.keys.back().time - track.keys.front().time;
}

double loops_before(const Track& track, double time) {
    if (!track.loop || track.keys.size() < 2) return 0;
    return std::max(0.0, std::floor((time + same_time - track.keys.front().time) / period(track)));
}

std::array<double, 3> keyed_value(const Track& track, double time) {
    const std::vector<Keyframe>& keys = track.keys;
    time -= loops_before(track, time) * period(track);
    const auto next = std::ranges::upper_bound(keys, time + same_time, {}, &Keyframe::time);
    if (next == keys.begin()) return keys.front().value;
    if (next == keys.end()) return keys.back().value;
    const auto key = static_cast<size_t>(next - keys.begin()) - 1;
    const double share = std::max(0.0, (time - keys[key].time) / (next->time - keys[key].time));
    return {between(track, key, 0, share), between(track, key, 1, share), between(track, key, 2, share)};
}

// The sum of a component's leaps up to that time.
double leaps_by(const Track& track, size_t component, double time) {
    const std::vector<Keyframe>& keys = track.keys;
    const double loops = loops_before(track, time);
    double total = loops * (keys.front().value[component] - keys.back().value[component]);
    for (size_t key = 0; key + 1 < keys.size(); ++key) {
        if (track.ease_after(key) != Ease::step) continue;
        const bool is_past = keys[key + 1].time <= time - loops * period(track) + same_time;
        total += (loops + (is_past ? 1 : 0)) * (keys[key + 1].value[component] - keys[key].value[component]);
    }
    return total;
}

// Calls `visit(amplitude, radians a second, phase)`. Noise is five sines that never fall into step, so it too has an
// exact integral.
void for_each_sine(const Wobbles& wobbles, size_t component, const auto& visit) {
    constexpr double turn = 2 * std::numbers::pi;
    const auto& [wave, noise] = wobbles;
    if (wave.is_on()) visit(wave.amount[component], turn / wave.period, turn * wave.phase);
    constexpr std::array weights{0.22, 0.26, 0.24, 0.17, 0.11};
    for (size_t i = 0; i < weights.size() && noise.is_on(); ++i) {
        const double own = static_cast<double>(i + weights.size() * component) + 17 * noise.phase + 1;
        const double pace = std::pow(std::numbers::phi, static_cast<double>(i) - 2 + 0.3 * std::sin(own));
        visit(weights[i] * noise.amount[component], turn * pace / noise.period, turn * own * own * std::numbers::sqrt2);
    }
}

Track::Extent widened(const Track& track, Track::Extent extent) {
    for (size_t i = 0; i < 3 && track.wobbles.any(); ++i) {
        const double reach = track.wobbles.reach(i);
        extent[0][i] = std::clamp(extent[0][i] - reach, track.least, track.most);
        extent[1][i] = std::clamp(extent[1][i] + reach, track.least, track.most);
    }
    return extent;
}

}  // namespace

std::array<double, 3> Track::at(double time) const {
    std::array<double, 3> value = keyed_value(*this, time);
    for (size_t i = 0; i < value.size() && wobbles.any(); ++i) {
        for_each_sine(wobbles, i, [&](double amplitude, double rate, double phase) {
            value[i] += amplitude * std::sin(rate * time + phase);
        });
        value[i] = std::clamp(value[i], least, most);
    }
    return value;
}

Track::Extent Track::extent_at(double time) const {
    const std::array<double, 3> value = keyed_value(*this, time);
    return widened(*this, {value, value});
}

Track::Extent Track::extent() const {
    Extent keyed{keys.front().value, keys.front().value};
    for (const Keyframe& key : keys) {
        for (size_t i = 0; i < 3; ++i) {
            keyed[0][i] = std::min(keyed[0][i], key.value[i]);
            keyed[1][i] = std::max(keyed[1][i], key.value[i]);
        }
    }
    return widened(*this, keyed);
}

bool Track::has_steps() const {
    for (size_t key = 0; key + 1 < keys.size(); ++key) {
        if (ease_after(key) == Ease::step) return true;
    }
    return false;
}

bool Track::jumps(double after, double until) const {
    constexpr double rounding = 1e-9;
    return std::ranges::any_of(std::array<size_t, 3>{0, 1, 2}, [&](size_t i) {
        return std::abs(leaps_by(*this, i, until) - leaps_by(*this, i, after)) > rounding;
    });
}

double Track::agrees_until(const Track& other) const {
    if (ease != other.ease || loop != other.loop || wobbles != other.wobbles) return -HUGE_VAL;
    if (keys == other.keys) return HUGE_VAL;
    auto same = static_cast<size_t>(std::ranges::mismatch(keys, other.keys).in1 - keys.begin());
    // A smooth way bends toward the key after its end.
    if (same >= 2 && ease_after(same - 2) == Ease::smooth) --same;
    return same == 0 ? -HUGE_VAL : keys[same - 1].time - (loop ? 2 * same_time : 0);
}

double Track::integral(double time) const {
    const auto from_first_key = [&](double until) {
        const double loops = loops_before(*this, until);
        return loops * area_to(*this, keys.back().time) + area_to(*this, until - loops * period(*this));
    };
    double area = from_first_key(time) - from_first_key(0);
    for_each_sine(wobbles, 0, [&](double amplitude, double rate, double phase) {
        area += amplitude * (std::cos(phase) - std::cos(rate * time + phase)) / rate;
    });
    return area;
}

}  // namespace brasa::scene
