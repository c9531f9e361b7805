// Saving and restoring: a run that is taken up in another context must go on bit for bit.
#include <gmock/gmock.h>

#include <cstring>

#include "brasa/brasa_state.h"
#include "gas/rig.hpp"
#include "gas/states.hpp"
#include "support/device.hpp"
#include "support/resources.hpp"

namespace brasa::test {
namespace {

using testing::HasSubstr;

enum class Kind : uint8_t { dense, bricks, liquid };

/// Uses all that has state: a moving box, a pause, a warm-up, an emitter that fires once, a mesh that deforms, noise,
/// wind, dye, variable density, and a collider that stands, moves and stands again. All that the host sets is a
/// function of the step.
class Show {
public:
    static constexpr int steps = 9;

    explicit Show(Kind kind) : kind_(kind) {
        rig.change_world([](brasa_world_def& world) { world.brick_budget = 24; });
        if (kind == Kind::liquid) {
            add_liquid();
        } else {
            add_gases();
        }
        brasa_emitter_def once = smoke_block({0, 0.2F, 0}, {0.6F, 0.3F, 0.6F});
        rig.add(once);
        mesh_ = rig.add_mesh(triangle(0), {0, 1, 2});
        brasa_emitter_def sheet = burner({0, 0.5F, 0}, 0.1F);
        sheet.shape = BRASA_SHAPE_MESH;
        sheet.mesh = mesh_;
        sheet.noise = 0.5F;
        // Its dye starts late, so the first states have none.
        sheet.start = 2 * step_seconds;
        rig.add(coloured(sheet, {1, 0, 0}));
        brasa_force_def stir = brasa_default_force_def();
        stir.type = BRASA_FORCE_TURBULENCE;
        stir.strength = 20;
        rig.add(stir);
        ball_ = rig.add(ball_at(0));
    }

    /// Sets the defs as they are at the end of a step, counted from 1.
    void set_defs(int step) {
        const brasa_collider_def ball = ball_at(step);
        check(brasa_set_collider(rig.context(), ball_, &ball));
        if (kind_ == Kind::liquid) return;
        brasa_gas_def moved = box_;
        moved.position[0] += 0.03F * static_cast<float>(step);
        moved.wind[2] = 0.1F * static_cast<float>(step);
        check(brasa_set_gas(rig.context(), gases_[0], &moved));
    }

    void take_step(int step) {
        set_defs(step);
        const std::vector<vec3> corners = triangle(step);
        check(brasa_set_mesh_positions(rig.context(), mesh_, &corners[0].x, 3));
        if (gases_.size() > 1 && (step == 2 || step == 7)) check(brasa_pause_gas(rig.context(), gases_[1], step == 2));
        if (gases_.size() > 1 && step == 1) rig.warm_up(gases_[1], 2 * step_seconds);
        rig.step(1, step % 2 == 0 ? step_seconds : 0.7F * step_seconds);
    }

    [[nodiscard]] std::vector<voxels::VoxelFrame> voxels() const {
        std::vector<voxels::VoxelFrame> all;
        all.reserve(gases_.size());
        for (const brasa_gas gas : gases_) all.push_back(rig.read(gas).snapshot);
        return all;
    }

    Rig rig;

private:
    static std::vector<vec3> triangle(int step) {
        return {{-0.2F, 0, -0.2F}, {0.2F, 0.02F * static_cast<float>(step), -0.2F}, {0, 0, 0.2F}};
    }

    /// It spares the second gas, whose pressure equations are then never rebuilt.
    [[nodiscard]] brasa_collider_def ball_at(int step) const {
        brasa_collider_def ball = brasa_default_collider_def();
        ball.target = gases_[0];
        ball.radius = 0.12F;
        put(ball.position, {0.04F * static_cast<float>(std::clamp(step, 4, 6)) - 0.2F, 0.3F, 0});
        return ball;
    }

    void add_liquid() {
        brasa_liquid_def tank = brasa_default_liquid_def();
        tank.voxel_size = 0.05F;
        put(tank.size, vec3(0.8F));
        put(tank.position, {0, 0.4F, 0});
        check(brasa_create_liquid(rig.context(), &tank, &gases_.emplace_back()));
    }

    void add_gases() {
        box_ = box_gas({20, 16, 16}, 0.05F);
        box_.storage = kind_ == Kind::dense ? BRASA_STORAGE_DENSE : BRASA_STORAGE_BRICKS;
        box_.variable_density = 1;
        box_.eddy_life = 0.05F;
        gases_.push_back(rig.add(box_));
        brasa_gas_def second = box_gas({16, 16, 16}, 0.05F);
        second.storage = box_.storage;
        gases_.push_back(rig.add(second));
    }

    Kind kind_;
    brasa_gas_def box_{};
    std::vector<brasa_gas> gases_;
    brasa_mesh mesh_{};
    brasa_collider ball_{};
};

class SavedState : public testing::TestWithParam<Kind> {};

TEST_P(SavedState, ARunGoesOnBitForBitFromEveryStep) {
    Show unbroken(GetParam());
    std::vector<Bytes> states{save(unbroken.rig)};
    std::vector<std::vector<voxels::VoxelFrame>> expected(1);
    for (int step = 1; step <= Show::steps; ++step) {
        unbroken.take_step(step);
        states.push_back(save(unbroken.rig));
        expected.push_back(unbroken.voxels());
    }
    ASSERT_TRUE(expected[Show::steps] != expected[Show::steps - 1]);

    // It starts with nothing, in the middle of the pause, and then goes back in time with all its scratch stale.
    Show resumed(GetParam());
    for (const int from : {3, 8, 7, 6, 5, 4, 2, 1, 0}) {
        resumed.set_defs(from);
        ASSERT_EQ(restore(resumed.rig, from % 2 == 1 ? packed(states[from]) : states[from]), "");
        EXPECT_TRUE(from == 0 || resumed.voxels() == expected[from]) << "restored at " << from;
        const int until = from == 3 ? Show::steps : std::min(from + 2, Show::steps);
        for (int step = from + 1; step <= until; ++step) resumed.take_step(step);
        EXPECT_TRUE(resumed.voxels() == expected[until]) << "from " << from;
    }
}

TEST(SavedDye, IsRestoredWhereNoEmitterHasAColourAnyMore) {
    const brasa_emitter_def plain = smoker({0, 0.4F, 0}, 0.2F);
    Rig first, second;
    first.add(box_gas({16, 16, 16}, 0.05F));
    const brasa_emitter emitter = first.add(coloured(plain, {1, 0, 0}));
    first.step(2);
    check(brasa_set_emitter(first.context(), emitter, &plain));
    second.add(box_gas({16, 16, 16}, 0.05F));
    second.add(plain);
    ASSERT_EQ(restore(second, save(first)), "");
    first.step(2);
    second.step(2);
    EXPECT_TRUE(second.read().snapshot.has_dye());
    EXPECT_TRUE(second.read().snapshot == first.read().snapshot);
}

class ClearAir : public InEachStorage {};
INSTANTIATE_TEST_SUITE_P(Storage, ClearAir, both_storages, storage_name);

// A restored run knows of no block that is clear, so it stores them all.
TEST_P(ClearAir, IsSkippedWithoutChangingABit) {
    const auto run = [&](bool restores) {
        Rig rig;
        rig.change_world([](brasa_world_def& world) { world.brick_budget = 12; });
        brasa_gas_def def = box_gas({48, 16, 16}, 0.05F);
        def.storage = GetParam();
        def.detail = 2;
        def.wind[0] = 6;
        def.smoke_decay = 60;
        const brasa_gas gas = rig.add(def);
        // It keeps the pool stepping while the first rests.
        brasa_gas_def other = def;
        put(other.size, vec3(0.4F));
        rig.add(other);
        brasa_emitter_def puff = smoke_block({-0.9F, 0.2F, 0}, vec3(0.2F));
        rig.add(puff);
        puff.shape = BRASA_SHAPE_MESH;
        puff.mesh = rig.add_mesh({{0, 0, 0}, {0.1F, 0, 0}, {0, 0, 0.1F}}, {0, 1, 2});
        put(puff.position, {0.6F, 0.6F, 0});
        rig.add(puff);
        std::vector<voxels::VoxelFrame> seen;
        for (int step = 1; step <= 18; ++step) {
            if (restores) {
                EXPECT_EQ(restore(rig, save(rig)), "");
            }
            if (step == 5 || step == 9) check(brasa_pause_gas(rig.context(), gas, step == 5));
            if (step == 12) def.position[1] += 0.2F;
            check(brasa_set_gas(rig.context(), gas, &def));
            rig.step();
            seen.push_back(rig.read(gas).snapshot);
            EXPECT_TRUE(step != 10 || rig.read(gas).amount(smoke) > 0);
        }
        return seen;
    };
    EXPECT_TRUE(run(false) == run(true));
}

std::string kind_name(const testing::TestParamInfo<Kind>& info) {
    return std::array{"dense", "bricks", "liquid"}[static_cast<size_t>(info.param)];
}

INSTANTIATE_TEST_SUITE_P(Kinds, SavedState, testing::Values(Kind::dense, Kind::bricks, Kind::liquid), kind_name);

TEST(SavedStates, OneThatDoesNotFitIsRefusedAndChangesNothing) {
    Rig rig;
    rig.add(box_gas({16, 16, 16}, 0.05F));
    const brasa_emitter torch = rig.add(burner({0, 0.2F, 0}, 0.1F));
    rig.step();
    const Bytes state = save(rig);
    rig.step();
    const Bytes later = save(rig);

    for (const size_t kept : {size_t{0}, size_t{31}, size_t{100}, state.size() - 1}) {
        EXPECT_THAT(restore(rig, std::span(state).first(kept)), HasSubstr("cut off"));
    }
    const auto with_byte = [&](size_t place, int value) {
        Bytes changed = state;
        changed[place] = static_cast<std::byte>(value);
        return restore(rig, changed);
    };
    EXPECT_EQ(with_byte(0, 'x'), "the buffer holds no saved state");
    EXPECT_THAT(with_byte(12, 200), HasSubstr("format 200"));
    EXPECT_EQ(with_byte(32 + 63, 1), "the state is damaged at byte 32");
    EXPECT_TRUE(save(rig) == later);

    check(brasa_destroy_emitter(rig.context(), torch));
    EXPECT_EQ(restore(rig, state), "the state has \"emitter 0/age\", and the context does not");
    rig.add(burner({0, 0.2F, 0}, 0.1F));
    rig.add(brasa_default_force_def());
    EXPECT_EQ(restore(rig, state), "the context has \"force 0/position\", and the state does not");
    EXPECT_FLOAT_EQ(static_cast<float>(rig.status().age), 2 * step_seconds);

    Rig other;
    other.add(box_gas({16, 16, 16}, 0.04F));
    EXPECT_EQ(restore(other, state), "\"gas 0/voxel size\" differs between the state and the context");
}

TEST(PackedStates, HoldOnlyLiveBricksAndGoOnBitForBit) {
    // The wide puff fades, and leaves its flow behind in the slots of the bricks that are freed.
    const auto fading = [] {
        Rig rig;
        rig.change_world([](brasa_world_def& world) { world.brick_budget = 48; });
        brasa_gas_def def = unbounded_gas(0.1F);
        def.smoke_decay = 60;
        def.smoke_weight = 1;
        rig.add(def);
        rig.add(smoke_block({20, 0, 0}, {3, 3, 3}));
        rig.add(smoker({0, 0, 0}, 0.2F));
        return rig;
    };
    Rig unbroken = fading();
    unbroken.step(2);
    const uint32_t at_first = unbroken.status().live_bricks;
    unbroken.step(24);
    const uint32_t live = unbroken.status().live_bricks;
    ASSERT_GT(at_first, 4 * live);

    const Bytes small = packed(save(unbroken));
    // Two fields with their borders, the pressure and the cells.
    constexpr size_t brick_bytes = 2 * 8 * 18 * 18 * 18 + 5 * 16 * 16 * 16;
    EXPECT_LT(small.size(), (live + 1) * brick_bytes);
    EXPECT_TRUE(packed(small) == small);
    Rig resumed = fading();
    ASSERT_EQ(restore(resumed, small), "");
    for (Rig* rig : {&unbroken, &resumed}) {
        rig->add(smoker({-20, 0, 0}, 1));
        rig->step(3);
    }
    EXPECT_TRUE(same_voxels(resumed.read(), unbroken.read()));
}

TEST(PackedStates, ThatAreDamagedAreRefused) {
    Rig rig;
    rig.add(box_gas({16, 16, 16}, 0.05F));
    rig.step();
    const Bytes small = packed(save(rig));
    const auto with_byte = [&](size_t place, int value) {
        Bytes changed = small;
        changed[place] = static_cast<std::byte>(value);
        return restore(rig, changed);
    };
    EXPECT_THAT(restore(rig, std::span(small).first(small.size() - 1)), HasSubstr("cut off"));
    EXPECT_THAT(with_byte(32 + 3, 100), HasSubstr("do not add up"));
    EXPECT_THAT(with_byte(32 + 7, 100), HasSubstr("a run is cut off"));
    EXPECT_THAT(with_byte(24 + 7, 100), HasSubstr("do not add up"));

    Bytes noise(64, std::byte{7});
    uint64_t length = noise.size();
    EXPECT_EQ(brasa_pack_state(noise.data(), &length), BRASA_ERROR_ARGUMENT);
    EXPECT_EQ(length, noise.size());
}

TEST(SavedStates, SpeedsThatAreStillOnTheirWayAreKept) {
    // The smoke falls ever faster, so each late reading changes the substeps.
    const auto falling = [] {
        Rig rig = Rig::with([](brasa_context_def& def) { def.frames_in_flight = 3; });
        rig.change_world([](brasa_world_def& world) { put(world.gravity, {0, -900, 0}); });
        brasa_gas_def def = inert(box_gas({8, 16, 8}, 0.05F));
        def.smoke_weight = 1;
        rig.add(def);
        rig.add(smoker({0, 0, 0}, 10));
        return rig;
    };
    const auto substeps_after = [](Rig& rig) {
        std::vector<uint32_t> counts;
        for (int frame = 0; frame < 4; ++frame) {
            rig.play(1);
            counts.push_back(rig.status().substeps);
        }
        return counts;
    };
    Rig unbroken = falling();
    unbroken.play(5);
    Rig resumed = falling();
    ASSERT_EQ(restore(resumed, save(unbroken)), "");
    const std::vector<uint32_t> expected = substeps_after(unbroken);
    EXPECT_GT(expected[1], 1U);
    EXPECT_EQ(substeps_after(resumed), expected);
    EXPECT_TRUE(same_voxels(resumed.read(), unbroken.read()));
}

TEST(SavedStates, OfBudgetsThatHaveGrownAreRestoredWhereTheHostWaits) {
    const auto small = [](Rig rig) {
        rig.change_world([](brasa_world_def& world) { world.brick_budget = 1; });
        brasa_liquid_def tank = brasa_default_liquid_def();
        tank.voxel_size = 0.125F;
        tank.particle_budget = 0.01F;
        brasa_liquid liquid{};
        check(brasa_create_liquid(rig.context(), &tank, &liquid));
        rig.add(unbounded_gas(0.1F));
        rig.add(burner({0, 0.3F, 0}, 0.3F));
        return rig;
    };
    Rig unbroken = small(Rig::that_waits());
    const Bytes at_start = save(unbroken);
    const uint32_t first_bricks = unbroken.status().pool_bricks;
    unbroken.step(2);
    ASSERT_GT(unbroken.status().pool_bricks, first_bricks);
    const Bytes grown = save(unbroken);
    unbroken.step(2);
    const Fields expected = unbroken.read();

    Rig resumed = small(Rig::that_waits());
    ASSERT_EQ(restore(resumed, grown), "");
    resumed.step(2);
    EXPECT_TRUE(same_voxels(resumed.read(), expected));
    EXPECT_TRUE(same_voxels(resumed.read({0, 1}), unbroken.read({0, 1})));

    ASSERT_EQ(restore(unbroken, at_start), "");
    unbroken.step(4);
    EXPECT_TRUE(same_voxels(unbroken.read(), expected));
    EXPECT_NE(restore(small(Rig()), grown), "");
}

TEST(SavedStates, ABufferThatIsTooSmallIsRefused) {
    const Rig rig;
    const HostBuffer buffer(device(), 16);
    device().run([&](VkCommandBuffer commands) {
        EXPECT_EQ(brasa_cmd_save_state(rig.context(), commands, buffer.handle(), buffer.bytes().data(), 16),
                  BRASA_ERROR_ARGUMENT);
        EXPECT_THAT(brasa_last_error(), testing::MatchesRegex("the state takes [0-9]+ bytes, and the buffer has 16"));
    });
}

}  // namespace
}  // namespace brasa::test
