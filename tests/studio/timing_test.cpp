// The timeline, the clipboard and the inspector's lists, in the real window.
#include "studio/studio_window.hpp"

namespace brasa::test {
namespace {

using testing::AllOf, testing::HasSubstr, testing::Not;
using StudioTiming = StudioWindow;

const std::string gusts = R"([force.gust]
strength = { keys = [[0, 1], [0.05, 2]] }
velocity = { keys = [[0.05, [1, 0, 0]]] }
)";

TEST_F(StudioTiming, KeysAreSelectedTypedMovedCopiedAndDeletedTogether) {
    open_tiny_scene(gusts);
    click("keyframe gust.strength 2");
    await("value Key frame", "1");
    fill("Key value", "5");
    click("Key ease");
    click("menu Ease out");
    EXPECT_THAT(saved(), HasSubstr(R"([[0, 1], [0.05, 5, "out"]])"));

    hold("shift");
    click("keyframe gust.velocity 1");
    await("value Key value", "");
    release("shift");
    fill("Key frame", "2");
    EXPECT_THAT(saved(), AllOf(HasSubstr(R"([0.1, 5, "out"])"), HasSubstr("[[0.1, [1, 0, 0]]]")));

    press("ctrl+c");
    fill("Frame", "3");
    await("frame", "3");
    press("ctrl+v");
    EXPECT_THAT(saved(), AllOf(HasSubstr(R"([0.1, 5, "out"], [0.15, 5, "out"])"), HasSubstr("[0.15, [1, 0, 0]]]")));

    hold("shift");
    drag(place_of("keyframe gust.strength 2") - glm::ivec2(40, 8),
         place_of("keyframe gust.velocity 2") + glm::ivec2(9, 8));
    await("keys", "4");
    release("shift");
    press("Delete");
    EXPECT_THAT(saved(), HasSubstr("strength = { keys = [[0, 1]] }\nvelocity = [1, 0, 0]"));
}

TEST_F(StudioTiming, AKeyThatIsDraggedByItsNumberSparesThoseThatItPasses) {
    open_tiny_scene(gusts);
    click("keyframe gust.strength 1");
    await("value Key frame", "0");
    drag_through(place_of("Key frame"), {5, 0}, "value Key frame", {"1", "2"});
    EXPECT_THAT(saved(), HasSubstr("[[0.05, 2], [0.1, 1]]"));
}

TEST_F(StudioTiming, ACurveIsDraggedAndGetsNoise) {
    open_tiny_scene(gusts);
    const int closed_at = place_of("keyframe gust.strength 2").y;
    click("curve gust.strength");
    await_that("the curve", [&] {
        return place_of("keyframe gust.strength 1").y > place_of("keyframe gust.strength 2").y &&
               place_of("keyframe gust.strength 2").y < closed_at;
    });
    const glm::ivec2 low = place_of("keyframe gust.strength 1"), high = place_of("keyframe gust.strength 2");
    drag(high, {2 * high.x - low.x, (low.y + high.y) / 2});
    EXPECT_THAT(saved(), testing::ContainsRegex(R"(\[\[0, 1\], \[0\.1, 1\.(49|5|51)\]\])"));

    click("keyframe strength", /*button=*/3);
    fill("Noise", "0.5");
    fill("Noise period", "0.2");
    press("Escape");
    await("Noise", "");
    EXPECT_THAT(saved(), HasSubstr("]], noise = { amount = 0.5, period = 0.2 } }"));
}

TEST_F(StudioTiming, ASheetShowsTheTileOfThePlayhead) {
    // Three frames of the scene, and six of the sprite.
    open_tiny_scene("sprite = { size = 16, frames = 6 }\n");
    click("node scene");
    click("key kind");
    click("menu Whole");
    click("tab Sprite");
    await("sprite", "shown");
    for (const auto& [frame, tile] : {std::pair("2", "3"), {"1", "1"}, {"3", "5"}}) {
        fill("Frame", frame);
        await("tile", tile);
    }
}

TEST_F(StudioTiming, ANodeGoesToAnotherSceneWhoseGasLosesItsBox) {
    open_tiny_scene(gusts);
    await("resolution", "16 × 16 × 16 voxels");
    click("node gust");
    await("selected", "gust");
    press("ctrl+c");
    drop(folder().write("other.toml",
                        "format = 1\nscene.frames = 1\ngas.air = { size = [1, 1, 1], voxel_size = 0.25 }\n"));
    await("title", "other.toml");
    click("key box");
    await("resolution", "");
    press("ctrl+v");
    await("selected", "gust");
    save();
    EXPECT_THAT(read_file(folder() / "other.toml"), AllOf(HasSubstr(gusts), HasSubstr("size = [0, 0, 0]")));
}

TEST_F(StudioTiming, PartsAndClipsArePickedFromListsAndTheGraphZooms) {
    const std::filesystem::path hero = source_dir() / "tests/formats/character/character.glb";
    folder().write("tiny.toml", "format = 1\nmodel.hero.source = '" + hero.string() + "'\n");
    launch({"tiny.toml"});
    await("preview", Not("none"));
    click("node sprite");
    click("key clips");
    click("menu Bow");
    press("Escape");
    await("menu Bow", "");
    EXPECT_THAT(saved(), HasSubstr(R"(clips = ["Bow"])"));

    click("tab Graph");
    const int apart = place_of("box scene").x - place_of("box hero").x;
    for (int notch = 0; notch < 4; ++notch) click("box hero", /*button=*/5);
    await_that("a smaller graph", [&] { return place_of("box scene").x - place_of("box hero").x < 0.7 * apart; });
}

}  // namespace
}  // namespace brasa::test
