// The colours that emitters give to smoke: how they mix, and that nothing else changes.
#include <gmock/gmock.h>

#include "gas/rig.hpp"
#include "host/shader_compiler.hpp"

namespace brasa::test {
namespace {

constexpr float voxel = 0.05F;
constexpr vec3 red{1, 0, 0}, blue{0, 0, 1}, rust{0.75, 0.25, 0.125};
constexpr vec3 gas_colour{0, 1, 0};

/// The colours of the velocity voxels that hold smoke.
struct Colours {
    vec3 low{FLT_MAX}, high{-FLT_MAX};
    glm::dvec4 total{0};  ///< weighted by smoke, and that smoke
    int count = 0;

    explicit Colours(const Fields& fields, const std::function<bool(vec3)>& where = {}) {
        voxels::VoxelFrame gas = fields.snapshot;
        gas.smoke_colour = gas_colour;
        for (const voxels::Block& block : gas.blocks) {
            voxels::for_each_voxel(glm::ivec3(0), block.size, [&](const glm::ivec3& at) {
                const float amount = voxels::smoke_in(block, at, gas.detail);
                const vec3 centre = vec3(gas.origin) + (vec3(block.first + at) + 0.5F) * gas.voxel_size;
                if (amount == 0 || (where && !where(centre))) return;
                const vec3 colour = gas.colour_of(block.dye.at(voxels::voxel_index(at, block.size)));
                low = glm::min(low, colour);
                high = glm::max(high, colour);
                total += vec4(colour, 1) * amount;
                ++count;
            });
        }
    }

    [[nodiscard]] vec3 mean() const { return total / total.w; }

    /// The most that any voxel differs from a colour.
    [[nodiscard]] float distance_to(vec3 colour) const {
        return count == 0 ? INFINITY : std::max(glm::distance(low, colour), glm::distance(high, colour));
    }
};

class Dye : public InEachStorage {
protected:
    static Rig small_pool() {
        Rig rig;
        rig.change_world([](brasa_world_def& world) { world.brick_budget = 80; });
        return rig;
    }

    static brasa_gas_def lively(int detail) {
        brasa_gas_def def = box_gas({20, 24, 16}, voxel);
        def.storage = GetParam();
        def.detail = detail;
        def.turbulence = 30;
        def.detail_noise = 1;
        return def;
    }
};
INSTANTIATE_TEST_SUITE_P(Storages, Dye, both_storages, storage_name);

TEST_P(Dye, OneColourStaysExactlyThatColourAndChangesNoBitOfTheGas) {
    for (const int detail : {1, 2, 4}) {
        const auto run = [&](bool has_colour) {
            Rig rig = small_pool();
            rig.add(lively(detail));
            // All of the first one's smoke comes from burning. The second is thinner than a voxel.
            for (brasa_emitter_def def : {burner({0, 0.2, 0}, 0.15F), smoker({0.3, 0.6, 0.1}, 0.01F)}) {
                put(def.velocity, {1, 4, 0});
                rig.add(has_colour ? coloured(def, rust) : def);
            }
            rig.step(detail == 4 ? 6 : 14);
            return rig.read();
        };
        const Fields dyed = run(true), plain = run(false);
        EXPECT_GT(Colours(dyed).count, 300);
        EXPECT_LT(Colours(dyed).distance_to(rust), 1e-6) << "detail " << detail;
        EXPECT_TRUE(same_voxels(dyed, plain));
        EXPECT_FALSE(plain.snapshot.has_dye());
    }
}

TEST_P(Dye, EmittersInOnePlaceMixByTheSmokeThatEachGives) {
    for (const float blue_smoke : {1.0F, 3.0F}) {
        Rig rig;
        rig.add(air({16, 16, 16}, voxel));
        brasa_emitter_def def = smoker({0, 0.4, 0}, 0.2F);
        rig.add(coloured(def, red));
        def.smoke = blue_smoke;
        rig.add(coloured(def, blue));
        rig.step(3);
        EXPECT_LT(Colours(rig.read()).distance_to((red + blue_smoke * blue) / (1 + blue_smoke)), 2e-3);
    }
}

// The flow takes a slab half a voxel into the next, which first-order advection averages.
TEST_P(Dye, TheFlowMixesByDensity) {
    for (const float blue_smoke : {1.0F, 3.0F}) {
        Rig rig;
        brasa_gas_def gas = air({32, 16, 16}, voxel);
        gas.advection = BRASA_ADVECTION_SEMI_LAGRANGIAN;
        gas.wind[0] = 0.5F * voxel / step_seconds;
        rig.add(gas);
        brasa_emitter_def slab = smoke_block({-0.2, 0.4, 0}, {0.4, 2, 2});
        rig.add(coloured(slab, red));
        slab.position[0] = 0.2F;
        slab.smoke = blue_smoke;
        rig.add(coloured(slab, blue));
        rig.step(2);
        const Colours seam(rig.read(), [](vec3 p) { return p.x > 0 && p.x < voxel; });
        EXPECT_LT(seam.distance_to((red + blue_smoke * blue) / (1 + blue_smoke)), 2e-3);
    }
}

TEST_P(Dye, ASeamStaysSharpAndKeepsItsPlaceInTheSmoke) {
    Rig rig;
    brasa_gas_def gas = air({48, 8, 8}, voxel);
    gas.wind[0] = 0.5F * voxel / step_seconds;
    rig.add(gas);
    rig.add(coloured(smoke_block({-0.8, 0.2, 0}, {0.5, 2, 2}), red));
    rig.add(smoke_block({-0.3, 0.2, 0}, {0.5, 2, 2}));
    rig.step(41);
    // It has gone 20 voxels. First-order advection would leave a distance of 0.3 two voxels from it.
    const Fields fields = rig.read();
    const float seam = -0.55F + 20 * voxel;
    EXPECT_LT(Colours(fields, [&](vec3 p) { return p.x < seam - 2 * voxel; }).distance_to(red), 0.2);
    EXPECT_LT(Colours(fields, [&](vec3 p) { return p.x > seam + 2 * voxel; }).distance_to(gas_colour), 0.2);
    EXPECT_LT(glm::distance(Colours(fields).mean(), (red + gas_colour) / 2.0F), 0.05);
}

TEST_P(Dye, DoesNotCrossAWallOfNoThickness) {
    for (const int detail : {1, 2}) {
        Rig rig;
        brasa_gas_def gas = air({16, 20, 16}, voxel, BRASA_WALL_ALL);
        gas.detail = detail;
        gas.detail_noise = 1;
        rig.add(gas);
        brasa_collider_def wall = brasa_default_collider_def();
        wall.shape = BRASA_SHAPE_PLANE;
        put(wall.position, {0, 0.5, 0});
        put(wall.size, vec3(4));
        rig.add(wall);
        for (const float side : {-1.0F, 1.0F}) {
            brasa_emitter_def jet = smoker({0, 0.5F + 0.25F * side, 0}, 0.1F);
            put(jet.velocity, {1, -5 * side, 0});
            rig.add(coloured(jet, side < 0 ? red : blue));
        }
        rig.step(14);
        const Fields fields = rig.read();
        EXPECT_LT(Colours(fields, [](vec3 p) { return p.y < 0.5F; }).distance_to(red), 1e-6);
        EXPECT_LT(Colours(fields, [](vec3 p) { return p.y > 0.5F; }).distance_to(blue), 1e-6);
        EXPECT_GT(Colours(fields, [](vec3 p) { return std::abs(p.y - 0.5F) < voxel; }).total.w, 20);
    }
}

TEST_P(Dye, MeshesAndShadersGiveTheirs) {
    Rig rig;
    brasa_gas_def gas = air({16, 24, 16}, voxel);
    gas.detail = 2;
    rig.add(gas);
    // The mesh lies in smoke that is as thick as its own already.
    rig.add(smoke_block({0, 0.2, 0}, {2, 0.4, 2}));
    brasa_emitter_def sheet = coloured(smoker({0, 0.2, 0}, 1), red);
    sheet.shape = BRASA_SHAPE_MESH;
    sheet.mesh = rig.add_mesh({{-2, 0, -2}, {2, 0, -2}, {0, 0, 4}}, {0, 1, 2});
    sheet.rate = 1e4;
    rig.add(sheet);
    brasa_emitter_def painter = coloured(smoker({0, 0.9, 0}, 1), blue);
    painter.shape = BRASA_SHAPE_SHADER;
    const auto code = host::compile_emitter("void emit(inout Voxel v, float t, float dt) { v.smoke += 1; }", "s", {});
    check(brasa_create_shader(rig.context(), code.data(), code.size(), &painter.shader));
    rig.add(painter);
    rig.step(2);
    const Fields fields = rig.read();
    EXPECT_LT(Colours(fields, [](vec3 p) { return std::abs(p.y - 0.2F) < voxel; }).distance_to(red), 2e-3);
    EXPECT_LT(Colours(fields, [](vec3 p) { return p.y < 0.1F; }).distance_to(gas_colour), 1e-6);
    EXPECT_LT(Colours(fields, [](vec3 p) { return p.y > 0.6F; }).distance_to(blue), 1e-6);
}

TEST_P(Dye, StaysWithItsSmokeWhenItStartsLateAndTheBoxMovesOrPauses) {
    Rig rig;
    brasa_gas_def def = air({24, 16, 16}, voxel);
    rig.add(def);  // it keeps a pool stepping
    const brasa_gas gas = rig.add(def);
    rig.add(smoke_block({-0.1, 0.4, 0}, vec3(0.2F)));
    rig.step(2);
    rig.add(coloured(smoke_block({0.2, 0.4, 0}, vec3(0.2F)), red));
    rig.step(3, step_seconds, [&](float) {
        def.position[0] += 2 * voxel;
        check(brasa_set_gas(rig.context(), gas, &def));
    });
    for (const int paused : {1, 0}) {
        check(brasa_pause_gas(rig.context(), gas, paused));
        rig.step();
        EXPECT_LT(Colours(rig.read(), [](vec3 p) { return p.x < 0.05F; }).distance_to(gas_colour), 1e-6);
        EXPECT_LT(Colours(rig.read(), [](vec3 p) { return p.x > 0.05F; }).distance_to(red), 1e-6);
    }
}

TEST_P(Dye, CostsNothingUntilAnEmitterHasAColourAndNothingInAnotherGas) {
    int passes = 0;
    Rig rig(true, [&](std::string_view pass) { passes += pass.find("dye") != std::string::npos ? 1 : 0; });
    const brasa_gas other = rig.add(air({16, 16, 16}, voxel));
    brasa_emitter_def def = smoker({0, 0.4, 0}, 0.2F);
    def.target = rig.add(air({16, 16, 16}, voxel));
    put(def.smoke_colour, red);
    const brasa_emitter emitter = rig.add(def);
    rig.step();
    EXPECT_EQ(passes, 0);
    const uint64_t bytes = brasa_device_bytes(rig.context());

    def.own_smoke_colour = 1;
    check(brasa_set_emitter(rig.context(), emitter, &def));
    EXPECT_GT(brasa_device_bytes(rig.context()), bytes);
    rig.step();
    EXPECT_GT(passes, 0);
    EXPECT_TRUE(rig.read().snapshot.has_dye());
    EXPECT_FALSE(rig.read(other).snapshot.has_dye());

    check(brasa_destroy_emitter(rig.context(), emitter));
    check(brasa_reset_gas(rig.context(), def.target));
    passes = 0;
    rig.step();
    EXPECT_EQ(passes, 0);
}

TEST(DyeInAPool, KeepsItsColoursWhenThePoolGrows) {
    const auto run = [](float budget, uint32_t& growth) {
        Rig rig = Rig::that_waits();
        rig.change_world([&](brasa_world_def& world) { world.brick_budget = budget; });
        brasa_gas_def gas = inert(box_gas({80, 16, 16}, voxel));
        gas.storage = BRASA_STORAGE_BRICKS;
        gas.wind[0] = 15;
        rig.add(gas);
        for (const float side : {-1.0F, 1.0F}) {
            brasa_emitter_def jet = smoker({-1.8, 0.4F + 0.1F * side, 0}, 0.1F);
            put(jet.velocity, {6, -2 * side, 0});
            rig.add(coloured(jet, side < 0 ? red : blue));
        }
        rig.step();
        const uint32_t before = rig.status().pool_bricks;
        rig.step(10);
        growth = rig.status().pool_bricks - before;
        return Colours(rig.read(), [](vec3 place) { return place.y < 0.4F && place.x > -1; });
    };
    uint32_t growth = 0;
    const Colours grown = run(1, growth);
    EXPECT_GT(growth, 0);
    // Another size of pool filters with other roundings. Smoke that had lost its colour would be green.
    const Colours fixed = run(8, growth);
    EXPECT_LT(glm::distance(grown.mean(), fixed.mean()), 0.002);
    EXPECT_LT(grown.high.g, 0.002);
    EXPECT_EQ(growth, 0);
}

}  // namespace
}  // namespace brasa::test
