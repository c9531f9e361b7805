// Long bakes: kills, checkpoints, ranges and loops.
#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include "cli/program.hpp"
#include "formats/checkpoint_file.hpp"
#include "formats/checksum.hpp"
#include "support/device.hpp"
#include "support/vdb_reader.hpp"

namespace brasa::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::IsEmpty;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

constexpr const char* sheet = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3 4\n";

// A warm-up, a box that moves, keyframes, an emitter that fires once, a mesh emitter, and a collider that moves and
// stops.
constexpr const char* busy_gas = R"(format = 1
scene = { fps = 30, frames = 12, warm_up = 0.15 }
[gas.fire]
size = [1, 1, 1]
voxel_size = 0.0625
position = { keys = [[0, [0, 0.5, 0]], [0.6, [0.4, 0.5, 0]]] }
cooling = { keys = [[0, 1], [0.6, 5]] }
[emitter.puff]
position = [0.1, 0.5, 0]
radius = 0.2
smoke = 1
once = true
[emitter.sheet]
shape = "mesh"
source = "sheet.obj"
scale = 0.15
position = [0.2, 0.2, 0]
[collider.ball]
radius = 0.12
position = { keys = [[0, [0, 0.6, 0]], [0.3, [0.2, 0.5, 0]]] }
)";

constexpr const char* busy_liquid = R"(format = 1
scene = { fps = 30, frames = 12, warm_up = 0.1 }
liquid.water = { size = [0.8, 0.8, 0.8], position = [0, 0.4, 0], voxel_size = 0.05, viscosity = 0.001 }
emitter.block = { shape = "box", size = [0.4, 0.4, 0.8], position = [-0.2, 0.2, 0], once = true }
emitter.tap = { position = [0.2, 0.6, 0], radius = 0.08, velocity = [0, -1, 0] }
collider.ball = { radius = 0.12, position = { keys = [[0, [0.2, 0.1, 0]], [0.3, [0, 0.15, 0]]] } }
)";

class Jobs : public Cli {
protected:
    void SetUp() override {
        folder().write("sheet.obj", sheet);
        folder().write("s.toml", busy_gas);
    }

    static Words bake_into(const std::string& name) { return {"bake", "s.toml", "-o", name + "/####.vdb"}; }

    [[nodiscard]] Words files_in(const std::string& name) const {
        Words found;
        for (const std::string& file : folder().files()) {
            // The manifest is hidden, and so is the temporary that a kill leaves where files must have a name.
            if (file.starts_with(name + '/') && file[name.size() + 1] != '.')
                found.push_back(file.substr(name.size() + 1));
        }
        return found;
    }

    /// Sends a signal once a file is there.
    Outcome stop(const Words& arguments, const std::string& file, int signal) const {
        Process process(folder().path(), {.arguments = arguments});
        process.wait_until([&] { return fs::exists(folder() / file); });
        process.send(signal);
        return process.wait();
    }

    void expect_same_voxels(const std::string& expected, const std::string& actual) const {
        ASSERT_EQ(files_in(actual), files_in(expected));
        size_t voxels = 0;
        for (const std::string& file : files_in(expected)) {
            const VdbFile theirs = read_vdb(folder() / actual / file);
            for (const VdbGrid& grid : read_vdb(folder() / expected / file).grids) {
                EXPECT_TRUE(grid.voxels == theirs.grid(grid.name).voxels) << file << ' ' << grid.name;
                EXPECT_TRUE(grid.origin == theirs.grid(grid.name).origin);
                voxels += grid.voxels.size();
            }
        }
        EXPECT_GT(voxels, 1000U);
    }
};

TEST_F(Jobs, ALoopThatIsStoppedOrSplitHasTheVoxelsOfAnUnbrokenOne) {
    // A GPU would be through a few frames before a signal came.
    const int frames = test::device().info().type == "cpu" ? 12 : 200;
    const Words loop{"--loop", "3", "--set", "scene.frames=" + std::to_string(frames)};
    succeed(bake_into("whole") + loop);
    ASSERT_EQ(files_in("whole").size(), static_cast<size_t>(frames - 3));

    const Words resume = bake_into("broken") + loop + Words{"--resume"};
    const auto is_stopped_twice = [&] {
        fs::remove_all(folder() / "broken");
        const Outcome stopped = stop(bake_into("broken") + loop, "broken/####.vdb.checkpoint.frame-2", SIGINT);
        if (stopped.out.find("--resume goes on") == std::string::npos) return false;
        EXPECT_EQ(stopped.status, 128 + SIGINT);
        const Outcome killed = stop(resume + Words{"--checkpoint-every", "0"}, "broken/0007.vdb", SIGKILL);
        EXPECT_THAT(killed.out, HasSubstr("Resuming at frame"));
        return fs::exists(folder() / "broken/####.vdb.checkpoint");
    };
    // On a busy machine, a signal may come after the end.
    ASSERT_TRUE(is_stopped_twice() || is_stopped_twice() || is_stopped_twice());
    EXPECT_THAT(succeed(resume), testing::ContainsRegex("Resuming at frame ([6-9]|[0-9]{2,})\n"));
    expect_same_voxels("whole", "broken");

    Process start(folder().path(), {.arguments = bake_into("farm") + loop + Words{"--range", "1-2"}});
    succeed(bake_into("farm") + loop + Words{"--range", "3-" + std::to_string(frames - 3)});
    EXPECT_THAT(start.wait().out, HasSubstr(": 2 frames"));
    expect_same_voxels("whole", "farm");
}

TEST_F(Jobs, ACheckpointOfAnotherBakeOrADamagedOneIsRefusedAndKept) {
    folder().write("paint.glsl", "void emit(inout Voxel voxel, float time, float dt) { voxel.smoke = 1; }\n");
    const std::string scene = busy_gas + std::string("[emitter.paint]\nshape = \"shader\"\nsource = \"paint.glsl\"\n");
    folder().write("s.toml", scene);
    const Words bake = bake_into("out") + Words{"--set", "scene.frames=2000"};
    ASSERT_EQ(stop(bake, "out/0002.vdb", SIGTERM).status, 128 + SIGTERM);
    const std::string name = "out/####.vdb.checkpoint";
    const std::string saved = read_file(folder() / name);
    const Words resume = bake + Words{"--resume"};

    const auto refusal_with = [&](const std::string& file, const std::string& text) {
        const std::string before = read_file(folder() / file);
        folder().write(file, text);
        std::string refusal = refuse_early(resume);
        EXPECT_TRUE(read_file(folder() / file) == text);
        folder().write(file, before);
        return refusal;
    };
    EXPECT_EQ(refuse_early(resume + Words{"--set", "puff.radius=0.3"}),
              "brasa: " + name + " is the checkpoint of another bake: puff.radius was \"0.2\", and is now \"0.3\". " +
                  "Without --resume, the bake starts anew\n");
    EXPECT_THAT(refuse_early(bake_into("out") + Words{"--resume"}), HasSubstr("scene.frames was \"2000\""));
    EXPECT_THAT(refuse_early(resume + Words{"--up", "z"}), HasSubstr("--up was not given, and is now \"z\""));
    for (const Words& flag : std::vector<Words>{
             {"--staggered"}, {"--grids", "fuel"}, {"--bits", "32"}, {"--scale", "100"}, {"--loop", "1"}}) {
        EXPECT_THAT(refuse_early(resume + flag), HasSubstr(flag[0] + " was not given"));
    }
    EXPECT_THAT(refusal_with("s.toml", scene + "[force.stir]\n"), HasSubstr("the list of nodes has changed"));
    EXPECT_THAT(refusal_with("sheet.obj", "v 0 0 0\n" + std::string(sheet)), HasSubstr("sheet.obj has changed"));
    EXPECT_THAT(refusal_with("paint.glsl", "void emit(inout Voxel voxel, float time, float dt) { voxel.smoke = 2; }\n"),
                HasSubstr("paint.glsl has changed"));
    EXPECT_THAT(refusal_with(name, saved.substr(0, saved.size() - 1)), HasSubstr("it is cut off"));
    std::string damaged = saved;
    damaged[saved.size() / 2] ^= 1;
    EXPECT_THAT(refusal_with(name, damaged), HasSubstr("it is damaged"));

    // These get as far as looking for a device.
    EXPECT_THAT(refusal_with("s.toml", "# A remark.\r\n" + scene), HasSubstr("Vulkan"));
    for (const char* key : {"scene.max_substeps=99", "scene.frames=2001", "render.width=9", "sprite.size=16"}) {
        EXPECT_THAT(refuse_early(resume + Words{"--set", key}),
                    testing::AllOf(HasSubstr("Vulkan"), testing::Not(HasSubstr("anew"))));
    }
    EXPECT_THAT(refuse_early(resume + Words{"--set", "scene.frames=1999"}), HasSubstr("scene.frames was"));
    fs::remove(folder() / "out/0001.vdb");
    EXPECT_THAT(refuse_early(resume), HasSubstr("warning: out/0001.vdb is missing or damaged"));
    EXPECT_TRUE(read_file(folder() / name) == saved);
}

TEST_F(Jobs, BadRangesLoopsAndGridsAreRefusedAtOnce) {
    const Words bake = bake_into("out");
    EXPECT_THAT(refuse_early(bake + Words{"--range", "5-13"}), HasSubstr("the scene has the frames 1-12"));
    EXPECT_THAT(refuse_early(bake + Words{"--range", "0-3"}), HasSubstr("the scene has the frames 1-12"));
    EXPECT_THAT(refuse_early(bake + Words{"--range", "9", "--loop", "4"}), HasSubstr("the loop has the frames 1-8"));
    EXPECT_THAT(refuse_early(bake + Words{"--loop", "7"}), HasSubstr("0 to 6, half of scene.frames"));
    EXPECT_THAT(refuse_early({"bake", "s.toml", "-o", "a.vdb", "--loop", "2"}), HasSubstr("--loop needs ####"));
    EXPECT_THAT(refuse_early(bake + Words{"--grids", "flame,densty"}), HasSubstr("did you mean \"density\""));
    EXPECT_THAT(refuse_early({"bake", "pour", "-o", "a_#.vdb", "--loop", "2"}), HasSubstr("cannot fade a liquid"));
    for (const Words& flag : std::vector<Words>{{"--range", "4-2"},
                                                {"--range", "1-x"},
                                                {"--scale", "nan"},
                                                {"--scale", "0"},
                                                {"--bits", "8"},
                                                {"--checkpoint-every", "-1"}}) {
        const Outcome outcome = run(bake + flag, no_driver());
        EXPECT_EQ(outcome.status, 2);
        EXPECT_THAT(outcome.err, HasSubstr(flag[0]));
    }
    EXPECT_THAT(files_in("out"), IsEmpty());
}

class StoredCheckpoint : public Cli,
                         public testing::WithParamInterface<std::tuple<const char*, std::array<const char*, 2>>> {};

// tests/cli/stored/README.md says how they were made. All that is in a scene was emitted before it was saved.
TEST_P(StoredCheckpoint, Resumes) {
    const auto [format, scene] = GetParam();
    const std::string name = scene[0];
    const char* grid = scene[1];
    fs::copy(source_dir() / "tests/cli/stored" / format, folder().path());
    const Outcome resumed = run({"bake", name + ".toml", "-o", name + ".vdb", "--resume"});
    ASSERT_EQ(resumed.status, 0) << resumed.err;
    EXPECT_THAT(resumed.out, HasSubstr("Resuming at frame"));
    succeed({"bake", name + ".toml", "-o", "unbroken.vdb"});
    const VdbGrid expected = read_vdb(folder() / "unbroken.vdb").grid(grid);
    const VdbGrid actual = read_vdb(folder() / (name + ".vdb")).grid(grid);
    double total = 0, difference = 0;
    for (const auto& [at, value] : expected.voxels) {
        total += std::abs(value.x);
        difference += std::abs(value.x - actual.at({at[0], at[1], at[2]}).x);
    }
    EXPECT_GT(total, 10);
    EXPECT_LT(difference, 0.1 * total);
}

INSTANTIATE_TEST_SUITE_P(Jobs, StoredCheckpoint,
                         testing::Combine(testing::Values("format-1", "state-2"),
                                          testing::Values(std::array{"puff", "density"},
                                                          std::array{"bricks", "density"},
                                                          std::array{"water", "surface"})));

TEST(CheckpointFiles, SectionsComeBackAndEveryCutOrFlippedFileIsRefused) {
    const TempDir folder;
    std::string large((size_t{9} << 20U) + 3, '\0');
    for (size_t i = 0; i < large.size(); i += 1001) large[i] = static_cast<char>(i);
    const auto bytes_of = [](std::string_view text) { return std::as_bytes(std::span(text)); };
    formats::write_checkpoint_file(folder / "a", {{"large", bytes_of(large)}, {"empty", {}}, {"é\n", bytes_of("x")}});
    const formats::CheckpointFile file(folder / "a");
    EXPECT_THAT(file.names(), testing::ElementsAre("empty", "large", "é\n"));
    EXPECT_TRUE(file.text("large") == large);
    EXPECT_EQ(file.text("empty") + file.text("é\n"), "x");

    formats::write_checkpoint_file(folder / "a", {{"one", bytes_of("some bytes")}, {"two", bytes_of("more")}});
    const std::string whole = read_file(folder / "a");
    const auto refusal_of = [&](const std::string& bytes) {
        return error_of([&] { const formats::CheckpointFile spoilt(folder.write("b", bytes)); });
    };
    for (size_t i = 0; i < whole.size(); ++i) {
        EXPECT_THAT(refusal_of(whole.substr(0, i)), HasSubstr("cut off"));
        std::string flipped = whole;
        flipped[i] = static_cast<char>(flipped[i] ^ 1 << i % 8);
        EXPECT_THAT(refusal_of(flipped), testing::ContainsRegex("damaged|cut off|not a checkpoint")) << i;
    }

    std::string newer = whole;
    newer[24] = 99;
    const uint32_t sum = formats::checksum(bytes_of(newer.substr(0, 28) + newer.substr(32)));
    newer.replace(28, 4, reinterpret_cast<const char*>(&sum), 4);
    EXPECT_THAT(refusal_of(newer), HasSubstr("it has format 99"));
}

struct KilledBake {
    const char* name;
    const char* scene;
    Words flags;
};

class LongKills : public Jobs, public testing::WithParamInterface<KilledBake> {};

// Each run is killed at a random time within what it takes to start and to bake a few frames. A bake that gets to its
// end is compared, and then another begins.
TEST_P(LongKills, TwentyAtRandomTimesLoseNothing) {
    using Clock = std::chrono::steady_clock;
    folder().write("s.toml", GetParam().scene);
    const Words flags = GetParam().flags + Words{"--set", "scene.frames=40", "--checkpoint-every", "0"};
    const Clock::time_point start = Clock::now();
    Process unbroken(folder().path(), {.arguments = bake_into("whole") + flags});
    unbroken.wait_until([&] { return fs::exists(folder() / "whole/####.vdb.checkpoint"); });
    const Clock::time_point begun = Clock::now();
    const Outcome whole = unbroken.wait();
    ASSERT_EQ(whole.status, 0);
    const Clock::duration work = Clock::now() - begun;

    std::mt19937 random(8);
    std::uniform_real_distribution<double> share(0, 1);
    const Words resume = bake_into("broken") + flags + Words{"--resume"};
    int resumed = 0;
    // How many kills land after a checkpoint depends on the machine's load, so there may be more than twenty.
    for (int kills = 0; kills < 20 || (resumed < 5 && kills < 100);) {
        Process process(folder().path(), {.arguments = resume});
        if (share(random) < 0.15) {
            std::this_thread::sleep_for((begun - start) * share(random));
        } else {
            process.wait_until([&] { return process.output_so_far().find("Device") != std::string::npos; });
            std::this_thread::sleep_for((begun - start + work / 4) * share(random));
        }
        process.send(SIGKILL);
        const Outcome outcome = process.wait();
        ASSERT_THAT(outcome.status, testing::AnyOf(0, 128 + SIGKILL)) << outcome.err;
        EXPECT_THAT(outcome.err, testing::Not(HasSubstr("starts anew")));
        resumed += outcome.out.find("Resuming") != std::string::npos ? 1 : 0;
        kills += outcome.status != 0 ? 1 : 0;
        if (outcome.status != 0) continue;
        expect_same_voxels("whole", "broken");
        fs::remove_all(folder() / "broken");
    }
    const Outcome last = run(resume);
    EXPECT_EQ(last.status, 0);
    EXPECT_EQ(last.err, whole.err) << "a full pool is warned of, whenever it filled";
    expect_same_voxels("whole", "broken");
    EXPECT_GE(resumed, 5);
}

std::string name_of(const testing::TestParamInfo<KilledBake>& info) {
    return info.param.name;
}

INSTANTIATE_TEST_SUITE_P(
    Bakes, LongKills,
    testing::Values(KilledBake{"dense", busy_gas, {"--staggered"}},
                    KilledBake{"bricks", busy_gas, {"--set", "fire.storage=bricks", "--set", "fire.detail=2"}},
                    KilledBake{"loop_in_a_full_pool",
                               busy_gas,
                               {"--set", "fire.size=0,0,0", "--set", "fire.voxel_size=0.1", "--set",
                                "scene.brick_budget=8", "--loop", "10"}},
                    KilledBake{"liquid", busy_liquid, {}}),
    name_of);

}  // namespace
}  // namespace brasa::test
