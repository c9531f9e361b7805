// The game's world: where things are, and their triangles.
#pragma once

#include <glm/glm.hpp>
#include <vector>

#include "plan.h"

constexpr glm::vec3 sensor_position{0.26F, 1.8F, -3.5F};
constexpr float sensor_radius = 0.06F;
constexpr glm::vec3 vent_position{-2.3F, 0.1F, -2.3F};
constexpr float player_radius = 0.25F;
constexpr float field_of_view = 60;  // degrees, from bottom to top

/// What the player asks for, each from -1 to 1.
struct Controls {
    float forward = 0, right = 0, turn_left = 0;
};

struct Player {
    glm::vec3 feet{0, 0, 3.4F};
    float heading = 0;  ///< radians to the left of -Z
    float walked = 0;   ///< metres

    void move(const Controls& controls, float seconds);

    [[nodiscard]] glm::vec3 eye() const;
    [[nodiscard]] glm::vec3 gaze() const;

    /// The middle of the torch's head, and its turn in degrees about X, then Y, then Z.
    [[nodiscard]] glm::vec3 torch_position() const;
    [[nodiscard]] glm::vec3 torch_rotation() const;
};

struct Vertex {
    glm::vec3 position, normal;
    glm::vec4 colour;  ///< alpha is 1 for masonry
};

std::vector<Vertex> room_triangles();
std::vector<Vertex> torch_triangles();   ///< around its head
std::vector<Vertex> sensor_triangles();  ///< in place
