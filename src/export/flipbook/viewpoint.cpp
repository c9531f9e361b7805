#include "export/flipbook/viewpoint.hpp"

#include "api/for_tools.hpp"

namespace brasa::flipbook {
namespace {

using scene::load_vector;
using scene::store_vector;

/// A perspective camera looks up to get a tall effect into its picture, and a default camera looks down a
/// little to show the floor. Without perspective or a floor the effect would seem tilted, so both are made level.
brasa_camera_def levelled(brasa_camera_def camera, bool was_placed) {
    constexpr double slight = 0.2;
    const glm::dvec3 view = load_vector(camera.target) - load_vector(camera.position);
    if (camera.projection == BRASA_PROJECTION_ORTHOGRAPHIC || load_vector(camera.up) == glm::dvec3(0)) return camera;
    const glm::dvec3 up = glm::normalize(load_vector(camera.up));
    const double rise = glm::dot(glm::normalize(view), up);
    if (rise < 0.7 && rise > (was_placed ? 0 : -slight)) {
        store_vector(load_vector(camera.target) - glm::dot(view, up) * up, camera.target);
    }
    return camera;
}

}  // namespace

glm::dvec3 Viewpoint::place_of(const glm::dvec3& point) const {
    return {glm::dot(point - origin, right), glm::dot(point - origin, up), glm::dot(point - origin, forward)};
}

brasa_camera_def Viewpoint::camera_for(const Window& window, double depth) const {
    brasa_camera_def flat = camera;
    const glm::dvec3 position = origin + window.centre().x * right + window.centre().y * up + depth * forward;
    flat.projection = BRASA_PROJECTION_ORTHOGRAPHIC;
    flat.height = static_cast<float>(window.size().y);
    store_vector(position, flat.position);
    // Far enough for floats to keep the direction.
    store_vector(position + forward * std::max(1.0, 0.1 * glm::length(position)), flat.target);
    store_vector(up, flat.up);
    return flat;
}

Window Viewpoint::own_window(glm::ivec2 pixels) const {
    const glm::dvec3 eye = place_of(load_vector(camera.position));
    double height = camera.height;
    glm::dvec2 centre(eye);
    if (camera.projection != BRASA_PROJECTION_ORTHOGRAPHIC) {
        const double distance = place_of(load_vector(camera.target)).z - eye.z;
        height = 2 * distance * std::tan(glm::radians(double{camera.fov}) / 2);
        if (eye.z < 0) centre *= distance / -eye.z;
    }
    return Window::around(centre, glm::dvec2(pixels) * (height / pixels.y));
}

Viewpoint viewpoint_at(const scene::Scene& scene, double time, Fit fit) {
    const scene::NodeState state = scene::evaluate(scene, time)[scene::Scene::camera_node];
    const auto& camera = std::get<brasa_camera_def>(state.record);
    const bool was_placed = scene.nodes[scene::Scene::camera_node].gives("position");
    const Lens lens = render::make_lens(fit == Fit::tight ? levelled(camera, was_placed) : camera, 1, 1, 0);
    return {.camera = camera,
            .origin = state.parent.position,
            .right = glm::normalize(glm::dvec3(lens.right)),
            .up = glm::normalize(glm::dvec3(lens.up)),
            .forward = lens.forward};
}

}  // namespace brasa::flipbook
