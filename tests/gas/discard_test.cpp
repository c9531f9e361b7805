// Command buffers that are recorded and then thrown away, as when a swapchain is out of date.
#include "gas/rig.hpp"
#include "support/device.hpp"

namespace brasa::test {
namespace {

class Discarded : public InEachStorage {
protected:
    /// It uses all that is sent only once: noise, a mesh, a collider, dye, and an emitter that fires once.
    static Rig fire() {
        Rig rig;
        brasa_gas_def def = box_gas({16, 24, 16}, 0.05F);
        def.storage = GetParam();
        rig.add(def);
        rig.add(coloured(burner({0, 0.2, 0}, 0.15F), {1, 0, 0}));
        rig.add(smoke_block({0, 0.9, 0}, vec3(0.2F)));
        brasa_collider_def lid = brasa_default_collider_def();
        lid.shape = BRASA_SHAPE_MESH;
        lid.mesh = rig.add_mesh({{-1, 0.5, -1}, {1, 0.5, -1}, {0, 0.5, 1}}, {0, 1, 2});
        rig.add(lid);
        return rig;
    }
};

TEST_P(Discarded, FirstCommandsCostNothing) {
    Rig untouched = fire();
    untouched.play(4);
    for (const bool tells : {true, false}) {
        Rig rig = fire();
        brasa_commands commands = rig.discard_a_step();
        if (tells) {
            check(brasa_discard_commands(rig.context(), commands));
            rig.step(4);
        } else {
            rig.play(4);
        }
        EXPECT_TRUE(rig.read().snapshot == untouched.read().snapshot) << tells;
    }
}

TEST_P(Discarded, LaterCommandsLoseOnlyTheirTime) {
    Rig rig = fire();
    rig.play(3);
    const double before = rig.read().amount(smoke, [](vec3 p) { return p.y > 0.6F; });
    static_cast<void>(rig.discard_a_step());
    rig.play(2);
    EXPECT_NEAR(rig.status().age, 6 * step_seconds, 1e-6);
    const Fields fields = rig.read();
    EXPECT_NEAR(fields.amount(smoke, [](vec3 p) { return p.y > 0.6F; }) / before, 1, 0.05);
    EXPECT_EQ(fields.velocity_at({0, 0.52, 0}).y, 0);
}

INSTANTIATE_TEST_SUITE_P(Storages, Discarded, both_storages, storage_name);

}  // namespace
}  // namespace brasa::test
