// Smoke whose colour varies, against the same smoke with that colour as its own.
#include "render/studio.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

constexpr vec3 red{0.875, 0.125, 0.125}, blue{0.125, 0.25, 0.75}, white{0.875};

class Coloured : public Studio {
protected:
    Coloured() {
        add_sun({0.5, -0.7, -0.5});
        brasa_light_def sky = brasa_default_light_def();
        sky.type = BRASA_LIGHT_AMBIENT;
        add(sky);
        brasa_world_def world = brasa_default_world_def();
        world.brick_budget = 32;
        check(brasa_set_world(context(), &world));
    }

    /// A sooty fire that has one colour, from its gas or from its emitter.
    Shot fire(brasa_storage storage, int detail, vec3 colour, bool from_emitter) {
        brasa_gas_def gas = brasa_default_gas_def();
        put(gas.size, {2, 1.6, 1.6});
        gas.voxel_size = 0.1F;
        gas.storage = storage;
        gas.detail = detail;
        gas.burn_smoke = 3;
        gas.brightness = 0.1F;
        gas.smoke_glow = 30;
        brasa_emitter_def source = brasa_default_emitter_def();
        source.radius = 0.35F;
        source.smoke = 0.5F;
        put(source.velocity, {3, 2, 0});
        source.own_smoke_colour = from_emitter ? 1 : 0;
        put(from_emitter ? source.smoke_colour : gas.smoke_colour, colour);
        brasa_emitter emitter{};
        check(brasa_create_gas(context(), &gas, &source.target));
        check(brasa_create_emitter(context(), &source, &emitter));
        device().run([&](VkCommandBuffer commands) { check(brasa_cmd_step(context(), commands, 0.1F)); });
        const Shot shot = draw();
        check(brasa_destroy_emitter(context(), emitter));
        check(brasa_destroy_gas(context(), source.target));
        return shot;
    }

    /// Two tiles of smoke side by side, with colours of their own unless `left` is null.
    Shot slab(const brasa_volume_def& def, const vec3* left, vec3 right) {
        const std::array<int32_t, 6> tiles{-1, 0, 0, 0, 0, 0};
        const std::vector<float> smoke(size_t{2} * BRASA_TILE_VOXELS, 1);
        std::vector<vec3> colours(smoke.size(), right);
        if (left != nullptr) std::fill_n(colours.begin(), BRASA_TILE_VOXELS, *left);
        const brasa_voxels voxels{.struct_size = sizeof voxels,
                                  .tile_count = 2,
                                  .tiles = tiles.data(),
                                  .smoke = smoke.data(),
                                  .axes = {{0.05F, 0, 0}, {0, 0.05F, 0}, {0, 0, 0.05F}},
                                  .origin = {0, -0.4F, -0.4F},
                                  .colour = left != nullptr ? &colours[0].x : nullptr};
        brasa_volume volume{};
        check(brasa_create_volume(context(), &def, &volume));
        check(brasa_set_volume_voxels(context(), volume, &voxels));
        const Shot shot = draw();
        check(brasa_destroy_volume(context(), volume));
        return shot;
    }

    Shot plain_slab(vec3 colour) {
        brasa_volume_def def = brasa_default_volume_def();
        put(def.smoke_colour, colour);
        return slab(def, nullptr, {});
    }
};

TEST_F(Coloured, AnEmittersColourIsLitAndGlowsAsTheGassOwnWould) {
    const auto compare = [&](brasa_storage storage, int detail, brasa_resolution resolution, vec3 colour) {
        renderer.shadow_resolution = resolution;
        const Shot expected = fire(storage, detail, colour, false);
        EXPECT_LT(fire(storage, detail, colour, true).largest_difference(expected), 0.01) << detail;
        EXPECT_GT(fire(storage, detail, blue, true).largest_difference(expected), 0.2) << detail;
    };
    compare(BRASA_STORAGE_DENSE, 1, BRASA_RESOLUTION_HALF, white);
    compare(BRASA_STORAGE_BRICKS, 2, BRASA_RESOLUTION_FULL, red);
    compare(BRASA_STORAGE_DENSE, 4, BRASA_RESOLUTION_QUARTER, red);
}

TEST_F(Coloured, EachHalfOfAVolumeLooksLikeAVolumeOfItsColour) {
    const Shot both = slab(brasa_default_volume_def(), &red, blue);
    const Shot all_red = plain_slab(red), all_blue = plain_slab(blue);
    for (uint32_t x = 4; x < side - 4; ++x) {
        if (x >= side / 2 - 3 && x < side / 2 + 3) continue;
        EXPECT_LT(glm::distance(both.at(x, side / 2), (x < side / 2 ? all_red : all_blue).at(x, side / 2)), 0.005) << x;
    }
    EXPECT_GT(glm::distance(all_red.middle(), all_blue.middle()), 0.3);
}

TEST_F(Coloured, WithNoSaturationAllSmokeIsAGreyAsPale) {
    static_assert(red.x + red.y + red.z == blue.x + blue.y + blue.z);
    const Shot grey = plain_slab(vec3(0.375F));
    renderer.smoke_saturation = 0;
    EXPECT_LT(slab(brasa_default_volume_def(), &red, blue).largest_difference(grey), 0.005);
    EXPECT_LT(plain_slab(red).largest_difference(grey), 0.005);
}

}  // namespace
}  // namespace brasa::test
