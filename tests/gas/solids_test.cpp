// Colliders: what they stop, and how they push.
#include <glm/gtc/quaternion.hpp>

#include "formats/model/model.hpp"
#include "gas/rig.hpp"
#include "support/files.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.04F;
constexpr vec3 middle{0, 0.48, 0};

enum class Wall : uint8_t { box, plane, mesh };

class Solids : public InEachStorage {
protected:
    /// A level sheet, far wider than any box here, and at most a tenth of a voxel thick.
    static brasa_collider_def sheet(Rig& rig, Wall kind, vec3 position) {
        brasa_collider_def def = brasa_default_collider_def();
        def.shape = kind == Wall::box ? BRASA_SHAPE_BOX : BRASA_SHAPE_PLANE;
        put(def.position, position);
        put(def.size, {4, voxel / 10, 4});
        if (kind == Wall::mesh) {
            def.shape = BRASA_SHAPE_MESH;
            def.mesh = rig.add_mesh({{-2, 0, -2}, {2, 0, -2}, {2, 0, 2}, {-2, 0, 2}, {0.02, 0, 0.02}},
                                    {0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4});
        }
        return def;
    }

    /// The share of a hot jet's smoke that ends up past a sheet through `middle`.
    static double crossing_share(Wall kind, vec3 degrees, int32_t detail, bool enabled = true) {
        Rig rig;
        brasa_gas_def gas = air({20, 24, 20}, voxel, BRASA_WALL_ALL);
        gas.buoyancy = 1;
        gas.vorticity = 4;
        gas.detail = detail;
        gas.detail_noise = 1;
        rig.add(gas);
        brasa_collider_def wall = sheet(rig, kind, middle + vec3(0, 0.02, 0));
        put(wall.rotation, degrees);
        wall.enabled = static_cast<int32_t>(enabled);
        rig.add(wall);
        brasa_emitter_def jet = smoker({0, 0.18, 0}, 0.1F);
        jet.temperature = 900;
        put(jet.velocity, {0, 6, 0});
        rig.add(jet);
        rig.step(24);

        const Fields fields = rig.read();
        if (enabled) {
            EXPECT_LE(fields.leak(), 0.01);
        }
        const vec3 normal = glm::quat(glm::radians(degrees)) * vec3(0, 1, 0);
        const auto height = [&](vec3 p) { return glm::dot(p - middle - vec3(0, 0.02, 0), normal); };
        EXPECT_GT(fields.amount(smoke, [&](vec3 p) { return height(p) < 0 && height(p) > -2 * voxel; }), 5e-4);
        // Walls follow the velocity voxels, whose finer scalars stick out by under half a diagonal.
        const float margin = detail > 1 ? 0.44F * voxel : 0;
        return fields.amount(smoke, [&](vec3 p) { return height(p) > margin; }) / fields.amount(smoke);
    }

    /// The share of the smoke that a sheet overtakes as it moves along the box.
    static double overtaken_share(Wall kind, float voxels_a_step, bool by_vertices) {
        Rig rig;
        rig.add(air({16, 48, 16}, voxel, BRASA_WALL_ALL & ~(BRASA_WALL_NEG_Y | BRASA_WALL_POS_Y)));
        brasa_collider_def wall = sheet(rig, kind, {0, 0.15, 0});
        const brasa_collider piston = rig.add(wall);
        rig.add(smoke_block({0, 0.45, 0}, {1, 0.5, 1}));
        rig.step(2);
        float height = 0;
        rig.step(static_cast<int>(20 / voxels_a_step), step_seconds, [&](float) {
            height += voxels_a_step * voxel;
            const std::vector<vec3> moved{
                {-2, height, -2}, {2, height, -2}, {2, height, 2}, {-2, height, 2}, {0.02, height, 0.02}};
            if (by_vertices) return check(brasa_set_mesh_positions(rig.context(), wall.mesh, &moved[0].x, 5));
            wall.position[1] = 0.15F + height;
            check(brasa_set_collider(rig.context(), piston, &wall));
        });
        const Fields fields = rig.read();
        // In a tube, all the air moves with the piston.
        for (const float y : {0.1F, 1.7F})
            EXPECT_NEAR(fields.velocity_at({0, y, 0}).y / (voxels_a_step * voxel * 60), 1, 0.1);
        EXPECT_GT(fields.amount(smoke), 0.7 * 0.5 * 0.64 * 0.64);
        return fields.amount(smoke, [&](vec3 p) { return p.y < 0.15F + height; }) / fields.amount(smoke);
    }
};
INSTANTIATE_TEST_SUITE_P(Storages, Solids, both_storages, storage_name);

TEST_P(Solids, AWallATenthOfAVoxelThickSeals) {
    EXPECT_GT(crossing_share(Wall::box, {}, 1, false), 0.3);
    EXPECT_LT(crossing_share(Wall::box, {0, 0, 0}, 1), 0.001);
    EXPECT_LT(crossing_share(Wall::plane, {13, 0, 21}, 1), 0.001);
    EXPECT_LT(crossing_share(Wall::mesh, {0, 0, 0}, 1), 0.001);
    EXPECT_LT(crossing_share(Wall::mesh, {-17, 30, 11}, 2), 0.001);
}

TEST_P(Solids, AFastPistonPushesSmokeAndLeavesNoneBehind) {
    EXPECT_LT(overtaken_share(Wall::box, 3.3F, false), 0.001);
    EXPECT_LT(overtaken_share(Wall::plane, 0.7F, false), 0.001);
    EXPECT_LT(overtaken_share(Wall::mesh, 3.3F, false), 0.001);
    EXPECT_LT(overtaken_share(Wall::mesh, 2, true), 0.001);
}

TEST_P(Solids, TheLeakStaysUnderOnePercentAroundObstacles) {
    for (const brasa_shape shape : {BRASA_SHAPE_SPHERE, BRASA_SHAPE_BOX, BRASA_SHAPE_CAPSULE}) {
        Rig rig;
        brasa_gas_def gas = box_gas({27, 32, 25}, voxel);
        gas.storage = GetParam();
        gas.walls = BRASA_WALL_NEG_Y;
        gas.expansion = 0;
        rig.add(gas);
        brasa_collider_def obstacle = brasa_default_collider_def();
        obstacle.shape = shape;
        put(obstacle.position, {0.03, 0.6, 0});
        put(obstacle.size, {0.6, 0.004, 0.6});
        if (shape == BRASA_SHAPE_CAPSULE) put(obstacle.rotation, {90, 30, 0});
        rig.add(obstacle);
        rig.add(burner({0, 0.18, 0}, 0.13F));
        rig.step(24);
        for (int round = 0; round < 2; ++round) {
            rig.step(5);
            EXPECT_LE(rig.read().leak(), 0.01) << shape;
        }
        if (shape != BRASA_SHAPE_BOX) {
            EXPECT_EQ(rig.read().scalars_at({0.03, 0.6, 0}), vec4(0));
        }
    }
}

TEST_P(Solids, TheLeakStaysUnderOnePercentAroundAPaddle) {
    Rig rig;
    rig.add(air({32, 32, 32}, voxel));
    rig.add(smoke_block(middle, vec3(2)));
    brasa_collider_def paddle = sheet(rig, Wall::mesh, {0, 0.64, 0});
    paddle.scale = 0.2F;
    const brasa_collider handle = rig.add(paddle);
    for (int round = 0; round < 3; ++round) {
        rig.step(5, step_seconds, [&](float time) {
            paddle.rotation[2] = 360 * time;
            check(brasa_set_collider(rig.context(), handle, &paddle));
        });
        EXPECT_GT(rig.read().top_speed(), 1);
        EXPECT_LE(rig.read().leak(), 0.01);
    }
}

// The pocket's equations have no solution, and little of what is left there may show elsewhere.
TEST_P(Solids, GasThatExpandsInASealedMeshBarelyDisturbsTheRest) {
    Rig rig;
    rig.add(air({32, 24, 24}, voxel));
    brasa_collider_def shell = brasa_default_collider_def();
    shell.shape = BRASA_SHAPE_MESH;
    shell.mesh = rig.add_mesh({{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}}, {0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3});
    shell.scale = 0.33F;
    put(shell.position, {0.25, 0.48, 0});
    rig.add(shell);
    brasa_emitter_def trapped = smoker({0.25, 0.48, 0}, 0.1F);
    trapped.expansion = 20;
    rig.add(trapped);
    brasa_emitter_def jet = smoker({-0.4, 0.2, 0}, 0.1F);
    put(jet.velocity, {0, 1, 0});
    rig.add(jet);
    rig.step(20);
    const Fields fields = rig.read();
    float worst = 0;
    fields.each_velocity([&](vec3 p, vec3 low) {
        if (p.x > -0.2F || p.y > 0.9F || p.z > 0.4F) return;
        float divergence = 0;
        for (int axis = 0; axis < 3; ++axis)
            divergence += fields.velocity_at(p + voxel * glm::mat3(1)[axis])[axis] - low[axis];
        worst = std::max(worst, std::abs(divergence));
    });
    EXPECT_LT(worst, 0.04 * trapped.expansion * voxel);
}

// Potential flow: at twice the radius, the air ahead moves at an eighth of the ball's speed, and the air beside it
// backward at a sixteenth.
TEST_P(Solids, ABallThatStartsToMoveMakesADipole) {
    Rig rig;
    brasa_gas_def gas = air({48, 48, 48}, voxel);
    gas.pressure_cycles = 5;
    rig.add(gas);
    const vec3 centre(0.02, 0.98, 0.02);
    rig.add(smoke_block(centre, vec3(2)));
    brasa_collider_def ball = brasa_default_collider_def();
    ball.radius = 0.19F;
    put(ball.position, centre - vec3(0.01, 0, 0));
    const brasa_collider handle = rig.add(ball);
    put(ball.position, centre);
    check(brasa_set_collider(rig.context(), handle, &ball));
    rig.step();
    const Fields fields = rig.read();
    constexpr double speed = 0.6;
    EXPECT_NEAR(fields.velocity_at(centre).x, speed, 0.001);
    EXPECT_NEAR(fields.velocity_at(centre + vec3(0.4, 0, 0)).x / (speed / 8), 1, 0.3);
    EXPECT_NEAR(fields.velocity_at(centre + vec3(0, 0.4, 0)).x / (-speed / 16 * std::pow(0.38 / 0.4, 3)), 1, 0.3);
}

TEST_P(Solids, AGrowingSolidPushesOutTheVolumeThatItGains) {
    for (const brasa_shape shape : {BRASA_SHAPE_SPHERE, BRASA_SHAPE_BOX}) {
        Rig rig;
        rig.add(air({16, 32, 16}, voxel, BRASA_WALL_ALL & ~BRASA_WALL_POS_Y));
        brasa_collider_def def = brasa_default_collider_def();
        def.shape = shape;
        put(def.position, middle);
        def.radius = 0.2F;
        put(def.size, {0.39, 0.3, 0.39});
        const brasa_collider solid = rig.add(def);
        constexpr float growth = 0.3F;  // m/s
        rig.step(4, step_seconds, [&](float) {
            def.radius += growth * step_seconds;
            def.size[1] += growth * step_seconds;
            check(brasa_set_collider(rig.context(), solid, &def));
        });
        double outflow = 0;
        rig.read().each_velocity(
            [&](vec3 p, vec3 faces) { outflow += std::abs(p.y - 1.02F) < voxel / 2 ? faces.y * voxel * voxel : 0; });
        const double area = shape == BRASA_SHAPE_BOX ? 0.39 * 0.39 : 4 * glm::pi<double>() * def.radius * def.radius;
        EXPECT_NEAR(outflow / (area * growth), 1, 0.2) << shape;
    }
}

TEST_P(Solids, NoMomentumCrossesAThinWall) {
    for (const float tilt : {0.0F, 20.0F}) {
        Rig rig;
        brasa_gas_def gas = air({24, 24, 16}, voxel, BRASA_WALL_ALL);
        gas.vorticity = 4;
        gas.pressure_cycles = 12;  // so that the projection's own error does not count
        rig.add(gas);
        brasa_collider_def wall = sheet(rig, Wall::plane, middle);
        wall.rotation[2] = tilt;
        rig.add(wall);
        rig.add(smoke_block(middle, vec3(2)));
        brasa_emitter_def jet = smoker({-0.15, 0.2, 0}, 0.1F);
        put(jet.velocity, {4, 5, 0});
        rig.add(jet);
        rig.step(12);
        const vec3 normal = glm::quat(glm::radians(vec3(0, 0, tilt))) * vec3(0, 1, 0);
        float beyond = 0;
        rig.read().each_velocity([&](vec3 p, vec3 faces) {
            if (glm::dot(p - middle, normal) > 0) beyond = std::max(beyond, glm::length(faces));
        });
        EXPECT_LT(beyond, 0.01F) << tilt;
    }
}

TEST_P(Solids, ARemovedWallLetsSmokeThrough) {
    Rig rig;
    rig.add(air({16, 24, 16}, voxel));
    const brasa_collider wall = rig.add(sheet(rig, Wall::plane, middle));
    brasa_emitter_def jet = smoker({0, 0.25, 0}, 0.1F);
    put(jet.velocity, {0, 3, 0});
    rig.add(jet);
    const auto above = [&] { return rig.read().amount(smoke, [](vec3 p) { return p.y > middle.y; }); };
    rig.step(12);
    EXPECT_EQ(above(), 0);
    check(brasa_destroy_collider(rig.context(), wall));
    rig.step(12);
    EXPECT_GT(above(), 0.003);
}

/// The densest smoke at `inside`, when all but that spot's surroundings started clear and a jet blows smoke at the
/// mesh.
float smoke_within(const std::vector<vec3>& positions, const std::vector<uint32_t>& indices, float scale, vec3 inside,
                   brasa_gas_def gas, bool enabled) {
    Rig rig;
    rig.add(gas);
    brasa_collider_def def = brasa_default_collider_def();
    def.shape = BRASA_SHAPE_MESH;
    def.mesh = rig.add_mesh(positions, indices);
    def.scale = scale;
    def.enabled = static_cast<int32_t>(enabled);
    rig.add(def);
    brasa_emitter_def jet = smoker({-0.5, inside.y, inside.z}, 0.1F);
    put(jet.velocity, {5, 0, 0});
    rig.add(jet);
    rig.step(16);
    return rig.read().scalars_at(inside)[smoke];
}

TEST_P(Solids, AMeshWithAHoleKeepsSmokeOut) {
    // A pyramid with no base, standing on the floor.
    const std::vector<vec3> corners{{-0.3, 0, -0.3}, {0.3, 0, -0.3}, {0.3, 0, 0.3}, {-0.3, 0, 0.3}, {0, 0.7, 0}};
    const std::vector<uint32_t> sides{0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4};
    const brasa_gas_def gas = air({32, 24, 24}, voxel, BRASA_WALL_NEG_Y);
    EXPECT_GT(smoke_within(corners, sides, 1, {-0.1, 0.2, 0}, gas, false), 0.3F);
    EXPECT_EQ(smoke_within(corners, sides, 1, {-0.1, 0.2, 0}, gas, true), 0);
}

TEST_P(Solids, RealMeshesWithOpenEdgesKeepSmokeOut) {
    for (const char* name : {"corpus/models/pillar.obj", "corpus/models/stairs.obj"}) {
        const auto path = find_shared(name);
        if (!path) GTEST_SKIP() << "no corpus";
        const formats::Model model = formats::load_model(*path);
        std::vector<vec3> positions = formats::posed_positions(model, formats::pose_model(model));
        vec3 low(FLT_MAX);
        vec3 high(-FLT_MAX);
        for (const vec3 p : positions) {
            low = glm::min(low, p);
            high = glm::max(high, p);
        }
        for (vec3& p : positions) p -= vec3((low.x + high.x) / 2, low.y, (low.z + high.z) / 2);
        const float scale = 0.6F / std::max(high.x - low.x, high.z - low.z);
        const brasa_gas_def gas = air({32, 24, 24}, voxel, BRASA_WALL_NEG_Y);
        EXPECT_GT(smoke_within(positions, model.indices, scale, {-0.06, 0.14, 0}, gas, false), 0.3F) << name;
        EXPECT_EQ(smoke_within(positions, model.indices, scale, {-0.06, 0.14, 0}, gas, true), 0) << name;
    }
}

}  // namespace
}  // namespace brasa::test
