// scene.scale and scene.speed in the tools.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "support/vdb_reader.hpp"

namespace brasa::test {
namespace {

using Words = std::vector<std::string>;

class Retimed : public Cli {
protected:
    Retimed() {
        folder().write("s.toml", R"(format = 1
scene = { fps = 30, frames = 2, warm_up = 0.1 }
render = { width = 48, height = 32 }
gas.fire = { size = [1, 1, 1], position = [0, 0.5, 0], voxel_size = 0.0625, burn_smoke = 2 }
emitter.burner = { position = { keys = [[0, [0, 0.25, 0]], [1, [1, 0.25, 0]]] }, radius = 0.2, stop = 0.15 }
light.lamp = { type = "point", position = [0.5, 1, 0.5] }
)");
    }

    void make(Words words, const Words& changes) const {
        words.insert(words.begin() + 1, "s.toml");
        for (const std::string& change : changes) words.insert(words.end(), {"--set", change});
        succeed(words);
    }

    [[nodiscard]] bool are_same(const char* one, const char* other) const {
        return read_file(folder() / one) == read_file(folder() / other);
    }

    [[nodiscard]] VdbGrid grid(const char* file, const char* name = "density") const {
        return read_vdb(folder() / file).grid(name);
    }
};

TEST_F(Retimed, FourTimesTheSizeOrHalfTheSpeedGivesThePictureAtTwiceTheFrame) {
    make({"render", "-o", "own_#.png"}, {});
    make({"render", "-o", "large_#.png"}, {"scene.scale=4", "scene.frames=4"});
    make({"render", "-o", "slow_#.png"}, {"scene.speed=0.5", "scene.frames=4"});
    for (const char* kind : {"large", "slow"}) {
        EXPECT_TRUE(are_same("own_1.png", fmt::format("{}_2.png", kind).c_str())) << kind;
        EXPECT_TRUE(are_same("own_2.png", fmt::format("{}_4.png", kind).c_str())) << kind;
        EXPECT_FALSE(are_same("own_2.png", fmt::format("{}_2.png", kind).c_str())) << kind;
    }
}

TEST_F(Retimed, ABakeAndAFlipbookAreInTheResultsMetresAndSeconds) {
    make({"bake", "-o", "own.vdb"}, {});
    make({"bake", "-o", "large.vdb"}, {"scene.scale=16", "scene.speed=2", "scene.frames=4"});
    const VdbGrid own = grid("own.vdb"), large = grid("large.vdb");
    EXPECT_EQ(large.voxels, own.voxels);
    EXPECT_EQ(large.voxel_size, 16.0 * own.voxel_size);
    EXPECT_EQ(large.origin, 16.0 * own.origin);
    EXPECT_EQ(read_vdb(folder() / "large.vdb").metadata.at("brasa/extinction"), "0.375");
    const VdbGrid flow = grid("large.vdb", "velocity");
    ASSERT_GT(flow.voxels.size(), 100);
    for (const auto& [at, velocity] : grid("own.vdb", "velocity").voxels)
        ASSERT_LT(glm::distance(flow.voxels.at(at), 8.0F * velocity), 1e-5);

    make({"flipbook", "-o", "own.png", "--grid", "2x1", "--tile", "32", "--motion"}, {});
    make({"flipbook", "-o", "large.png", "--grid", "2x1", "--tile", "32", "--motion"},
         {"scene.scale=4", "scene.frames=4"});
    const auto json = [&](const char* name) { return nlohmann::json::parse(read_file(folder() / name)); };
    EXPECT_TRUE(are_same("own.png", "large.png"));
    EXPECT_TRUE(are_same("own_motion.png", "large_motion.png"));
    EXPECT_GT(json("own.json")["motion_scale"], 0);
    EXPECT_EQ(json("large.json")["motion_scale"], json("own.json")["motion_scale"]);
    EXPECT_NEAR(json("large.json")["size"][0].get<double>() / json("own.json")["size"][0].get<double>(), 4, 1e-5);
    EXPECT_EQ(json("large.json")["fps"], 15);
}

TEST_F(Retimed, AFreezeHoldsAndThenGoesOnAsIfThereHadBeenNone) {
    make({"bake", "-o", "own_#.vdb"}, {"scene.fps=20", "scene.warm_up=0"});
    make({"bake", "-o", "a_#.vdb"}, {"scene.fps=20", "scene.warm_up=0", "scene.frames=5",
                                     "scene.speed={ keys = [[0, 0], [0.05, 1], [0.1, 0], [0.2, 1]], ease = 'step' }"});
    EXPECT_TRUE(grid("a_1.vdb").voxels.empty());
    EXPECT_EQ(grid("a_1.vdb").origin, grid("own_1.vdb").origin);
    for (const char* held : {"a_2.vdb", "a_3.vdb", "a_4.vdb"}) EXPECT_EQ(grid(held).voxels, grid("own_1.vdb").voxels);
    EXPECT_EQ(grid("a_5.vdb").voxels, grid("own_2.vdb").voxels);
    for (const auto& [at, velocity] : grid("a_3.vdb", "velocity").voxels) ASSERT_EQ(velocity, glm::vec3(0));
}

TEST_F(Retimed, ASceneThatNeverStartsIsEmpty) {
    const Words frozen{"scene.speed=0", "scene.warm_up=0"};
    make({"render", "-o", "a_#.png"}, frozen);
    EXPECT_TRUE(are_same("a_1.png", "a_2.png"));
    folder().write("s.toml", "format = 1\nliquid.water.voxel_size = 0.1\nemitter.tap.position = [0, 0.5, 0]");
    make({"bake", "-o", "dry.vdb"}, frozen);
    EXPECT_TRUE(grid("dry.vdb", "surface").voxels.empty());
}

}  // namespace
}  // namespace brasa::test
