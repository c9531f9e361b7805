// The viewport's camera: how it moves, and where it shows a point.
#pragma once

#include <glm/glm.hpp>
#include <optional>

#include "brasa/brasa.h"

namespace brasa::studio {

struct Ray {
    glm::dvec3 origin, direction;
};

/// Pixels count from the picture's top left.
class Projector {
public:
    Projector(const brasa_camera_def& camera, glm::dvec2 size);

    /// Nothing for a point behind the eye.
    [[nodiscard]] std::optional<glm::dvec2> pixel_of(const glm::dvec3& point) const;
    [[nodiscard]] Ray ray_through(glm::dvec2 pixel) const;
    [[nodiscard]] double metres_per_pixel(const glm::dvec3& point) const;

    [[nodiscard]] const glm::dvec3& forward() const { return forward_; }
    [[nodiscard]] const glm::dvec3& right() const { return right_; }
    [[nodiscard]] const glm::dvec3& up() const { return up_; }

private:
    glm::dvec2 size_;
    glm::dvec3 origin_{}, forward_{}, right_{}, up_{};
    double half_height_ = 1;  ///< in perspective, at one metre
    bool is_orthographic_ = false;
};

/// Orbits its target, by degrees to the right and upward. It stops short of the poles.
brasa_camera_def orbited(brasa_camera_def camera, glm::dvec2 degrees);

/// Moves sideways, so that points at the target's depth follow the mouse.
brasa_camera_def panned(brasa_camera_def camera, glm::dvec2 pixels, glm::dvec2 size);

/// A factor under 1 goes closer.
brasa_camera_def zoomed(brasa_camera_def camera, double factor);

/// Keeps its direction, and moves until that sphere fills the view.
brasa_camera_def aimed_at(brasa_camera_def camera, const glm::dvec3& centre, double radius);

/// The height of the view at the target's distance.
double metres_in_view(const brasa_camera_def& camera);

}  // namespace brasa::studio
