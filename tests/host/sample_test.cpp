// sample.glsl in a host's vertex and fragment shaders, against the read-back voxels.
#include "host/reference.hpp"
#include "host/slicer.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

/// Slants through all eight bricks of the burning box.
const Slice slant{
    .corner = fire_centre - vec3(0.43, 0.41, 0.39), .across = {0.037, 0.002, 0.019}, .down = {0.001, 0.035, 0.017}};

class Sampling : public InEachStorage {
protected:
    /// With `steps`, the library writes the fields just before the draw and just after, so that the validation layer
    /// checks its barriers.
    std::vector<vec4> draw(brasa_gas gas, Slice slice, Slice::Shown shown, bool steps = false) {
        device().run([&](VkCommandBuffer commands) {
            if (steps) check(brasa_cmd_step(rig.context(), commands, step_seconds));
            brasa_sample_resources resources{.struct_size = sizeof resources};
            check(brasa_cmd_share_gas(rig.context(), commands, gas, &resources));
            slice.gas_index = resources.gas_index;
            slice.shown = shown;
            slicer.draw(commands, resources, slice);
            if (steps) check(brasa_cmd_step(rig.context(), commands, 2 * step_seconds));
        });
        return slicer.pixels();
    }

    vec4 at(brasa_gas gas, vec3 position, Slice::Shown shown) { return draw(gas, {.corner = position}, shown)[0]; }

    Rig rig = Rig::with([](brasa_context_def& host) {
        host.reader_stages = VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    });
    Slicer slicer;
};
INSTANTIATE_TEST_SUITE_P(Storage, Sampling, both_storages, storage_name);

void expect_near(vec4 got, vec4 expected, float error) {
    for (int i = 0; i < 4; ++i) EXPECT_NEAR(got[i], expected[i], error) << "component " << i;
}

TEST_P(Sampling, ItBlendsTheSimulationsOwnVoxels) {
    // So that the gas's index is not 0, and in bricks it is not alone in its pool.
    brasa_gas_def other = air({16, 32, 16}, 0.05F);
    other.detail = 2;
    brasa_emitter_def fog = smoke_block(fire_centre, vec3(2));
    fog.target = rig.add(other);
    rig.add(fog);
    const brasa_gas gas = add_burning_box(rig, GetParam());

    const Fields fields = rig.read();
    const std::vector<vec4> scalars = draw(gas, slant, Slice::gas);
    const std::vector<vec4> flow = draw(gas, slant, Slice::flow);
    const float hottest = fields.peak(heat);
    const float fastest = fields.top_speed();
    int burning = 0;
    for (size_t i = 0; i < scalars.size() && !HasFailure(); ++i) {
        const vec4 got((scalars[i].x - 293) / 1000, scalars[i].y, scalars[i].z, scalars[i].w);
        expect_near(got, expected_scalars(fields, slant.position(i)), filter_error * hottest);
        expect_near(flow[i], vec4(expected_velocity(fields, slant.position(i)), 1), filter_error * fastest);
        burning += got.x > 0.1F ? 1 : 0;
    }
    EXPECT_GT(burning, 50);

    expect_near(at(gas, {}, Slice::low_bound), {-0.7, 0, -0.8, 1}, 1e-5);
    expect_near(at(gas, {}, Slice::high_bound), {0.9, 1.6, 0.8, 0.025}, 1e-5);
    expect_near(at(gas, {-0.71, 0.8, 0}, Slice::flow), {0.5, 0, -0.25, 0}, 0);
    EXPECT_GT(draw(gas, {.corner = fire_centre}, Slice::gas, true)[0].x, 500);
}

TEST_P(Sampling, NoFlowCrossesAWall) {
    const brasa_gas gas = rig.add(air({16, 16, 16}, 0.1F, BRASA_WALL_POS_X));
    brasa_emitter_def jet = smoker({0.6, 0.8, 0}, 0.2F);
    put(jet.velocity, {3, 0, 0});
    rig.add(jet);
    rig.step(2);
    const float last_face = at(gas, {0.7, 0.85, 0.05}, Slice::flow).x;
    EXPECT_GT(last_face, 0.05F);
    EXPECT_NEAR(at(gas, {0.775, 0.85, 0.05}, Slice::flow).x, last_face / 4, 0.01 * last_face);
}

TEST_P(Sampling, AGasIsClearAirBeforeItsFirstStepAndAfterAReset) {
    const brasa_gas gas = rig.add(air({16, 16, 16}, 0.1F));
    rig.add(smoke_block({0, 0.8, 0}, vec3(1)));
    expect_near(at(gas, {0, 0.8, 0}, Slice::gas), {293, 0, 0, 0}, 0);
    rig.step();
    expect_near(at(gas, {0, 0.8, 0}, Slice::gas), {293, 0, 1, 0}, 0.002);
    check(brasa_reset_gas(rig.context(), gas));
    rig.change_world([](brasa_world_def& world) { world.ambient_temperature = 250; });
    expect_near(at(gas, {0, 0.8, 0}, Slice::gas), {250, 0, 0, 0}, 0);
    EXPECT_EQ(at(gas, {}, Slice::low_bound).w, 0);
}

TEST_P(Sampling, AnUnboundedGasIsFoundFarFromTheOriginAndBoundedByItsBricks) {
    // Whatever else the context holds.
    rig.add(air({16, 16, 16}, 0.1F));
    const brasa_gas gas = rig.add(inert(unbounded_gas(0.125F)));
    const vec3 centre(-400, 200, -60);
    rig.add(smoke_block(centre, vec3(1)));
    rig.step();
    EXPECT_NEAR(at(gas, centre - 0.2F, Slice::gas).z, 1, 0.002);
    expect_near(at(gas, {}, Slice::low_bound), vec4(centre - 2.0F, 1), 0);
    expect_near(at(gas, {}, Slice::high_bound), vec4(centre + 2.0F, 0.125), 0);
    EXPECT_EQ(at(gas, centre + 1.9F, Slice::flow).w, 1);
    EXPECT_EQ(at(gas, centre + 2.1F, Slice::flow).w, 0);
}

}  // namespace
}  // namespace brasa::test
