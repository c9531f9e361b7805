// Format 2's defaults.
#include "base/param.hpp"
#include "scene/fixtures.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

scene::Scene read_in(int format, std::string_view body, const std::vector<std::string>& overrides = {}) {
    PaperLoader loader;
    return scene::read_scene({.label = "s.toml", .text = fmt::format("format = {}\n{}", format, body)}, overrides,
                             loader);
}

scene::Scene fire_of(double width, const std::vector<std::string>& overrides = {}) {
    return read_in(2, fmt::format("[gas.g]\n[emitter.e]\nradius = {}", width / 2), overrides);
}

scene::EffectSize size_of(std::string_view emitters) {
    const scene::Scene scene = read_in(2, fmt::format("[gas.g]\n{}", emitters));
    return scene.nodes[index_of(scene, "g")].size.value();
}

TEST(Fitting, LengthsGoWithTheWidthAndTimesWithItsRoot) {
    const scene::Scene small = fire_of(0.5, {"e.fuel=0"}), large = fire_of(2, {"e.fuel=0"});
    const auto little = state_of<brasa_gas_def>(small, "g"), big = state_of<brasa_gas_def>(large, "g");
    EXPECT_NEAR(big.voxel_size / little.voxel_size, 4, 0.04);
    EXPECT_NEAR(big.turbulence_size / little.turbulence_size, 4, 0.04);
    EXPECT_NEAR(big.eddy_life / little.eddy_life, 2, 0.02);
    EXPECT_NEAR(
        state_of<brasa_emitter_def>(large, "e").noise_speed / state_of<brasa_emitter_def>(small, "e").noise_speed, 0.5,
        0.005);
    EXPECT_NEAR(state_of<brasa_camera_def>(large, "camera").position[2] /
                    state_of<brasa_camera_def>(small, "camera").position[2],
                4, 0.04);
}

TEST(Fitting, ALiquidWithNoSizeHasNoBoxAndTenVoxelsAcrossItsNarrowestEmitter) {
    constexpr const char* taps = "[liquid.w]\n[emitter.a]\nradius = 0.3\n[emitter.b]\nradius = 0.04";
    const auto fitted = state_of<brasa_liquid_def>(read_in(2, taps), "w");
    EXPECT_THAT(fitted.size, testing::Each(0));
    EXPECT_NEAR(fitted.voxel_size, 0.008, 1e-6);
    EXPECT_THAT(state_of<brasa_liquid_def>(read_in(1, taps), "w").size, testing::Each(1));
}

TEST(Fitting, AGasSuitsWhatAMatchLightsWhileItStillResolvesTheMatch) {
    const auto width_with = [](int fuel, double side) {
        return size_of(fmt::format(
                           "[emitter.e]\nradius = 0.1\n[collider.c]\nshape = 'plane'\nfuel = {0}\nsize = [{1}, 0, {1}]",
                           fuel, side))
            .width;
    };
    EXPECT_NEAR(width_with(0, 0.8), 0.2, 1e-6);
    EXPECT_NEAR(width_with(1, 0.8), 0.6, 1e-6);
    EXPECT_NEAR(width_with(1, 50), 0.8, 1e-6);
}

TEST(Fitting, AKeyThatIsGivenStays) {
    const scene::Scene scene = fire_of(3, {"g.cooling=4.5", "g.detail=1", "scene.frames=7"});
    const scene::Node& gas = scene.nodes[index_of(scene, "g")];
    EXPECT_EQ(std::get<brasa_gas_def>(gas.record).cooling, 4.5F);
    EXPECT_EQ(std::get<brasa_gas_def>(gas.record).detail, 1);
    EXPECT_EQ(scene.settings().frames, 7);
    ASSERT_FALSE(gas.chosen.empty());
    for (const brasa_param& param : gas.chosen) {
        EXPECT_FALSE(gas.gives(param.name));
        EXPECT_EQ(param::read(param, scene::fields_of(gas.record)), static_cast<float>(param.initial[0]));
    }
}

// The values are those of release 0.1.0, and for newer keys the ones that switch them off.
TEST(Fitting, FormatOneKeepsItsDefaultsAtAnySize) {
    const scene::Scene scene = read_in(1, "[gas.g]\n[emitter.e]\nradius = 15\noutward_speed = 3");
    const auto gas = state_of<brasa_gas_def>(scene, "g");
    const auto emitter = state_of<brasa_emitter_def>(scene, "e");
    EXPECT_THAT(
        (std::array{gas.voxel_size, gas.burn_rate, gas.cooling, gas.buoyancy, gas.turbulence_size, gas.brightness}),
        testing::ElementsAre(0.03125F, 4, 4.5F, 0.25F, 0.12F, 1.5F));
    EXPECT_THAT((std::array{gas.eddy_life, gas.shear_turbulence, gas.insulation, gas.radiation, gas.drag,
                            emitter.thickness, emitter.expansion}),
                testing::Each(0));
    EXPECT_EQ(gas.variable_density, 0);
    EXPECT_EQ(emitter.gusts, 0.3F);
    EXPECT_EQ(scene.settings().frames, 60);
    // Only the renderer has a value chosen for it: the exact march.
    const scene::Node& render = scene.nodes[scene::Scene::render_node];
    for (const scene::Node& node : scene.nodes) EXPECT_EQ(node.chosen.size(), &node == &render ? 1U : 0U);
}

TEST(Fitting, TheWidestEmitterOfTheFiercestKindDecides) {
    const auto is = [](brasa_effect_type type, float width) {
        return testing::FieldsAre(type, testing::FloatNear(width, 1e-4F), testing::_);
    };
    EXPECT_THAT(size_of("[emitter.a]\nradius = 1\nfuel = 0"), is(BRASA_EFFECT_SMOKE, 2));
    EXPECT_THAT(size_of("[emitter]\na = { radius = 1, fuel = 0 }\nb.radius = 0.1\nc.radius = 0.2"),
                is(BRASA_EFFECT_FIRE, 0.4F));
    EXPECT_THAT(size_of("[emitter]\na.radius = 1\nb = { radius = 0.5, expansion = 40, stop = 0.1 }"),
                is(BRASA_EFFECT_EXPLOSION, 1));
    EXPECT_THAT(size_of("[emitter.a]\nshape = 'plane'\nsize = [0.1, 9, 5]"), is(BRASA_EFFECT_FIRE, 0.2F));
    EXPECT_THAT(size_of("[emitter.a]\nradius = { keys = [[0, 0.01], [1, 2]] }"), is(BRASA_EFFECT_FIRE, 4));
    EXPECT_THAT(size_of("[gas.h]\n[emitter]\na = { radius = 9, target = 'h' }\nb.radius = 1"),
                is(BRASA_EFFECT_FIRE, 2));
}

TEST(Fitting, AnEmitterThatWobblesIsJudgedAtItsLargest) {
    EXPECT_EQ(size_of("[emitter.e]\nradius = { value = 0.25, wave = { amount = 0.5 } }").width, 1.5);
}

TEST(Fitting, ABoxGetsNeitherTooManyVoxelsNorTooFew) {
    EXPECT_NEAR(state_of<brasa_gas_def>(fire_of(0.01, {"g.size=4,4,4"}), "g").voxel_size, 4.0 / 128, 1e-4);
    EXPECT_NEAR(state_of<brasa_gas_def>(fire_of(30, {"g.size=4,4,1"}), "g").voxel_size, 1.0 / 8, 1e-4);
}

TEST(Fitting, GivesAValidSceneAtEverySize) {
    for (const double width : {2e-4, 0.01, 30.0, 2e4}) {
        for (const char* kind : {"e.fuel=0", "e.once=true", "e.shape=box"})
            EXPECT_NO_THROW(fire_of(width, {kind, "e.outward_speed=900"})) << width << kind;
    }
}

TEST(Fitting, TheCallRefusesABadWidthAndChangesNothing) {
    brasa_gas_def gas = brasa_default_gas_def();
    for (const float width : {0.0F, 1001.0F, NAN}) {
        EXPECT_EQ(brasa_fit_def(BRASA_KIND_GAS, &gas, BRASA_EFFECT_FIRE, width, 0), BRASA_ERROR_ARGUMENT);
        EXPECT_THAT(brasa_last_error(), HasSubstr("width is"));
    }
    EXPECT_EQ(gas.voxel_size, brasa_default_gas_def().voxel_size);
}

}  // namespace
}  // namespace brasa::test
