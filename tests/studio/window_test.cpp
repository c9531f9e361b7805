// The real window, worked with a mouse and a keyboard.
#include <fstream>
#include <set>

#include "studio/studio_window.hpp"

namespace brasa::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf, testing::HasSubstr, testing::Ne, testing::Not, testing::StartsWith;

TEST_F(StudioWindow, TunesAPresetAndExportsWhatTheCommandLineMakes) {
    launch();
    for (int notch = 0; notch < 3; ++notch) click("preset dragon", /*button=*/5);  // the wheel
    click("preset flame");
    await("title", "flame");
    await("preview", Ne("none"));
    click("Pause");
    fill("Frames", "2");

    click("+");
    click("menu Volume");
    click("menu Puff");
    await("selected", "puff");
    fill("key scale", "0.5");
    await("value key scale", "0.5");
    press("ctrl+z");
    await("value key scale", "1");
    press("ctrl+shift+z");
    await("value key scale", "0.5");
    click("node render");
    await("selected", "render");
    fill("key width", "64");
    fill("key height", "48");

    press("ctrl+s");
    type("File name", "mine");
    await("title", "mine.toml");
    EXPECT_THAT(read_file(folder() / "mine.toml"),
                AllOf(StartsWith("# A small flame in a box."), HasSubstr("# kelvin\n"),
                      HasSubstr("[volume.puff]\nsource = \"puff\"\nscale = 0.5\n")));
    press("ctrl+e");
    export_both_ways("f_####.png");
    press("ctrl+q");
    const Outcome ended = outcome();
    EXPECT_EQ(ended.status, 0);
    EXPECT_EQ(ended.err, "");

    EXPECT_EQ(pixels_of("studio/f_0002.png").size(), 4U * 64 * 48);
    for (const std::string name : {"f_0001.png", "f_0002.png"})
        EXPECT_EQ(pixels_of("studio/" + name), pixels_of("out/" + name));
    succeed({"render", "mine.toml", "--set", "puff.scale=1", "-o", "undone.png"});
    EXPECT_NE(pixels_of("studio/f_0002.png"), pixels_of("undone.png"));
}

TEST_F(StudioWindow, AnEditToAPausedBurstGivesThePictureOfAFreshRun) {
    open_tiny_scene("[emitter.puff]\nposition = [0, 0.5, 0]\nradius = 0.3\nsmoke = 4\nstop = 0.1\n");
    const auto before = picture_at_end();
    drag(place_of("stop of puff"), (place_of("start of puff") + place_of("stop of puff")) / 2);
    fill("key smoke", "0.2");
    EXPECT_THAT(saved(), HasSubstr("smoke = 0.2\nstop = 0.05\n"));
    const auto edited = picture_at_end();
    EXPECT_NE(edited, before);

    crash();
    launch({"tiny.toml"});
    click("Pause");
    EXPECT_EQ(picture_at_end(), edited);
}

TEST_F(StudioWindow, ThePictureStaysOnTheCardAndLooksAsWhenItIsCopied) {
    open_tiny_scene("[emitter.puff]\nposition = [0.1, 0.5, 0]\nradius = 0.3\nsmoke = 4\n");
    const auto shared = picture_at_end();
    EXPECT_EQ(fact("picture"), "on the card");
    EXPECT_GT(std::set(shared.begin(), shared.end()).size(), 10U);

    crash();
    launch({"tiny.toml"}, {"MESA_EXTENSION_OVERRIDE=-GL_EXT_memory_object_fd"});
    click("Pause");
    EXPECT_EQ(picture_at_end(), shared);
    EXPECT_EQ(fact("picture"), "copied");
}

TEST_F(StudioWindow, SavesExportSettingsThatTheCommandLineRepeats) {
    open_tiny_scene();
    press("ctrl+e");
    click("export Flipbook");
    fill("Columns", "2");
    fill("Rows", "1");
    fill("Tile", "16");
    click("Six way");
    click("More settings");
    fill("Fade out", "soon");
    await("notice", HasSubstr("--fade-out"));
    click("Tile");  // outside the menu, which closes it
    await("Fade out", "");
    fill("Output", "studio/a.png");
    await("command", HasSubstr("studio/a.png"));
    click("Export");
    await("notice", StartsWith("Exported a.png"));
    EXPECT_THAT(saved(), HasSubstr("[flipbook]\ngrid = [2, 1]\ntile = 16\nsix_way = true\n"));
    succeed({"flipbook", "tiny.toml", "-o", "out/a.png"});
    EXPECT_EQ(pixels_of("out/a.png").size(), 4U * 32 * 16);
    for (const std::string name : {"a.png", "a_sixway_a.png", "a.json"})
        EXPECT_EQ(read_file(folder() / "studio" / name), read_file(folder() / "out" / name)) << name;
}

TEST_F(StudioWindow, ReopensARecentFileAfterARestart) {
    write_tiny_scene();
    folder().write("火 a/b.toml", read_file(folder() / "tiny.toml"));
    for (const char* file : {"火 a/b.toml", "tiny.toml"}) {
        launch({file});
        await("title", fs::path(file).filename().string());
        crash();
    }
    fs::remove(folder() / "tiny.toml");
    launch();
    click("File");
    click("menu " + (folder().path().filename() / "tiny.toml").string());
    await("notice", HasSubstr("tiny.toml"));
    click("File");
    click("menu 火 a/b.toml");
    await("title", "b.toml");
}

TEST_F(StudioWindow, DeleteOnAKeyframeSparesItsNode) {
    open_tiny_scene("[force.\"gust🔥\"]\nstrength = { keys = [[0, 1], [0.05, 2], [0.15, 3]] }\n");
    click("keyframe gust🔥.strength 2");
    await("selected", "gust🔥");
    press("Delete");
    await("keyframe gust🔥.strength 3", "");
    press("Delete");
    EXPECT_THAT(saved(), HasSubstr("strength = { keys = [[0, 1], [0.15, 3]] }"));

    click("node burner");
    await("selected", "burner");
    press("Delete");
    EXPECT_THAT(saved(), Not(HasSubstr("burner")));

    click("node gust🔥");
    await("selected", "gust🔥");
    press("F2");
    await("typing", "name");
    press("End");
    type("name", "2");
    EXPECT_THAT(saved(), HasSubstr("gust🔥2"));
}

TEST_F(StudioWindow, OutlivesAResetOfTheCard) {
    const fs::path library = fs::read_symlink("/proc/self/exe").replace_filename("libbrasa_reset_layer.so");
    folder().write("share/vulkan/explicit_layer.d/reset.json",
                   R"({"file_format_version": "1.1.0", "layer": {"name": "VK_LAYER_BRASA_reset", "type": "GLOBAL",
                       "api_version": "1.3.0", "implementation_version": "1", "description": "Loses devices",
                       "library_path": ")" +
                       library.string() + "\"}}");
    write_tiny_scene();
    launch({"tiny.toml"}, {"XDG_DATA_HOME=" + (folder() / "share").string(), "VK_INSTANCE_LAYERS=VK_LAYER_BRASA_reset",
                           "BRASA_TEST_RESETS=" + folder().write("resets", "").string(), "BRASA_VALIDATE=0",
                           "LD_PRELOAD=" + library.string()});
    await("preview", Ne("none"));
    fill("key cooling", "9");
    await("title", "tiny.toml*");
    const unsigned long old_window = window();
    std::ofstream(folder() / "resets", std::ios::app) << '1';
    await("fault", HasSubstr("the device was lost"));
    await("fault", "");
    for (const char* frame : {"2", "3", "1"}) await("frame", frame);
    EXPECT_NE(window(), old_window);
    const glm::ivec2 button_edge = place_of("bar Export") + glm::ivec2(0, 9);
    await_that("its accent colour again", [&] { return colour_at(button_edge) == 0xff8f40; });
    EXPECT_THAT(saved(), HasSubstr("cooling = 9"));
}

using StudioCommand = Cli;

TEST_F(StudioCommand, SaysThatThereIsNoDisplayAndBrasaItselfNeedsNone) {
    const Outcome outcome = run({"studio"}, {"DISPLAY=", "WAYLAND_DISPLAY="});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the studio needs a display"));
    const std::string libraries = run({}, {"LD_TRACE_LOADED_OBJECTS=1"}).out;
    EXPECT_THAT(libraries, AllOf(HasSubstr("libc.so"), Not(HasSubstr("glfw")), Not(HasSubstr("libX11"))));
}

using LongStudioWindow = StudioWindow;

TEST_F(LongStudioWindow, AsksBeforeClosingAndRecoversAfterACrash) {
    open_tiny_scene();
    fill("key cooling", "9");
    close_window();
    await("dialog", "Save your changes?");
    click("Cancel");
    await("dialog", "");
    await_that("a copy", [&] {
        return std::ranges::any_of(folder().files(), [](const std::string& name) {
            return name.starts_with("state") && name.ends_with(".toml");
        });
    });
    crash();
    EXPECT_THAT(read_file(folder() / "tiny.toml"), Not(HasSubstr("cooling")));

    launch();
    click("Recover");
    await("value key cooling", "9");
    press("ctrl+q");
    await("dialog", "Save your changes?");
    click("Save");
    EXPECT_EQ(outcome().status, 0);
    EXPECT_THAT(read_file(folder() / "tiny.toml"), HasSubstr("cooling = 9"));
    EXPECT_THAT(folder().files(), testing::ElementsAre("state/brasa/recent.txt", "tiny.toml"));
}

TEST_F(LongStudioWindow, FollowsFilesAndKeepsRunningThroughAFault) {
    const std::string shader = "void emit(inout Voxel voxel, float time, float dt) { voxel.smoke = ";
    folder().write("e.glsl", shader + "1.0; }");
    const std::string node = "emitter.\"дым\" = { shape = 'shader', source = 'e.glsl' }\n";
    open_tiny_scene(node);
    place_of("node дым");
    folder().write("e.glsl", shader + "oops; }");
    await("fault", HasSubstr("e.glsl:1"));
    click("Play");
    for (const char* frame : {"2", "1"}) await("frame", frame);
    folder().write("e.glsl", shader + "0.5; }");
    await("fault", "");

    write_tiny_scene(node + "force.gust = {");
    await("fault", HasSubstr("tiny.toml:7"));
    write_tiny_scene(node + "force.gust = {}");
    place_of("node gust");
    await("fault", "");

    fill("key cooling", "9");
    await("title", "tiny.toml*");
    write_tiny_scene();
    click("Load theirs");
    await("node gust", "");
    press("ctrl+z");
    await("value key cooling", "9");
}

TEST_F(LongStudioWindow, EditsWithHandlesKeyframesMenusAndWires) {
    open_tiny_scene();
    const glm::ivec2 burner = place_of("place burner");
    drag(burner, burner);
    await("selected", "burner");
    drag(place_of("handle y"), place_of("handle y") - glm::ivec2(0, 40));
    EXPECT_THAT(saved(), testing::ContainsRegex(R"(position = \[0, 0\.[3-6][0-9]*, 0\], radius)"));

    fill("Frame", "1");
    click("keyframe radius");
    click("Step");
    await("frame", "2");
    fill("key radius", "0.3");
    place_of("keyframe burner.radius 2");
    EXPECT_THAT(saved(), HasSubstr("radius = { keys = [[0.05, 0.2], [0.1, 0.3]] }"));
    drag(place_of("keyframe burner.radius 2"),
         2 * place_of("keyframe burner.radius 2") - place_of("keyframe burner.radius 1"));
    EXPECT_THAT(saved(), HasSubstr("[0.15, 0.3]"));

    click("node burner", 3);
    click("menu Duplicate");
    await("selected", "burner2");
    press("F2");
    type("name", "a ## b");
    await("selected", "a ## b");
    click("tab Graph");
    click("wire fire scene");
    EXPECT_THAT(saved(), HasSubstr("nodes = []"));
    drag(place_of("pin fire"), place_of("box scene"));
    EXPECT_THAT(saved(), HasSubstr("nodes = [\"fire\"]"));
    drag(place_of("carrier pin burner"), place_of("box a ## b"));
    EXPECT_THAT(saved(), HasSubstr("attach = \"burner\""));
    press("Delete");
    EXPECT_THAT(saved(), Not(HasSubstr("a ## b")));
}

TEST_F(LongStudioWindow, ShowsAndExportsSheetsAndVolumesAndCancels) {
    open_tiny_scene("sprite = { size = 16, frames = 2 }\n");
    const auto expect_same_files = [&](size_t count) {
        EXPECT_EQ(std::distance(fs::directory_iterator(folder() / "studio"), {}), count + 1);  // the manifest
        for (const fs::directory_entry& file : fs::directory_iterator(folder() / "out")) {
            if (file.path().extension() == ".brasa") continue;
            const std::string ours = read_file(folder() / "studio" / file.path().filename()), theirs = read_file(file);
            EXPECT_TRUE(ours == theirs) << file;
        }
        fs::remove_all(folder() / "out");
    };
    click("tab Sprite");
    await("sprite", "shown");
    click("Export sprite");
    click("For Godot");
    export_both_ways("s.png");
    expect_same_files(4);

    press("ctrl+e");
    click("export Flipbook");
    fill("Columns", "2");
    fill("Rows", "2");
    fill("Tile", "32");
    click("Motion");
    export_both_ways("b.png");
    expect_same_files(3);
    click("tab Flipbook");
    await("flipbook", "shown");

    press("ctrl+e");
    click("export VDB");
    click("Staggered");
    export_both_ways("v_####.vdb");
    expect_same_files(3);

    fill("Frames", "100000");
    press("ctrl+e");
    click("export Animation");
    await("command", StartsWith("brasa render"));
    click("Export");
    click("Cancel export");
    await("notice", "Cancelled v.gif");
    EXPECT_FALSE(fs::exists(folder() / "out/v.gif"));
}

TEST_F(LongStudioWindow, TakesDroppedFiles) {
    write_tiny_scene();
    launch();
    drop(folder().write("notes.txt", ""));
    await("notice", HasSubstr("notes.txt is not a scene"));
    drop(folder() / "tiny.toml");
    await("title", "tiny.toml");
    drop(folder().write("models/岩 1.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"));
    await("selected", "岩 1");
    EXPECT_THAT(saved(), HasSubstr("[model.\"岩 1\"]\nsource = \"models/岩 1.obj\"\n"));
}

TEST_F(LongStudioWindow, WhatIsTypedCountsHoweverTheFieldIsLeft) {
    open_tiny_scene();
    click("key cooling");
    await("typing", "key cooling");
    press("7");
    press("Tab");
    await("typing", "key radiation");
    press("8");
    click("node burner");
    await("selected", "burner");
    click("key fuel");
    await("typing", "key fuel");
    press("3");
    press("Escape");
    await("typing", "");
    click("key smoke");
    await("typing", "key smoke");
    press("2");
    save();
    EXPECT_THAT(read_file(folder() / "tiny.toml"),
                AllOf(HasSubstr("cooling = 7, radiation = 8"), HasSubstr("1500, smoke = 2 }")));
    click("key smoke");
    await("typing", "key smoke");
    press("4");
    close_window();
    await("dialog", "Save your changes?");
    EXPECT_EQ(fact("value key smoke"), "4");
}

TEST_F(LongStudioWindow, AHeldKeyRepeats) {
    open_tiny_scene("force.a_gust_of_wind_from_the_west = {}\n");
    click("node a_gust_of_wind_from_the_west");
    await("selected", StartsWith("a_gust"));
    press("F2");
    await("typed", "a_gust_of_wind_from_the_west");
    press("End");
    hold("BackSpace");
    await("typed", "");
    EXPECT_EQ(fact("typing"), "name");
}

TEST_F(LongStudioWindow, FileDialogsReturnToWhatOpenedThemAndAskBeforeReplacing) {
    open_tiny_scene();
    press("ctrl+e");
    click("Browse…");
    type("File name", "chosen");
    await("dialog", "Export");
    EXPECT_THAT(fact("command"), HasSubstr("/chosen.gif"));
    click("Cancel");
    await("dialog", "");

    const fs::path other = folder().write("other.toml", "mine");
    press("ctrl+shift+s");
    type("File name", "other");
    place_of("Replace");
    EXPECT_EQ(read_file(other), "mine");
    click("Replace");
    await("title", "other.toml");
    EXPECT_EQ(read_file(other), read_file(folder() / "tiny.toml"));
}

TEST_F(LongStudioWindow, TheStartPagesScrollBarMovesNoCard) {
    launch();
    const glm::ivec2 scrolled = place_of("preset dragon");
    ASSERT_EQ(fact("preset torch"), "");
    resize_window({1280, 2000});
    place_of("preset torch");
    EXPECT_EQ(place_of("preset dragon"), scrolled);
}

TEST_F(LongStudioWindow, ALargeModelIsOfferedAsASpriteAndTakesAVolumeOfItsSize) {
    folder().write("tower.obj", "v -20 0 0\nv 20 0 0\nv 0 100 0\nf 1 2 3\n");
    launch({"tower.obj"});
    place_of("Back to camera");
    press("ctrl+e");
    await("command", StartsWith("brasa sprite"));
    click("Cancel");
    await("dialog", "");

    click("+");
    click("menu Volume");
    place_of("menu Puff");
    press("Escape");
    await("menu Gas", "");
    click("+");
    click("menu Volume");
    click("menu Puff");
    await("value key size y", "64");
}

TEST_F(LongStudioWindow, OffersTheGridThatAShortSequenceFills) {
    folder().write("still.toml", "format = 1\nscene.frames = 6\nvolume.puff = { source = 'puff', voxels = 8 }\n");
    launch({"still.toml"});
    await("preview", Ne("none"));
    press("ctrl+e");
    click("export Flipbook");
    await("value Columns", "3");
    EXPECT_EQ(fact("value Rows"), "2");
}

TEST_F(LongStudioWindow, ANarrowWindowListsItsViewsInAMenu) {
    open_tiny_scene();
    resize_window({700, 600});
    click("Views");
    click("menu Graph");
    place_of("box fire");
    EXPECT_EQ(fact("tab Graph"), "");
}

TEST_F(LongStudioWindow, ScalesForADenseScreen) {
    write_tiny_scene();
    std::vector<int> gaps;
    for (const char* scale : {"BRASA_UI_SCALE=1", "BRASA_UI_SCALE=2"}) {
        launch({"tiny.toml"}, {scale});
        gaps.push_back(place_of("node render").y - place_of("node scene").y);
        crash();
    }
    EXPECT_EQ(gaps[1], 2 * gaps[0]);
}

}  // namespace
}  // namespace brasa::test
