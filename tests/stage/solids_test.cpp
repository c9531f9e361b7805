// The stage's shapes and meshes, and the light and shadow on them.
#include <numbers>

#include "stage/theatre.hpp"

namespace brasa::test {
namespace {

using Solids = Theatre;
using std::numbers::pi;

/// Loose triangles. Its clip moves it along X at a metre a second.
class Soup final : public scene::Model {
public:
    /// A cube of side 1 whose faces are cut in `cuts` x `cuts`, or the same blown up into a ball of radius 1.
    Soup(int cuts, bool round) {
        for (int quad = 0; quad < 6 * cuts * cuts; ++quad) {
            const int face = quad % 6;
            for (const int corner : {0, 1, 3, 0, 3, 2}) {
                const glm::ivec2 step(quad / 6 % cuts + corner % 2, quad / 6 / cuts + corner / 2);
                vec3 point(0.5F);
                point[(face + 1) % 3] = static_cast<float>(step[face / 3]) / static_cast<float>(cuts) - 0.5F;
                point[(face + 2) % 3] = static_cast<float>(step[1 - face / 3]) / static_cast<float>(cuts) - 0.5F;
                if (face >= 3) point[face % 3] = -0.5F;
                corners.push_back(round ? glm::normalize(point) : point);
            }
        }
    }

    [[nodiscard]] std::vector<scene::Clip> clips() const override { return {{"slide", 1}}; }
    [[nodiscard]] std::vector<std::string> bones() const override { return {}; }
    [[nodiscard]] glm::mat4 bone_transform(size_t /*bone*/, const scene::Pose& /*pose*/) const override {
        return glm::mat4(1);
    }

    [[nodiscard]] std::vector<uint32_t> indices() const override {
        ++reads;
        std::vector<uint32_t> all(corners.size());
        for (uint32_t i = 0; i < all.size(); ++i) all[i] = i;
        return all;
    }

    [[nodiscard]] std::vector<float> positions(const scene::Pose& pose) const override {
        std::vector<float> xyz;
        for (const vec3 corner : corners)
            xyz.insert(xyz.end(), {corner.x + static_cast<float>(pose.time), corner.y, corner.z});
        return xyz;
    }

    std::vector<vec3> corners;
    mutable int reads = 0;
};

TEST_F(Solids, ALanternDoesNotShadeItsOwnLamp) {
    add_lamp(BRASA_LIGHT_POINT, {0, 2, 0});
    place(BRASA_SHAPE_SPHERE, {0, 2, 0}, vec3(0.2F));
    place(BRASA_SHAPE_BOX, {0, 2, 0}, vec3(0.6F));
    EXPECT_NEAR(floor_light(0), 0.25, 0.005);
}

TEST_F(Solids, EachShapeCoversTheAreaOfItsOutline) {
    settings.transparent = 1;
    settings.samples = 16;
    const auto area = [&](brasa_shape shape, vec3 size, vec3 rotation) {
        props.clear();
        place(shape, {0.01, -0.1, 0}, size, rotation);
        return 4 * shoot().mean().a;
    };
    EXPECT_NEAR(area(BRASA_SHAPE_SPHERE, vec3(0.7F), {}), pi * 0.49, 0.015);
    EXPECT_NEAR(area(BRASA_SHAPE_BOX, {1, 0.6, 1}, {0, 45, 0}), 0.6 * std::numbers::sqrt2, 0.015);
    EXPECT_NEAR(area(BRASA_SHAPE_PLANE, vec3(1), {30, 0, 0}), 0.5, 0.015);
    EXPECT_NEAR(area(BRASA_SHAPE_CAPSULE, {0.3, 1, 0}, {0, 0, 40}), 0.6 + pi * 0.09, 0.015);
    EXPECT_NEAR(area(BRASA_SHAPE_CAPSULE, {0.3, 1, 0}, {90, 0, 0}), pi * 0.09, 0.015);
    EXPECT_NEAR(area(BRASA_SHAPE_CONE, {0.5, 0.9, 0}, {}), 0.45, 0.015);
    for (const float turn : {90.0F, -90.0F})
        EXPECT_NEAR(area(BRASA_SHAPE_CONE, {0.5, 0.9, 0}, {turn, 0, 0}), pi * 0.25, 0.015);
}

TEST_F(Solids, AMeshBoxDrawsAsThePrimitiveBox) {
    settings.floor = 1;
    add_sun({0.5, -0.7, -0.3});
    add_lamp(BRASA_LIGHT_AMBIENT);
    look({1, 2.5, 4}, {0, 0.3, 0});
    scene::Prop& box = place(BRASA_SHAPE_BOX, {0, 0.45, 0}, vec3(0.7F), {10, 35, 5});
    const Shot primitive = shoot();
    box.collider.shape = BRASA_SHAPE_MESH;
    box.collider.scale = 0.7F;
    box.model = std::make_shared<Soup>(4, false);
    EXPECT_LT(shoot().largest_difference(primitive), 0.03);
    props.clear();
    EXPECT_GT(shoot().largest_difference(primitive), 0.5);
}

TEST_F(Solids, TrianglesWithNoAreaOrNoPlaceAreLeftOut) {
    add_sun({0, 0, -1});
    auto cube = std::make_shared<Soup>(1, false);
    cube->corners.insert(cube->corners.end(), {vec3(0), vec3(0), vec3(1), vec3(NAN), vec3(1), vec3(0)});
    auto nothing = std::make_shared<Soup>(0, false);
    nothing->corners.resize(3, vec3(0));
    place(BRASA_SHAPE_MESH, {}, {}).model = nothing;
    place(BRASA_SHAPE_MESH, {}, {}).model = cube;
    EXPECT_NEAR(shoot().mean().r, 0.25, 0.002);
}

TEST_F(Solids, ACoarseBallOfTrianglesIsShadedAsARoundOne) {
    const vec3 toward = glm::normalize(vec3(1, 0, 1));
    add_sun(-toward);
    place(BRASA_SHAPE_MESH, {}, {}).model = std::make_shared<Soup>(6, true);
    const Shot shot = shoot();
    for (uint32_t x = 6; x < 28; ++x) {
        const float across = (static_cast<float>(x) - 15.5F) / 16;
        // Flat facets would be out by 0.1.
        EXPECT_NEAR(shot.at(x, 16).r, glm::dot(toward, vec3(across, 0, std::sqrt(1 - across * across))), 0.03) << x;
    }
}

TEST_F(Solids, AMeshFollowsItsClipAndAStillOneIsBuiltOnce) {
    add_sun({0, 0, -1});
    const auto moving = std::make_shared<Soup>(1, false);
    const auto still = std::make_shared<Soup>(2, false);
    scene::Prop& mover = place(BRASA_SHAPE_MESH, {-1, 0.75, 0}, {});
    mover.model = moving;
    place(BRASA_SHAPE_MESH, {0, -0.75, 0}, {}).model = still;
    for (const uint32_t quarters : {0, 1, 3}) {
        mover.pose = {.clip = 0, .time = quarters / 4.0};
        const Shot shot = shoot();
        EXPECT_NEAR(shot.at(7 + 4 * quarters, 4).r, 1, 0.01);
        EXPECT_EQ(shot.at(8 + 4 * quarters, 4).r, 0);
        EXPECT_NEAR(shot.at(16, 28).r, 1, 0.01);
    }
    EXPECT_EQ(still->reads, 1);
}

TEST_F(Solids, AnObjectInsideSmokeIsHiddenByExactlyTheSmokeBeforeIt) {
    add_lamp(BRASA_LIGHT_AMBIENT);
    scene::Prop& card = place(BRASA_SHAPE_PLANE, {}, vec3(1), {90, 0, 0});
    const float clear = shoot().middle().r;
    add(plain_volume(), block(vec3(1.4F), {2, 0, 0}));
    settings.renderer.ray_step = 0.25F;
    for (const float z : {1.0F, 0.63F, 0.0F, -0.41F, -1.0F}) {
        card.collider.position[2] = z;
        EXPECT_NEAR(shoot().middle().r / clear / std::exp(-2 * std::clamp(0.7F - z, 0.0F, 1.4F)), 1, 0.01) << z;
    }
}

TEST_F(Solids, LampsFollowTheInverseSquareAndCosineLaws) {
    const brasa_light point = add_lamp(BRASA_LIGHT_POINT, {0, 2, 0});
    EXPECT_NEAR(floor_light(0), 0.25, 0.002);
    EXPECT_NEAR(floor_light(1.5F), 0.8 / 6.25, 0.002);
    check(brasa_destroy_light(context(), point));
    add_lamp(BRASA_LIGHT_SPOT, {0, 2, 0});
    EXPECT_NEAR(floor_light(0), 0.25, 0.002);
    EXPECT_EQ(floor_light(4), 0);
}

TEST_F(Solids, SmokeShadowsTheFloorByBeerLambert) {
    add_sun({0, -1, 0});
    brasa_volume_def def = plain_volume();
    def.position[1] = 2;
    add(def, block({1.6, 0.8, 1.6}, {1, 0, 0}));
    EXPECT_NEAR(floor_light(0), std::exp(-0.8), 0.01);
    settings.renderer.shadows = 0;
    EXPECT_NEAR(floor_light(0), 1, 0.002);
}

// Seen from the floor under a body's edge, half of a lamp above that edge is hidden.
TEST_F(Solids, WaterTintsItsShadowByItsDepth) {
    add_sun({0, 0, -1});
    place(BRASA_SHAPE_BOX, {0, 0, -3}, {3, 3, 1});
    add_water({1.6, 1.6, 0.8}, 0.6F);
    look({0, 0, -1}, {0, 0, -2});
    const Shot wall = shoot();
    const vec4 passed = wall.middle() / wall.at(0, 0);
    EXPECT_NEAR(passed.r, 0.95, 0.05);
    EXPECT_NEAR(passed.g / passed.r, 1.0 / 4, 0.005);
    EXPECT_NEAR(passed.b / passed.r, 1.0 / 16, 0.003);
}

TEST_F(Solids, ShadowsAreAsSoftAsTheirSourceIsWide) {
    add_lamp(BRASA_LIGHT_POINT, {0, 4, 0}, 0.4F);
    const std::array open{floor_light(-0.6F), floor_light(-0.15F), floor_light(0), floor_light(0.6F)};
    for (const brasa_shape shape : {BRASA_SHAPE_BOX, BRASA_SHAPE_CAPSULE}) {
        props.clear();
        place(shape, {1, 2, 0}, shape == BRASA_SHAPE_BOX ? vec3(2, 6, 0.01) : vec3(1, 6, 0), {90, 0, 0});
        EXPECT_NEAR(floor_light(-0.6F) / open[0], 1, 0.01) << shape;
        EXPECT_NEAR(floor_light(-0.15F) / open[1], 0.74, 0.06) << shape;
        EXPECT_NEAR(floor_light(0) / open[2], 0.5, 0.03) << shape;
        EXPECT_NEAR(floor_light(0.6F) / open[3], 0, 0.01) << shape;
    }
    settings.surface_shadows = 0;
    EXPECT_NEAR(floor_light(0.6F) / open[3], 1, 0.002);
}

TEST_F(Solids, AFireIsShadowedByAStoneButNotPutOutByItsLog) {
    add_flame({0, 1, 0}, ball(0.4F, {0, 1, 1}));
    const float open = floor_light(3);
    // Irradiance is intensity over the square of the distance, by the cosine.
    float intensity = 0;
    for (const brasa_fire_light& light : fire_lights()) intensity += light.intensity[0];
    EXPECT_NEAR(open / (intensity / pi / std::pow(10, 1.5)), 1, 0.05);

    place(BRASA_SHAPE_CAPSULE, {0, 1, 0}, {0.2, 0.3, 0}, {90, 0, 0});
    // It covers half of the fire's outline, and there hides only what burns behind it.
    EXPECT_GT(floor_light(3), 0.6 * open);
    place(BRASA_SHAPE_SPHERE, {2.1, 0.3, 0}, vec3(0.4F));
    EXPECT_LT(floor_light(3), 0.02 * open);
}

}  // namespace
}  // namespace brasa::test
