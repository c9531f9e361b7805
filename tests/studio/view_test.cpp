// The viewport's geometry, slices, and a scene that changes while it runs.
#include <gmock/gmock.h>

#include <thread>

#include "export/sheet/recording.hpp"
#include "host/catalogue.hpp"
#include "model/handles.hpp"
#include "model/node_edits.hpp"
#include "model/wireframes.hpp"
#include "preview/live_scene.hpp"
#include "preview/preview.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

namespace brasa::studio {
namespace {

using glm::dvec2, glm::dvec3;
using testing::DoubleNear, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

std::shared_ptr<const scene::Scene> read(const std::string& text, const std::vector<std::string>& overrides = {}) {
    return std::make_shared<scene::Scene>(
        host::open_scene({.label = "s.toml", .text = text}, overrides, host::Needs::nothing));
}

/// From (0, 0, 5), in which 100 pixels are a metre at the origin.
brasa_camera_def front_camera() {
    return {.position = {0, 0, 5}, .up = {0, 1, 0}, .fov = static_cast<float>(glm::degrees(2 * std::atan(2.0 / 5)))};
}

const Projector front(front_camera(), {600, 400});

TEST(StudioView, OrbitPanAndZoomMoveAsTheirNamesSay) {
    EXPECT_LT(glm::distance(*front.pixel_of({1, 1, 0}), dvec2(400, 100)), 1e-3);
    EXPECT_FALSE(front.pixel_of({0, 0, 6}));
    EXPECT_LT(glm::distance(scene::load_vector(orbited(front_camera(), {90, 0}).position), dvec3(5, 0, 0)), 1e-5);
    const Projector moved(panned(front_camera(), {30, 10}, {600, 400}), {600, 400});
    EXPECT_LT(glm::distance(*moved.pixel_of({0, 0, 0}), dvec2(330, 210)), 1e-3);
    EXPECT_NEAR(metres_in_view(zoomed(front_camera(), 0.5)), 2, 1e-5);
}

TEST(StudioView, AClickMeansTheSmallestNodeUnderIt) {
    const auto scene = read(R"(format = 1
gas.box.size = [3, 3, 1]
emitter.ball = { position = [1, 0, 0], radius = 0.3 }
light.sun = { position = [1.2, 0, 0] }
light.bulb = { type = "point", position = [-2.5, 0, 0] })");
    const std::vector<Wireframe> frames = wireframes_of(*scene, scene::evaluate(*scene, 0));
    EXPECT_THAT(nodes_under(frames, front, {420, 200}, 5), ElementsAre("ball", "box"));
    EXPECT_THAT(nodes_under(frames, front, {428, 172}, 5), ElementsAre("box"));
    EXPECT_THAT(nodes_under(frames, front, {52, 202}, 5), ElementsAre("bulb"));
    EXPECT_THAT(nodes_under(frames, front, {590, 10}, 5), IsEmpty());
}

/// The emitter "e" after a drag.
scene::NodeState dragged(const std::string& keys, Tool tool, int axis, dvec2 from, dvec2 to,
                         const Projector& view = front) {
    const auto state_in = [](const scene::Scene& scene) {
        return scene::evaluate(scene, 0).at(
            static_cast<size_t>(std::ranges::find(scene.nodes, "e", &scene::Node::name) - scene.nodes.begin()));
    };
    const std::string text = "format = 1\ncollider.arm.rotation = [0, 90, 90]\n[emitter.e]\n" + keys;
    const auto scene = read(text);
    const Gizmo gizmo(Outline::of(text).at("e"), *scene, state_in(*scene), 0, tool, view, 100);
    EXPECT_EQ(gizmo.handle_at(from, 5), axis);
    return state_in(*read(gizmo.dragged(text, axis, from, to, /*snaps=*/false)));
}

TEST(StudioView, HandlesActAlongTheWorldsAxesWhateverTheParent) {
    for (const std::string keys : {"", "attach = 'arm'\nrotation = [10, 20, 30]"}) {
        const scene::Transform before = dragged(keys, Tool::move, 0, {350, 200}, {350, 200}).transform;
        EXPECT_LT(
            glm::distance(dragged(keys, Tool::move, 0, {350, 200}, {400, 200}).transform.position, dvec3(0.5, 0, 0)),
            1e-6);
        EXPECT_LT(glm::distance(dragged(keys, Tool::move, Handle::middle, {300, 200}, {320, 150}).transform.position,
                                dvec3(0.2, 0.5, 0)),
                  1e-6);
        // From the upper right to the upper left is a quarter turn about +Z.
        const glm::dquat after = dragged(keys, Tool::turn, 2, {357, 143}, {243, 143}).transform.rotation;
        const glm::dquat expected = glm::angleAxis(glm::radians(90.0), dvec3(0, 0, 1)) * before.rotation;
        EXPECT_NEAR(std::abs(glm::dot(after, expected)), 1, 1e-6);
    }
    // The near side of the ring about Y, pulled to the right, turns +Z toward +X.
    EXPECT_GT((dragged("", Tool::turn, 1, {320, 200}, {360, 200}).transform.rotation * dvec3(0, 0, 1)).x, 0.4);
}

TEST(StudioView, ScalingChangesWhatTheShapeHas) {
    const auto scaled = [](const char* keys, int axis, dvec2 from, dvec2 to) {
        return std::get<brasa_emitter_def>(dragged(keys, Tool::scale, axis, from, to).record);
    };
    EXPECT_THAT(scaled("shape = 'box'\nsize = [1, 2, 3]", 1, {300, 100}, {300, 50}).size, ElementsAre(1, 3, 3));
    EXPECT_FLOAT_EQ(scaled("radius = 0.2", 0, {400, 200}, {500, 200}).radius, 0.4);
    const brasa_emitter_def cone =
        scaled("shape = 'cone'\nradius = 0.2\nheight = 1", Handle::middle, {300, 200}, {400, 200});
    EXPECT_FLOAT_EQ(cone.radius, 0.4);
    EXPECT_FLOAT_EQ(cone.height, 2);
}

TEST(StudioView, ASliceIsUprightAndInRealUnits) {
    voxels::Block block{.size = {2, 2, 2}};
    for (int i = 0; i < 8; ++i) block.scalars.push_back(glm::packHalf4x16({0.5, 0, i, 0}));  // smoke is x + 2y + 4z
    const auto cut = [&](Field field, int axis, double place) {
        scene::Bounds reach;
        return slice_of({.origin = {0, 0, 10}, .voxel_size = 0.5, .blocks = {block}}, {"", field, axis, place}, 300,
                        reach);
    };
    EXPECT_THAT(cut(Field::smoke, 2, 1).values, ElementsAre(6, 7, 4, 5));
    EXPECT_THAT(cut(Field::smoke, 0, 0).values, ElementsAre(6, 2, 4, 0));
    EXPECT_THAT(cut(Field::smoke, 1, 0).values, ElementsAre(0, 1, 4, 5));
    EXPECT_EQ(cut(Field::smoke, 2, 1).metres, 10.75);
    EXPECT_EQ(cut(Field::heat, 2, 0).values[0], 800);
}

TEST(StudioView, EveryPresetsDraftIsAValidSceneThatIsNoFiner) {
    for (const host::BuiltInScene& preset : host::presets()) {
        const auto full = read(preset.text);
        const scene::Scene draft = coarsened(*full, Quality::draft, sheet::picture_size(*full));
        for (const size_t gas : full->gases()) {
            const scene::Record& record = draft.nodes[gas].record;
            EXPECT_EQ(brasa_check_def(*scene::table_of(record).def_kind, scene::fields_of(record)), BRASA_OK)
                << preset.name;
            const brasa_gas_def box = scene::simulated_box(record);
            EXPECT_GE(box.voxel_size, scene::simulated_box(full->nodes[gas].record).voxel_size);
            EXPECT_LT(box.size[0] * box.size[1] * box.size[2] / std::pow(box.voxel_size, 3), 32 * 32 * 32)
                << preset.name;
        }
    }
}

const std::string tiny = R"(format = 1
scene = { fps = 20, frames = 3 }
gas.fire = { size = [1, 1, 1], position = [0, 0.5, 0], voxel_size = 0.0625, buoyancy = 0, turbulence = 0, smoke_decay = 0 }
emitter.left = { position = [-0.25, 0.5, 0], smoke = 1, fuel = 0, noise = 0, rate = 1000 }
)";

void run_to(LiveScene& live, int frame) {
    while (live.step_toward(frame)) {
    }
}

/// At the left emitter's place, and opposite it.
std::array<double, 2> smoke_in(LiveScene& live, const char* gas = "fire") {
    const Slice slice = live.slice({gas, Field::smoke});
    return {slice.values.at(8 * 16 + 4), slice.values.at(8 * 16 + 12)};
}

auto is_smoke(double left, double right) {
    return ElementsAre(DoubleNear(left, 0.02), DoubleNear(right, 0.02));
}

TEST(StudioLive, AChangeKeepsTheGasUnlessTheGridChanges) {
    LiveScene live(test::device());
    EXPECT_TRUE(live.set_scene(read(tiny), Quality::full));
    run_to(live, 2);
    const std::vector<float> first_run = live.slice({"fire", Field::smoke}).values;
    EXPECT_THAT(smoke_in(live), is_smoke(1, 0));
    EXPECT_GT(live.step_ms(), 0);

    // One emitter goes and another comes, whose start is on the scene's clock. The gas gets a new name.
    const std::string changed =
        with_name(without_node(tiny, "left"), "fire", "fog") +
        "emitter.right = { position = [0.25, 0.5, 0], smoke = 0.5, fuel = 0, noise = 0, rate = 1000, start = 0.16 }";
    EXPECT_FALSE(live.set_scene(read(changed), Quality::full));
    EXPECT_EQ(live.time(), 0.1);
    run_to(live, 3);
    EXPECT_THAT(smoke_in(live, "fog"), is_smoke(1, 0));
    run_to(live, 4);
    EXPECT_THAT(smoke_in(live, "fog"), is_smoke(1, 0.5));
    EXPECT_FALSE(live.set_scene(read(changed, {"right.smoke=2", "fog.smoke_decay=10"}), Quality::full));
    run_to(live, 5);
    EXPECT_THAT(smoke_in(live, "fog"), is_smoke(std::exp(-0.5), 2));

    EXPECT_TRUE(live.set_scene(read(tiny, {"fire.walls=-y"}), Quality::full));
    EXPECT_EQ(live.time(), 0);
    EXPECT_THAT(test::error_of([&] { live.set_scene(read(tiny, {"fire.voxel_size=0.0005"}), Quality::full); }),
                HasSubstr("fire"));
    EXPECT_TRUE(live.has_scene());
    live.set_scene(read(tiny), Quality::full);
    run_to(live, 2);
    EXPECT_EQ(live.slice({"fire", Field::smoke}).values, first_run);
}

TEST(StudioLive, ALimitThatWouldStopABakeIsAWarningUntilTheSceneChanges) {
    LiveScene live(test::device());
    live.set_scene(read(tiny, {"scene.max_substeps=1", "fire.wind=500,0,0"}), Quality::full);
    run_to(live, 1);
    EXPECT_EQ(live.time(), 0.05);
    EXPECT_THAT(live.warning(), HasSubstr("Raise scene.max_substeps"));
    live.set_scene(read(tiny), Quality::full);
    EXPECT_THAT(live.warning(), testing::Not(HasSubstr("Raise scene.max_substeps")));
}

TEST(StudioLive, AChangedShaderOrMeshActsInTheNextStep) {
    const test::TempDir folder;
    const auto with_files = [&](const char* smoke, const char* x) {
        const std::string shader = folder.write(
            "e.glsl", fmt::format("void emit(inout Voxel v, float t, float dt) {{ v.smoke = {}; }}", smoke));
        const std::string mesh = folder.write("m.obj", fmt::format("v {0} -1 -1\nv {0} 3 0\nv {0} -1 1\nf 1 2 3\n", x));
        return read(tiny + "emitter.sheet = { shape = 'mesh', smoke = 3, fuel = 0, noise = 0, rate = 1000, source = '" +
                        mesh + "' }",
                    {"left.shape=shader", "left.source=" + shader});
    };
    LiveScene live(test::device());
    live.set_scene(with_files("1.0", "5"), Quality::full);
    run_to(live, 1);
    EXPECT_THAT(smoke_in(live), is_smoke(1, 0));
    EXPECT_FALSE(live.set_scene(with_files("2.0", "0.28125"), Quality::full));
    run_to(live, 2);
    EXPECT_THAT(smoke_in(live), is_smoke(2, 3));
    const uint64_t with_both = live.bytes();
    EXPECT_FALSE(live.set_scene(read(tiny), Quality::full));
    EXPECT_LT(live.bytes(), with_both);
}

PreviewStatus settled(Preview& preview) {
    PreviewStatus status;
    while (status = preview.poll(), !status.is_settled && status.fault.empty())
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    EXPECT_EQ(status.fault, "");
    return status;
}

TEST(StudioLive, ScrubbingBackGivesTheFrameThatPlayingGave) {
    Preview preview("", {});
    preview.set_playing(false);
    preview.show(read(tiny, {"left.rate=5"}), {.size = {1, 1}, .slice = SliceChoice{"fire", Field::smoke}});
    std::vector<std::vector<float>> seen;
    for (const int frame : {2, 3, 2}) {
        preview.seek(frame);
        const PreviewStatus status = settled(preview);
        ASSERT_TRUE(status.latest);
        EXPECT_EQ(status.latest->time, frame / 20.0);
        seen.push_back(status.latest->slice->values);
    }
    EXPECT_NE(seen[0], seen[1]);
    EXPECT_EQ(seen[0], seen[2]);
}

TEST(StudioLive, AnEditWhilePausedGivesTheFrameOfAFreshRun) {
    const Framing framing{.size = {1, 1}, .slice = SliceChoice{"fire", Field::smoke}};
    const auto frame_after = [&](std::initializer_list<const char*> edits) {
        Preview preview("", {});
        preview.set_playing(false);
        preview.seek(3);
        PreviewStatus status;
        for (const char* edit : edits) {
            preview.show(read(tiny, {edit}), framing);
            status = settled(preview);
        }
        EXPECT_FALSE(status.is_stale);
        return status.latest->slice->values;
    };
    const std::vector<float> fresh = frame_after({"left.rate=5"});
    EXPECT_NE(frame_after({"left.rate=50"}), fresh);
    EXPECT_EQ(frame_after({"left.rate=50", "left.rate=5"}), fresh);
}

TEST(StudioLive, AnEditPastTheEndShowsTheLastFrameOfAFreshRun) {
    const Framing framing{.size = {1, 1}, .slice = SliceChoice{"fire", Field::smoke}};
    const auto scene = read(tiny, {"left.rate=5"});
    const int last = scene->settings().frames;
    Preview fresh("", {}), edited("", {});
    for (Preview* preview : {&fresh, &edited}) preview->set_playing(false);
    fresh.seek(last);
    fresh.show(scene, framing);
    edited.seek(last + 2);
    edited.show(read(tiny, {"left.rate=50"}), framing);
    EXPECT_EQ(settled(edited).frame, last + 2);
    edited.show(scene, framing);
    const PreviewStatus status = settled(edited);
    EXPECT_EQ(status.frame, last);
    EXPECT_FALSE(status.is_stale);
    EXPECT_EQ(status.latest->slice->values, settled(fresh).latest->slice->values);
}

TEST(StudioLive, ASharedImageIsReusedOnlyOnceNothingHoldsIt) {
    host::SharedImages images(host::DeviceOptions{});
    const gpu::Buffer pixels(images.device().gpu(), uint64_t{4} * 8 * 8);
    const auto held = images.copy_of(pixels.handle(), {8, 8});
    const std::weak_ptr<const host::SharedImage> spare = images.copy_of(pixels.handle(), {8, 8});
    EXPECT_NE(spare.lock(), held);
    const auto reused = images.copy_of(pixels.handle(), {8, 8}).get();
    EXPECT_EQ(reused, spare.lock().get());
    EXPECT_EQ(images.copy_of(pixels.handle(), {4, 8})->size(), glm::uvec2(4, 8));
    EXPECT_TRUE(spare.expired());
}

TEST(StudioLive, ClosingASceneFreesTheImagesOfItsFrames) {
    Preview preview("", {});
    preview.set_playing(false);
    preview.set_display(Display{host::SharedImages(host::DeviceOptions{}).card().value(), /*is_proven=*/true});
    preview.show(read(tiny, {"scene.frames=8"}), {.size = {16, 16}});
    std::vector<std::weak_ptr<const host::SharedImage>> images;
    for (int frame = 1; frame <= 8; ++frame) {
        preview.seek(frame);
        images.emplace_back(settled(preview).picture()->on_card);
    }
    const auto alive = [&] {
        return 8 - std::ranges::count_if(images, &std::weak_ptr<const host::SharedImage>::expired);
    };
    EXPECT_EQ(alive(), 8);
    preview.show(nullptr, {});
    preview.poll();
    preview.show(read(tiny), {.size = {1, 1}, .slice = SliceChoice{"fire", Field::smoke}});
    settled(preview);
    EXPECT_LE(alive(), 4);
}

TEST(LongStudioLive, APausedPictureReachesTheWholeSizeAtMediumQuality) {
    Preview preview("", {});
    preview.set_playing(false);
    preview.set_quality(Quality::medium);
    // More pixels than a CPU's fine picture starts with.
    preview.show(read(tiny), {.size = {1600, 1200}});
    const PreviewStatus status = settled(preview);
    ASSERT_TRUE(status.latest);
    EXPECT_EQ(status.latest->picture.size, glm::uvec2(1600, 1200));
}

}  // namespace
}  // namespace brasa::studio
