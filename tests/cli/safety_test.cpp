// No run loses a file of the user's, or leaves a sequence of two jobs.
#include <fmt/format.h>

#include <csignal>
#include <list>

#include "cli/program.hpp"
#include "formats/checkpoint_file.hpp"
#include "formats/image/png.hpp"

namespace brasa::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf, testing::ElementsAre, testing::HasSubstr;
using Words = std::vector<std::string>;

Words operator+(Words first, const Words& more) {
    first.insert(first.end(), more.begin(), more.end());
    return first;
}

class Safety : public Cli {
protected:
    void SetUp() override { write_tiny_scene(); }

    /// Every file's contents, by its name. Any run may tidy a manifest.
    [[nodiscard]] std::map<std::string, std::string> contents() const {
        std::map<std::string, std::string> all;
        for (const std::string& name : folder().files()) all[name] = read_file(folder() / name);
        std::erase_if(all, [](const auto& file) { return file.second.starts_with("# Brasa manifest"); });
        return all;
    }

    void expect_refusal(const Words& arguments, const std::string& cause) const {
        const auto before = contents();
        EXPECT_THAT(refuse_early(arguments), HasSubstr(cause));
        EXPECT_TRUE(contents() == before) << cause;
    }

    [[nodiscard]] Words frames_in(const std::string& name) const {
        Words found;
        for (const std::string& file : folder().files()) {
            const std::string own = fs::path(file).filename();
            if (file.starts_with(name + '/') && std::isdigit(own[0]) != 0) found.push_back(own);
        }
        return found;
    }

    [[nodiscard]] Words contents_of(const std::string& name) const {
        Words found;
        for (const char* frame : {"/1.vdb", "/2.vdb", "/3.vdb", "/4.vdb"}) {
            if (fs::exists(folder() / (name + frame))) found.push_back(read_file(folder() / (name + frame)));
        }
        return found;
    }

    /// Bakes four frames. With a limit of one substep, a gust in the third is too fast.
    Words gusty_bake(int max_substeps) const {
        folder().write("gust.toml", R"(format = 1
scene = { fps = 60, frames = 4 }
gas.air = { size = [1, 1, 1], voxel_size = 0.125, wind = { keys = [[0.04, [0, 0, 0]], [0.041, [200, 0, 0]]] } }
emitter.puff = { radius = 0.3, smoke = 1 })");
        return {"bake", "gust.toml", "-o", "v/#.vdb", "--set", "scene.max_substeps=" + std::to_string(max_substeps)};
    }

    /// Leaves a checkpoint that counts at least two frames as written, and returns the command.
    Words start_and_stop() const {
        const Words bake{"bake", "tiny.toml", "-o", "v/#.vdb", "--set", "scene.frames=100000"};
        Process process(folder().path(), {.arguments = bake});
        process.wait_until([&] { return fs::exists(folder() / "v/2.vdb"); });
        process.send(SIGTERM);
        EXPECT_THAT(process.wait().out, HasSubstr("--resume goes on"));
        return bake;
    }
};

TEST_F(Safety, NoCommandReplacesAnInput) {
    const formats::Image8 red{1, 1, {255, 0, 0, 255}};
    for (const char* name : {"skin.png", "inks.png", "x_motion.png"}) formats::write_png(folder() / name, red);
    folder().write("m.mtl", "newmtl a\nmap_Kd skin.png\n");
    folder().write("m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    const std::array<float, 9> corners{0, 0, 0, 1, 0, 0, 0, 1, 0};
    folder().write("m.bin", {reinterpret_cast<const char*>(corners.data()), sizeof corners});
    fs::create_symlink("m.bin", folder() / "bin.png");
    folder().write("m.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "buffers": [{"uri": "m.bin", "byteLength": 36}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]})");
    folder().write("e.glsl", "void emit(inout Voxel voxel, float time, float dt) {}\n");
    folder().write("s.toml", R"(format = 1
liquid.water = { size = [1, 1, 1] }
collider.rock = { shape = "mesh", source = "m.obj" }
sprite.palette = "x_motion.png")");
    write_tiny_scene(R"(emitter.paint = { shape = "shader", source = "e.glsl" })");
    folder().write("fx.toml", "format = 1\neffect.burn = { source = 'tiny.toml' }\n");
    for (const auto& [link, target] :
         {std::pair("mtl.png", "m.mtl"), {"shader.gif", "e.glsl"}, {"scene.png", "tiny.toml"}})
        fs::create_symlink(target, folder() / link);
    fs::create_directory_symlink(".", folder() / "here");

    for (const Words& arguments :
         std::vector<Words>{{"sprite", "m.obj", "-o", "skin.png"},
                            {"sprite", "m.obj", "-o", "here/./skin.png"},
                            {"sprite", "m.obj", "-o", "mtl.png"},
                            {"sprite", "m.gltf", "-o", "bin.png"},
                            {"sprite", "m.obj", "--palette", "inks.png", "-o", (folder() / "inks.png").string()},
                            {"sprite", "fx.toml", "-o", "scene.png"},
                            {"sprite", "tiny.toml", "-o", "scene.png"},
                            {"bake", "s.toml", "-o", "m.obj"},
                            {"render", "s.toml", "-o", "skin.png"},
                            {"render", "tiny.toml", "-o", "shader.gif"},
                            {"render", "tiny.toml", "-o", "scene.png"},
                            {"flipbook", "s.toml", "--motion", "-o", "x.png"},
                            {"flipbook", "tiny.toml", "-o", "a.png", "--preview", "shader.gif"}}) {
        expect_refusal(arguments, "an input of this run");
    }
}

TEST_F(Safety, AShorterSequenceReplacesALongerOneButNotItsOwnInput) {
    folder().write("w.toml", R"(format = 1
scene.frames = 3
liquid.water = { size = [0.4, 0.4, 0.4], voxel_size = 0.05 }
emitter.drop = { radius = 0.1, once = true })");
    for (const Words& command : std::vector<Words>{{"render", "tiny.toml", "-o", "png/#.png"},
                                                   {"bake", "w.toml", "-o", "ply/#.ply"},
                                                   {"bake", "tiny.toml", "-o", "vdb/#.vdb"}}) {
        const std::string type = command[3].substr(0, 3), last = type + "/3." + type;
        const Words shorter = command + Words{"--set", "scene.frames=2"};
        succeed(command);
        const std::string ours = read_file(folder() / last);
        std::string edited = ours;
        edited.back() ^= 1;
        folder().write(last, edited);
        expect_refusal(shorter, last + " was changed after Brasa wrote it");
        folder().write(last, ours);
        const fs::path users = folder().write(type + "/9." + type, "mine");
        expect_refusal(shorter, "9." + type + " is not on record");
        fs::remove(users);
        EXPECT_THAT(succeed(shorter), HasSubstr("Removed " + last));
        EXPECT_THAT(frames_in(type), ElementsAre("1." + type, "2." + type));
    }
    write_tiny_scene("volume.old = { source = 'vdb/2.vdb' }");
    expect_refusal({"bake", "tiny.toml", "-o", "vdb/#.vdb", "--set", "scene.frames=1"}, "an input of this run");
}

TEST_F(Safety, ARebakeThatFailsKeepsTheLastGoodSequenceApart) {
    for (const bool is_listed : {true, false}) {
        succeed(gusty_bake(64));
        EXPECT_FALSE(fs::exists(folder() / "v/#.vdb.previous"));
        if (!is_listed) fs::remove(folder() / "v/.#.vdb.brasa");
        const Words good = contents_of("v");
        ASSERT_EQ(good.size(), 4U);
        for (const char* change : {"puff.smoke=1", "puff.smoke=2"}) {
            const Outcome failed = run(gusty_bake(1) + Words{"--set", change});
            EXPECT_EQ(failed.status, 1);
            EXPECT_THAT(failed.err, AllOf(HasSubstr("too fast"), HasSubstr("kept in v/#.vdb.previous")));
            EXPECT_EQ(contents_of("v").size(), 2U);
            EXPECT_TRUE(contents_of("v/#.vdb.previous") == good);
        }
    }
    folder().write("v/4.vdb", "mine");
    expect_refusal(gusty_bake(64), "v/4.vdb has no place to be kept");
    fs::remove(folder() / "v/4.vdb");

    const Words range = gusty_bake(64) + Words{"--range"};
    EXPECT_THAT(run(range + Words{"1-3"}).err, HasSubstr("kept in v/#.vdb.previous"));
    succeed(range + Words{"4"});
    EXPECT_FALSE(fs::exists(folder() / "v/#.vdb.previous"));
}

TEST_F(Safety, ABakeThatStopsAtItsLimitResumesWithAHigherOne) {
    succeed(gusty_bake(64) + Words{"--set", "puff.smoke=2"});
    EXPECT_THAT(run(gusty_bake(1) + Words{"--checkpoint-every", "0"}).err, HasSubstr("Raise scene.max_substeps"));
    const Words before = contents_of("v");
    ASSERT_EQ(before.size(), 2U);
    EXPECT_THAT(succeed(gusty_bake(64) + Words{"--resume"}), HasSubstr("Resuming at frame 2"));
    EXPECT_THAT(frames_in("v"), ElementsAre("1.vdb", "2.vdb", "3.vdb", "4.vdb"));
    EXPECT_TRUE(contents_of("v")[0] == before[0]);
}

TEST_F(Safety, ASheetWithNoManifestIsKnownByItsContents) {
    const Words sprite{"sprite", "--volume", "puff", "--gif", "--godot", "-o", "a.png"};
    const Words flipbook{"flipbook", "tiny.toml", "--tile", "16", "--grid", "2x1", "--normals", "-o", "b.png"};
    const Words varied = flipbook + Words{"--seeds", "2", "--preview", "p.gif"};
    const auto forget = [&] {
        for (const char* name : {".a.brasa", ".b.brasa"}) fs::remove(folder() / name);
    };
    for (const Words& command : {sprite, flipbook, varied}) {
        succeed(command);
        forget();
        succeed(command);
    }
    forget();
    succeed(flipbook + Words{"--set", "burner.radius=0.3"});
    const std::string edited = read_file(folder() / "a.tres") + "; mine\n";
    folder().write("a.tres", edited);
    const Outcome smaller = run(sprite + Words{"--size", "16"});
    EXPECT_EQ(smaller.status, 0) << smaller.err;
    EXPECT_EQ(read_file(folder() / "a.tres"), edited);

    forget();
    folder().write("b_depth.png", "mine");
    expect_refusal(flipbook + Words{"--depth"}, "b_depth.png: Brasa has no record");
    const Outcome plain = run({"flipbook", "tiny.toml", "--tile", "16", "--grid", "2x1", "-o", "b.png"});
    EXPECT_THAT(plain.err, HasSubstr("kept b_normals.png"));
    folder().write("a.gif", "mine");
    const auto before = contents();
    EXPECT_THAT(run(sprite).err, HasSubstr("a.gif: Brasa has no record"));
    EXPECT_TRUE(contents() == before);
    folder().write("a.json", R"({"meta": {"app": "https://www.aseprite.org/", "image": "a.png"}})");
    expect_refusal(sprite, "a.json: Brasa has no record");
}

TEST_F(Safety, ASideFileBelongsToOneSheetAndGoesWithIt) {
    const Words flipbook{"flipbook", "tiny.toml", "--tile", "16", "--grid", "2x1", "-o"};
    succeed({"sprite", "--volume", "puff", "-o", "b.png"});
    expect_refusal(flipbook + Words{"b.exr"}, "b.json: it belongs to b.png");
    fs::remove(folder() / ".b.brasa");
    expect_refusal(flipbook + Words{"b.exr"}, "b.json: Brasa has no record");

    succeed(flipbook + Words{"c.png", "--normals", "--depth"});
    succeed(flipbook + Words{"c.png", "--seeds", "2"});  // these are sheets of their own
    folder().write("c_depth.png", "mine");
    const Outcome plain = run(flipbook + Words{"c.png"});
    EXPECT_EQ(plain.status, 0);
    EXPECT_THAT(plain.err, HasSubstr("removed c_normals.png"));
    EXPECT_FALSE(fs::exists(folder() / "c_normals.png"));
    for (const char* name : {"c_depth.png", "c_01.png", "c_01.json", "c_contact.png"})
        EXPECT_TRUE(fs::exists(folder() / name)) << name;
}

TEST_F(Safety, ASideFileIsReplacedOnlyIfItIsOursAndUnchanged) {
    const Words sprite{"sprite", "--volume", "puff", "--gif", "--godot", "-o", "a.png"};
    for (const char* name : {"a.json", "a.gif"}) {
        folder().write(name, "mine");
        expect_refusal(sprite, std::string(name) + ": Brasa has no record");
        fs::remove(folder() / name);
    }
    EXPECT_THAT(succeed(sprite), AllOf(HasSubstr("  a.json\n"), HasSubstr("  a.gif\n"), HasSubstr("  a.tres\n")));
    const std::string first = read_file(folder() / "a.tres");
    succeed(sprite + Words{"--size", "16"});
    const std::string second = read_file(folder() / "a.tres");
    EXPECT_NE(second, first);

    folder().write("a.tres", second + "; mine\n");
    const Outcome outcome = run(sprite);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("kept a.tres"));
    EXPECT_EQ(read_file(folder() / "a.tres"), second + "; mine\n");
    EXPECT_EQ(read_file(folder() / "a.tres.new"), first);

    folder().write("a.json", read_file(folder() / "a.json").replace(0, 1, " "));
    expect_refusal(sprite, "a.json: it was changed after Brasa wrote it");
}

TEST_F(Safety, AFlipbookAndABakeKeepTheUsersFiles) {
    const Words flipbook{"flipbook", "tiny.toml", "--tile", "16", "--grid", "2x1", "--engine", "godot", "-o", "a.png"};
    const Words bake{"bake", "tiny.toml", "-o", "#.vdb"};
    for (const auto& [name, arguments] :
         std::map<std::string, Words>{{"a_motion.exr", flipbook + Words{"--motion"}},
                                      {"a_contact.json", flipbook + Words{"--seeds", "2"}},
                                      {"p_02.gif", flipbook + Words{"--seeds", "2", "--preview", "p.gif"}},
                                      {".a.brasa", flipbook},
                                      {"#.vdb.checkpoint", bake},
                                      {"#.vdb.checkpoint.frame-1", bake + Words{"--loop", "1"}}}) {
        folder().write(name, "mine");
        expect_refusal(arguments, "cannot write " + name);
        fs::remove(folder() / name);
    }
    folder().write("a.tscn", "mine");
    const Outcome outcome = run(flipbook);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("kept a.tscn"));
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("  a.gdshader\n"), HasSubstr("  a.tscn.new\n")));
    EXPECT_EQ(read_file(folder() / "a.tscn"), "mine");
}

TEST_F(Safety, OnlyGodotsOwnDefaultsAreChangedInAnImportFile) {
    const Words flipbook{"flipbook", "tiny.toml", "--tile", "16", "--grid", "2x1", "--engine", "godot", "-o", "a.png"};
    // With line ends as Git may leave them on Windows.
    const auto settings = [](int compress, bool mipmaps, int roughness, bool fix_border, int detect) {
        return fmt::format(
            "[remap]\r\nuid=\"uid://b1\"\r\n[params]\r\ncompress/mode={}\r\nmipmaps/generate={}\r\nroughness/"
            "mode={}\r\n"
            "process/fix_alpha_border={}\r\nprocess/size_limit=512\r\ndetect_3d/compress_to={}\r\n",
            compress, mipmaps, roughness, fix_border, detect);
    };
    const auto after_baking = [&](const std::string& before) {
        folder().write("a.png.import", before);
        EXPECT_EQ(run(flipbook).status, 0);
        return read_file(folder() / "a.png.import");
    };
    // Godot compressed it on seeing it in 3D; then a user did.
    EXPECT_EQ(after_baking(settings(2, true, 0, true, 0)), settings(0, true, 1, false, 0));
    EXPECT_EQ(after_baking(settings(2, false, 0, true, 1)), settings(2, false, 1, false, 0));
    // A user set Godot's file up; then one edited Brasa's.
    for (const std::string& edited : {settings(2, true, 0, false, 0), settings(2, true, 1, true, 0)})
        EXPECT_EQ(after_baking(edited), edited);

    succeed(flipbook + Words{"--depth"});
    EXPECT_THAT(run(flipbook).err, HasSubstr("removed a_depth.exr,"));
    EXPECT_TRUE(fs::exists(folder() / "a_depth.exr.import"));
    EXPECT_THAT(run(flipbook + Words{"--bits", "16"}).err, HasSubstr("Godot keeps only 8 bits"));
    fs::create_directory(folder() / "a_normals.png.import");
    expect_refusal(flipbook + Words{"--normals"}, "a_normals.png.import");
}

TEST_F(Safety, TwoJobsNeverShareASequence) {
    const Words bake{"bake", "tiny.toml", "-o", "v/#.vdb", "--set", "scene.frames=100000"};
    const Words windy = bake + Words{"--set", "fire.wind=3,0,0"};
    {
        Process first(folder().path(), {.arguments = bake + Words{"--range", "100000"}});
        first.wait_until([&] { return first.output_so_far().starts_with("Device"); });
        first.send(SIGSTOP);
        for (const Words& other : {bake, windy, windy + Words{"--range", "1"}})
            EXPECT_THAT(refuse_early(other), HasSubstr("another run of Brasa is writing it"));
        succeed(bake + Words{"--range", "1-2"});
    }
    expect_refusal(windy + Words{"--range", "1"}, "v/2.vdb is not of this bake");
    succeed({"bake", "tiny.toml", "-o", "v/#.vdb", "--range", "3"});  // a scene's length changes no frame
    EXPECT_THAT(frames_in("v"), ElementsAre("1.vdb", "2.vdb", "3.vdb"));

    // Another job that is stopped early has not left the first one's frames behind its own.
    Process second(folder().path(), {.arguments = windy + Words{"--loop", "1"}});
    second.wait_until([&] { return fs::exists(folder() / "v/4.vdb"); });
    second.send(SIGKILL);
    second.wait();
    EXPECT_FALSE(fs::exists(folder() / "v/1.vdb"));  // a loop writes it last
}

TEST_F(Safety, ResumeTrustsOnlyItsOwnWholeFrames) {
    const Words resume = start_and_stop() + Words{"--resume"};
    const auto starts_anew = [&] { return refuse_early(resume).find("so the bake starts anew") != std::string::npos; };
    const std::string first = read_file(folder() / "v/1.vdb");
    EXPECT_FALSE(starts_anew());
    for (const std::string& other : {first.substr(0, first.size() - 9), read_file(folder() / "v/2.vdb")}) {
        folder().write("v/1.vdb", other);
        EXPECT_TRUE(starts_anew());
    }
    folder().write("v/1.vdb", first);
    EXPECT_FALSE(starts_anew());

    // The first release wrote no manifest, and no section that says so.
    const formats::CheckpointFile saved(folder() / "v/#.vdb.checkpoint");
    std::list<std::string> texts;
    formats::Sections sections;
    for (const std::string& name : saved.names())
        sections[name] = std::as_bytes(std::span(texts.emplace_back(saved.text(name))));
    ASSERT_EQ(sections.erase("manifest"), 1U);
    fs::remove(folder() / "v/.#.vdb.brasa");
    EXPECT_TRUE(starts_anew());
    formats::write_checkpoint_file(saved.path(), sections);
    folder().write("v/1.vdb", first.substr(0, first.size() - 9));
    EXPECT_TRUE(starts_anew());
    folder().write("v/1.vdb", first);
    EXPECT_FALSE(starts_anew());
}

TEST_F(Safety, EditsOfOneSceneAtOnceAllLand) {
    constexpr int count = 8;
    std::string text = "format = 1\n";
    for (int i = 0; i < count; ++i) text += "[force.f" + std::to_string(i) + "]\n";
    folder().write("s.toml", text);
    std::list<Process> edits;
    for (int i = 0; i < count; ++i) {
        edits.emplace_back(folder().path(), Command{.arguments = {"project", "scene", "s.toml", "--set",
                                                                  "f" + std::to_string(i) + ".enabled=false"}});
    }
    for (Process& edit : edits) EXPECT_EQ(edit.wait().status, 0);
    for (int i = 0; i < count; ++i)
        EXPECT_THAT(read_file(folder() / "s.toml"), HasSubstr("[force.f" + std::to_string(i) + "]\nenabled = false\n"));
}

TEST_F(Safety, TextInACodePageIsRefusedWithItsLine) {
    folder().write("s.toml", "format = 1\r\n# \xce\xe3\xee\xed\xfc\r\n");
    expect_refusal({"project", "scene", "s.toml", "--set", "scene.frames=3"}, "s.toml:2: not UTF-8");
}

TEST_F(Safety, ABackslashInAPathGetsAHint) {
    for (const char* node : {R"(model.m.source = "models\crate.obj")", R"(model.m.source = "models\tree.obj")",
                             R"(model.m.source = "C:\Users\a.obj")", R"(sprite.palette = "inks\blue.gpl")",
                             R"(emitter.e = { shape = "shader", source = "glsl\fire.glsl" })"}) {
        write_tiny_scene(node);
        EXPECT_THAT(refuse_early({"sprite", "tiny.toml", "-o", "a.png"}), HasSubstr("use / or 'single quotes'"));
    }
}

}  // namespace
}  // namespace brasa::test
