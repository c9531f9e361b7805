// The world of the game and the torch samples: where things are, and their triangles. It knows no graphics API.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "plan.h"

constexpr glm::vec3 sensor_position{0.26F, 1.8F, -3.5F};
constexpr float sensor_radius = 0.06F;
constexpr glm::vec3 vent_position{-2.3F, 0.1F, -2.3F};
constexpr float player_radius = 0.25F;
constexpr float field_of_view = 60;  // degrees, from bottom to top
constexpr float near_plane = 0.05F;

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
    [[nodiscard]] glm::mat4 view() const;

    /// The middle of the torch's head, and its turn in degrees about X, then Y, then Z.
    [[nodiscard]] glm::vec3 torch_position() const;
    [[nodiscard]] glm::vec3 torch_rotation() const;
    [[nodiscard]] glm::dmat4 torch_matrix() const;
};

struct Vertex {
    glm::vec3 position, normal;
    glm::vec4 colour;  ///< alpha is 1 for masonry
};

/// A run of vertices, with room.vert's constants for it.
struct Draw {
    struct Constants {
        glm::mat4 world_to_clip;
        glm::mat3x4 rows;
        glm::vec4 glow;
    };

    uint32_t first, count;
    Constants constants;
};

/// The torch, the sensor and the room, as one list of triangles.
class Meshes {
public:
    Meshes();

    [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
    [[nodiscard]] std::array<Draw, 3> draws(const glm::mat4& world_to_clip, const Player& player, bool alarm) const;

private:
    std::vector<Vertex> vertices_;
    std::vector<uint32_t> starts_{0};
};
