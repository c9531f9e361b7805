// Draws volumes and gases through the C API, as a host would.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "brasa/brasa.hpp"
#include "support/resources.hpp"
#include "support/vectors.hpp"

namespace brasa::test {

using glm::vec3;
using glm::vec4;

/// Smoke, heat and flame at a place in the volume's own metres.
using Filling = std::function<vec3(vec3)>;

/// The same within a box around the origin, and nothing outside.
Filling block(vec3 size, vec3 values);
Filling ball(float radius, vec3 values);

struct Shot {
    uint32_t side;
    std::vector<vec4> pixels;

    [[nodiscard]] vec4 at(uint32_t x, uint32_t y) const { return pixels.at(y * side + x); }
    [[nodiscard]] vec4 middle() const { return at(side / 2, side / 2); }
    [[nodiscard]] vec4 mean() const;
    [[nodiscard]] float largest_difference(const Shot& other) const;
};

/// Each test starts with an empty context, and a camera that sees a square of 2 m along -Z, without perspective.
class Studio : public testing::Test {
protected:
    static constexpr uint32_t side = 32;

    explicit Studio(uint32_t flags = 0);

    [[nodiscard]] brasa_context* context() const { return context_.get(); }

    /// Black smoke with an extinction of 1, and no glow but the flame's.
    static brasa_volume_def plain_volume();

    /// Fills a cube of `voxels`, a multiple of 32, around the origin.
    brasa_volume add(const brasa_volume_def& def, const Filling& filling, int voxels = 32, float voxel_size = 0.05F);
    brasa_light add(const brasa_light_def& def);
    brasa_light add_sun(vec3 direction);

    /// A closed box 1.6 m wide and high, and 0.8 m deep, full of smoke, and stepped once.
    void add_gas_slab(brasa_storage storage, int detail, float extinction,
                      const std::function<void(brasa_gas_def&)>& change = {});

    /// Still, clear water in a box around the origin, up to `level`. Each 0.4 m passes all red, half the green and a
    /// quarter of the blue.
    void add_water(vec3 size, float level);

    [[nodiscard]] Picture picture(int channels = 4, uint32_t pixels = side);
    [[nodiscard]] Picture painted(const std::function<vec4(uint32_t, uint32_t)>& pixel, int channels = 4);

    /// Uses `renderer`, `camera` and `target`, whose colour it supplies.
    Shot draw(uint32_t pixels = side);

    void light();
    std::vector<brasa_fire_light> fire_lights();

    /// What brasa_cmd_fill_light_volume() gives at one point.
    vec4 light_at(vec3 point);

    brasa_renderer_def renderer = brasa_default_renderer_def();
    brasa_camera_def camera = brasa_default_camera_def();
    brasa_render_target target{.struct_size = sizeof target};
    int gathers = 0;

private:
    Context context_;
};

}  // namespace brasa::test
