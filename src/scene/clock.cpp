// The part of Scene that turns the result's time into the scene's own.
#include <algorithm>

#include "scene/scene.hpp"

namespace brasa::scene {

const Track* Scene::speed_keys() const {
    for (const Channel& keyed : nodes[settings_node].channels) {
        if (keyed.param.offset == offsetof(SceneSettings, speed)) return &keyed.track;
    }
    return nullptr;
}

double Scene::mean_speed(double clock, double seconds) const {
    const Track* keys = speed_keys();
    if (keys == nullptr) return settings().speed;
    constexpr double instant = 1e-6;
    if (seconds < instant) return keys->at(clock)[0];
    return std::max((keys->integral(clock + seconds) - keys->integral(clock)) / seconds, 0.0);
}

double Scene::time_after(double seconds) const {
    const double start = settings().warm_up, ticks = seconds / time_stretch();
    const Track* keys = speed_keys();
    return start + (keys != nullptr ? keys->integral(start + ticks) - keys->integral(start) : ticks * settings().speed);
}

}  // namespace brasa::scene
