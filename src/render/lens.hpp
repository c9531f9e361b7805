#pragma once

#include <glm/gtc/type_ptr.hpp>

#include "brasa/brasa.h"
#include "render/render_data.h"

namespace brasa::render {

inline Lens make_lens(const brasa_camera_def& camera, uint32_t width, uint32_t height, uint32_t frame) {
    const vec3 origin = glm::make_vec3(camera.position);
    const vec3 forward = glm::normalize(glm::make_vec3(camera.target) - origin);
    // Looking along `up` leaves the roll open, so it is settled by other axes.
    vec3 right = glm::cross(forward, glm::make_vec3(camera.up));
    for (const vec3 other : {vec3(0, 0, -1), vec3(0, 1, 0)}) {
        if (glm::length(right) < 1e-6F) right = glm::cross(forward, other);
    }
    right = glm::normalize(right);
    const bool orthographic = camera.projection == BRASA_PROJECTION_ORTHOGRAPHIC;
    const float half_height = orthographic ? camera.height / 2 : std::tan(glm::radians(camera.fov) / 2);
    return {.origin = origin,
            .orthographic = orthographic ? 1U : 0U,
            .forward = forward,
            .width = width,
            .right = right * (half_height * static_cast<float>(width) / static_cast<float>(height)),
            .height = height,
            .up = glm::cross(right, forward) * half_height,
            .frame = frame};
}

}  // namespace brasa::render
