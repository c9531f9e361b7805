// brasa_set_gas_speed(): an effect's own time, beside others that keep the world's.
#include "gas/rig.hpp"

namespace brasa::test {
namespace {

class OwnSpeed : public InEachStorage {
protected:
    static brasa_gas add_fire(Rig& rig, float speed) {
        brasa_gas_def gas = box_gas({16, 16, 16}, 0.05F);
        gas.storage = GetParam();
        brasa_emitter_def def = burner({0, 0.2, 0}, 0.15F);
        def.target = rig.add(gas);
        def.stop = 0.07F;
        rig.add(def);
        check(brasa_set_gas_speed(rig.context(), def.target, speed));
        return def.target;
    }
};
INSTANTIATE_TEST_SUITE_P(Storages, OwnSpeed, both_storages, storage_name);

TEST_P(OwnSpeed, GivesTheBitsOfStepsThatLongAndLeavesOthersAlone) {
    const std::array speeds{0.5F, 2.0F, 1.0F};
    Rig together;
    std::vector<brasa_gas> gases;
    gases.reserve(speeds.size());
    for (const float speed : speeds) gases.push_back(add_fire(together, speed));
    const brasa_gas frozen = add_fire(together, 0);
    together.step(6);
    EXPECT_EQ(together.status(frozen).age, 0);
    for (size_t i = 0; i < speeds.size(); ++i) {
        // Filtering rounds by a brick's place in the atlas, so those before it are there too.
        Rig even;
        for (size_t before = 0; before <= i; ++before) add_fire(even, 1);
        even.step(6, speeds[i] * step_seconds);
        EXPECT_GT(even.read().amount(heat), 0);
        EXPECT_TRUE(same_voxels(together.read(gases[i]), even.read())) << speeds[i];
    }
}

TEST_P(OwnSpeed, AnEmitterWithNoTargetKeepsTheWorldsTime) {
    Rig rig;
    const brasa_gas gas = rig.add(air({16, 16, 16}, 0.05F));
    check(brasa_set_gas_speed(rig.context(), gas, 0.25F));
    brasa_emitter_def def = smoker({0, 0.4, 0}, 0.2F);
    def.rate = 30;
    def.stop = 3.5F * step_seconds;
    rig.add(def);
    rig.step(8);
    // It is on at the start of four steps, which are one to the gas.
    EXPECT_NEAR(rig.read().peak(smoke), 1 - std::exp(-30 * step_seconds), 0.005);
    for (const float bad : {-1.0F, 101.0F, NAN})
        EXPECT_EQ(brasa_set_gas_speed(rig.context(), gas, bad), BRASA_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace brasa::test
