#include "model/key_times.hpp"

#include <cmath>

namespace brasa::studio {
namespace {

/// In the warm-up, and after the last frame. A scene that ends frozen has its later keyframes shown at speed 1.
double seconds_a_frame(const scene::Scene& scene, bool is_after_end) {
    const double speed = is_after_end ? scene.mean_speed(scene.frame_clock(scene.settings().frames), 0) : 1;
    return (speed > 0 ? speed : 1) / scene.settings().fps / scene.time_stretch();
}

}  // namespace

double time_of_frame(const scene::Scene& scene, const Setting& setting, double frame) {
    if (frame < 0) return std::round(scene.frame_clock(frame) * 1e6) / 1e6;  // or the start would miss 0 by a rounding
    if (setting.is_on_clock() || frame == 0) return scene.frame_clock(frame);
    const double shown = std::min<double>(frame, scene.settings().frames);
    return scene.time_after(shown / scene.settings().fps) + (frame - shown) * seconds_a_frame(scene, true);
}

double frame_of_time(const scene::Scene& scene, const Setting& setting, double time) {
    const double start = scene.frame_time(0), end = scene.frame_time(scene.settings().frames);
    if (setting.is_on_clock() || time <= start) return (time - start) / seconds_a_frame(scene, false);
    if (time > end) return scene.settings().frames + (time - end) / seconds_a_frame(scene, true);
    double before = 0, after = scene.settings().frames;
    for (int halving = 0; halving < 50; ++halving) {
        const double middle = (before + after) / 2;
        (time_of_frame(scene, setting, middle) < time ? before : after) = middle;
    }
    return after;
}

}  // namespace brasa::studio
