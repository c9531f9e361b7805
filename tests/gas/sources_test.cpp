// Emitters and forces.
#include <numbers>

#include "gas/rig.hpp"
#include "host/shader_compiler.hpp"

namespace brasa::test {
namespace {

constexpr double pi = std::numbers::pi;
constexpr float voxel = 0.04F;
constexpr vec3 middle{0, 0.64, 0};

class Sources : public InEachStorage {
protected:
    static brasa_gas_def room() { return air({32, 32, 32}, voxel); }

    static Fields filled(brasa_emitter_def def) {
        Rig rig;
        brasa_gas_def gas = room();
        gas.detail = 2;
        rig.add(gas);
        def.once = 1;
        rig.add(def);
        rig.step();
        return rig.read();
    }

    /// After a tenth of a second in still air, all of whose bricks are live.
    static Fields forced(const brasa_force_def& force, vec3 wind = {}) {
        Rig rig;
        brasa_gas_def gas = room();
        put(gas.wind, wind);
        rig.add(gas);
        rig.add(smoke_block(middle, vec3(2)));
        rig.add(force);
        rig.step(6);
        return rig.read();
    }

    static brasa_emitter_def shaded(Rig& rig, const std::string& body) {
        const auto code =
            host::compile_emitter("void emit(inout Voxel voxel, float time, float dt) {" + body + "}", "test", {});
        brasa_emitter_def def = smoker(middle, 1);
        def.shape = BRASA_SHAPE_SHADER;
        put(def.size, vec3(0.8F));
        check(brasa_create_shader(rig.context(), code.data(), code.size(), &def.shader));
        return def;
    }
};
INSTANTIATE_TEST_SUITE_P(Storages, Sources, both_storages, storage_name);

TEST_P(Sources, ShapesHoldTheirVolumes) {
    brasa_emitter_def def = smoker(middle, 0.2F);
    def.height = 0.45F;
    put(def.size, {0.5, 0.3, 0.2});
    put(def.rotation, {20, 35, -50});
    const double ball = 4 * pi / 3 * 0.008;
    const std::array<std::pair<brasa_shape, double>, 5> volumes{{{BRASA_SHAPE_SPHERE, ball},
                                                                 {BRASA_SHAPE_BOX, 0.5 * 0.3 * 0.2},
                                                                 {BRASA_SHAPE_PLANE, 0.52 * 0.02 * 0.2},
                                                                 {BRASA_SHAPE_CONE, pi * 0.04 * 0.45 / 3},
                                                                 {BRASA_SHAPE_CAPSULE, ball + pi * 0.04 * 0.45}}};
    for (const auto& [shape, volume] : volumes) {
        def.shape = shape;
        EXPECT_NEAR(filled(def).amount(smoke) / volume, 1, 0.05) << shape;
    }
}

TEST_P(Sources, RotationTurnsAboutXThenYThenZ) {
    brasa_emitter_def def = smoker(middle, 0.15F);
    def.shape = BRASA_SHAPE_CONE;
    def.height = 0.4F;
    // +Y goes to +Z, and that to +X. A cone's centroid is three quarters of the way along.
    put(def.rotation, {90, 90, 0});
    EXPECT_LT(glm::distance(filled(def).centroid(smoke), middle + vec3(0.3, 0, 0)), 0.01F);
}

TEST_P(Sources, SoftEdgesAndNoiseThinTheEmission) {
    brasa_emitter_def def = smoker(middle, 0.3F);
    const double even = filled(def).amount(smoke);
    def.softness = 0.3F;
    const Fields soft = filled(def);
    EXPECT_NEAR(soft.scalars_at(middle + vec3(0.11, 0, 0))[smoke], 1, 0.01);
    EXPECT_NEAR(soft.scalars_at(middle + vec3(0.29, 0, 0))[smoke], 0.55, 0.03);
    EXPECT_EQ(soft.scalars_at(middle + vec3(0.47, 0, 0))[smoke], 0);
    def.softness = 0;
    def.noise = 1;
    const Fields patchy = filled(def);
    EXPECT_NEAR(patchy.amount(smoke) / even, 0.5, 0.1);
    EXPECT_NEAR(patchy.peak(smoke), 1, 0.01);
}

TEST_P(Sources, EmittersActFromStartToStop) {
    Rig rig;
    rig.add(room());
    brasa_emitter_def def = smoker(middle, 0.2F);
    def.rate = 10;
    def.start = 0.055F;
    def.stop = 0.125F;
    rig.add(def);
    rig.step(3);
    EXPECT_EQ(rig.read().amount(smoke), 0);
    rig.step(8);
    EXPECT_NEAR(rig.read().scalars_at(middle)[smoke], 1 - std::exp(-10 * 0.07), 0.005);
}

TEST_P(Sources, AJetBlowsAlongItsOwnAxis) {
    Rig rig;
    rig.add(room());
    brasa_emitter_def def = smoker(middle, 0.15F);
    put(def.velocity, {0, 2, 0});
    put(def.rotation, {0, 0, -90});
    rig.add(def);
    rig.step(10);
    EXPECT_LT(glm::distance(rig.read().velocity_at(middle), vec3(2, 0, 0)), 0.4F);
}

TEST_P(Sources, AFastEmitterLeavesAnEvenTrailAndPassesOnItsVelocity) {
    for (const float inherited : {0.0F, 1.0F}) {
        Rig rig;
        rig.add(air({64, 16, 16}, voxel));
        brasa_emitter_def def = smoker({-1.2, 0.32, 0}, 0.08F);
        def.inherit_velocity = inherited;
        if (inherited == 0) def.rate = 8;  // so that the trail is not saturated
        const brasa_emitter emitter = rig.add(def);
        // Three of its own widths in each step.
        rig.step(5, step_seconds, [&](float time) {
            def.position[0] = -1.2F + 28.8F * time;
            check(brasa_set_emitter(rig.context(), emitter, &def));
        });
        const Fields fields = rig.read();
        if (inherited > 0) {
            EXPECT_GT(fields.velocity_at({0.9, 0.32, 0}).x, 5);
            continue;
        }
        EXPECT_EQ(fields.top_speed(), 0);
        // Each point of the axis gets as much as gas that rises through the still emitter at 1.5 m/s.
        const double expected = 1 - std::exp(-def.rate * 0.15 / 1.5);
        for (int i = -25; i <= 25; ++i) {
            EXPECT_NEAR(fields.scalars_at({voxel * (static_cast<float>(i) + 0.5F), 0.33, 0.01})[smoke] / expected, 1,
                        0.15)
                << i;
        }
    }
}

TEST_P(Sources, ATargetedEmitterFeedsOneGas) {
    Rig rig;
    const brasa_gas other = rig.add(air({16, 16, 16}, 0.08F));
    brasa_emitter_def def = smoker(middle, 0.2F);
    def.target = rig.add(air({16, 16, 16}, 0.08F));
    rig.add(def);
    rig.step(2);
    EXPECT_GT(rig.read(def.target).amount(smoke), 0.02);
    EXPECT_EQ(rig.read(other).amount(smoke), 0);
}

TEST_P(Sources, AMeshEmitsFromItsSurfaceAndFollowsItsVertices) {
    Rig rig;
    rig.add(room());
    std::vector<vec3> corners{{-0.4, 0, -0.4}, {0.4, 0, -0.4}, {-0.4, 0, 0.4}};
    brasa_emitter_def def = smoker({0, 0.2, 0}, 1);
    def.shape = BRASA_SHAPE_MESH;
    def.mesh = rig.add_mesh(corners, {0, 1, 2});
    def.rate = 1e4;
    def.inherit_velocity = 0;
    rig.add(def);
    rig.step();
    EXPECT_NEAR(rig.read().scalars_at({-0.2, 0.21, -0.2})[smoke], 1, 0.01);
    EXPECT_EQ(rig.read().amount(smoke, [](vec3 p) { return p.x + p.z > 0.1F || std::abs(p.y - 0.2F) > 0.07F; }), 0);

    for (vec3& corner : corners) corner.y = 0.6F;
    check(brasa_set_mesh_positions(rig.context(), def.mesh, &corners[0].x, 3));
    rig.step();
    const Fields swept = rig.read();
    for (int i = 0; i < 15; ++i)
        EXPECT_GT(swept.scalars_at({-0.2, 0.21F + voxel * static_cast<float>(i), -0.2})[smoke], 0.9F);
    EXPECT_EQ(swept.scalars_at({-0.2, 0.9, -0.2})[smoke], 0);
}

TEST_P(Sources, AShaderGetsItsPlaceTimeAndParameters) {
    Rig rig;
    rig.add(room());
    brasa_emitter_def def = shaded(rig, R"(
        voxel.smoke += brasa_parameter(5) * dt;
        voxel.fuel = time;
        voxel.temperature = 400.0 + 100.0 * voxel.local.x + 50.0 * voxel.position.y;)");
    def.parameters[5] = 3;
    put(def.rotation, {0, 90, 0});
    rig.add(def);
    rig.step(6);
    const Fields fields = rig.read();
    const vec4 scalars = fields.scalars_at({0.1, 0.5, -0.22});
    EXPECT_NEAR(scalars[smoke], 0.3, 0.003);
    EXPECT_NEAR(scalars[fuel], 0.1, 0.001);
    EXPECT_NEAR(293 + 1000 * scalars[heat], 400 + 22 + 25, 1);
    EXPECT_NEAR(fields.amount(smoke), 0.3 * 0.512, 0.003);
}

TEST_P(Sources, AFastShaderLeavesNoGaps) {
    Rig rig;
    rig.add(room());
    brasa_emitter_def def = shaded(rig, "if (length(voxel.local) < 0.06) voxel.smoke = 1.0;");
    def.position[0] = -0.5F;
    const brasa_emitter emitter = rig.add(def);
    rig.step(2, step_seconds, [&](float time) {
        def.position[0] = -0.5F + 30 * time;
        check(brasa_set_emitter(rig.context(), emitter, &def));
    });
    const Fields fields = rig.read();
    for (int i = -12; i < 12; ++i)
        EXPECT_EQ(fields.scalars_at(middle + vec3(voxel * static_cast<float>(i) + 0.02F, 0.01, 0.01))[smoke], 1) << i;
}

TEST_P(Sources, AShaderSetsVelocity) {
    Rig rig;
    rig.add(room());
    rig.add(shaded(rig, "if (length(voxel.local) < 0.35) voxel.velocity = cross(vec3(0, 0, 3), voxel.local);"));
    rig.step(2);
    EXPECT_NEAR(rig.read().velocity_at(middle + vec3(0.14, 0, 0)).y, 3 * 0.14, 0.02);
}

TEST_P(Sources, AShaderThatWritesNanPoisonsNothing) {
    Rig rig;
    rig.add(room());
    rig.add(shaded(rig, R"(
        float nan = uintBitsToFloat(floatBitsToUint(brasa_parameter(0)) | 0x7fc00000u);
        float infinity = uintBitsToFloat(floatBitsToUint(brasa_parameter(0)) | 0x7f800000u);
        if (voxel.local.x < 0.0) voxel.smoke = nan; else voxel.smoke = 1.0;
        voxel.fuel = infinity;
        voxel.temperature = -1e30;
        voxel.velocity = vec3(nan, -infinity, infinity - infinity * brasa_parameter(1));)"));
    rig.step(4);
    const Fields fields = rig.read();
    EXPECT_EQ(fields.top_speed(), 0);
    EXPECT_EQ(fields.peak(fuel), 0);
    EXPECT_NEAR(fields.amount(smoke), 0.256, 0.003);
}

brasa_force_def force_of(brasa_force_type type, float strength) {
    brasa_force_def def = brasa_default_force_def();
    def.type = type;
    def.strength = strength;
    put(def.position, middle);
    return def;
}

TEST_P(Sources, WindAndDragPullAtTheirRate) {
    brasa_force_def wind = force_of(BRASA_FORCE_WIND, 5);
    put(wind.velocity, {0, 0, 0.4});
    EXPECT_NEAR(forced(wind).velocity_at(middle).z, 0.4 * (1 - std::exp(-0.5)), 0.01);
    EXPECT_NEAR(forced(force_of(BRASA_FORCE_DRAG, 5), {0.4, 0, 0}).velocity_at(middle).x, 0.4 * std::exp(-0.5), 0.015);
}

TEST_P(Sources, AVortexTurnsWithinItsShapeAndFalloff) {
    brasa_force_def vortex = force_of(BRASA_FORCE_VORTEX, 1);
    vortex.shape = BRASA_SHAPE_SPHERE;
    vortex.radius = 0.24F;
    vortex.falloff = 0.2F;
    const Fields fields = forced(vortex);
    const auto swirl_at = [&](float radius) { return -fields.velocity_at(middle + vec3(radius, 0.01, 0.01)).z; };
    EXPECT_NEAR(swirl_at(0.14F), 0.1, 0.01);
    EXPECT_NEAR(swirl_at(0.34F), 0.05, 0.01);
    EXPECT_NEAR(swirl_at(0.54F), 0, 0.005);
}

// Air cannot be compressed, so a push that is the same all round does nothing. One on a single side does.
TEST_P(Sources, ARadialForcePushesGasAway) {
    Rig rig;
    rig.add(room());
    rig.add(smoke_block(middle + vec3(0.3, 0, 0), vec3(0.24F)));
    brasa_force_def radial = force_of(BRASA_FORCE_RADIAL, 6);
    rig.add(radial);
    rig.step(7);
    EXPECT_NEAR(rig.read().velocity_at(middle + vec3(0.32, 0, 0)).x, 6 * 0.1 * 2 / 3, 0.1);
}

TEST_P(Sources, TurbulenceStirsAndLosesLittleToTheProjection) {
    brasa_force_def turbulence = force_of(BRASA_FORCE_TURBULENCE, 1);
    turbulence.noise_speed = 0;
    const double rms_speed = std::sqrt(2 * forced(turbulence).kinetic_energy() / std::pow(32 * voxel, 3));
    EXPECT_NEAR(rms_speed, 0.1, 0.025);
}

}  // namespace
}  // namespace brasa::test
