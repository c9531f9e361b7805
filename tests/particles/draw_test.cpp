// Particles in the picture.
#include "particles/spray.hpp"
#include "render/studio.hpp"

namespace brasa::test {
namespace {

/// Its picture is 2 m wide.
class Streaks : public Studio {
protected:
    static brasa_particles_def spark(vec3 position, float size, vec3 velocity = {}) {
        brasa_particles_def def = pellet(position - velocity * step_seconds, velocity);
        def.weight = 0;
        def.size = size;
        def.brightness = 1;
        def.temperature = 2000;
        put(def.colour, vec3(0));
        return def;
    }

    Shot draw_with(const brasa_particles_def& def, uint32_t pixels = side) {
        const Spray spray(context(), def);
        device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, step_seconds)); });
        Shot shot = draw(pixels);
        check(brasa_destroy_particles(context(), spray.handle));
        return shot;
    }

    /// The share of the picture that a disc covers.
    static double share_of(double size) { return glm::pi<double>() * size * size / 16; }
};

TEST_F(Streaks, CoverTheirDiscsAreaAtAnySizeSpeedAndPlace) {
    for (const float size : {0.02F, 0.1F, 0.13F, 0.14F, 0.2F, 0.7F}) {
        for (const vec3 velocity : {vec3(0), vec3(40, 0, 0), vec3(-25, 30, 10), vec3(1, -3, 0)}) {
            const vec3 place = vec3(0.013F, 0.1F * size, 0) + velocity * (step_seconds / 2);
            EXPECT_NEAR(draw_with(spark(place, size, velocity)).mean().a / share_of(size), 1, 0.03)
                << size << " at " << velocity.x;
        }
    }
}

TEST_F(Streaks, TrailBehindAndShrinkWithDistance) {
    const Shot shot = draw_with(spark({0.5, 0.03125, 0}, 0.05F, {60, 0, 0}));
    EXPECT_NEAR(shot.at(10, 15).a / shot.at(21, 15).a, 1, 0.02);
    EXPECT_GT(shot.at(10, 15).a, 0.01);
    EXPECT_EQ(shot.at(5, 15).a + shot.at(26, 15).a, 0);
    camera.projection = BRASA_PROJECTION_PERSPECTIVE;
    camera.fov = 90;
    EXPECT_NEAR(draw_with(spark({0, 0, 2}, 0.6F)).mean().a / share_of(0.3), 1, 0.03);
    EXPECT_EQ(draw_with(spark({0, 0, 5}, 0.6F)).mean().a, 0) << "behind the eye";
}

TEST_F(Streaks, ManyThatAreTooFaintToCountStillAddUp) {
    brasa_particles_def def = spark({}, 2e-4F);
    def.count = 100000;
    put(def.sides, vec3(1));
    EXPECT_NEAR(draw_with(def).mean().a / (def.count * share_of(def.size)), 1, 0.03);
}

TEST_F(Streaks, GlowLikeABlackBodyAndNoBrighterWhenPiledUp) {
    brasa_particles_def def = spark({}, 1);
    const vec4 hot = draw_with(def).middle();
    def.count = 300;
    EXPECT_NEAR(draw_with(def).middle().r / hot.r, 1, 0.01);
    // 2000 K has the chromaticity (0.527, 0.413), which in linear sRGB has 0.26 as much green as red.
    EXPECT_NEAR(hot.g / hot.r, 0.26, 0.02);
    def.temperature = 0;
    EXPECT_EQ(draw_with(def).middle(), vec4(0, 0, 0, 1));
}

TEST_F(Streaks, SmokeAndFogInFrontDimThemByBeerLambert) {
    const float clear = draw_with(spark({0, 0, -1}, 0.5F)).middle().r;
    add(plain_volume(), block(vec3(1.2F), {1.5, 0, 0}));
    for (const int shadows : {1, 0}) {
        renderer.shadows = shadows;
        for (const auto& [z, metres] : {std::pair(1.0F, 0.0), {0.0F, 0.6}, {-1.0F, 1.2}})
            EXPECT_NEAR(-std::log(draw_with(spark({0, 0, z}, 0.5F)).middle().r / clear), 1.5 * metres, 0.12) << z;
    }
    const brasa_fog fog{.struct_size = sizeof fog, .density = 0.2F};
    check(brasa_set_fog(context(), &fog));
    EXPECT_NEAR(draw_with(spark({0, 0, 1}, 0.5F)).middle().r / clear, std::exp(-0.6), 0.005);
}

TEST_F(Streaks, AreHiddenByTheHostsDepthAndMarkTheReactiveMask) {
    const Picture depth = painted([](uint32_t x, uint32_t /*y*/) { return vec4(x < side / 2 ? 2 : 9); }, 1);
    const Picture mask = picture(1);
    target.depth = depth.view();
    target.reactive = mask.view();
    const Shot shot = draw_with(spark({}, 1));
    EXPECT_EQ(shot.at(14, 16).a, 0);
    EXPECT_EQ(shot.at(17, 16).a, 1);
    EXPECT_EQ(mask.read()[16 * side + 14].x, 0);
    EXPECT_EQ(mask.read()[16 * side + 17].x, 1);
}

TEST_F(Streaks, AshIsLitLikeAMattBall) {
    brasa_particles_def def = spark({}, 1);
    def.temperature = 0;
    put(def.colour, {0.9, 0.6, 0.3});
    add_sun({0, 0, -1});
    // A Lambertian ball's geometric albedo is 2/3, and from the side it has 1/pi of that.
    EXPECT_NEAR(draw_with(def).middle().g, 0.4, 0.002);
    put(camera.position, {4, 0, 0});
    EXPECT_NEAR(draw_with(def).middle().g, 0.4 / glm::pi<double>(), 0.002);
}

TEST_F(Streaks, APictureOfSeveralBandsHasNoSeam) {
    // The second band starts in row 1382.
    const Shot shot = draw_with(spark({0, -0.84, 0}, 0.1F), 1500);
    double cover = 0;
    for (const vec4 pixel : shot.pixels) cover += pixel.a;
    EXPECT_NEAR(cover / (1500 * 1500) / share_of(0.1), 1, 0.002);
}

}  // namespace
}  // namespace brasa::test
