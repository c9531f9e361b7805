#include "room.hpp"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <numbers>

namespace {

constexpr float walking_speed = 1;     // m/s
constexpr float turning_speed = 1.2F;  // radians a second

glm::vec3 ahead_of(const Player& player) {
    return {-std::sin(player.heading), 0, -std::cos(player.heading)};
}

glm::vec3 right_of(const Player& player) {
    return glm::cross(ahead_of(player), glm::vec3(0, 1, 0));
}

void add_quad(std::vector<Vertex>& triangles, const std::array<Vertex, 4>& corners) {
    for (const int corner : {0, 1, 2, 2, 1, 3}) triangles.push_back(corners.at(corner));
}

/// Turns an outline of (radius, height) points, from the bottom up, around the upright through `base`.
void add_lathed(std::vector<Vertex>& triangles, glm::vec3 base, const std::vector<glm::vec2>& outline,
                glm::vec4 colour) {
    constexpr int sides = 32;
    for (size_t i = 1; i < outline.size(); ++i) {
        const glm::vec2 along = glm::normalize(outline[i] - outline[i - 1]);
        const auto corner = [&](int side, glm::vec2 point) {
            const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / sides;
            const glm::vec3 out(std::cos(angle), 0, std::sin(angle));
            return Vertex{base + out * point.x + glm::vec3(0, point.y, 0), out * along.y - glm::vec3(0, along.x, 0),
                          colour};
        };
        for (int side = 0; side < sides; ++side) {
            add_quad(triangles, {corner(side, outline[i - 1]), corner(side + 1, outline[i - 1]),
                                 corner(side, outline[i]), corner(side + 1, outline[i])});
        }
    }
}

std::vector<Vertex> room_triangles() {
    std::vector<Vertex> triangles;
    const glm::vec4 stone(0.5F, 0.47F, 0.43F, 1);
    const glm::vec3 half(ROOM_HALF_WIDTH, ROOM_HEIGHT / 2, ROOM_HALF_LENGTH);
    for (int wall = 0; wall < 6; ++wall) {
        const glm::mat3 axes(wall < 3 ? 1.0F : -1.0F);
        const glm::vec3 out = axes[wall % 3];
        const auto corner = [&](float u, float v) {
            const glm::vec3 unit = out + u * axes[(wall + 1) % 3] + v * axes[(wall + 2) % 3];
            return Vertex{unit * half + glm::vec3(0, half.y, 0), -out, stone};
        };
        add_quad(triangles, {corner(-1, -1), corner(1, -1), corner(-1, 1), corner(1, 1)});
    }
    for (int i = 0; i < PILLAR_COUNT; ++i) {
        constexpr float shaft = PILLAR_RADIUS;
        constexpr float top = ROOM_HEIGHT;
        add_lathed(triangles, {PILLAR_X(i), 0, PILLAR_Z(i)},
                   {{shaft + 0.08F, 0},
                    {shaft + 0.08F, 0.14F},
                    {shaft, 0.22F},
                    {shaft, top - 0.3F},
                    {shaft + 0.14F, top - 0.12F},
                    {shaft + 0.14F, top}},
                   {0.56F, 0.53F, 0.48F, 0});
    }
    const glm::vec4 iron(0.1F, 0.1F, 0.11F, 0);
    add_lathed(triangles, vent_position, {{0.26F, -0.1F}, {0.26F, -0.04F}, {0, -0.04F}}, iron);
    add_lathed(triangles, sensor_position, {{0.006F, 0}, {0.006F, ROOM_HEIGHT - sensor_position.y}}, iron);
    return triangles;
}

/// Around its head.
std::vector<Vertex> torch_triangles() {
    std::vector<Vertex> triangles;
    add_lathed(triangles, {}, {{0, -0.7F}, {0.014F, -0.7F}, {0.022F, -0.06F}}, {0.1F, 0.06F, 0.035F, 0});
    add_lathed(triangles, {}, {{0.022F, -0.08F}, {0.038F, -0.05F}, {0.038F, 0.02F}, {0, 0.04F}},
               {0.01F, 0.008F, 0.007F, 0});
    return triangles;
}

std::vector<Vertex> sensor_triangles() {
    constexpr int rings = 12;
    std::vector<glm::vec2> outline;
    for (int ring = 0; ring <= rings; ++ring) {
        const float angle = std::numbers::pi_v<float> * static_cast<float>(ring) / rings;
        outline.push_back(sensor_radius * glm::vec2(std::sin(angle), -std::cos(angle)));
    }
    std::vector<Vertex> triangles;
    add_lathed(triangles, sensor_position, outline, {0.1F, 0.1F, 0.1F, 0});
    return triangles;
}

}  // namespace

void Player::move(const Controls& controls, float seconds) {
    heading += controls.turn_left * turning_speed * seconds;
    const glm::vec3 stride =
        (ahead_of(*this) * controls.forward + right_of(*this) * controls.right) * walking_speed * seconds;
    walked += glm::length(stride);
    const glm::vec3 limit(ROOM_HALF_WIDTH - 1, 0, ROOM_HALF_LENGTH - 1);  // an arm's length from the walls
    feet = glm::clamp(feet + stride, -limit, limit);
    for (int i = 0; i < PILLAR_COUNT; ++i) {
        const glm::vec3 away = feet - glm::vec3(PILLAR_X(i), 0, PILLAR_Z(i));
        feet += glm::normalize(away) * std::max(PILLAR_RADIUS + player_radius - glm::length(away), 0.0F);
    }
}

glm::vec3 Player::eye() const {
    return feet + glm::vec3(0, 1.6F, 0);
}

glm::vec3 Player::gaze() const {
    return ahead_of(*this) - glm::vec3(0, 0.1F, 0);
}

glm::mat4 Player::view() const {
    return glm::lookAt(eye(), eye() + gaze(), glm::vec3(0, 1, 0));
}

glm::vec3 Player::torch_position() const {
    const float sway = 0.02F * std::sin(4 * walked);
    return feet + ahead_of(*this) * 0.95F + right_of(*this) * (0.28F + sway) + glm::vec3(0, 1.3F + std::abs(sway), 0);
}

glm::vec3 Player::torch_rotation() const {
    return {-25, glm::degrees(heading) + 20, 0};
}

glm::dmat4 Player::torch_matrix() const {
    return glm::translate(glm::mat4(1), torch_position()) * glm::mat4_cast(glm::quat(glm::radians(torch_rotation())));
}

Meshes::Meshes() {
    for (const std::vector<Vertex>& mesh : {torch_triangles(), sensor_triangles(), room_triangles()}) {
        vertices_.insert(vertices_.end(), mesh.begin(), mesh.end());
        starts_.push_back(static_cast<uint32_t>(vertices_.size()));
    }
}

std::array<Draw, 3> Meshes::draws(const glm::mat4& world_to_clip, const Player& player, bool alarm) const {
    const auto draw = [&](size_t mesh, const glm::mat4& model, glm::vec3 glow) {
        return Draw{starts_[mesh],
                    starts_[mesh + 1] - starts_[mesh],
                    {world_to_clip, glm::mat3x4(glm::transpose(model)), {glow, 0}}};
    };
    const glm::mat4 unmoved(1);
    return {draw(0, player.torch_matrix(), {}),
            draw(1, unmoved, alarm ? glm::vec3(4, 0.03F, 0.02F) : glm::vec3(0.01F, 0.5F, 0.08F)), draw(2, unmoved, {})};
}
