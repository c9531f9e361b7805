// How many are born, when and where; and the trails that they leave.
#include "particles/spray.hpp"

namespace brasa::test {
namespace {

brasa_particles_def stream(float rate, float life) {
    brasa_particles_def def = pellet({}, {1, 0, 0});
    def.count = 0;
    def.weight = 0;
    def.rate = rate;
    def.life = life;
    return def;
}

TEST(Births, TheNumberAliveIsTheRateTimesTheMeanLife) {
    Rig rig;
    brasa_particles_def def = stream(20000, 0.5F);
    def.life_variation = 0.6F;
    const Spray spray(rig.context(), def);
    rig.step(90);
    EXPECT_NEAR(static_cast<double>(spray.read().size()), 10000, 150);
}

TEST(Births, AStreamIsEvenWithinEachStepAndBehindAMovingShape) {
    Rig rig;
    brasa_particles_def def = stream(700, 1);
    def.inherit_velocity = 0;
    def.start = 0.01F;
    def.stop = 0.151F;
    Spray spray(rig.context(), def);
    rig.step(12, step_seconds, [&](float time) {
        spray.def.position[2] = 30 * time;
        spray.send();
    });
    const Particles all = spray.read();
    ASSERT_EQ(all.size(), 98);
    for (const brasa_particle& one : all) {
        const double born = 0.01 + (one.id + 1) / 700.0;
        ASSERT_LT(glm::distance(place_of(one), vec3(0.2 - born, 0, 30 * born)), 1e-4) << one.id;
    }
}

TEST(Births, RaisingTheRateKeepsThoseInFlightAndACapacityKeepsTheNewest) {
    Rig rig;
    Spray spray(rig.context(), stream(600, 0.2F));
    rig.step(17);
    spray.def.rate = 6000;
    spray.send();
    rig.step(6);
    Particles all = spray.read();
    EXPECT_NEAR(static_cast<double>(all.size()), 60 + 600, 2);
    EXPECT_EQ(all.back().id - all.front().id + 1, all.size());
    const uint32_t last = all.back().id;
    spray.def.capacity = 50;
    spray.send();
    rig.step(1);
    all = spray.read();
    ASSERT_EQ(all.size(), 50);
    EXPECT_NEAR(all.back().id, last + 100, 1);
    EXPECT_NEAR(all.front().age, 49.5 / 6000, 1e-4);
}

TEST(Births, FillEachShapeEvenly) {
    struct Known {
        brasa_shape shape;
        double across, height, height_squared;  ///< the means of x^2, y and y^2
    };
    // A radius of 1, a height of 2, and sides of 1, 2 and 3.
    for (const Known known : {Known{BRASA_SHAPE_SPHERE, 0.2, 0, 0.2},
                              {BRASA_SHAPE_BOX, 1.0 / 12, 0, 1.0 / 3},
                              {BRASA_SHAPE_PLANE, 1.0 / 12, 0, 0},
                              {BRASA_SHAPE_CONE, 0.15, 1.5, 2.4},
                              {BRASA_SHAPE_CAPSULE, 0.23, 0, 0.98}}) {
        Rig rig;
        brasa_particles_def def = pellet({});
        def.shape = known.shape;
        def.radius = 1;
        def.height = 2;
        put(def.sides, {1, 2, 3});
        def.count = 40000;
        def.weight = 0;
        const Spray spray(rig.context(), def);
        rig.step();
        const Particles all = spray.read();
        EXPECT_NEAR(mean_of(all, [](const auto& one) { return one.position[0] * one.position[0]; }), known.across,
                    0.004)
            << known.shape;
        EXPECT_NEAR(mean_of(all, [](const auto& one) { return one.position[1]; }), known.height, 0.02) << known.shape;
        EXPECT_NEAR(mean_of(all, [](const auto& one) { return one.position[1] * one.position[1]; }),
                    known.height_squared, 0.02)
            << known.shape;
    }
}

TEST(Births, AMillionFlyAtOnce) {
    Rig rig;
    brasa_particles_def def = pellet({});
    def.count = 1'000'000;
    def.random_speed = 2;
    const Spray spray(rig.context(), def);
    rig.step(2);
    const Particles all = spray.read();
    ASSERT_EQ(all.size(), 1'000'000);
    EXPECT_NEAR(mean_of(all, [](const auto& one) { return one.velocity[1]; }), -2 * step_seconds * gravity, 0.003);
}

class InFire : public InEachStorage {};

TEST_P(InFire, BirthsFollowTheFlameAndKeepTheirRate) {
    Rig rig;
    brasa_gas_def gas = air({48, 16, 16}, 0.05F);
    gas.burn_rate = 1;
    gas.expansion = 0;
    brasa_particles_def def = stream(120000, 1);
    def.target = rig.add(gas);
    def.from_fire = 1;
    put(def.velocity, vec3(0));
    const Spray spray(rig.context(), def);
    rig.step();
    EXPECT_TRUE(spray.read().empty()) << "nothing burns yet";
    rig.add(burner({-0.7, 0.4, 0}, 0.15F));
    rig.add(burner({0.7, 0.4, 0}, 0.25F));
    rig.step();
    const Particles all = spray.read();
    const Fields fields = rig.read();
    EXPECT_NEAR(static_cast<double>(all.size()), 2000, 1);
    const double left = fields.amount(flame, [](vec3 place) { return place.x < 0; }) / fields.amount(flame);
    EXPECT_NEAR(mean_of(all, [](const auto& one) { return one.position[0] < 0 ? 1 : 0; }), left, 0.035);
    for (const brasa_particle& one : all)
        ASSERT_LT(glm::distance(place_of(one), vec3(std::copysign(0.7, one.position[0]), 0.4, 0)), 0.36);
}

INSTANTIATE_TEST_SUITE_P(Storages, InFire, both_storages, storage_name);

TEST(Trails, AreUnbrokenTubesFarFromAnyEmitterAtAnySpeed) {
    for (const auto& [steps, detail] : {std::pair(12, 1), std::pair(3, 2)}) {
        Rig rig;
        brasa_gas_def gas = inert(unbounded_gas(0.05F));
        gas.detail = detail;
        const vec3 way = glm::normalize(vec3(1, 0.3, 0.2)), start(7, 3, -2);
        brasa_particles_def def = pellet(start, way * (4 / step_seconds / static_cast<float>(steps)));
        def.target = rig.add(gas);
        def.weight = def.trail_heat = 0;
        def.life = 1000;
        def.trail_smoke = 2;
        def.trail_radius = 0.1F;
        const Spray spray(rig.context(), def);
        rig.step(steps);
        const Fields fields = rig.read();
        for (int i = 0; i <= 80; ++i)
            ASSERT_NEAR(fields.scalars_at(start + way * (0.05F * static_cast<float>(i)))[smoke], 2, 0.02) << i;
        const double capsule = glm::pi<double>() * 0.01 * (4 + 0.4 / 3);
        EXPECT_NEAR(fields.amount(smoke) / (2 * capsule), 1, 0.04) << steps;
    }
}

TEST(Trails, OfFuelBurnOnlyBehindAHotParticle) {
    for (const float kelvin : {400.0F, 2000.0F}) {
        Rig rig;
        brasa_particles_def def = pellet({-0.3, 0.4, 0}, {6, 0, 0});
        def.target = rig.add(box_gas({16, 16, 16}, 0.05F));
        def.temperature = kelvin;
        def.trail_fuel = 1;
        def.trail_radius = 0.08F;
        const Spray spray(rig.context(), def);
        rig.step(6);
        EXPECT_GT(rig.read().peak(fuel), 0.9);
        EXPECT_EQ(rig.read().amount(smoke) > 1e-5, kelvin > 1000);
    }
}

}  // namespace
}  // namespace brasa::test
