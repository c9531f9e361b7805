#include "model/view_camera.hpp"

#include <algorithm>

#include "api/for_tools.hpp"
#include "scene/evaluate.hpp"

namespace brasa::studio {
namespace {

using scene::load_vector, scene::store_vector;

glm::dvec3 back_of(const brasa_camera_def& camera) {
    return load_vector(camera.position) - load_vector(camera.target);
}

brasa_camera_def shifted(brasa_camera_def camera, const glm::dvec3& shift) {
    store_vector(load_vector(camera.position) + shift, camera.position);
    store_vector(load_vector(camera.target) + shift, camera.target);
    return camera;
}

}  // namespace

Projector::Projector(const brasa_camera_def& camera, glm::dvec2 size) : size_(size) {
    const auto lens = render::make_lens(camera, 1, 1, 0);
    origin_ = lens.origin;
    forward_ = lens.forward;
    right_ = glm::normalize(lens.right);
    up_ = glm::normalize(lens.up);
    half_height_ = glm::length(lens.up);
    is_orthographic_ = lens.orthographic != 0;
}

double Projector::metres_per_pixel(const glm::dvec3& point) const {
    return 2 * half_height_ / size_.y * (is_orthographic_ ? 1 : glm::dot(point - origin_, forward_));
}

std::optional<glm::dvec2> Projector::pixel_of(const glm::dvec3& point) const {
    const glm::dvec3 offset = point - origin_;
    if (!is_orthographic_ && glm::dot(offset, forward_) < 1e-4) return std::nullopt;
    return size_ / 2.0 + glm::dvec2(glm::dot(offset, right_), -glm::dot(offset, up_)) / metres_per_pixel(point);
}

Ray Projector::ray_through(glm::dvec2 pixel) const {
    const glm::dvec2 place = (pixel - size_ / 2.0) * (2 * half_height_ / size_.y);
    const glm::dvec3 across = place.x * right_ - place.y * up_;
    return is_orthographic_ ? Ray{origin_ + across, forward_} : Ray{origin_, glm::normalize(forward_ + across)};
}

brasa_camera_def orbited(brasa_camera_def camera, glm::dvec2 degrees) {
    const glm::dvec3 back = back_of(camera);
    const double distance = glm::length(back);
    const double steepest = glm::radians(89.0);
    const double heading = std::atan2(back.x, back.z) + glm::radians(degrees.x);
    const double rise = std::clamp(std::asin(back.y / distance) + glm::radians(degrees.y), -steepest, steepest);
    const glm::dvec3 way(std::sin(heading) * std::cos(rise), std::sin(rise), std::cos(heading) * std::cos(rise));
    store_vector(load_vector(camera.target) + distance * way, camera.position);
    store_vector({0, 1, 0}, camera.up);
    return camera;
}

brasa_camera_def panned(brasa_camera_def camera, glm::dvec2 pixels, glm::dvec2 size) {
    const Projector view(camera, size);
    const double scale = view.metres_per_pixel(load_vector(camera.target));
    return shifted(camera, scale * (pixels.y * view.up() - pixels.x * view.right()));
}

brasa_camera_def zoomed(brasa_camera_def camera, double factor) {
    const double in_view = metres_in_view(camera);
    factor = std::clamp(in_view * factor, 0.005, 5000.0) / in_view;
    if (camera.projection == BRASA_PROJECTION_ORTHOGRAPHIC) {
        camera.height = static_cast<float>(camera.height * factor);
    } else {
        store_vector(load_vector(camera.target) + back_of(camera) * factor, camera.position);
    }
    return camera;
}

brasa_camera_def aimed_at(brasa_camera_def camera, const glm::dvec3& centre, double radius) {
    return zoomed(shifted(camera, centre - load_vector(camera.target)), 2.6 * radius / metres_in_view(camera));
}

double metres_in_view(const brasa_camera_def& camera) {
    return Projector(camera, {1, 1}).metres_per_pixel(load_vector(camera.target));
}

}  // namespace brasa::studio
