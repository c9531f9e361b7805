// Each has a few large forms, which read at 32 pixels, and finer noise on top of those.
#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "formats/vdb/built_in_shapes.hpp"

namespace brasa::formats::shapes {
namespace {

/// Smooth, from -1 to 1.
float noise(const glm::vec3& point) {
    const glm::vec3 low = glm::floor(point);
    const glm::ivec3 cell(low);
    const glm::vec3 t = glm::smoothstep(0.0F, 1.0F, point - low);
    const auto row = [&](int y, int z) {
        return glm::mix(random_at(cell + glm::ivec3(0, y, z)), random_at(cell + glm::ivec3(1, y, z)), t.x);
    };
    return 2 * glm::mix(glm::mix(row(0, 0), row(1, 0), t.y), glm::mix(row(0, 1), row(1, 1), t.y), t.z) - 1;
}

/// Turned between octaves, which hides the lattice.
glm::vec3 next_octave(const glm::vec3& point) {
    return glm::mat3(0, 0.8F, 0.6F, -0.8F, 0.36F, -0.48F, -0.6F, -0.48F, 0.64F) * point * 2.1F + 11.3F;
}

float swirl(const glm::vec3& point) {
    return 0.67F * noise(point) + 0.33F * noise(next_octave(point));
}

/// Round bumps with creases between them, from 0 in a crease to about 1.
float billows(const glm::vec3& point) {
    const glm::vec3 first = next_octave(point / 2.1F), second = next_octave(first);
    return 1.1F * std::abs(noise(first)) + 0.5F * std::abs(noise(second));
}

struct Ball {
    glm::vec3 centre;
    float radius;
};

/// How far inside the nearest surface a point is.
float depth_in(std::span<const Ball> balls, const glm::vec3& point) {
    float depth = -1;
    for (const Ball& ball : balls) depth = std::max(depth, ball.radius - glm::distance(point, ball.centre));
    return depth;
}

}  // namespace

float random_at(const glm::ivec3& cell) {
    const glm::uvec3 bits = glm::uvec3(cell) * glm::uvec3(0x8da6b343U, 0xd8163841U, 0xcb1ab31fU);
    uint32_t hash = bits.x ^ bits.y ^ bits.z;
    hash = (hash ^ hash >> 15U) * 0x2c1b3c6dU;
    hash = (hash ^ hash >> 12U) * 0x297a2d39U;
    return static_cast<float>(hash >> 8U) / (1U << 24U);
}

Sample puff(const glm::vec3& p, float /*age*/) {
    static constexpr auto balls = std::to_array<Ball>({{{0, 0, 0}, 0.73F},
                                                       {{-0.14F, 0.52F, 0.1F}, 0.42F},
                                                       {{0.38F, 0.38F, -0.12F}, 0.39F},
                                                       {{0.56F, -0.1F, 0.16F}, 0.38F},
                                                       {{-0.54F, 0.12F, -0.05F}, 0.4F},
                                                       {{-0.36F, -0.4F, 0.24F}, 0.37F},
                                                       {{0.16F, -0.57F, 0.02F}, 0.37F},
                                                       {{0.14F, 0.14F, 0.53F}, 0.41F},
                                                       {{-0.33F, 0.1F, 0.48F}, 0.3F},
                                                       {{0.12F, -0.35F, 0.48F}, 0.31F},
                                                       {{-0.15F, 0.25F, -0.52F}, 0.41F},
                                                       {{0.3F, -0.22F, -0.48F}, 0.37F},
                                                       {{-0.3F, -0.38F, -0.38F}, 0.35F}});
    const float depth = depth_in(balls, p);
    if (depth < -0.08F) return {};
    return {.smoke = glm::smoothstep(0.0F, 0.12F, depth + 0.1F * billows(4.0F * p) - 0.035F)};
}

Sample cloud(const glm::vec3& p, float /*age*/) {
    static constexpr auto balls = std::to_array<Ball>({{{-0.14F, 0.04F, 0}, 0.43F},
                                                       {{0.3F, -0.1F, -0.1F}, 0.38F},
                                                       {{-0.52F, -0.24F, 0.06F}, 0.31F},
                                                       {{0.62F, -0.3F, 0.08F}, 0.27F},
                                                       {{-0.78F, -0.38F, -0.04F}, 0.19F},
                                                       {{0.82F, -0.41F, -0.06F}, 0.15F},
                                                       {{0.14F, -0.3F, 0.28F}, 0.29F},
                                                       {{-0.26F, -0.35F, 0.33F}, 0.23F},
                                                       {{-0.3F, -0.3F, -0.29F}, 0.28F},
                                                       {{0.12F, -0.34F, -0.34F}, 0.23F}});
    const glm::vec3 q = p * glm::vec3(1, 0.5F, 0.6F);
    const float depth = depth_in(balls, q);
    if (depth < -0.06F) return {};
    const float base = glm::smoothstep(-0.98F, -0.86F, p.y);
    return {.smoke = base * glm::smoothstep(0.0F, 0.06F, depth + 0.07F * billows(6.5F * q) - 0.025F)};
}

Sample mist(const glm::vec3& p, float /*age*/) {
    const float drift = swirl(p * glm::vec3(2.4F, 0.7F, 2.4F) + 5.2F);
    const float rim = 1 - glm::smoothstep(0.5F, 0.95F, glm::length(glm::vec2(p.x, p.z)) + 0.1F * drift);
    const float top = 1 - glm::smoothstep(-0.7F, 0.75F + 0.25F * drift, p.y - 0.3F * drift);
    return {.smoke = rim * top * (0.8F + 0.2F * drift)};
}

}  // namespace brasa::formats::shapes
