// The built-in volumes. Each has a few large forms, which read at 32 pixels, and finer noise on top of those.
#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "formats/vdb/volume.hpp"
#include "formats/vdb/voxel_filter.hpp"

namespace brasa::formats {
namespace {

constexpr int usual_voxels = 64, most_voxels = 256;

/// From 0 to 1.
float random_at(const glm::ivec3& cell) {
    const glm::uvec3 bits = glm::uvec3(cell) * glm::uvec3(0x8da6b343U, 0xd8163841U, 0xcb1ab31fU);
    uint32_t hash = bits.x ^ bits.y ^ bits.z;
    hash = (hash ^ hash >> 15U) * 0x2c1b3c6dU;
    hash = (hash ^ hash >> 12U) * 0x297a2d39U;
    return static_cast<float>(hash >> 8U) / (1U << 24U);
}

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

struct Sample {
    float smoke = 0, heat = 0, flame = 0;
};

// Each shape fills the box from -1 to 1.

Sample puff(const glm::vec3& p) {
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

Sample cloud(const glm::vec3& p) {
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

Sample mist(const glm::vec3& p) {
    const float drift = swirl(p * glm::vec3(2.4F, 0.7F, 2.4F) + 5.2F);
    const float rim = 1 - glm::smoothstep(0.5F, 0.95F, glm::length(glm::vec2(p.x, p.z)) + 0.1F * drift);
    const float top = 1 - glm::smoothstep(-0.7F, 0.75F + 0.25F * drift, p.y - 0.3F * drift);
    return {.smoke = rim * top * (0.8F + 0.2F * drift)};
}

Sample flame(const glm::vec3& p) {
    struct Tongue {
        glm::vec2 lean;  ///< of its middle, where it is furthest out
        float height, radius;
    };
    static constexpr auto tongues = std::to_array<Tongue>({{{0.02F, 0}, 1.0F, 0.56F},
                                                           {{-0.62F, 0.2F}, 0.86F, 0.36F},
                                                           {{0.64F, 0.16F}, 0.78F, 0.35F},
                                                           {{0.3F, -0.6F}, 0.92F, 0.34F},
                                                           {{-0.12F, 0.62F}, 0.74F, 0.33F},
                                                           {{-0.42F, -0.5F}, 0.72F, 0.3F}});
    const float height = (p.y + 1) / 2;
    const glm::vec3 stretched = p * glm::vec3(2.2F, 3.0F, 2.2F);
    const glm::vec2 waver(swirl(stretched + 3.1F), swirl(stretched - 17.4F));
    const glm::vec2 snake(std::sin(10 * height + 1), std::cos(8 * height));
    const glm::vec2 across = glm::vec2(p.x, p.z) + height * (0.24F * waver + 0.13F * height * snake);
    float inside = 0;  // 1 along a tongue's middle, where it is widest
    for (const Tongue& tongue : tongues) {
        const float along = height / tongue.height;
        if (along >= 1) continue;
        // Round at its root, widest about its middle, and drawn out to a point.
        const float root = std::sqrt(1 - std::pow(std::max(0.0F, 1 - along / 0.2F), 2.0F));
        const float width = root * (0.62F + 0.75F * along) * (1 - 0.97F * glm::smoothstep(0.45F, 1.08F, along));
        const float lean = glm::smoothstep(0.0F, 0.85F, along);
        inside = std::max(inside, width - glm::distance(across, lean * tongue.lean) / tongue.radius);
    }
    if (inside <= 0) return {};
    const float streaks = swirl(p * glm::vec3(6, 2.6F, 6) + 8.5F);
    const float body = glm::smoothstep(0.0F, 0.14F, inside + 0.08F * streaks - 0.03F);
    const float core = std::min(1.0F, inside / 0.5F);
    const float heat = glm::mix(1.0F, 0.56F, height) * (0.7F + 0.36F * core) + 0.08F * streaks;
    return {
        .smoke = body * (0.3F + 0.7F * height), .heat = std::min(heat, 1.0F) * std::min(4 * body, 1.0F), .flame = body};
}

struct Shape {
    std::string_view name;
    Sample (*sample)(const glm::vec3&);
    glm::dvec3 size;
    double depth;  ///< optical, of its thickest smoke across the box
    double light;  ///< from a full flame at 1500 K, across the box
    float colour;
};

constexpr auto shapes = std::to_array<Shape>({{"puff", puff, {1, 1, 1}, 14, 0, 0.7F},
                                              {"flame", flame, {0.5, 0.8, 0.5}, 1.2, 5.5, 0.05F},
                                              {"cloud", cloud, {2, 1, 1.2}, 24, 0, 0.96F},
                                              {"mist", mist, {3, 0.5, 3}, 2, 0, 0.9F}});
static_assert(shapes.size() == scene::built_in_volumes.size());

class BuiltInVolume final : public voxels::Sequence {
public:
    BuiltInVolume(const Shape& shape, const scene::VolumeRequest& request) {
        const glm::dvec3 size = request.proportions == glm::dvec3(0) ? shape.size : request.proportions;
        const int voxels = request.voxels > 0 ? std::min(request.voxels, most_voxels) : usual_voxels;
        const glm::dvec3 count = glm::max(glm::round(size / std::max({size.x, size.y, size.z}) * double(voxels)), 1.0);
        facts_.size = count;
        facts_.stands = true;
        facts_.visible = facts_.box = scene::Bounds::around({0, size.y / 2, 0}, size / 2.0);
        for (int axis = 0; axis < 3; ++axis) facts_.voxel_to_own[axis][axis] = size[axis] / count[axis];
        facts_.voxel_to_own[3] = glm::dvec4(facts_.box.low, 1);
        if (request.voxels > voxels) facts_.warnings.push_back(fmt::format("a built-in has at most {} voxels", voxels));

        const double across = std::cbrt(size.x * size.y * size.z);
        facts_.look = brasa_default_volume_def();
        facts_.look.extinction = static_cast<float>(shape.depth / across);
        if (shape.light > 0) facts_.look.brightness = static_cast<float>(shape.light / 30 / across);
        facts_.look.smoke_glow = 0;
        std::ranges::fill(facts_.look.smoke_colour, shape.colour);
        fill(shape);
    }

    [[nodiscard]] const scene::VolumeFacts& facts() const override { return facts_; }
    [[nodiscard]] std::shared_ptr<const voxels::VoxelFrame> frame(int /*index*/) const override { return frame_; }

private:
    void fill(const Shape& shape) {
        const glm::ivec3 size = facts_.size;
        VoxelCanvas canvas(size);
        voxels::for_each_voxel({}, size, [&](const glm::ivec3& voxel) {
            const Sample sample = shape.sample((2.0F * glm::vec3(voxel) + 1.0F) / glm::vec3(size) - 1.0F);
            canvas.add(voxels::smoke, voxel, sample.smoke);
            canvas.add(voxels::heat, voxel, sample.heat);
            canvas.add(voxels::flame, voxel, sample.flame);
        });
        frame_ = std::make_shared<voxels::VoxelFrame>(canvas.finish());
    }

    scene::VolumeFacts facts_;
    std::shared_ptr<const voxels::VoxelFrame> frame_;
};

}  // namespace

std::shared_ptr<const voxels::Sequence> make_built_in_volume(const scene::VolumeRequest& request) {
    const auto* shape = std::ranges::find(shapes, request.built_in, &Shape::name);
    if (shape == shapes.end()) fail(BRASA_ERROR_ARGUMENT, "there is no built-in volume \"{}\"", request.built_in);
    return std::make_shared<BuiltInVolume>(*shape, request);
}

}  // namespace brasa::formats
