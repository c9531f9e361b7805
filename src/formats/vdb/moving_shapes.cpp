#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/vdb/built_in_shapes.hpp"

namespace brasa::formats::shapes {
namespace {

using glm::smoothstep, glm::vec2, glm::vec3;

constexpr float turn = 2 * std::numbers::pi_v<float>, golden_angle = 2.39996F;

/// A fixed number from 0 to 1 for each form and purpose.
float lot(int form, int purpose) {
    return random_at({form, purpose, 7});
}

vec2 heading(float angle) {
    return {std::cos(angle), std::sin(angle)};
}

/// Fast at first, and then at rest.
float eased(float share) {
    return 1 - std::pow(1 - glm::clamp(share, 0.F, 1.F), 3.F);
}

/// How far inside a cone with round ends a point is.
float depth_in_streak(const vec3& p, const vec3& from, float from_radius, const vec3& to, float to_radius) {
    const float along = glm::clamp(glm::dot(p - from, to - from) / (glm::dot(to - from, to - from) + 1e-9F), 0.F, 1.F);
    return std::lerp(from_radius, to_radius, along) - glm::distance(p, glm::mix(from, to, along));
}

float filled(float depth) {
    return smoothstep(-0.02F, 0.03F, depth);
}

/// Small forms are made denser, so that a ray through one counts as much as through a large one.
Sample glowing(float depth, float heat, float density = 1) {
    return {.heat = heat * smoothstep(-0.06F, 0.F, depth), .flame = density * filled(depth)};
}

Sample together(const Sample& a, const Sample& b) {
    return {std::max(a.smoke, b.smoke), std::max(a.heat, b.heat), std::max(a.flame, b.flame)};
}

/// Rays in the plane that faces +Z, long and short in turn.
float depth_in_star(const vec3& p, int rays, float from, float reach, float width, float twist) {
    float depth = -1;
    for (int i = 0; i < rays; ++i) {
        const vec3 way(heading(twist + turn * static_cast<float>(i) / static_cast<float>(rays)), 0);
        const float length = i % 2 == 0 ? 1 : 0.68F;
        depth = std::max(depth, depth_in_streak(p, way * from * length, width, way * reach * length, 0.025F));
    }
    return depth;
}

Sample billow(const vec3& p, float age) {
    constexpr int puffs = 11;
    float depth = -1, heat = 0;
    for (int i = 0; i < puffs; ++i) {
        const float z = i < 7 ? 0.3F * lot(i, 0) - 0.15F : i % 2 == 0 ? 0.85F : -0.85F;
        const float angle =
            i < 7 ? turn * (static_cast<float>(i) + 0.4F * lot(i, 1)) / 7 : golden_angle * static_cast<float>(i);
        const vec3 way(heading(angle) * std::sqrt(1 - z * z), z);
        const float out = (0.12F + 0.36F * eased(age / 0.6F) + 0.16F * age) * (0.85F + 0.25F * lot(i, 2));
        const float left = 1 - smoothstep(0.35F, 0.92F + 0.25F * lot(i, 3), age);
        const float radius = (0.24F + 0.11F * lot(i, 4)) * (0.7F + 0.3F * eased(age / 0.3F)) * std::pow(left, 0.8F);
        const float own = radius - glm::distance(p, way * out + vec3(0, 0.2F * age * age - 0.06F, 0));
        if (own <= depth || radius < 0.05F) continue;
        depth = own;
        // Each cools from its outer side.
        heat = 1.5F - (1.9F + 0.5F * lot(i, 5)) * age - 0.95F * glm::length(vec2(p) - vec2(0, -0.06F));
    }
    heat = glm::clamp(heat + 0.9F * depth, 0.F, 1.F);
    const float burning = smoothstep(0.1F, 0.3F, heat);
    return {filled(depth) * (1 - burning), heat * burning * smoothstep(-0.06F, 0.F, depth), filled(depth) * burning};
}

float depth_in_drops(const vec3& p, float age) {
    constexpr int drops = 9;
    float depth = -1;
    for (int i = 0; i < drops; ++i) {
        const vec2 way = heading(turn * (static_cast<float>(i) + 0.3F) / drops);
        const float speed = 0.75F + 0.25F * lot(i, 0);
        const auto place = [&](float time) {
            const vec2 out = way * (0.24F + 0.68F * eased(0.85F * time) * (0.88F + 0.12F * lot(i, 1)));
            return vec3(out.x, -0.8F + speed * (5.6F * time - 5.2F * time * time / speed), out.y);
        };
        const float size = 0.085F * (1 - 0.4F * age);
        // At first it is the tip of a point of the crown, and then it breaks free.
        const float lag = age < 0.3F ? age : 0.05F;
        depth = std::max(depth, depth_in_streak(p, place(age - lag), age < 0.3F ? 0.14F : 0.03F, place(age), size));
    }
    return depth;
}

}  // namespace

Sample flame(const vec3& p, float age) {
    constexpr int tongues = 5;
    const vec3 q = p * vec3(0.625F, 1, 0.625F);  // as round as it is in its box
    float depth = depth_in_streak(q, {0, -0.55F, 0}, 0.42F + 0.015F * std::sin(2 * turn * age),
                                  {0.08F * std::sin(turn * age), 0.28F, 0.06F * std::cos(turn * age)}, 0.04F);
    for (int i = 0; i < tongues; ++i) {
        const float risen = glm::fract(age + static_cast<float>(i) / tongues);
        const vec2 side = heading(0.6F + golden_angle * static_cast<float>(i)) * (i % 2 == 0 ? 1.F : 0.8F);
        // It bulges from the body, curls back over it, and breaks off.
        const auto place = [&](float share) {
            const vec2 out = side * (0.31F * std::sin(3.6F * share + 0.35F));
            return vec3(out.x, -0.55F + 1.3F * share, out.y);
        };
        const float radius = 0.3F * std::pow(1 - risen, 0.85F) * smoothstep(-0.25F, 0.15F, risen);
        const float tip = risen + 0.42F * (1 - 0.65F * risen);
        depth = std::max(depth, depth_in_streak(q, place(risen), radius, place(tip), 0.01F));
    }
    const float core =
        depth_in_streak(q, {0, -0.62F, 0}, 0.4F,
                        {0.1F * std::sin(turn * age - 1), -0.05F + 0.14F * std::sin(2 * turn * age), 0}, 0.12F);
    return glowing(depth,
                   0.45F + 0.55F * glm::clamp(core / 0.36F + 0.15F, 0.F, 1.F) + 0.3F * std::clamp(depth, 0.F, 0.2F));
}

Sample blast(const vec3& p, float age) {
    if (age < 0.08F) return glowing(std::max(0.2F - glm::length(p), depth_in_star(p, 8, 0, 0.75F, 0.13F, 0)), 1, 3);
    if (age < 0.16F) return glowing(0.56F - glm::length(p), 1);
    Sample all = billow(p, age);
    if (age < 0.34F) {
        const float grown = (age - 0.16F) / 0.18F;
        const float ring = std::lerp(0.075F, 0.03F, grown) -
                           glm::length(vec2(glm::length(vec2(p)) - std::lerp(0.68F, 0.98F, grown), p.z));
        all = together(all, glowing(ring, 0.9F - 0.3F * grown, 4));
    }
    for (int i = 0; i < 7 && age > 0.33F && age < 0.68F + 0.2F * lot(i % 3, 6); ++i) {
        const vec3 way(heading(turn * (static_cast<float>(i) + 0.6F) / 7), 0);
        const float out = 0.7F + 0.26F * eased((age - 0.33F) / 0.4F);
        const vec3 head = way * out - vec3(0, 0.5F * (age - 0.4F) * (age - 0.4F), 0);
        all = together(
            all, glowing(depth_in_streak(p, head - way * 0.35F * (0.8F - age), 0.025F, head, 0.045F), 1.2F - age, 5));
    }
    return all;
}

Sample hit(const vec3& p, float age) {
    const float spent = smoothstep(0.3F, 1.F, age), reach = 0.5F + 0.46F * eased(1.6F * age);
    float depth = depth_in_star(p, 8, reach * 0.9F * std::pow(spent, 0.6F), reach,
                                std::lerp(0.19F, 0.045F, std::sqrt(spent)), 0.2F);
    if (age < 0.35F) depth = std::max(depth, 0.2F + 0.5F * age - glm::length(p));
    return glowing(depth, glm::clamp(1.15F - 0.5F * age - 0.45F * glm::length(p), 0.42F, 1.F), 1 + 3 * spent);
}

Sample dust(const vec3& p, float age) {
    constexpr int puffs = 11;
    const vec3 q = p * vec3(1, 0.6F, 1);
    float depth = -1;
    for (int i = 0; i < puffs; ++i) {
        const bool is_inner = i >= 8;
        const vec2 way = heading(is_inner ? 0.5F + turn * static_cast<float>(i) / 3 : turn * static_cast<float>(i) / 8);
        const vec2 out =
            way * ((is_inner ? 0.3F : 0.74F) * (0.2F + 0.8F * eased(1.1F * age)) * (0.9F + 0.12F * lot(i, 0)));
        const float left = 1 - smoothstep(0.25F, 0.95F + 0.3F * lot(i, 1), age);
        const float radius = ((is_inner ? 0.24F : 0.19F) + 0.08F * lot(i, 2)) * (0.45F + 0.55F * eased(age / 0.25F)) *
                             std::pow(left, 0.75F);
        const float height = -0.56F + 0.7F * radius +
                             (is_inner ? 0.5F + 0.3F * lot(i, 3) : 0.14F + 0.2F * lot(i, 3)) * std::pow(age, 0.8F);
        if (radius > 0.045F) depth = std::max(depth, radius - glm::distance(q, vec3(out.x, height, out.y)));
    }
    return {.smoke = filled(std::min(depth, q.y + 0.56F)) * (1 + 2 * age)};
}

Sample splash(const vec3& p, float age) {
    const float radius = glm::length(vec2(p.x, p.z)), above = p.y + 0.8F;
    const float wall = 0.2F + 0.42F * eased(age) + 0.3F * above;
    const float height = 0.3F * std::sin(std::min(age / 0.55F, 1.F) * turn / 2) + 0.07F;
    const float crown = age < 0.8F ? std::min(0.075F * (1 - 0.6F * age) - std::abs(radius - wall), height - above) : -1;
    const float jet = std::sin(glm::clamp((age - 0.33F) / 0.67F, 0.F, 1.F) * turn / 2);
    const vec3 top(0, -0.8F + 1.5F * jet, 0);
    float depth = std::max(crown, depth_in_drops(p, age));
    if (jet > 0) {
        const float stem = age < 0.7F ? 1 : std::max(1 - (age - 0.62F) * 3.2F, 0.F);
        depth = std::max(depth, depth_in_streak(p, {0, -0.8F, 0}, 0.17F * (1.3F - age) + 0.05F,
                                                {0, -0.8F + 1.5F * jet * stem, 0}, 0.05F));
        depth = std::max(depth, 0.11F - glm::distance(p, top));
    }
    depth = std::min(depth, above + 0.06F);
    const float foam = smoothstep(height + 0.1F, height + 0.6F, above) * smoothstep(0.22F, 0.3F, radius);
    return {.smoke = glm::clamp(0.5F + depth / 0.08F, 0.F, 1.F), .flame = depth > 0 ? foam : 0};
}

}  // namespace brasa::formats::shapes
