// Flight, cooling and bounces, against their closed forms.
#include "particles/spray.hpp"

namespace brasa::test {
namespace {

TEST(Flight, AThrowIsAParabolaAtAnyStep) {
    for (const int steps : {1, 50}) {
        Rig rig;
        rig.change_world([](brasa_world_def& world) { world.max_step = 1; });
        const Spray spray(rig.context(), pellet({1, 2, 3}, {4, 5, 0}));
        rig.step(steps, 0.8F / static_cast<float>(steps));
        EXPECT_LT(glm::distance(place_of(spray.first()), vec3(1 + 4 * 0.8, 2 + 5 * 0.8 - gravity * 0.32, 3)), 1e-4);
        EXPECT_NEAR(spray.first().velocity[1], 5 - gravity * 0.8, 1e-4);
    }
}

TEST(Flight, DragLeadsToTheTerminalSpeed) {
    for (const double drag : {0.5, 8.0, 5000.0}) {
        Rig rig;
        brasa_particles_def def = pellet({}, {3, 0, 0});
        def.drag = static_cast<float>(drag);
        def.weight = 0.5F;
        const Spray spray(rig.context(), def);
        rig.step(60);
        const double terminal = 0.5 * gravity / drag, reached = 1 - std::exp(-drag);
        EXPECT_NEAR(spray.first().velocity[1] / -terminal, reached, 1e-3) << drag;
        EXPECT_NEAR(spray.first().position[1] / -terminal, 1 - reached / drag, 1e-3) << drag;
        EXPECT_NEAR(spray.first().position[0] * drag / 3, reached, 1e-3) << drag;
    }
}

TEST(Flight, TheyCoolByNewtonsLawAndSmallOnesFaster) {
    Rig rig;
    brasa_particles_def def = pellet({});
    def.count = 20;
    def.size_variation = 0.5F;
    def.temperature = 2000;
    def.cooling = 1.5F;
    const Spray hot(rig.context(), def);
    def.temperature = 0;
    const Spray ash(rig.context(), def);
    rig.step(30);
    ASSERT_EQ(hot.read().size(), 20);
    for (const brasa_particle& one : hot.read())
        EXPECT_NEAR(one.temperature, 293 + 1707 * std::exp(-0.75 * def.size / one.size), 0.5);
    EXPECT_EQ(ash.first().temperature, 0);
}

class FlightInGas : public InEachStorage {};

TEST_P(FlightInGas, TheyTakeTheSpeedAndWarmthOfTheGasThatTheyAreIn) {
    Rig rig;
    const brasa_gas gas = rig.add(air({16, 16, 16}, 0.1F));
    brasa_emitter_def jet = smoker({0, 0.8, 0}, 3);
    jet.temperature = 900;
    jet.rate = 1e4F;
    put(jet.velocity, {0.5, 0, 0});
    rig.add(jet);
    brasa_particles_def def = pellet({0, 0.8, 0});
    def.target = gas;
    def.weight = 0;
    def.drag = def.cooling = 100;
    const Spray inside(rig.context(), def);
    def.position[2] = 5;
    const Spray outside(rig.context(), def);
    rig.step(12);
    EXPECT_NEAR(inside.first().velocity[0], 0.5, 0.01);
    EXPECT_NEAR(inside.first().temperature, 900, 3);
    EXPECT_EQ(outside.first().velocity[0], 0);
    EXPECT_NEAR(outside.first().temperature, 293, 1);
}

TEST_P(FlightInGas, ASealedBoxKeepsThemAll) {
    Rig rig;
    brasa_particles_def def = pellet({0, 0.4, 0});
    def.target = rig.add(air({8, 8, 8}, 0.1F, BRASA_WALL_ALL));
    def.count = 500;
    def.random_speed = 40;
    def.bounce = 1;
    def.scatter = 0.5F;
    const Spray spray(rig.context(), def);
    rig.step(20);
    const Particles all = spray.read();
    ASSERT_EQ(all.size(), 500);
    for (const brasa_particle& one : all)
        ASSERT_TRUE(glm::all(glm::lessThan(glm::abs(place_of(one) - vec3(0, 0.4, 0)), vec3(0.4F))));
    // Evenly through the box.
    EXPECT_NEAR(mean_of(all, [](const auto& one) { return std::abs(one.position[0]); }), 0.2, 0.02);
}

INSTANTIATE_TEST_SUITE_P(Storages, FlightInGas, both_storages, storage_name);

/// Its top is at height 0.
brasa_collider_def ground(Rig& rig, brasa_shape shape) {
    brasa_collider_def def = brasa_default_collider_def();
    def.shape = shape;
    def.radius = 50;
    put(def.size, {40, 2, 40});
    if (shape == BRASA_SHAPE_SPHERE) def.position[1] = -def.radius;
    if (shape == BRASA_SHAPE_BOX) def.position[1] = -1;
    if (shape == BRASA_SHAPE_MESH)
        def.mesh = rig.add_mesh({{-20, 0, -20}, {20, 0, -20}, {20, 0, 20}, {-20, 0, 20}}, {0, 1, 2, 0, 2, 3});
    return def;
}

class Bounces : public testing::TestWithParam<brasa_shape> {};

TEST_P(Bounces, RiseToTheSquareOfTheShareThatIsKeptAndEndAtRest) {
    Rig rig;
    rig.add(ground(rig, GetParam()));
    brasa_particles_def def = pellet({0, 1, 0});
    def.bounce = 0.6F;
    const Spray spray(rig.context(), def);
    rig.step(36);
    const brasa_particle rising = spray.first();
    EXPECT_NEAR(rising.position[1] + rising.velocity[1] * rising.velocity[1] / (2 * gravity), 0.36, 0.004);
    rig.step(150);
    EXPECT_NEAR(spray.first().position[1], def.size / 2, 1e-4);
    EXPECT_LT(glm::length(velocity_of(spray.first())), 1e-3);
}

TEST_P(Bounces, NothingIsTooFastToBeStopped) {
    Rig rig;
    rig.add(ground(rig, GetParam()));
    brasa_particles_def def = pellet({0, 1, 0}, {0, -600, 0});
    def.count = 2000;
    def.random_speed = 300;
    def.weight = 0;
    def.scatter = 1;
    const Spray spray(rig.context(), def);
    rig.step(1);
    ASSERT_EQ(spray.read().size(), 2000);
    for (const brasa_particle& one : spray.read()) ASSERT_GT(one.position[1], -0.1);
    // Scatter turns them, and takes no speed. The mean speed in a ball around v is v + r^2 / 5v.
    EXPECT_NEAR(mean_of(spray.read(), [](const auto& one) { return glm::length(velocity_of(one)); }), 0.4 * 630, 4);
}

TEST_P(Bounces, ASurfaceThatMovesHitsLikeABat) {
    Rig rig;
    brasa_collider_def bat = ground(rig, GetParam());
    const brasa_collider handle = rig.add(bat);
    brasa_particles_def def = pellet({0, 0.33, 0});
    def.weight = 0;
    def.bounce = 0.5F;
    const Spray spray(rig.context(), def);
    rig.step(6, step_seconds, [&, start = bat.position[1]](float time) {
        bat.position[1] = start + 6 * time;
        check(brasa_set_collider(rig.context(), handle, &bat));
    });
    EXPECT_NEAR(spray.first().velocity[1], 9, 0.01);
    EXPECT_NEAR(spray.first().position[1], 0.33 + 9 * (0.1 - (0.33 - def.size / 2) / 6), 0.002);
}

INSTANTIATE_TEST_SUITE_P(Shapes, Bounces,
                         testing::Values(BRASA_SHAPE_SPHERE, BRASA_SHAPE_BOX, BRASA_SHAPE_PLANE, BRASA_SHAPE_MESH));

TEST(Sliding, FollowsCoulombsLaw) {
    for (const double degrees : {20.0, 50.0}) {
        Rig rig;
        brasa_collider_def slope = ground(rig, BRASA_SHAPE_PLANE);
        slope.rotation[2] = static_cast<float>(degrees);
        rig.add(slope);
        const double angle = glm::radians(degrees);
        const Spray spray(rig.context(), pellet(0.0015F * vec3(-std::sin(angle), std::cos(angle), 0)));
        rig.step(30);
        EXPECT_NEAR(glm::length(velocity_of(spray.first())),
                    0.5 * gravity * std::max(std::sin(angle) - 0.6 * std::cos(angle), 0.0), 0.02);
    }
}

TEST(Colliders, OfAnotherGasOrWhenSwitchedOffLetThemThrough) {
    Rig rig;
    brasa_collider_def plate = ground(rig, BRASA_SHAPE_PLANE);
    plate.target = rig.add(inert(box_gas({8, 8, 8}, 0.1F)));
    rig.add(plate);
    brasa_particles_def def = pellet({0, 0.1, 0}, {0, -5, 0});
    const Spray lone(rig.context(), def);
    def.target = plate.target;
    const Spray own(rig.context(), def);
    def.collides = 0;
    const Spray ghost(rig.context(), def);
    rig.step(4);
    EXPECT_LT(lone.first().position[1], 0);
    EXPECT_GT(own.first().position[1], 0);
    EXPECT_LT(ghost.first().position[1], 0);
}

}  // namespace
}  // namespace brasa::test
