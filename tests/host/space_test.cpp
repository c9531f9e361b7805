// Origins that move, effects in a space of their own, and frames of uneven length.
#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "gas/rig.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

using glm::dmat4, glm::dvec3;

class Origin : public InEachStorage {
protected:
    /// A plume under a ball, which the host sets where it takes them to be in every frame.
    static Fields play(const std::function<vec3(Rig&)>& half_way) {
        Rig rig;
        brasa_gas_def gas = air(glm::ivec3(16, 32, 16), 0.0625F);
        gas.buoyancy = 1;
        rig.add(gas);
        brasa_emitter_def fire = burner({0, 0.25F, 0}, 0.2F);
        fire.noise = 0;
        const brasa_emitter emitter = rig.add(fire);
        brasa_collider_def ball = brasa_default_collider_def();
        put(ball.position, {0.05F, 0.7F, 0});
        ball.radius = 0.15F;
        rig.add(ball);
        rig.play(10);
        const vec3 moved = half_way(rig);
        rig.play(5);
        put(fire.position, vec3(0, 0.25F, 0) + moved);
        check(brasa_set_emitter(rig.context(), emitter, &fire));
        rig.play(5);
        Fields fields = rig.read();
        fields.snapshot.origin -= dvec3(moved);
        return fields;
    }
};

TEST_P(Origin, MovingItLeavesTheFireAsItWouldHaveBeen) {
    const Fields still = play([](Rig&) { return vec3(0); });
    const Fields floated = play([](Rig& rig) {
        check(brasa_move_origin(rig.context(), glm::value_ptr(dvec3(100.3, -7, 0))));
        return vec3(-100.3F, 7, 0);
    });
    const Fields rebased = play([](Rig& rig) {
        const brasa_space space{.struct_size = sizeof space, .origin = {0, 0, 40}};
        check(brasa_set_space(rig.context(), &space));
        return vec3(0, 0, -40);
    });
    ASSERT_GT(still.centroid(smoke).y, 0.35);
    for (const Fields* moved : {&floated, &rebased}) {
        EXPECT_NEAR(moved->amount(smoke) / still.amount(smoke), 1, 0.003);
        EXPECT_LT(glm::distance(moved->centroid(smoke), still.centroid(smoke)), 0.002);
    }
}

INSTANTIATE_TEST_SUITE_P(Space, Origin, both_storages, storage_name);

TEST(Space, TheFloorOfALaterGasMovesWithTheOrigin) {
    Rig rig;
    const brasa_space space{.struct_size = sizeof space, .origin = {0, 20, 0}};
    check(brasa_set_space(rig.context(), &space));
    brasa_gas_def air = inert(unbounded_gas(0.0625F));
    air.walls = BRASA_WALL_NEG_Y;
    rig.add(air);
    rig.add(smoke_block({0, -20, 0}, vec3(0.5F)));
    rig.play(1);
    EXPECT_NEAR(rig.read().amount(smoke), 0.125 / 2, 0.003);
}

TEST(Space, EachConventionPutsTheHostsUpOnYAndKeepsAnEntityUpright) {
    const Rig rig;
    const std::array<vec3, 4> wanted{{{1, 2, 3}, {1, 2, -3}, {1, 3, -2}, {1, 3, 2}}};
    for (int32_t axes = 0; axes < 4; ++axes) {
        const brasa_space space{sizeof space, axes, 0.01, {1e7, 0, 0}};
        check(brasa_set_space(rig.context(), &space));
        brasa_emitter_def def = burner({0, 0.5F, 0}, 0.1F);
        const dmat4 entity = glm::scale(glm::translate(dmat4(1), {1e7 + 100, 200, 300}), dvec3(2));
        check(brasa_place_def(rig.context(), BRASA_KIND_EMITTER, &def, glm::value_ptr(entity)));
        EXPECT_LT(glm::distance(glm::make_vec3(def.position), wanted[axes] + vec3(0, 1, 0)), 1e-6) << axes;
        EXPECT_LT(glm::length(glm::make_vec3(def.rotation)), 1e-6);
        EXPECT_FLOAT_EQ(def.radius, 0.2F);
    }
}

TEST(Space, ABadTransformIsRefusedAndChangesNothing) {
    const Rig rig;
    for (const dvec3 scale : {dvec3(-1, 1, 1), dvec3(1, 2, 1), dvec3(0), dvec3(NAN)}) {
        brasa_emitter_def def = burner({0, 0.5F, 0}, 0.1F);
        EXPECT_EQ(brasa_place_def(rig.context(), BRASA_KIND_EMITTER, &def, glm::value_ptr(glm::scale(dmat4(1), scale))),
                  BRASA_ERROR_ARGUMENT);
        EXPECT_THAT(brasa_last_error(), testing::HasSubstr("the transform"));
        EXPECT_EQ(def.position[1], 0.5F);
    }
}

TEST(OwnSpace, GasGoesAlongRisesAgainstTheWorldsGravityAndMeetsOnlyItsOwnObjects) {
    Rig rig;
    brasa_gas_def air = inert(box_gas(glm::ivec3(32), 0.04F));
    air.buoyancy = 1;
    const brasa_gas gas = rig.add(air);
    constexpr vec3 middle(0, 0.64F, 0);
    brasa_emitter_def puff = smoker(middle, 0.15F);
    puff.target = gas;
    puff.once = 1;
    puff.temperature = 600;
    rig.add(puff);
    rig.add(smoke_block(middle, vec3(2)));
    brasa_probe_def sensor = brasa_default_probe_def();
    put(sensor.position, middle);
    put(sensor.size, vec3(2));
    const brasa_probe in_world = rig.add(sensor);
    sensor.target = gas;
    const brasa_probe on_board = rig.add(sensor);

    // It lies on its side, so that the world's up is its +x, and travels at 50 m/s.
    rig.play(12, [&](float time) {
        const dmat4 train = glm::rotate(glm::translate(dmat4(1), {0, 0, 50 * time}), glm::radians(90.0), {0, 0, 1});
        check(brasa_set_gas_transform(rig.context(), gas, glm::value_ptr(train)));
    });
    const Fields fields = rig.read();
    const vec3 risen = fields.centroid(smoke) - middle;
    EXPECT_GT(risen.x, 0.05) << "an ideal ball would rise 0.1 m";
    EXPECT_LT(std::abs(risen.y) + std::abs(risen.z), 0.005);
    EXPECT_NEAR(fields.amount(smoke) / (4.19 * 0.15 * 0.15 * 0.15), 1, 0.15);

    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_probe(rig.context(), commands)); });
    check(brasa_begin_frame(rig.context()));
    brasa_reading reading{.struct_size = sizeof reading};
    check(brasa_read_probe(rig.context(), on_board, &reading));
    EXPECT_NEAR(reading.total_smoke / fields.amount(smoke), 1, 0.01);
    check(brasa_read_probe(rig.context(), in_world, &reading));
    EXPECT_EQ(reading.total_smoke, 0) << "the train has left";

    brasa_reading own{.struct_size = sizeof own};
    check(brasa_read_probe(rig.context(), on_board, &own));
    const dmat4 larger =
        glm::scale(glm::rotate(glm::translate(dmat4(1), {7, 0, 0}), glm::radians(90.0), {0, 0, 1}), glm::dvec3(2));
    check(brasa_set_gas_transform(rig.context(), gas, glm::value_ptr(larger)));
    sensor.target = {};
    put(sensor.position, vec3(larger * glm::dvec4(middle, 1)));
    put(sensor.size, vec3(4));
    check(brasa_set_probe(rig.context(), in_world, &sensor));
    device().run([&](VkCommandBuffer commands) { check(brasa_cmd_probe(rig.context(), commands)); });
    check(brasa_begin_frame(rig.context()));
    check(brasa_read_probe(rig.context(), in_world, &reading));
    EXPECT_NEAR(reading.total_smoke / own.total_smoke, 8, 0.01) << "a probe in the world reads it as it is drawn";
    EXPECT_NEAR(reading.velocity[1], 2 * own.velocity[0], 1e-5);
}

TEST(Frames, ALateOneCostsNoMoreAndAHitchIsCappedWithNoTrail) {
    int steps = 0;
    Rig rig(true, [&](const char* pass) { steps += std::string_view(pass) == "predict_velocity" ? 1 : 0; });
    rig.add(inert(box_gas(glm::ivec3(64, 16, 16), 0.0625F)));
    brasa_emitter_def walker = smoker({-1.5F, 0.5F, 0}, 0.15F);
    walker.inherit_velocity = 0;
    const brasa_emitter emitter = rig.add(walker);
    const auto steps_in = [&](float seconds) {
        steps = 0;
        device().run(
            [&](VkCommandBuffer commands) { check(brasa_cmd_step_frame(rig.context(), commands, seconds, 3)); });
        return steps;
    };
    EXPECT_EQ(steps_in(0.0168F), 1);
    EXPECT_EQ(steps_in(0.0205F), 1);
    EXPECT_EQ(steps_in(0.034F), 2);
    EXPECT_NEAR(rig.status().age, 0.0168 + 0.0205 + 0.034, 1e-6);

    walker.position[0] = 1.5F;
    check(brasa_set_emitter(rig.context(), emitter, &walker));
    EXPECT_EQ(steps_in(0.5F), 3);
    EXPECT_NEAR(rig.status().age, 0.0713 + 3 * 1.25 / 60, 1e-5);
    const Fields fields = rig.read();
    EXPECT_EQ(fields.amount(smoke, [](vec3 at) { return std::abs(at.x) < 0.8F; }), 0);
    EXPECT_GT(fields.scalars_at({1.4F, 0.5F, 0}).z, 0.05);
    device().run([&](VkCommandBuffer commands) {
        EXPECT_EQ(brasa_cmd_step_frame(rig.context(), commands, 0.1F, 0), BRASA_ERROR_ARGUMENT);
    });
}

}  // namespace
}  // namespace brasa::test
