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
    if (track.ease == Ease::step) return from;
    if (track.ease == Ease::linear) return std::lerp(from, to, share);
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

}  // namespace

std::array<double, 3> Track::at(double time) const {
    time -= loops_before(*this, time) * period(*this);
    const auto next = std::ranges::upper_bound(keys, time + same_time, {}, &Keyframe::time);
    if (next == keys.begin()) return keys.front().value;
    if (next == keys.end()) return keys.back().value;
    const auto key = static_cast<size_t>(next - keys.begin()) - 1;
    const double share = std::max(0.0, (time - keys[key].time) / (next->time - keys[key].time));
    return {between(*this, key, 0, share), between(*this, key, 1, share), between(*this, key, 2, share)};
}

bool Track::jumps(double after, double until) const {
    if (ease == Ease::step) return at(after) != at(until);
    return loops_before(*this, after) != loops_before(*this, until) && keys.front().value != keys.back().value;
}

double Track::integral(double time) const {
    const auto from_first_key = [&](double until) {
        const double loops = loops_before(*this, until);
        return loops * area_to(*this, keys.back().time) + area_to(*this, until - loops * period(*this));
    };
    return from_first_key(time) - from_first_key(0);
}

}  // namespace brasa::scene
