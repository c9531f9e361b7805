// One light that stands for an effect's fire on Godot's surfaces.
#pragma once

#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <span>

#include "brasa/brasa_draw.h"

namespace brasa::godot {

/// The library cuts a fire into balls of light anew in each frame, so they jump about. Their sum and their centre do
/// not.
struct FireLight {
    glm::vec3 intensity{0};
    glm::vec3 moment{0};  ///< of the offsets from the effect's node, weighted by power

    void add(std::span<const brasa_fire_light> balls, glm::vec3 node) {
        for (const brasa_fire_light& ball : balls) {
            const glm::vec3 own = glm::make_vec3(ball.intensity), offset = glm::make_vec3(ball.position) - node;
            const float weight = own.r + own.g + own.b;
            intensity += own;
            moment += weight * offset;
        }
    }

    /// Slow enough to hide a frame's noise, and fast enough to keep a flame's flicker and a blast's flash.
    void follow(const FireLight& latest, double interval) {
        constexpr double lag_seconds = 0.06;
        const auto share = static_cast<float>(1 - std::exp(-interval / lag_seconds));
        intensity = glm::mix(intensity, latest.intensity, share);
        moment = glm::mix(moment, latest.moment, share);
    }

    [[nodiscard]] glm::vec3 offset() const {
        return moment / std::max(intensity.r + intensity.g + intensity.b, 1e-12F);
    }
};

}  // namespace brasa::godot
