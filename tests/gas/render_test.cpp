// The ray march, through the stage.
#include "gas/rig.hpp"
#include "render/black_body.hpp"
#include "stage/stage.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr uint32_t side = 32;

/// A metre square, seen along -Z, with nothing but the gas.
stage::StageView front_view() {
    stage::StageView view{.camera = brasa_default_camera_def(), .settings = {.transparent = 1}};
    view.camera.projection = BRASA_PROJECTION_ORTHOGRAPHIC;
    view.camera.height = 1;
    put(view.camera.position, {0, 0.8, 4});
    put(view.camera.target, {0, 0.8, 0});
    return view;
}

vec4 pixel_of(const Rig& rig, const stage::StageView& view, uint32_t x = side / 2, uint32_t y = side / 2) {
    stage::Stage stage(device(), rig.context(), side, side);
    stage.draw(view);
    const formats::ImageHalf image = stage.linear_image();
    vec4 pixel;
    for (int i = 0; i < 4; ++i)
        pixel[i] = glm::unpackHalf1x16(image.rgba[4 * (y * side + x) + static_cast<uint32_t>(i)]);
    return pixel;
}

class Render : public InEachStorage {
protected:
    /// A closed box 1.6 m wide and high, and 0.8 m deep, full of one emitter's gas.
    static void fill_slab(Rig& rig, float extinction, float temperature = 293, float fuel_amount = 0) {
        brasa_gas_def gas = air({16, 16, 8}, 0.1F, BRASA_WALL_ALL);
        gas.extinction = extinction;
        put(gas.smoke_colour, vec3(1));
        rig.add(gas);
        brasa_emitter_def all = smoke_block({0, 0.8, 0}, vec3(3));
        all.temperature = temperature;
        all.fuel = fuel_amount;
        rig.add(all);
        rig.step();
    }
};
INSTANTIATE_TEST_SUITE_P(Storages, Render, both_storages, storage_name);

TEST_P(Render, ASlabObeysBeerLambertAtAnyStep) {
    Rig rig;
    fill_slab(rig, 2);
    stage::StageView view = front_view();
    for (const float ray_step : {0.25F, 0.75F, 3.0F}) {
        view.settings.renderer.ray_step = ray_step;
        EXPECT_NEAR((1 - pixel_of(rig, view).a) / std::exp(-1.6), 1, 0.01) << ray_step;
    }
}

TEST_P(Render, TwoGasesBothDimTheRay) {
    Rig rig;
    fill_slab(rig, 1);
    fill_slab(rig, 0.5F);
    EXPECT_NEAR((1 - pixel_of(rig, front_view()).a) / std::exp(-1.2), 1, 0.01);
}

TEST_P(Render, ASolidIsHiddenByTheSmokeBeforeIt) {
    Rig rig;
    fill_slab(rig, 2);
    scene::Prop board{.collider = brasa_default_collider_def(), .colour = {1, 1, 1}};
    board.collider.shape = BRASA_SHAPE_BOX;
    put(board.collider.position, {0, 0.8, 0});
    put(board.collider.size, {2, 2, 0.2});
    // The stage alone knows this light, so the smoke stays black.
    brasa_light_def light = brasa_default_light_def();
    put(light.direction, {0, 0, -1});
    stage::StageView view = front_view();
    view.props = {&board, 1};
    view.lights = {&light, 1};
    EXPECT_NEAR(pixel_of(rig, view).r / std::exp(-0.6), 1, 0.01);
}

TEST_P(Render, SmokeShadowsItself) {
    Rig rig;
    fill_slab(rig, 4);
    brasa_light_def def = brasa_default_light_def();
    put(def.direction, {1, 0, 0});
    brasa_light light{};
    check(brasa_create_light(rig.context(), &def, &light));
    const float near_light = pixel_of(rig, front_view(), 1).r;
    EXPECT_GT(near_light, 0.3F);
    EXPECT_LT(pixel_of(rig, front_view(), side - 2).r, near_light / 5);
    check(brasa_destroy_light(rig.context(), light));
    EXPECT_EQ(pixel_of(rig, front_view(), 1).r, 0);
}

TEST_P(Render, FlamesHaveTheirTemperaturesColour) {
    float cooler_red = 0;
    for (const float kelvin : {1200.0F, 2000.0F, 2856.0F}) {
        Rig rig;
        fill_slab(rig, 0, kelvin, 1);
        const vec4 pixel = pixel_of(rig, front_view());
        const vec3 expected = render::black_body_glow(kelvin);
        EXPECT_LT(glm::distance(vec3(pixel) / pixel.r, expected / expected.r), 0.01F) << kelvin;
        EXPECT_GT(pixel.r, 2 * cooler_red);
        cooler_red = pixel.r;
    }
}

TEST(RenderOrder, UnboundedSmokeHidesAFireBehindIt) {
    const auto seen = [](float fire_z) {
        Rig rig;
        brasa_gas_def gas = inert(unbounded_gas(0.1F));
        put(gas.smoke_colour, vec3(0));
        brasa_emitter_def fire = burner({0, 0.8, fire_z}, 0.3F);
        fire.target = rig.add(gas);
        gas.extinction = 100;
        brasa_emitter_def screen = smoker({0, 0.8, 0}, 0.4F);
        screen.target = rig.add(gas);
        rig.add(fire);
        rig.add(screen);
        rig.step(2);
        return pixel_of(rig, front_view()).r;
    };
    EXPECT_GT(seen(2), 0.5F);
    EXPECT_LT(seen(-2), 0.01F);
}

// CIE 1931 values; 2856 K is illuminant A.
TEST(BlackBody, ChromaticityIsOnThePlanckianLocus) {
    EXPECT_LT(glm::distance(render::black_body_xy(2856), {0.4476, 0.4074}), 0.003);
    EXPECT_LT(glm::distance(render::black_body_xy(2000), {0.527, 0.413}), 0.005);
    EXPECT_LT(glm::distance(render::black_body_xy(1000), {0.653, 0.344}), 0.005);
}

TEST(RenderNothing, ShowsTheBackground) {
    const Rig rig;
    stage::StageView view = front_view();
    EXPECT_EQ(pixel_of(rig, view), vec4(0));
    view.settings.transparent = 0;
    view.settings.background = {0.25F, 0.5F, 0.125F};
    EXPECT_EQ(pixel_of(rig, view), vec4(0.25, 0.5, 0.125, 1));
}

}  // namespace
}  // namespace brasa::test
