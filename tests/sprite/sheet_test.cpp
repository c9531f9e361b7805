// From flags and scenes to pixels.
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <numeric>

#include "export/sheet/assets.hpp"
#include "formats/image/png.hpp"
#include "sprite/ramp.hpp"
#include "sprite/rig.hpp"

namespace brasa::test {
namespace {

using sheet::SheetFlags;
using sprite::Sheet;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr Rgb usual_fire{255, 138, 30};

auto row(const std::string& name, int frames) {
    return AllOf(Field(&sprite::Row::name, name), Field(&sprite::Row::frames, frames));
}

class Volumes : public SheetTest {
protected:
    [[nodiscard]] Frame volume(const std::string& spec, const std::vector<std::string>& overrides = {}) const {
        return draw({.subject = scene(), .volumes = {spec}}, overrides);
    }
};

TEST_F(Volumes, ABallCoversItsDisc) {
    const std::string ball = sequence("ball", 1, [](int) { return glm::vec4(2, 3, 0, 7); });
    const Frame frame = volume(ball, {"sprite.outline=false", "ball_0001.thickness=0.1"});
    EXPECT_NEAR(frame.area(), 3.1416 * 7 * 7, 10);
    EXPECT_EQ(frame.box(), glm::ivec4(11, 6, 25, 20));
}

TEST_F(Volumes, MovedByWholePixelsGiveTheSamePixelsMoved) {
    for (const char* name : {"flame", "puff"}) {
        for (const char* edge : {"0", "2.5"}) {
            const std::vector<std::string> look{fmt::format("{}.soft_edge={}", name, edge)};
            const Frame still = volume(fmt::format("{}:1.25:0.01,0.03125,0:1", name), look);
            ASSERT_GT(still.area(), 30);
            EXPECT_EQ(volume(fmt::format("{}:1.25:0.1975,-0.28125,0.7:1", name), look).differences_from(still, {3, 5}),
                      0)
                << name << edge;
        }
    }
}

TEST_F(Volumes, AHigherThicknessNeverAddsAPixel) {
    for (const char* name : {"flame", "puff", "mist"}) {
        std::optional<Frame> wispier;
        int first_area = 0;
        for (const double thickness : {0.02, 0.15, 0.2, 0.4, 0.8}) {
            const Frame frame = draw({.volumes = {name}}, {fmt::format("{}.thickness={}", name, thickness)});
            for (size_t i = 0; wispier && i < frame.pixels.size(); ++i)
                ASSERT_TRUE(wispier->pixels[i] || !frame.pixels[i]) << name << thickness;
            if (!wispier) first_area = frame.area();
            wispier = frame;
        }
        EXPECT_LT(wispier->area(), 0.85 * first_area) << name;
    }
}

TEST_F(Volumes, ASoftEdgeIsAnOrderedDitherThatStaysPutAsTheVolumeTurns) {
    const std::string ball = sequence("ball", 1, [](int) { return glm::vec4(0, 0, 0, 7); });
    const Frame hard = volume(ball, {"sprite.outline=false"});
    const Frame soft = volume(ball, {"ball_0001.soft_edge=1"});
    int kept = 0, dropped = 0;
    for (int y = 0; y < 32; ++y) {
        for (int x = 0; x < 32; ++x) {
            const bool is_inside =
                hard.at(x, y) && hard.at(x - 1, y) && hard.at(x + 1, y) && hard.at(x, y - 1) && hard.at(x, y + 1);
            if (!hard.at(x, y) || is_inside) continue;
            ++(soft.at(x, y) ? kept : dropped);
            EXPECT_EQ(soft.at(x, y).has_value(), (x + y) % 2 == 0) << x << " " << y;
        }
    }
    EXPECT_GT(std::min(kept, dropped), 10);
    EXPECT_THAT(soft.colours(), testing::IsSubsetOf(hard.colours()));
    EXPECT_LT(volume(ball, {"ball_0001.soft_edge=3"}).area(), soft.area() - 10);
    const Frame turned = volume(ball, {"ball_0001.soft_edge=1", "ball_0001.rotation=0,40,25"});
    int changed = 0;  // only where resampling moves the ball's own rim
    for (size_t i = 0; i < soft.pixels.size(); ++i)
        changed += turned.pixels[i].has_value() != soft.pixels[i].has_value() ? 1 : 0;
    EXPECT_LT(changed, (kept + dropped) / 6);
}

TEST_F(Volumes, TakeTheBandsOfTheirColourWithNoHighlight) {
    constexpr Rgb grey{128, 128, 128};
    for (const int bands : {2, 3, 5}) {
        const Frame frame = volume("puff:1.8:0,0,0", {"puff.colour=#808080", fmt::format("sprite.bands={}", bands)});
        EXPECT_THAT(frame.colours(), testing::UnorderedElementsAreArray(sprite::lit_ramp(grey, bands, false)));
    }
    const Rgb shadow = sprite::lit_ramp(grey, 3, false)[1];
    const auto shaded = [&](const char* amount) {
        return volume("puff:1.8:0,0,0", {"puff.colour=#808080", amount}).count(shadow);
    };
    EXPECT_GT(shaded("puff.self_shadow=1"), shaded("puff.self_shadow=0") + 20);
}

TEST_F(Volumes, TakeTheLookInSpriteUnlessTheyGiveTheirOwn) {
    const auto puff = [&](const std::vector<std::string>& keys) { return volume("puff:1.8:0,0,0", keys); };
    const Frame own = puff({"puff.colour=#30a030", "puff.thickness=0.7"});
    EXPECT_EQ(puff({"sprite.colour=#30a030", "sprite.thickness=0.7"}).differences_from(own), 0);
    EXPECT_EQ(puff({"sprite.colour=#ff0000", "puff.colour=#30a030", "sprite.thickness=0.7"}).differences_from(own), 0);
    EXPECT_GT(puff({}).area(), own.area());
}

TEST_F(Volumes, GlowAboveAHeatWhateverTheLight) {
    const std::string flame = "flame:1.8:0,0,0";
    const Frame lit = volume(flame);
    EXPECT_GT(lit.count(usual_fire), 20);
    EXPECT_EQ(volume(flame, {"sprite.light=1,-1,-1"}).count(usual_fire), lit.count(usual_fire));
    EXPECT_GT(volume(flame, {"flame.hot_colour=#3080ff"}).count({0x30, 0x80, 0xff}), 20);

    const auto burning = [&](const char* heat) {
        const Frame frame = volume(flame, {"flame.colour=#30a030", heat});
        return std::ranges::count_if(frame.pixels, [](const auto& pixel) { return pixel && is_warm(*pixel); });
    };
    EXPECT_GT(burning("flame.glow_at=0.3"), burning("flame.glow_at=0.8") + 40);
    EXPECT_GT(burning("flame.glow_at=0.8"), 0);
    EXPECT_EQ(burning("flame.glow_at=2"), 0);
    EXPECT_THAT(volume(flame, {"flame.colour=#30a030", "flame.hot_colour=#30a030"}).colours(),
                testing::IsSubsetOf(sprite::lit_ramp({0x30, 0xa0, 0x30}, 3, false)));
}

TEST(FineVolumes, AreAskedForOneOrTwoVoxelsAPixel) {
    int asked = 0;
    sprite::Volume volume{.load = [&](int, int voxels) {
        asked = voxels;
        return dense_frame(glm::ivec3(8), 0.125, [](glm::ivec3) { return glm::vec2(1, 0); });
    }};
    const sprite::Action action{.moment = [&](int) { return sprite::Moment{.volumes = {{&volume}}}; }};
    for (const int size : {32, 64}) {
        const Sheet sheet = sprite::draw_sheet({&action, 1}, {.size = glm::ivec2(size)});
        EXPECT_THAT(static_cast<float>(asked) / sheet.pixels_per_metre, AllOf(testing::Ge(1), testing::Le(2)));
    }
    volume.voxels = 5;
    sprite::draw_sheet({&action, 1}, {});
    EXPECT_EQ(asked, 5);
}

TEST_F(Volumes, AFileIsFilteredDownAndKeepsItsAmount) {
    const std::string ball = sequence("ball", 1, [](int) { return glm::vec4(0, 0, 0, 7); });
    const scene::Scene loaded = sheet::read_sprite_scene(sheet::source_for({ball}), {});
    const sprite::Volume source = sheet::volume_of(loaded.nodes[loaded.volumes().at(0)]);
    for (const int count : {5, 48}) {
        const voxels::VoxelFrame frame = source.load(0, count);
        const glm::ivec3 size = frame.blocks.at(0).size;
        EXPECT_LE(std::max({size.x, size.y, size.z}), std::min(count + 2, 24));
        EXPECT_NEAR(amount_of(frame), 4.1888 * std::pow(7.0 / 16, 3), 0.01) << count;
    }
}

TEST(FlatVolumes, ShowFromAbove) {
    const sprite::Volume fog{.load = [](int, int) {
        return dense_frame({48, 1, 48}, 1.F / 48, [](glm::ivec3) { return glm::vec2(0.01, 0); });
    }};
    const sprite::Action action{.moment = [&](int) { return sprite::Moment{.volumes = {{&fog}}}; }};
    const Sheet sheet = sprite::draw_sheet({&action, 1}, {.pitch = 30, .pixels_per_metre = 24, .outline = false});
    EXPECT_NEAR(Frame(sheet).area(), 24 * 24 * 0.5, 30);
}

TEST_F(Volumes, VoxelsAndSamplesChangeDetailAndNotSize) {
    const Frame fine = volume("puff:1.8:0,0,0");
    const Frame coarse = volume("puff:1.8:0,0,0", {"puff.voxels=10"});
    const Frame hasty = volume("puff:1.8:0,0,0", {"puff.voxels=10", "puff.samples=1"});
    EXPECT_GT(coarse.differences_from(fine), 20);
    EXPECT_GT(hasty.differences_from(coarse), 0);
    for (const Frame* frame : {&coarse, &hasty}) EXPECT_NEAR(frame->area(), fine.area(), 0.15 * fine.area());
}

TEST_F(Volumes, AreOutlinedLinedAndCleanedUpLikeAnythingElse) {
    const Rgb line = sprite::lit_ramp({128, 128, 128}, 3, false)[sprite::line_shade];
    const auto puff = [&](std::vector<std::string> keys) {
        keys.emplace_back("puff.colour=#808080");
        return Frame(draw({.size = 64, .volumes = {"puff"}}, keys));
    };
    const Frame bare = puff({"sprite.outline=false", "sprite.inner_lines=false"});
    const Frame outlined = puff({"sprite.inner_lines=false"});
    EXPECT_EQ(bare.count(line), 0);
    EXPECT_EQ(outlined.count(line), outlined.area() - bare.area());
    EXPECT_GT(outlined.count(line), 100);
    EXPECT_GT(puff({"sprite.outline=false"}).count(line), 10);
    EXPECT_GT(
        puff({"sprite.outline=false", "sprite.inner_lines=false", "sprite.clean_up=false"}).differences_from(bare), 3);
}

TEST_F(Volumes, ARowLaysOutCopiesAndWhatNothingConnectsIsNotDrawn) {
    const std::string file = scene(R"(volume.one = { source = "puff", size = 0.4, position = [0, 0, 0] }
        row.line = { input = "one", count = 2, spacing = 1 })");
    const Frame alone = draw({file}, {"scene.nodes=one"});
    const Frame pair = draw({file});
    EXPECT_EQ(pair.area(), 2 * alone.area());
    EXPECT_EQ(pair.box(), alone.box() + glm::ivec4(-8, 0, 8, 0));
    EXPECT_EQ(Frame(draw({file}, {"scene.nodes=one,line"})).area(), 3 * alone.area());
    EXPECT_TRUE(draw({file}, {"scene.nodes=[]"}).rows.empty());
    EXPECT_THAT(error_of([&] { draw({file}, {"line.input=line"}); }), HasSubstr("circle"));
    EXPECT_THAT(error_of([&] { draw({file}, {"line.input=on"}); }), HasSubstr("\"one\""));
}

TEST_F(Volumes, ARowOfRowsOfAModelCopiesWhatRidesOnIt) {
    const std::string file = scene(fmt::format(R"(model.hero = {{ source = "{}", scale = 0.5, clip = "wave" }}
        volume.torch = {{ source = "flame", size = 0.3, attach = "hero", bone = "rig:hand.r" }}
        row.rank = {{ input = "hero", count = 2, spacing = 1 }}
        row.army = {{ input = "rank", count = 2, spacing = [0, 1, 0] }})",
                                               figure()));
    const Frame one = draw({file}, {"scene.nodes=hero,torch"});
    EXPECT_GT(one.box(is_warm).z, 0);
    EXPECT_EQ(Frame(draw({file})).area(), 4 * one.area());
}

using Sequences = SheetTest;

TEST_F(Sequences, AloneBecomeAnActionThatKeepsItsScale) {
    const std::string first = sequence("연기: a@b", 5, [](int i) { return glm::vec4(0, 0, 0, 3 + i); });
    const Sheet all = draw({.subject = scene(), .volumes = {first + ":1.5:0,0,0"}}, {"sprite.outline=false"});
    ASSERT_THAT(all.rows, ElementsAre(row("volume", 5)));
    const auto width = [&](int frame) { return Frame(all, frame).box().z - Frame(all, frame).box().x; };
    EXPECT_NEAR(width(4), 1.5 * 16, 2);
    EXPECT_NEAR(width(0), 1.5 * 16 * 3 / 7, 2);
    EXPECT_THAT(draw({.volumes = {first + ":::5,1,1"}}).rows, ElementsAre(row("volume", 4)));
    EXPECT_THAT(draw({.volumes = {first + ":::,2"}}).rows, ElementsAre(row("volume", 3)));
}

/// The change from the last frame to the first, and the largest between two others.
std::pair<int, int> seam_and_step(const Sheet& sheet) {
    int step = 0;
    for (int i = 1; i < sheet.rows[0].frames; ++i)
        step = std::max(step, Frame(sheet, i).differences_from(Frame(sheet, i - 1)));
    return {Frame(sheet).differences_from(Frame(sheet, sheet.rows[0].frames - 1)), step};
}

TEST_F(Sequences, AFadeMakesTheSeamAnOrdinaryStep) {
    const std::string first = sequence("drift", 14, [](int i) { return glm::vec4(0.7 * i - 4.5, 0, 0, 6); });
    const std::vector<std::string> one_scale{"sprite.pixels_per_metre=20"};
    const auto [cut, step] = seam_and_step(draw({.volumes = {first}}, one_scale));
    EXPECT_GT(cut, 2 * step);
    EXPECT_LE(seam_and_step(draw({.volumes = {first + ":::14,1,6"}}, one_scale)).first, step);
}

TEST_F(Sequences, PlayOnTheFramesOfAClip) {
    const std::string first = sequence("grow", 4, [](int i) { return glm::vec4(0, 0, 0, 3 + i); });
    const auto areas = [&](int frames) {
        const Sheet sheet =
            draw({.subject = figure(), .frames = frames, .clips = {"wave"}, .hidden = {"*"}, .volumes = {first}},
                 {"grow_0001.anti_flicker=false", "figure.loop=true"});
        std::vector<int> found(sheet.rows.at(0).frames);
        for (size_t i = 0; i < found.size(); ++i) found[i] = Frame(sheet, static_cast<int>(i)).area();
        return found;
    };
    const std::vector<int> once = areas(4);
    EXPECT_TRUE(once[0] < once[1] && once[1] < once[2] && once[2] < once[3]);
    EXPECT_THAT(areas(2), ElementsAre(once[0], once[2]));
    EXPECT_THAT(areas(8), ElementsAre(once[0], once[1], once[2], once[3], once[0], once[1], once[2], once[3]));
}

/// Pixels that differ from the frames on both sides, which agree.
int one_frame_flips(const Sheet& sheet) {
    int flips = 0;
    for (int i = 1; i + 1 < sheet.rows[0].frames; ++i) {
        const Frame before(sheet, i - 1), now(sheet, i), after(sheet, i + 1);
        for (size_t at = 0; at < now.pixels.size(); ++at) {
            flips += before.pixels[at] == after.pixels[at] && now.pixels[at] != before.pixels[at] ? 1 : 0;
        }
    }
    return flips;
}

TEST_F(Sequences, AntiFlickerStillsATremble) {
    const std::string first =
        sequence("shake", 8, [](int i) { return glm::vec4(0, 0, 0, 6 + 0.1 * i + 0.3 * (i % 3 == 1)); });
    const int trembling = one_frame_flips(draw({first}, {"shake_0001.anti_flicker=false"}));
    EXPECT_GT(trembling, 40);
    EXPECT_LT(2 * one_frame_flips(draw({first})), trembling);
}

TEST_F(Sequences, AntiFlickerHalvesTheFlipsOfBlendersFireAndItLoops) {
    const auto fire = find_shared("corpus/vdb/blender_fire/fluid_data_0001.vdb");
    if (!fire) GTEST_SKIP() << "there is no corpus";
    for (const int size : {32, 64}) {
        const int raw = one_frame_flips(draw({*fire, size}, {"fluid_data_0001.anti_flicker=false"}));
        const int steady = one_frame_flips(draw({*fire, size}));
        RecordProperty(fmt::format("flips_{}", size), fmt::format("{} of {}", steady, raw));
        EXPECT_GT(raw, 20);
        EXPECT_LE(2 * steady, raw) << size;
    }
    const auto [seam, step] = seam_and_step(draw({.volumes = {fire->string() + ":::24,1,6"}}));
    EXPECT_LE(seam, step);
}

class Models : public SheetTest {
protected:
    [[nodiscard]] std::string staged() const {
        return scene(fmt::format(R"(model.hero = {{ source = "{}", loop = true }})", figure()));
    }
};

TEST_F(Models, HaveARowForEachClipAndDirection) {
    const Sheet sheet = draw({.subject = staged(), .directions = 2, .frames = 4}, {"sprite.outline=false"});
    ASSERT_THAT(sheet.rows,
                ElementsAre(row("wave_0", 4), row("wave_1", 4), row("Say \"hi\"_0", 1), row("Say \"hi\"_1", 1)));
    EXPECT_EQ(sheet.rows[0].frame_seconds, 0.25);
    EXPECT_EQ(sheet.pivot, glm::ivec2(16, 16));
    EXPECT_EQ(Frame(sheet).box(is_green), glm::ivec4(12, 8, 20, 24));
    EXPECT_EQ(Frame(sheet).box(is_blue), glm::ivec4(22, 14, 26, 18));
    EXPECT_EQ(Frame(sheet, 0, 1).box(is_blue), glm::ivec4(6, 14, 10, 18));
    EXPECT_EQ(Frame(sheet, 0, 2).box(is_blue), glm::ivec4(22, 6, 26, 10));
    EXPECT_EQ(Frame(sheet, 1, 2).area(), 0);

    const Sheet once =
        draw({.subject = staged(), .frames = 3, .clips = {"wave"}}, {"sprite.outline=false", "hero.loop=false"});
    EXPECT_EQ(Frame(once, 2).box(is_blue), glm::ivec4(22, 6, 26, 10));
    EXPECT_FALSE(once.rows[0].loops);
}

TEST_F(Models, AClipThatEndsInAnotherPosePlaysOnceFromItsFirstKeyToItsLast) {
    for (const float start : {0.F, 2.F}) {
        const std::string file = scene(fmt::format("model.hero.source = \"{}\"", figure(start)));
        const auto wave = [&](const char* key) {
            return draw({.subject = file, .clips = {"wave"}, .volumes = {"flame:0.3:-1,0,0:1@rig:hand.r"}},
                        {"sprite.outline=false", key});
        };
        const Sheet sheet = wave("hero.speed=1");
        ASSERT_THAT(sheet.rows, ElementsAre(row("wave", 12)));
        EXPECT_FALSE(sheet.rows[0].loops);
        EXPECT_EQ(Frame(sheet, 0).box(is_blue), glm::ivec4(22, 14, 26, 18));
        EXPECT_EQ(Frame(sheet, 11).box(is_blue), glm::ivec4(22, 6, 26, 10));
        EXPECT_EQ(Frame(sheet, 11).box(is_warm), Frame(sheet, 0).box(is_warm) - glm::ivec4(0, 8, 0, 8));
        EXPECT_EQ(Frame(wave("hero.speed=-1"), 0).differences_from(Frame(sheet, 11)), 0);
        EXPECT_TRUE(wave("sprite.play_looped=wave").rows[0].loops);
    }
    EXPECT_FALSE(draw({staged()}, {"sprite.play_once=wave"}).rows[0].loops);
    EXPECT_THAT(error_of([&] { draw({staged()}, {"sprite.play_once=wav"}); }), HasSubstr("unknown clip"));
}

TEST_F(Models, FillTheFrameInEveryPoseWithoutBeingCut) {
    const Sheet sheet = draw({.subject = figure(), .directions = 3, .frames = 4}, {"sprite.outline=false"});
    int widest = 0;
    for (int y = 0; y < std::ssize(sheet.rows); ++y) {
        for (int x = 0; x < sheet.rows[y].frames; ++x) {
            const glm::ivec4 box = Frame(sheet, x, y).box();
            EXPECT_TRUE(box.x >= 1 && box.y >= 1 && box.z <= 31 && box.w <= 31) << x << " " << y;
            widest = std::max(widest, box.w - box.y);
        }
    }
    EXPECT_GE(widest, 27);
}

TEST_F(Models, HidePartsByNamePatternOrBone) {
    for (const char* name : {"sword", "sw*", "rig:hand.r"}) {
        const Frame frame = draw({.subject = staged(), .frames = 1, .hidden = {name}}, {"sprite.outline=false"});
        EXPECT_EQ(frame.area(), 8 * 16) << name;
    }
}

TEST_F(Models, ShowTheirTexturesAndItsHoles) {
    formats::write_png(folder() / "skin map.png",
                       {2, 2, {200, 40, 40, 255, 40, 180, 40, 255, 40, 40, 220, 255, 0, 0, 0, 0}});
    folder().write("a.mtl", "newmtl skin\nmap_Kd skin map.png\nmap_d skin map.png\n");
    folder().write("a.obj",
                   "mtllib a.mtl\nusemtl skin\nv -.5 -.5 0\nv .5 -.5 0\nv .5 .5 0\nv -.5 .5 0\n"
                   "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    const Frame frame = draw({scene("model.a.source = \"a.obj\"")}, {"sprite.outline=false"});
    EXPECT_EQ(frame.box(is_warm), glm::ivec4(8, 8, 16, 16));
    EXPECT_EQ(frame.box(is_green), glm::ivec4(16, 8, 24, 16));
    EXPECT_EQ(frame.box(is_blue), glm::ivec4(8, 16, 16, 24));
    EXPECT_EQ(frame.area(), 3 * 64);
}

TEST_F(Models, ShareADepthBufferWithVolumes) {
    const auto centre = [&](const std::string& spec, const std::string& key) {
        return Frame(draw({.subject = staged(), .frames = 1, .volumes = {spec}}, {key})).at(16, 16).value();
    };
    EXPECT_TRUE(is_warm(centre("flame:0.6:0,0,0.4", "flame.thickness=0.2")));
    EXPECT_TRUE(is_green(centre("flame:0.6:0,0,-0.4", "flame.thickness=0.2")));
    // Inside smoke, only what lies before the board counts.
    const Frame inside = draw({.subject = staged(), .frames = 1, .volumes = {"puff:1.6:0,0,0"}},
                              {"puff.thickness=0.7", "puff.colour=#c04040"});
    EXPECT_TRUE(is_green(inside.at(16, 16).value()));
    EXPECT_TRUE(is_warm(inside.at(10, 16).value()));
    EXPECT_FALSE(is_green(centre("puff:1.6:0,0,0", "puff.thickness=0.2")));
}

TEST_F(Models, CarryAnUprightVolumeOnABoneThroughEveryClip) {
    const Sheet sheet =
        draw({.subject = staged(), .frames = 4, .hidden = {"*"}, .volumes = {"flame:0.6:0,0.125,0:1@rig:hand.r"}});
    const Frame start(sheet);
    EXPECT_EQ(start.differences_from(draw({.subject = scene(), .volumes = {"flame:0.6:0.5,0.125,0:1"}})), 0);
    EXPECT_GT(start.area(), 20);
    for (int frame = 1; frame < 4; ++frame) EXPECT_EQ(Frame(sheet, frame).differences_from(start, {0, -2 * frame}), 0);
    EXPECT_EQ(Frame(sheet, 0, 1).differences_from(start, {0, -8}), 0);
}

TEST_F(Models, DoNotHideASmallVolumeInsideALimb) {
    const auto is_shown = [&](const std::string& spec) {
        return Frame(draw({.subject = staged(), .frames = 1, .volumes = {spec}}, {"puff.colour=#ff6020"}))
                   .box(is_warm) != Frame(draw({.subject = staged(), .frames = 1})).box(is_warm);
    };
    EXPECT_TRUE(is_shown("puff:0.25:0,0,-0.15@rig:hand.r"));
    EXPECT_FALSE(is_shown("puff:0.25:0.5,0,-0.15"));
}

TEST_F(Volumes, AGasThinsTowardOpenFacesByItsEdgeFade) {
    const std::string full_box = scene(R"(scene = { fps = 4, frames = 1, max_step = 0.25 }
gas.fog = { size = [1, 1, 1], position = [0, 0, 0], voxel_size = 0.0625, buoyancy = 0, turbulence = 0, smoke_decay = 0 }
emitter.all = { shape = "box", size = [2, 2, 2], position = [0, 0, 0], fuel = 0, smoke = 1, noise = 0, once = true }
sprite = { outline = false, coarsen = false })");
    const auto box_with = [&](const std::vector<std::string>& overrides) {
        return Frame(draw({.subject = full_box, .frames = 1}, overrides)).box();
    };
    const glm::ivec4 whole = box_with({"fog.edge_fade=0", "fog.walls=[\"-y\"]"});
    const glm::ivec4 faded = box_with({"fog.walls=[\"-y\"]"});
    EXPECT_NEAR(whole.z - whole.x, 16, 1);
    EXPECT_GT(faded.x, whole.x);
    EXPECT_GT(faded.y, whole.y);
    EXPECT_EQ(faded.w, whole.w);
}

TEST_F(Models, CarryALoopingEffectOnABone) {
    const std::string fire = folder().write("fire.toml", R"(format = 1
scene = { fps = 4, frames = 4, max_step = 0.125 }
camera = { projection = "orthographic", position = [0, 0, 5], target = [0, 0, 0], height = 2 }
gas.fire = { size = [1, 1, 1], voxel_size = 0.125, buoyancy = 0, turbulence = 0, burn_rate = 20, cooling = 20 }
emitter.burner = { radius = 0.2, temperature = 2000, noise = 0, rate = 500 })");
    const Sheet sheet = draw({.subject = scene(fmt::format(R"(model.hero = {{ source = "{}", loop = true }}
effect.held = {{ source = "{}", size = 2, attach = "hero", bone = "rig:hand.r", frames = 4, fade = 1 }})",
                                                           figure(), fire)),
                              .frames = 4});
    const int last = static_cast<int>(sheet.rows.size()) - 1;
    ASSERT_EQ(sheet.rows.back().frames, 4);
    const glm::ivec4 low = Frame(sheet, 0, last).box(is_warm);
    const glm::ivec4 high = Frame(sheet, 2, last).box(is_warm);
    EXPECT_GT(Frame(sheet, 1, last).box(is_green).z, 16);
    // The bone is 8 pixels right of the centre, and rises 2 in each frame.
    EXPECT_NEAR((high.x + high.z) / 2.0, 24, 1.5);
    EXPECT_NEAR(low.w - high.w, 4, 1.5);
}

TEST_F(Models, UseOnlyThePalettesColours) {
    const std::string palette = folder().write("색 1.hex", "102030\nff0040\n30c050\nf0f0c0\n4060ff\n");
    const Frame frame = draw({.subject = staged(), .frames = 1, .palette = palette, .volumes = {"flame:1:-0.5,0,0"}});
    EXPECT_THAT(
        frame.colours(),
        testing::IsSubsetOf(
            {Rgb{0x10, 0x20, 0x30}, {0xff, 0, 0x40}, {0x30, 0xc0, 0x50}, {0xf0, 0xf0, 0xc0}, {0x40, 0x60, 0xff}}));
    EXPECT_GE(frame.colours().size(), 4);
    const Sheet own = draw({.subject = staged(), .frames = 1, .volumes = {"flame:1:-0.5,0,0"}});
    EXPECT_THAT(Frame(own).colours(), testing::IsSubsetOf(own.palette));
}

TEST_F(Models, ComeOutTheSameOnAnyNumberOfThreads) {
    const std::string smoke = sequence("drift", 4, [](int i) { return glm::vec4(i, 0, 0, 5); });
    const SheetFlags flags{
        .subject = figure(), .directions = 5, .frames = 4, .volumes = {"flame:0.5@rig:hand.r", smoke}};
    const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 7);
    const auto pixels = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return draw(flags).image.rgba; });
    };
    const std::vector<uint8_t> alone = pixels(1);
    EXPECT_TRUE(pixels(2) == alone);
    EXPECT_TRUE(pixels(7) == alone);
}

TEST_F(Models, UnknownNamesListTheValidOnes) {
    const auto error = [&](SheetFlags flags) {
        flags.subject = figure();
        return error_of([&] { draw(flags); });
    };
    EXPECT_THAT(error({.clips = {"walk"}}), AllOf(HasSubstr("--clip: unknown clip \"walk\""), HasSubstr("\"wave\"")));
    EXPECT_THAT(error({.volumes = {"flame@foot"}}),
                AllOf(HasSubstr("--volume flame@foot: unknown bone"), HasSubstr("\"rig:hand.r\"")));
    EXPECT_THAT(error({.hidden = {"hat"}}), AllOf(HasSubstr("unknown part \"hat\""), HasSubstr("\"body\", \"sword\"")));
    EXPECT_THAT(error({.effects = {"bang"}}), AllOf(HasSubstr("--effect bang"), HasSubstr("\"explosion\"")));
    EXPECT_THAT(error({.volumes = {"puff@effect:2"}, .effects = {"torch"}}),
                HasSubstr("no effect 2; the effects are 1 (\"torch\")"));
    EXPECT_THAT(error({.volumes = {"fog"}}), HasSubstr("\"mist\""));
    EXPECT_THAT(error({.size = 0}), HasSubstr("--size 0"));
    EXPECT_THAT(error({.size = 1024, .directions = 64, .frames = 100}), HasSubstr("too large"));
    EXPECT_THAT(error_of([] { draw({.volumes = {"flame@hand"}}); }), HasSubstr("needs a model"));
}

TEST_F(Models, TheKnightWalksWithATorch) {
    const auto knight = find_shared("corpus/models/Knight.glb");
    if (!knight) GTEST_SKIP() << "there is no corpus";
    const Sheet sheet =
        draw({*knight, 64, 1, 4, "", {"Walking_A"}, {"*Sword*", "*Shield"}, {"flame:0.7:0,0.4,0@hand.r"}});
    for (int i = 0; i < 4; ++i) {
        const Frame frame(sheet, i);
        EXPECT_GT(frame.count(usual_fire), 5);
        EXPECT_LT(frame.box([](Rgb colour) { return colour == usual_fire; }).z, 32);  // his right is our left
        EXPECT_GT(frame.differences_from(Frame(sheet, (i + 1) % 4)), 100);
        EXPECT_LE(frame.colours().size(), 32);
    }
    const Sheet small =
        draw({*knight, 64, 1, 4, "", {"Walking_A"}, {"*Sword*", "*Shield"}, {"flame:0.25:0,0.05,0@hand.r"}});
    const Sheet bare = draw({*knight, 64, 1, 4, "", {"Walking_A"}, {"*Sword*", "*Shield"}, {}});
    for (int i = 0; i < 4; ++i) EXPECT_GT(Frame(small, i).differences_from(Frame(bare, i)), 3) << i;
}

}  // namespace
}  // namespace brasa::test
