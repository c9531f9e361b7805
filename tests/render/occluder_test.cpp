// The shadows that colliders cast on smoke.
#include <glm/gtc/constants.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "brasa/brasa_space.h"
#include "render/studio.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

const vec3 smoke(1, 0, 0);

/// A sheet of white smoke, too thin to shade itself, with voxels of 1/32 m.
class Occluder : public Studio {
protected:
    void add_sheet(const Filling& filling = block({2, 2, 0.125F}, smoke), float extinction = 0.02F) {
        brasa_volume_def def = plain_volume();
        put(def.smoke_colour, vec3(1));
        def.extinction = extinction;
        add(def, filling, 64, 0.03125F);
    }

    static brasa_collider_def solid(brasa_shape shape, vec3 position, vec3 size, vec3 rotation = {}) {
        brasa_collider_def def = brasa_default_collider_def();
        def.shape = shape;
        def.radius = size.x;
        def.height = size.y;
        put(def.position, position);
        put(def.size, size);
        put(def.rotation, rotation);
        return def;
    }

    brasa_collider place(const brasa_collider_def& def) {
        brasa_collider made{};
        check(brasa_create_collider(context(), &def, &made));
        return made;
    }

    /// A level square of side 1, in 2 * cuts^2 triangles. Its vertices are left in `corners`.
    brasa_mesh square(uint32_t cuts) {
        corners.clear();
        std::vector<uint32_t> indices;
        for (uint32_t i = 0; i < (cuts + 1) * (cuts + 1); ++i) {
            const glm::uvec2 at(i % (cuts + 1), i / (cuts + 1));
            corners.push_back(vec3(at.x, 0, at.y) / static_cast<float>(cuts) - vec3(0.5F, 0, 0.5F));
            if (at.x < cuts && at.y < cuts)
                indices.insert(indices.end(), {i, i + 1, i + cuts + 1, i + 1, i + cuts + 2, i + cuts + 1});
        }
        brasa_mesh mesh{};
        check(brasa_create_mesh(context(), &corners[0].x, static_cast<uint32_t>(corners.size()), indices.data(),
                                2 * cuts * cuts, &mesh));
        return mesh;
    }

    void add_lamp(brasa_light_type type, vec3 position = {}) {
        brasa_light_def def = brasa_default_light_def();
        def.type = type;
        def.radius = 0.01F;
        put(def.position, position);
        add(def);
    }

    /// The light that the smoke scatters at a place.
    static float lit(const Shot& shot, float x, float y) {
        const glm::uvec2 pixel(glm::vec2(1 + x, 1 - y) * (0.5F * static_cast<float>(shot.side)));
        return shot.at(pixel.x, pixel.y).r / shot.at(pixel.x, pixel.y).a;
    }

    /// The metres of a row that are dark under a light of 1, and their middle.
    static glm::vec2 shadow_at(const Shot& shot, float y) {
        const float pixel = 2 / static_cast<float>(shot.side);
        glm::vec2 total(0);
        for (uint32_t column = 0; column < shot.side; ++column) {
            const float x = (static_cast<float>(column) + 0.5F) * pixel - 1;
            total += (1 - lit(shot, x, y)) * pixel * glm::vec2(1, x);
        }
        return {total.x, total.y / total.x};
    }

    std::vector<vec3> corners;
};

TEST_F(Occluder, EachShapeCastsAShadowAsWideAsItself) {
    add_sheet();
    add_sun({0, -1, 0});
    for (const brasa_shape shape : {BRASA_SHAPE_SPHERE, BRASA_SHAPE_BOX, BRASA_SHAPE_PLANE, BRASA_SHAPE_CONE,
                                    BRASA_SHAPE_CAPSULE, BRASA_SHAPE_MESH}) {
        brasa_collider_def def = solid(shape, {0.2F, 0.5F, 0}, {0.8F, 0.2F, 0.8F});
        def.radius = 0.4F;
        def.scale = 0.8F;
        if (shape == BRASA_SHAPE_MESH) def.mesh = square(3);
        const brasa_collider made = place(def);
        const Shot shot = draw(64);
        EXPECT_NEAR(shadow_at(shot, -0.4F).x, 0.8, 0.04) << shape;
        EXPECT_NEAR(shadow_at(shot, -0.4F).y, 0.2, 0.02) << shape;
        EXPECT_EQ(lit(shot, 0.2F, -0.4F), 0) << shape;
        check(brasa_destroy_collider(context(), made));
    }
}

// The edge's place in each row would step by a cell, of 6 cm, if it showed the cells.
TEST_F(Occluder, ASlantedEdgeIsStraight) {
    add_sheet();
    add_sun({0.13F, -1, 0});
    place(solid(BRASA_SHAPE_PLANE, {-2, 0.9F, 0}, vec3(4)));
    const Shot shot = draw(64);
    for (int row = 10; row < 60; ++row) {
        const float y = 1 - (static_cast<float>(row) + 0.5F) / 32;
        EXPECT_NEAR(shadow_at(shot, y).x, 1 + 0.13F * (0.9F - y), 0.015) << row;
    }
}

// A ball of radius r, at a height h straight above, hides (r / h)^2 of a sky that is weighted by the cosine.
TEST_F(Occluder, ABallHidesItsShareOfTheSky) {
    add_sheet();
    add_lamp(BRASA_LIGHT_AMBIENT);
    place(solid(BRASA_SHAPE_SPHERE, {0, 10, 0}, vec3(7)));
    const Shot shot = draw();
    for (const float y : {-0.78F, 0.03F, 0.78F})
        EXPECT_NEAR(lit(shot, 0, y), 1 - 0.88 * std::pow(7 / (10 - y), 2), 0.025) << y;
}

TEST_F(Occluder, SmokeThatTouchesASlantedRoofIsLitAboveItAndDarkBelow) {
    add_sun({0, -1, 0});
    const vec3 up(-std::sin(glm::radians(10.0F)), std::cos(glm::radians(10.0F)), 0);
    const auto extremes = [&](const Shot& shot, float way) {
        glm::vec2 range(1, 0);
        for (int i = 0; i < 100 * 100; ++i) {
            const glm::uvec2 pixel(14 + i % 100, 14 + i / 100);
            const vec4 seen = shot.at(pixel.x, pixel.y);
            const vec3 place((static_cast<float>(pixel.x) - 63.5F) / 64, (63.5F - static_cast<float>(pixel.y)) / 64, 0);
            if (seen.a > 0 && way * glm::dot(place, up) > 0)
                range = {std::min(range.x, seen.r / seen.a), std::max(range.y, seen.r / seen.a)};
        }
        return range;
    };
    brasa_volume_def def = plain_volume();
    put(def.smoke_colour, vec3(1));
    def.extinction = 0.02F;
    brasa_collider_def roof = solid(BRASA_SHAPE_MESH, {}, vec3(1), {0, 0, 10});
    roof.mesh = square(1);
    roof.scale = 9;
    const brasa_collider made = place(roof);
    for (const float way : {1.0F, -1.0F}) {
        const auto one_side = [&](vec3 at) {
            return way * glm::dot(at, up) > 0 && std::abs(at.z) < 0.1F ? smoke : vec3(0);
        };
        const brasa_volume volume = add(def, one_side, 64, 0.03125F);
        const glm::vec2 range = extremes(draw(128), way);
        EXPECT_NEAR(way > 0 ? range.x : range.y, way > 0 ? 1 : 0, 0.05) << way;
        check(brasa_destroy_volume(context(), volume));
    }

    // Fog that goes right through a thick one.
    add_sheet();
    roof = solid(BRASA_SHAPE_BOX, {}, {9, 0.2F, 9}, {0, 0, 10});
    for (const float way : {1.0F, -1.0F}) {
        put(roof.position, -0.1F * way * up);
        check(brasa_set_collider(context(), made, &roof));
        const glm::vec2 range = extremes(draw(128), way);
        EXPECT_NEAR(way > 0 ? range.x : range.y, way > 0 ? 1 : 0, 0.05) << way;
    }
}

TEST_F(Occluder, FogOnBothSidesOfAThinWallShowsOnlyTheLightOfItsOwnSide) {
    add_sheet(block(vec3(2), smoke), 0.1F);
    add_sun({0, 0, 1});
    place(solid(BRASA_SHAPE_PLANE, {0, 0, 0.01F}, vec3(9), {90, 0, 0}));
    const Picture to_the_wall = painted([](uint32_t, uint32_t) { return vec4(3.99F); }, 1);
    target.depth = to_the_wall.view();
    const vec4 seen = draw().mean();
    EXPECT_NEAR(seen.a, 1 - std::exp(-0.099), 0.003);
    EXPECT_LT(seen.r, 1e-5);
}

TEST_F(Occluder, ALanternDoesNotShadeItsOwnLampAndNothingBehindALampDoes) {
    add_sheet();
    add_lamp(BRASA_LIGHT_POINT, {0.03125F, 1.96875F, 0});
    place(solid(BRASA_SHAPE_BOX, {0, 2, 0}, vec3(0.3F)));
    place(solid(BRASA_SHAPE_PLANE, {0, 2.3F, 0}, vec3(9)));
    EXPECT_NEAR(lit(draw(), 0.03F, -0.03F), 0.25, 0.005);

    // By similar triangles, a plate half way to the lamp casts a shadow of twice its width.
    place(solid(BRASA_SHAPE_PLANE, {0.03125F, 0.96875F, 0}, vec3(0.5F)));
    const Shot shot = draw();
    EXPECT_EQ(lit(shot, 0.03F, -0.03F), 0);
    EXPECT_NEAR(lit(shot, 0.53F, -0.03F), 0.5 / (4 + 0.25), 0.015);
}

TEST_F(Occluder, MovingOrBendingOneRelightsWithNoStepAndOneThatCastsNoneCostsNothing) {
    add_sheet();
    add_sun({0, -1, 0});
    const Shot bare = draw();
    brasa_collider_def def = solid(BRASA_SHAPE_MESH, {0, 0.5F, 0}, vec3(1));
    def.mesh = square(4);
    def.casts_shadow = 0;
    const brasa_collider made = place(def);
    const uint64_t bytes = brasa_device_bytes(context());
    EXPECT_EQ(draw().largest_difference(bare), 0);

    def.casts_shadow = 1;
    check(brasa_set_collider(context(), made, &def));
    EXPECT_GT(brasa_device_bytes(context()), bytes);
    EXPECT_NEAR(shadow_at(draw(), 0).y, 0, 0.02);
    const int lightings = gathers;
    draw();
    EXPECT_EQ(gathers, lightings);

    def.position[0] = 0.3F;
    check(brasa_set_collider(context(), made, &def));
    EXPECT_NEAR(shadow_at(draw(), 0).y, 0.3, 0.02);
    for (vec3& corner : corners) corner.x = 0.5F * corner.x - 0.8F;
    check(brasa_set_mesh_positions(context(), def.mesh, &corners[0].x, static_cast<uint32_t>(corners.size())));
    EXPECT_NEAR(shadow_at(draw(), 0).x, 0.5, 0.03);
    EXPECT_NEAR(shadow_at(draw(), 0).y, -0.5, 0.02);

    def.enabled = 0;
    check(brasa_set_collider(context(), made, &def));
    EXPECT_NEAR(lit(draw(), -0.5F, 0), 1, 0.02);
}

TEST_F(Occluder, APausedGasInItsOwnSpaceIsShadedByItsOwnCollidersAndTheWorlds) {
    add_gas_slab(BRASA_STORAGE_BRICKS, 2, 0.02F, [](brasa_gas_def& gas) {
        put(gas.position, vec3(0));
        put(gas.smoke_colour, vec3(1));
        gas.anisotropy = 0;
    });
    const brasa_gas gas{0, 1};
    check(brasa_pause_gas(context(), gas, 1));
    const glm::dmat4 turned = glm::rotate(glm::dmat4(1), glm::pi<double>(), {0, 1, 0});
    check(brasa_set_gas_transform(context(), gas, glm::value_ptr(turned)));
    add_sun({0, -1, 0});
    brasa_collider_def def = solid(BRASA_SHAPE_BOX, {0.4F, 1, 0}, {0.6F, 0.1F, 2});
    const brasa_collider made = place(def);
    EXPECT_EQ(lit(draw(), 0.4F, 0), 0);
    EXPECT_NEAR(lit(draw(), -0.4F, 0), 1, 0.02);
    def.target = gas;
    check(brasa_set_collider(context(), made, &def));
    EXPECT_NEAR(lit(draw(), 0.4F, 0), 1, 0.02);
    EXPECT_EQ(lit(draw(), -0.4F, 0), 0);
}

// lavapipe stops a thread's loops after 65,535 turns.
TEST_F(Occluder, AFineMeshUnderEveryLampKeepsItsShadow) {
    add_sheet();
    for (int i = 0; i < BRASA_MAX_LIGHTS - 1; ++i) add_sun({0, -1, 0});
    add_lamp(BRASA_LIGHT_AMBIENT);
    brasa_collider_def def = solid(BRASA_SHAPE_MESH, {0, 0.4F, 0}, vec3(1), {0, 30, 40});
    def.mesh = square(1);
    const brasa_collider made = place(def);
    const Shot coarse = draw();
    def.mesh = square(300);
    check(brasa_set_collider(context(), made, &def));
    EXPECT_LT(lit(coarse, 0, -0.3F), 1);
    EXPECT_LT(draw().largest_difference(coarse), 0.01F * coarse.at(1, 16).r);
}

}  // namespace
}  // namespace brasa::test
