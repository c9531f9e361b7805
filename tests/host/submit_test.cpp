// The tools cut their commands into submits that no watchdog would end.
#include <gtest/gtest.h>

#include "host/catalogue.hpp"
#include "host/read_back.hpp"
#include "host/runner.hpp"
#include "support/device.hpp"

namespace brasa::host {
namespace {

struct Submits {
    int count = 0;
    double longest = 0;
};

/// Of steps that each take `seconds`: six costly dispatches in a row, among 194 cheap ones.
Submits pace(SubmitPacer& pacer, double seconds, int steps) {
    Submits submits;
    double held = 0;
    const auto submit = [&] {
        submits = {submits.count + 1, std::max(submits.longest, held)};
        pacer.note_submit(std::exchange(held, 0));
    };
    for (int dispatch = 0; dispatch < 200 * steps; ++dispatch) {
        if (pacer.is_full()) submit();
        pacer.note_dispatch();
        held += seconds * (dispatch % 200 >= 50 && dispatch % 200 < 56 ? 0.8 / 6 : 0.2 / 194);
        if (dispatch % 200 == 199) submit();
    }
    return submits;
}

TEST(Submits, ASlowCardsStepsAreCutAndAFastCardsAreNot) {
    SubmitPacer slow, fast;
    EXPECT_LT(pace(slow, 3, 30).longest, 1);
    pace(fast, 0.002, 40);
    EXPECT_EQ(pace(fast, 0.002, 10).count, 10);
}

TEST(Submits, CutsChangeNoVoxel) {
    const scene::SceneSource source{.label = "fire", .text = R"(format = 1
        gas.fire = { voxel_size = 0.08 }
        emitter.burner = { position = [0, 0.3, 0] })"};
    const scene::Scene scene = open_scene(source, {}, Needs::gas);
    std::array<voxels::VoxelFrame, 2> frames;
    std::array<uint64_t, 2> submits{};
    for (const bool cuts : {false, true}) {
        const auto device = open_device(test::validated({.cuts_submits = cuts}));
        Runner runner(*device, scene);
        runner.run_to_frame(2, [](double /*share*/) {});
        frames.at(cuts ? 1 : 0) = read_gas(runner, scene.gases().front());
        submits.at(cuts ? 1 : 0) = device->submits();
    }
    EXPECT_FALSE(frames[0].blocks.empty());
    EXPECT_TRUE(frames[0] == frames[1]);
    EXPECT_GT(submits[1], submits[0] + 4);
}

}  // namespace
}  // namespace brasa::host
