// Motion blur of gases.
#include "brasa/brasa_draw.h"
#include "render/studio.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr float wind = 2;

/// A faint puff in an even wind along X.
class Shutter : public Studio, public testing::WithParamInterface<brasa_storage> {
protected:
    Shutter() {
        brasa_world_def world = brasa_default_world_def();
        world.brick_budget = 16;
        check(brasa_set_world(context(), &world));
        brasa_gas_def def = brasa_default_gas_def();
        put(def.size, {2, 1, 1});
        put(def.position, vec3(0));
        put(def.wind, {wind, 0, 0});
        def.voxel_size = 0.0625F;
        def.storage = GetParam();
        def.detail = 2;
        def.walls = 0;
        def.smoke_decay = def.smoke_weight = def.turbulence = def.vorticity = def.detail_noise = def.edge_fade = 0;
        def.extinction = 0.05F;
        brasa_emitter_def puff = brasa_default_emitter_def();
        put(puff.position, vec3(0));
        put(puff.velocity, {wind, 0, 0});
        puff.radius = 0.15F;
        puff.fuel = puff.noise = 0;
        puff.temperature = world.ambient_temperature;
        puff.smoke = 1;
        puff.once = 1;
        brasa_emitter emitter{};
        check(brasa_create_gas(context(), &def, &gas));
        check(brasa_create_emitter(context(), &puff, &emitter));
        device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, 1.0F / 60)); });
    }

    /// The smoke's amount, and its mean and variance along X.
    glm::dvec3 moments(float opens, float closes) {
        check(brasa_set_shutter(context(), opens, closes));
        const Shot shot = draw(64);
        glm::dvec3 sums(0);
        for (size_t i = 0; i < shot.pixels.size(); ++i) {
            const double x = (static_cast<double>(i % 64) - 31.5) / 32;
            sums += -std::log1p(-double{shot.pixels[i].a}) * glm::dvec3(1, x, x * x);
        }
        const double mean = sums.y / sums.x;
        return {sums.x, mean, sums.z / sums.x - mean * mean};
    }

    brasa_gas gas{};
};

// An even streak of length L adds L^2 / 12 to the variance.
TEST_P(Shutter, APuffIsDrawnOutAsFarAsTheWindCarriesItInItsOwnTime) {
    const Shot before = draw();
    const glm::dvec3 sharp = moments(0, 0), blurred = moments(0, 0.15F);
    const double length = wind * 0.15;
    EXPECT_NEAR(blurred.x / sharp.x, 1, 0.02);
    EXPECT_NEAR(blurred.y - sharp.y, length / 2, 0.005);
    EXPECT_NEAR(blurred.z - sharp.z, length * length / 12, 0.0005);

    check(brasa_set_gas_speed(context(), gas, 0.5F));
    EXPECT_NEAR(moments(-0.15F, 0).y - sharp.y, -length / 4, 0.005);
    check(brasa_pause_gas(context(), gas, 1));
    EXPECT_NEAR(moments(-0.15F, 0).z, sharp.z, 1e-5);
    check(brasa_set_shutter(context(), 0, 0));
    EXPECT_EQ(draw().largest_difference(before), 0);
    EXPECT_EQ(brasa_set_shutter(context(), 1, 0), BRASA_ERROR_ARGUMENT);
    EXPECT_EQ(brasa_set_shutter(context(), 0, NAN), BRASA_ERROR_ARGUMENT);
}

INSTANTIATE_TEST_SUITE_P(Storages, Shutter, testing::Values(BRASA_STORAGE_DENSE, BRASA_STORAGE_BRICKS));

}  // namespace
}  // namespace brasa::test
