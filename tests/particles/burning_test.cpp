// Colliders with fuel: catching, burning out, being put out, and their char.
#include "burning/surface.hpp"
#include "particles/spray.hpp"
#include "render/studio.hpp"

namespace brasa::test {
namespace {

brasa_collider_def block_of_wood(vec3 position, vec3 size, float seconds) {
    brasa_collider_def def = brasa_default_collider_def();
    def.shape = BRASA_SHAPE_BOX;
    put(def.position, position);
    put(def.size, size);
    def.fuel = seconds;
    return def;
}

/// Holds all the gas within `radius` at that temperature.
brasa_emitter_def oven(vec3 position, float radius, float kelvin) {
    brasa_emitter_def def = smoker(position, radius);
    def.smoke = 0;
    def.temperature = kelvin;
    def.rate = 1e4F;
    return def;
}

brasa_burn_status status_of(brasa_context* context, brasa_collider collider) {
    brasa_burn_status status{.struct_size = sizeof status};
    check(brasa_get_burn_status(context, collider, &status));
    return status;
}

TEST(Patches, LieEvenlyOnEachShapeAndFaceOutward) {
    const double pi = glm::pi<double>();
    // By the divergence theorem, the mean of position . normal is 3 volume / area.
    for (const auto& [shape, mean] : {std::pair(BRASA_SHAPE_SPHERE, 1.0),
                                      {BRASA_SHAPE_BOX, 18.0 / 22},
                                      {BRASA_SHAPE_CAPSULE, 10.0 / 8},
                                      {BRASA_SHAPE_CONE, 2 * pi / (pi + pi * std::sqrt(5.0))}}) {
        const burning::Surface surface = burning::cut_up({shape, 1, 2, {1, 2, 3}});
        double total = 0;
        for (const Patch& patch : surface.patches) total += patch.area * double{glm::dot(patch.position, patch.normal)};
        EXPECT_NEAR(total / surface.area / mean, 1, 0.005) << shape;
    }
}

class Burning : public InEachStorage {
protected:
    Burning() { gas = rig.add(air({16, 16, 16}, 0.05F)); }

    [[nodiscard]] brasa_burn_status status(brasa_collider collider) const { return status_of(rig.context(), collider); }

    Rig rig;
    brasa_gas gas{};
};

TEST_P(Burning, ItCatchesWhenNewtonsLawSaysAndBurnsForItsSeconds) {
    brasa_collider_def def = block_of_wood({0, 0.4, 0}, vec3(0.2F), 0.2F);
    def.heating_time = 0.5F;
    def.fuel_rate = 0;
    const brasa_collider wood = rig.add(def);
    def.position[0] = 3;
    const brasa_collider far = rig.add(def);
    rig.add(oven({0, 0.4, 0}, 2, 1293));
    // 0.5 s * ln(1000 / (1000 - 307)) is just over 11 steps.
    rig.step(11);
    EXPECT_EQ(status(wood).burning, 0);
    rig.step(7);
    EXPECT_NEAR(status(wood).burning, 1, 1e-3);
    EXPECT_NEAR(status(wood).burnt, 0.5, 1e-3);
    rig.step(7);
    EXPECT_NEAR(status(wood).burnt, 1, 1e-3);
    EXPECT_EQ(status(wood).burning, 0);
    EXPECT_EQ(status(far).burnt, 0);
    check(brasa_refuel_collider(rig.context(), wood));
    rig.step();
    EXPECT_EQ(status(wood).burnt, 0);
}

TEST_P(Burning, ItGivesItsRateTimesItsAreaOfFuelAndGoesOutWithItsGas) {
    brasa_gas_def unlit = air({16, 16, 16}, 0.05F);
    unlit.burn_rate = 0;
    check(brasa_set_gas(rig.context(), gas, &unlit));
    brasa_collider_def def = block_of_wood({0, 0.3, 0}, {0.6, 0, 0.6}, 100);
    def.shape = BRASA_SHAPE_MESH;
    def.mesh = rig.add_mesh({{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}}, {0, 1, 2, 0, 2, 3});
    def.scale = 0.3F;
    def.heating_time = 0.01F;
    const brasa_collider sheet = rig.add(def);
    brasa_emitter_def flash = oven({0, 0.4, 0}, 2, 1293);
    flash.once = 1;
    rig.add(flash);
    rig.step(2);
    const double before = rig.read().amount(fuel);
    rig.step(12);
    const Fields fields = rig.read();
    EXPECT_NEAR((fields.amount(fuel) - before) / (def.fuel_rate * 0.36 * 0.2), 1, 0.2);
    EXPECT_EQ(fields.amount(fuel, [](vec3 place) { return place.y < 0.3F; }), 0) << "behind its triangles";
    check(brasa_destroy_gas(rig.context(), gas));
    unlit.cooling = 1000;
    rig.add(unlit);
    rig.step(2);
    EXPECT_EQ(status(sheet).burning, 0);
    EXPECT_GT(status(sheet).burnt, 0);
}

INSTANTIATE_TEST_SUITE_P(Storages, Burning, both_storages, storage_name);

/// A post in a real fire, which a match lights at its foot.
class Post : public testing::Test {
protected:
    static brasa_collider build(Rig& in, bool has_fuel = true) {
        in.change_world([](brasa_world_def& world) { world.max_step = 1.0F / 30; });
        in.add(box_gas({16, 16, 16}, 0.05F));
        brasa_emitter_def match = burner({0.1, 0.1, 0}, 0.1F);
        match.stop = 0.3F;
        in.add(match);
        brasa_collider_def def = block_of_wood({0, 0.35, 0}, {0.1, 0.6, 0.1}, 20);
        def.heating_time = 0.4F;
        if (!has_fuel) def.fuel = 0;
        return in.add(def);
    }

    [[nodiscard]] brasa_burn_status status() const { return status_of(rig.context(), post); }

    Rig rig;
    brasa_collider post = build(rig);
};

TEST_F(Post, FlamesClimbItAfterTheMatchIsOutAndARestoredStateGoesOnAlike) {
    rig.step(1, 0.3F);
    const float lit = status().burning;
    EXPECT_GT(lit, 0);
    EXPECT_LT(lit, 0.3);
    Rig other;
    const brasa_collider other_post = build(other);
    copy_state(rig, other);
    for (Rig* each : {&rig, &other}) each->step(1, 1.2F);
    EXPECT_GT(status().burning, 0.6);
    EXPECT_GT(rig.read().amount(flame, [](vec3 place) { return place.y > 0.55F; }), 1e-4);
    EXPECT_EQ(status().burnt, status_of(other.context(), other_post).burnt);
    EXPECT_TRUE(same_voxels(rig.read(), other.read()));
}

TEST_F(Post, ItsStateIsRestoredWhereItHasNoFuelYet) {
    rig.step(1, 0.3F);
    Rig other;
    build(other, /*has_fuel=*/false);
    copy_state(rig, other);
    EXPECT_TRUE(same_voxels(rig.read(), other.read()));
}

TEST_F(Post, AColdJetPutsItOutAndABreezeDoesNot) {
    rig.step(1, 1);
    for (const float speed : {1.0F, 8.0F}) {
        brasa_emitter_def jet = smoker({-0.3, 0.4, 0}, 1);
        jet.shape = BRASA_SHAPE_BOX;
        put(jet.size, {0.15, 0.8, 0.5});
        put(jet.velocity, {speed, 0, 0});
        jet.stop = 0.6F;
        rig.add(jet);
        rig.step(1, 0.9F);
        EXPECT_EQ(status().burning > 0, speed < 5) << status().burning;
    }
    EXPECT_LT(status().burnt, 0.2);
}

TEST_F(Post, WaterPutsOutWhatItCovers) {
    rig.step(1, 1.5F);
    const float before = status().burning;
    brasa_liquid_def tank = brasa_default_liquid_def();
    put(tank.size, vec3(0.8F));
    tank.position[1] = 0.4F;
    tank.voxel_size = 0.05F;
    tank.particle_budget = 1;
    brasa_emitter_def fill = smoke_block({0, 0, 0}, {2, 0.7, 2});
    check(brasa_create_liquid(rig.context(), &tank, &fill.target));
    rig.add(fill);
    rig.step(3);
    EXPECT_NEAR(status().wet, 0.52, 0.07);
    EXPECT_LE(status().burning, 1.001 - status().wet);
    EXPECT_GT(before, 0.6);
}

class Char : public Studio {};

TEST_F(Char, BlackensOnlyWhatTheDepthShowsOfTheBurntPart) {
    brasa_gas_def gas = inert(box_gas({16, 16, 16}, 0.1F));
    gas.position[1] = gas.brightness = gas.haze = 0;
    gas.cooling = 1000;
    brasa_emitter_def heater = oven({0, 1.6, 0}, 1.6F, 1293);
    heater.stop = 0.1F;
    brasa_collider_def wall = block_of_wood({}, {1, 1.2, 0.2}, 0.03F);
    wall.heating_time = 0.01F;
    wall.fuel_rate = 0;
    brasa_emitter emitter{};
    brasa_collider collider{};
    check(brasa_create_gas(context(), &gas, &heater.target));
    check(brasa_create_emitter(context(), &heater, &emitter));
    check(brasa_create_collider(context(), &wall, &collider));
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, 0.2F)); });

    // Something else stands in front of the wall's left half.
    const Picture depth = painted([](uint32_t x, uint32_t /*y*/) { return vec4(x < side / 2 ? 2 : 3.9F); }, 1);
    const Picture white = painted([](uint32_t /*x*/, uint32_t /*y*/) { return vec4(1); });
    target.depth = depth.view();
    const Shot alone = draw();
    target.background = white.view();
    const Shot over = draw();
    EXPECT_LT(over.at(19, 9).g, 0.17);
    EXPECT_NEAR(alone.at(19, 9).a, 1 - over.at(19, 9).g, 2e-3);
    for (const auto& [x, y] : {std::pair(12U, 9U), {19, 24}, {28, 9}}) EXPECT_EQ(over.at(x, y).g, 1) << x << ", " << y;

    target.width = target.height = side;
    target.colour = target.background;
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_render(context(), commands, &camera, &target)); });
    EXPECT_LT(over.largest_difference({side, white.read()}), 2e-3) << "in place";
}

}  // namespace
}  // namespace brasa::test
