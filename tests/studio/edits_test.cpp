// Edits of a scene's text: what they mean to the reader, and what they leave alone.
#include <gmock/gmock.h>

#include <random>

#include "base/param.hpp"
#include "host/catalogue.hpp"
#include "model/key_edits.hpp"
#include "model/key_times.hpp"
#include "model/node_copies.hpp"
#include "model/node_edits.hpp"
#include "model/sections.hpp"
#include "model/wires.hpp"
#include "scene/evaluate.hpp"
#include "support/files.hpp"

namespace brasa::studio {
namespace {

using test::error_of;
using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty, testing::Not,
    testing::UnorderedElementsAre;

const std::string camp = R"(# A camp.
format = 1

[gas.fire]
size = [1, 2, 1]
cooling = 3   # short flames

# It feeds the fire.
[emitter.burner]
target = "fire"
radius = 0.2  # wide

[light.glow]  # rides along
attach = "burner"
type = "point"
)";

/// The same scene, in TOML's other forms.
const std::array other_forms{std::string(R"(format = 1
gas.fire.size = [1, 2, 1]
gas.fire.cooling = 3
emitter.burner = { target = "fire", radius = 0.2 }
light = { glow = { attach = "burner", type = "point" } }
)"),
                             std::string(R"(format = 1
[gas]
"fire" . size = [1, 2, 1]
'fire'.cooling = 3
[emitter]
burner = { target = "fire", radius = 0.2 }
[ light . glow ]
attach = "burner"
type = "point")")};

scene::Scene read(const std::string& text) {
    return host::open_scene({.label = "s.toml", .text = text}, {}, host::Needs::nothing);
}

const scene::Node& node_in(const scene::Scene& scene, std::string_view name) {
    return scene.nodes.at(
        static_cast<size_t>(std::ranges::find(scene.nodes, name, &scene::Node::name) - scene.nodes.begin()));
}

Setting setting_in(const std::string& text, const char* node, const char* key, double time = 0) {
    return *find_setting(settings_of(Outline::of(text).at(node), nullptr, time), key);
}

std::vector<std::string> nodes_of(const std::string& text) {
    std::vector<std::string> names;
    for (const scene::Node& node : read(text).nodes) {
        if (node.is_written()) names.push_back(node.name);
    }
    return names;
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
    return text.replace(text.find(old), old.size(), with);
}

TEST(StudioEdits, AValueChangesInPlaceAndIsHeldInRange) {
    const Setting cooling = setting_in(camp, "fire", "cooling");
    EXPECT_EQ(cooling.value[0], 3);
    EXPECT_EQ(with_value(camp, cooling, {0.1}, 0), replaced(camp, "3   # short", "0.1 # short"));
    EXPECT_EQ(setting_in(with_value(camp, cooling, {-5}, 0), "fire", "cooling").value[0], 0);
    EXPECT_EQ(without_key(camp, {"gas", "fire", "size"}), replaced(camp, "size = [1, 2, 1]\n", ""));
}

TEST(StudioEdits, ANodeOutlivesItsLastKey) {
    EXPECT_THAT(nodes_of(without_key("format = 1\ngas.fire.cooling = 3\n", {"gas", "fire", "cooling"})),
                ElementsAre("fire"));
}

TEST(StudioEdits, EveryParameterIsWrittenAsTheReaderReadsIt) {
    for (const scene::Table& table : scene::tables()) {
        const std::string name = table.stands_alone ? table.name : "n";
        const std::string text = table.stands_alone ? "" : fmt::format("[{}.n]\n", table.name);
        for (const Setting& setting : settings_of(Outline::of(text).at(name), nullptr, 0)) {
            const brasa_param& param = setting.param;
            if (param.type == BRASA_PARAM_RAMP) continue;
            for (const double end : {param.min, param.max}) {
                const double wanted = param.choice_count > 0 ? param.choices[param.choice_count - 1].value : end;
                const Setting back =
                    setting_in(with_value(text, setting, {wanted, wanted, wanted}, 0), name.c_str(), param.name);
                EXPECT_FLOAT_EQ(back.value[param::components(param) - 1], wanted) << table.name << '.' << param.name;
            }
        }
    }
}

TEST(StudioEdits, KeyframesAreAddedChangedMovedAndRemoved) {
    const auto cooling = [](const std::string& text, double time) { return setting_in(text, "fire", "cooling", time); };
    const auto played = [](const std::string& text, double time) {
        return std::get<brasa_gas_def>(scene::local_record(node_in(read(text), "fire"), time)).cooling;
    };
    std::string text = with_key_toggled(camp, cooling(camp, 1), 1);
    text = with_value(text, cooling(text, 2), {7}, 2);
    EXPECT_THAT(text, HasSubstr("cooling = { keys = [[1, 3], [2, 7]] } # short flames"));
    EXPECT_FLOAT_EQ(played(text, 1.5), 5);
    text = with_keys_replaced(text, std::array{TrackKey{cooling(text, 0), {1, {3}}}},
                              std::array{TrackKey{cooling(text, 0), {4, {3}}}});
    EXPECT_FLOAT_EQ(played(text, 2.5), 6);
    text = with_key_toggled(text, cooling(text, 4), 4);
    text = with_key_toggled(text, cooling(text, 2), 2);
    EXPECT_THAT(text, HasSubstr("cooling = 7 "));
}

TEST(StudioEdits, KeysOfSeveralTracksMoveTogetherOntoFramesAndKeepTheirEase) {
    const std::string text = "scene = { fps = 30, warm_up = 0.7 }\n" +
                             replaced(replaced(camp, "= 3 ", R"(= { keys = [[0.81, 1, "out"], [0.9, 3], [2, 1]] } )"),
                                      "= 0.2 ", "= { keys = [[1, 0.2]] } ");
    const scene::Scene scene = read(text);
    const scene::KeyPath cooling{"gas", "fire", "cooling"}, radius{"emitter", "burner", "radius"};
    const std::vector<KeyframeRef> places{
        {"fire", cooling, 0.81}, {"fire", cooling, 0.9}, {"fire", cooling, 1.5}, {"burner", radius, 1}};
    const std::vector<TrackKey> keys = keys_at(Outline::of(text), places);
    ASSERT_EQ(keys.size(), 3U);
    EXPECT_EQ(first_frame_of(scene, keys), 3);
    // The first lands on the second's old place.
    EXPECT_THAT(with_keys_replaced(text, keys, shifted(keys, scene, scene, 3)),
                AllOf(HasSubstr(R"([[0.9, 1, "out"], [1, 3], [2, 1]])"), HasSubstr("[[1.1, 0.2]]")));
    EXPECT_THAT(with_keys_replaced(text, keys, shifted(keys, scene, scene, -24)),
                HasSubstr(R"([[0, 1, "out"], [0.1, 3], [2, 1]])"));
    EXPECT_THAT(with_keys_replaced(text, keys, {}),
                AllOf(HasSubstr("{ keys = [[2, 1]] }"), HasSubstr("radius = 0.2 ")));
    EXPECT_THAT(with_keys_replaced(camp, {}, keys), HasSubstr(R"(cooling = { keys = [[0.81, 1, "out"], [0.9, 3]] })"));
    EXPECT_THAT(error_of([&] { with_keys_replaced(without_node(camp, "burner"), {}, keys); }),
                HasSubstr("no emitter named \"burner\""));
}

TEST(StudioEdits, KeysWithinOneFrameStayApartAndAPasteKeepsItsSeconds) {
    const std::string text = replaced(camp, "= 3 ", "= { keys = [[0.5, 1], [0.51, 3], [1, 2]] } ");
    const scene::Scene slow = read("scene.fps = 30\n" + text), fast = read("scene.fps = 100\n" + text);
    const scene::KeyPath cooling{"gas", "fire", "cooling"};
    const std::vector<KeyframeRef> places{{"fire", cooling, 0.5}, {"fire", cooling, 0.51}, {"fire", cooling, 1}};
    const std::vector<TrackKey> keys = keys_at(Outline::of(text), places);
    for (const auto& moved : {shifted(keys, slow, slow, 3), shifted(keys, fast, slow, 18 - 50)})
        EXPECT_THAT(with_keys_replaced(text, keys, moved), HasSubstr("[[0.6, 1], [0.61, 3], [1.1, 2]]"));
}

TEST(StudioEdits, AttachingMovesAPositionThatOnlyWobbles) {
    const std::string text = camp + "[force.gust]\nposition = { value = [1, 2, 3], noise = { amount = 1 } }\n";
    EXPECT_THAT(with_attachment(text, "gust", "burner"), HasSubstr("{ value = [0, 0, 0], noise = { amount = 1 } }"));
}

TEST(StudioEdits, WobblesOutlastChangesOfTheValueAndItsKeys) {
    const auto cooling = [](const std::string& text) { return setting_in(text, "fire", "cooling", 1); };
    const scene::Wobbles wobbles{.wave = {{0.5}, 2, 0.25}, .noise = {{1}, 0.125}};
    std::string text = with_wobbles(camp, cooling(camp), wobbles);
    const std::string rest =
        ", wave = { amount = 0.5, period = 2, phase = 0.25 }, noise = { amount = 1, period = 0.125 } }";
    EXPECT_THAT(text, HasSubstr("{ value = 3" + rest));
    EXPECT_EQ(cooling(text).value[0], 3);
    EXPECT_FALSE(cooling(text).track);
    text = with_value(text, cooling(text), {4}, 1);
    text = with_key_toggled(text, cooling(text), 1);
    EXPECT_THAT(text, HasSubstr("{ keys = [[1, 4]]" + rest));
    EXPECT_EQ(cooling(text).curve().at(1.3), node_in(read(text), "fire").channels.at(0).track.at(1.3));
    text = with_key_toggled(text, cooling(text), 1);
    EXPECT_THAT(with_wobbles(text, cooling(text), {}), HasSubstr("cooling = 4 "));
}

TEST(StudioEdits, ANodeIsPastedWithWhatItCarriesAndWithItsFiles) {
    const test::TempDir folder;
    const std::string text = camp + "[model.stick]\nsource = \"./stick.obj\"\nattach = \"burner\"\n";
    const std::string copied = copy_of_node(text, "burner", folder / "a");
    const Added elsewhere = with_pasted("format = 1\nlight.glow = {}\n", copied, folder / "b");
    const Outline outline = Outline::of(elsewhere.text);
    EXPECT_EQ(elsewhere.name, "burner");
    EXPECT_FALSE(outline.at("burner").gives("target"));
    EXPECT_EQ(outline.at("glow2").text_of("attach"), "burner");
    EXPECT_EQ(outline.at("stick").text_of("source"), "../a/stick.obj");
    const Added among = with_pasted("format = 1\ngas.smoke = {}\nliquid.water = {}\n", copied, folder / "b");
    EXPECT_EQ(Outline::of(among.text).at("burner").text_of("target"), "smoke");
    const Added typed = with_pasted(camp, R"(model.hero.source = "hero.glb")", folder / "b");
    EXPECT_EQ(Outline::of(typed.text).at("hero").text_of("source"), "hero.glb");
    EXPECT_THAT(error_of([&] { with_pasted(camp, R"(emitter.skin.model = "hero")", {}); }),
                HasSubstr("needs \"hero\""));

    const Added again = with_pasted(camp, copy_of_node(camp, "burner", {}), {});
    EXPECT_EQ(again.name, "burner2");
    const scene::Scene scene = read(again.text);
    EXPECT_EQ(scene.nodes.at(node_in(scene, "glow2").parent.value()).name, "burner2");
    EXPECT_EQ(scene.nodes.at(node_in(scene, "burner2").target.value()).name, "fire");
    for (const char* other : {"", "some words", "scene.fps = 3"})
        EXPECT_EQ(error_of([&] { with_pasted(camp, other, {}); }), "the clipboard holds no nodes");
}

TEST(StudioEdits, ABoxComesAndGoesWithTheWallsThatCanStay) {
    const auto gas_in = [](const std::string& text) {
        return std::get<brasa_gas_def>(node_in(read(text), "fire").record);
    };
    const std::string open = with_box(replaced(camp, "cooling", "walls = ['-y', '+x']\ncooling"), "fire", {});
    EXPECT_THAT(gas_in(open).size, ElementsAre(0, 0, 0));
    EXPECT_EQ(gas_in(open).walls, BRASA_WALL_NEG_Y);
    const brasa_gas_def boxed = gas_in(with_box(open, "fire", NewNode{.extent = 4}));
    EXPECT_THAT(boxed.size, ElementsAre(2, 4, 2));
    EXPECT_THAT(boxed.position, ElementsAre(0, 2, 0));
}

TEST(StudioEdits, ASwitchThatIsKeyedOnAFrameSwitchesOnThatFrame) {
    const std::string start = with_key_toggled(camp, setting_in(camp, "burner", "enabled"), 0);
    for (int frame = 1; frame <= 30; ++frame) {
        const double time = frame / 30.0;
        const std::string text = with_value(start, setting_in(start, "burner", "enabled"), {0}, time);
        EXPECT_EQ(setting_in(text, "burner", "enabled", time).value[0], 0) << frame;
        EXPECT_EQ(setting_in(text, "burner", "enabled", time - 1 / 30.0).value[0], 1) << frame;
        EXPECT_EQ(setting_in(text, "burner", "enabled").key_at(time), 1U) << frame;
    }
}

TEST(StudioEdits, AnEditInALaterLapKeepsALoopsLength) {
    const std::string text = replaced(camp, "= 3 ", "= { keys = [[0, 1], [1, 3], [2, 1]], loop = true } ");
    EXPECT_THAT(with_value(text, setting_in(text, "fire", "cooling"), {9}, 5),
                HasSubstr("{ keys = [[0, 1], [1, 9], [2, 1]], loop = true }"));
}

TEST(StudioEdits, ShaderParametersAndRampsAreSettingsToo) {
    std::string text = camp + "[emitter.swirl]\nparameters = { pace = 2, way = [1, 2, 3] }\n";
    EXPECT_THAT(setting_in(text, "swirl", "way").value, ElementsAre(1, 2, 3));
    EXPECT_THAT(with_key_toggled(text, setting_in(text, "swirl", "pace"), 1),
                HasSubstr("{ pace = { keys = [[1, 2]] }, way = [1, 2, 3] }"));
    const brasa_ramp ramp{2, {{900, {0.25F, 0, 1}}, {1800, {1, 0, 0}}}};
    EXPECT_THAT(with_ramp(camp, setting_in(camp, "fire", "flame_ramp"), ramp),
                HasSubstr(R"(flame_ramp = [[900, [0.25, 0, 1]], [1800, "#ff0000"]])"));
}

TEST(StudioEdits, RenamingKeepsCommentsAndLinks) {
    EXPECT_EQ(with_name(camp, "burner", "wick"),
              replaced(replaced(camp, "r.burner", "r.wick"), "\"burner\"", "\"wick\""));
    for (const std::string& form : {camp, other_forms[0], other_forms[1]}) {
        const std::string odd = "火 \"a.b\" ## ]";
        const scene::Scene scene = read(with_name(with_name(with_name(form, "fire", odd), "burner", "é"), "glow", "g"));
        EXPECT_EQ(scene.nodes.at(node_in(scene, "é").target.value()).name, odd);
        EXPECT_EQ(scene.nodes.at(node_in(scene, "g").parent.value()).name, "é");
        EXPECT_EQ(std::get<brasa_gas_def>(node_in(scene, odd).record).cooling, 3);
    }
    EXPECT_THAT(error_of([] { with_name(camp, "fire", "glow"); }), HasSubstr("taken"));
    EXPECT_THAT(error_of([] { with_name(camp, "fire", "camera"); }), HasSubstr("taken"));
    EXPECT_THAT(error_of([] { with_name(camp, "fire", ""); }), HasSubstr("needs a name"));
}

TEST(StudioEdits, DeletingTakesANodesOwnCommentsAndFreesWhatNamedIt) {
    const std::string own = "# It feeds the fire.\n[emitter.burner]\ntarget = \"fire\"\nradius = 0.2  # wide\n\n";
    EXPECT_EQ(without_node(camp, "burner"), replaced(replaced(camp, own, ""), "attach = \"burner\"\n", ""));
    for (const std::string& form : {camp, other_forms[0], other_forms[1]}) {
        EXPECT_THAT(nodes_of(without_node(form, "fire")), ElementsAre("burner", "glow"));
        EXPECT_THAT(nodes_of(without_node(without_node(form, "glow"), "burner")), ElementsAre("fire"));
    }
    const std::string rows =
        "format = 1\nvolume.a = { source = 'puff', voxels = 8 }\nrow.b.input = 'a'\nrow.c.input = 'b'\n";
    EXPECT_THAT(nodes_of(without_node(rows, "a")), IsEmpty());
}

TEST(StudioEdits, ADuplicateHasEveryValueAndKeyframe) {
    const std::string torch = host::find_built_in("torch").text;
    const Added copy = with_duplicate(torch, "handle");
    EXPECT_EQ(copy.name, "handle2");
    EXPECT_TRUE(copy.text.starts_with(torch));
    const std::vector<Setting> ours = settings_of(Outline::of(copy.text).at("handle2"), nullptr, 3.1);
    const std::vector<Setting> theirs = settings_of(Outline::of(torch).at("handle"), nullptr, 3.1);
    for (size_t i = 0; i < ours.size(); ++i) EXPECT_EQ(ours[i].value, theirs[i].value) << ours[i].key();
}

TEST(StudioEdits, WhatIsAddedIsInTheSceneEvenWithAListOfNodes) {
    const test::TempDir folder;
    const std::string model = folder.write("rock.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    for (std::string text : {empty_scene(), empty_scene() + "[scene]\nnodes = []\n"}) {
        for (const NewNode& node : {NewNode{"gas"},
                                    {"liquid"},
                                    {"emitter"},
                                    {"collider"},
                                    {"force"},
                                    {"particles"},
                                    {"particles", "fire"},
                                    {"light"},
                                    {"model", model},
                                    {"row", "rock"},
                                    {"effect", "torch"},
                                    {"volume", "puff"}}) {
            const Added added = with_node(text, node);
            text = added.text;
            EXPECT_TRUE(node_in(read(text), added.name).in_scene) << text;
        }
        EXPECT_THAT(nodes_of(text), testing::IsSupersetOf({"fire", "burner", "water", "drop", "puff"}));
    }
}

TEST(StudioEdits, EmbersFollowTheirFiresNameAndGoWithIt) {
    const std::string text = with_name(with_node(camp, {"particles", "fire"}).text, "fire", "blaze");
    const scene::Scene scene = read(text);
    EXPECT_EQ(scene.nodes[node_in(scene, "embers").target.value_or(0)].name, "blaze");
    EXPECT_EQ(std::get<brasa_particles_def>(node_in(scene, "embers").record).from_fire, 1);
    EXPECT_THAT(nodes_of(without_node(text, "blaze")), Not(testing::Contains("embers")));
}

/// What each emitter feeds.
std::vector<Wire> feeds_in(const std::string& text) {
    const Outline outline = Outline::of(text);
    std::vector<Wire> wires = wires_of(outline);
    std::erase_if(wires, [&](const Wire& wire) { return !outline.at(wire.from).is({"emitter"}); });
    return wires;
}

TEST(StudioEdits, AnEmitterKeepsToItsSimulationAsOthersComeAndGo) {
    for (const auto& [first, second] : {std::pair("gas", "liquid"), {"liquid", "gas"}}) {
        const std::string both = with_node(with_node(empty_scene(), {first}).text, {second}).text;
        EXPECT_THAT(feeds_in(both), UnorderedElementsAre(Wire{"burner", "fire"}, Wire{"drop", "water"}));
        EXPECT_THAT(feeds_in(without_node(both, "water")), ElementsAre(Wire{"burner", "fire"}));
        EXPECT_THAT(feeds_in(with_node(without_node(both, "fire"), {"gas"}).text),
                    UnorderedElementsAre(Wire{"burner2", "fire"}, Wire{"drop", "water"}));
    }
    EXPECT_THAT(feeds_in(with_node(host::find_built_in("pour").text, {"gas"}).text),
                UnorderedElementsAre(Wire{"tap", "water"}, Wire{"burner", "fire"}));
}

TEST(StudioEdits, TheFramesOfASequenceMakeOneNode) {
    const test::TempDir folder;
    std::vector<std::filesystem::path> files;
    for (const char* name : {"a_10.vdb", "a_9.vdb", "m1.obj", "m2.obj", "a_11.vdb", "b_10.vdb"})
        files.push_back(folder.write(name, ""));
    EXPECT_THAT(without_later_frames(files), ElementsAre(files[1], files[2], files[3], files[5]));
}

TEST(StudioEdits, WiresConnectAndDisconnect) {
    std::string text = camp + "[gas.mist]\n";
    const auto wires = [&] { return wires_of(Outline::of(text)); };
    const Wire shown{"mist", picture_node}, fed{"burner", "mist"}, carried{"burner", "glow", WireKind::attaches};
    EXPECT_THAT(wires(), UnorderedElementsAre(Wire{"camera", picture_node}, Wire{"fire", picture_node}, shown,
                                              Wire{"burner", "fire"}, Wire{"glow", picture_node}, carried));
    text = without_wire(text, shown);
    EXPECT_FALSE(node_in(read(text), "mist").in_scene);
    text = with_wire(with_wire(text, shown), fed);
    EXPECT_TRUE(node_in(read(text), "mist").in_scene);
    EXPECT_FALSE(node_in(read(text), "burner").target);
    text = without_wire(text, {"burner", "fire"});
    EXPECT_EQ(Outline::of(text).at("burner").text_of("target"), "mist");
    text = without_wire(without_wire(text, fed), carried);
    EXPECT_EQ(setting_in(text, "burner", "enabled").value[0], 0);
    EXPECT_FALSE(node_in(read(text), "glow").parent);
    EXPECT_THAT(error_of([] { with_wire(camp, {"glow", "burner", WireKind::attaches}); }), HasSubstr("carry itself"));
    EXPECT_THAT(error_of([] { with_wire(camp, {"burner", "glow"}); }), HasSubstr("acts on a gas"));
}

TEST(StudioEdits, ANodeLandsOnTheBoneThatItIsAttachedTo) {
    const auto knight = test::find_shared("corpus/models/Knight.glb");
    if (!knight) GTEST_SKIP() << "no corpus";
    const std::string text = with_node(with_node(empty_scene(), {"emitter"}).text, {"model", *knight}).text;
    const scene::Scene scene = read(with_attachment(text, "emitter", "Knight", "hand.r"));
    const scene::Node& emitter = node_in(scene, "emitter");
    const scene::Model& model = *node_in(scene, "Knight").geometry.model;
    EXPECT_EQ(model.bones().at(emitter.bone.value()), "hand.r");
    const glm::dvec3 place =
        scene::evaluate(scene, 0).at(static_cast<size_t>(&emitter - scene.nodes.data())).transform.position;
    EXPECT_LT(glm::distance(place, glm::dvec3(model.bone_transform(*emitter.bone, {})[3])), 1e-6);
}

std::string after_random_edit(const std::string& text, std::mt19937& random) {
    const Outline outline = Outline::of(text);
    const auto any = [&](const auto& items) { return items[random() % items.size()]; };
    const std::string one = any(outline.entries).name, other = any(outline.entries).name;
    switch (random() % 7) {
        case 0:
            return with_node(text, {any(std::array{"gas", "liquid", "emitter", "collider", "force"})}).text;
        case 1:
            return with_duplicate(text, one).text;
        case 2:
            return with_name(text, one, any(std::array{"a", "b.c", "дым", "x y", "'", "7"}));
        case 3:
            return without_node(text, one);
        case 4:
            return with_wire(text, {one, other, WireKind::attaches});
        case 5:
            return with_wire(text, {one, other});
        default:
            return without_wire(text, any(wires_of(outline)));
    }
}

TEST(StudioEdits, AnySeriesOfEditsLeavesASceneThatReads) {
    int made = 0;
    for (std::string text : {camp, other_forms[0], other_forms[1]}) {
        std::mt19937 random(text.size());
        for (int step = 0; step < 150; ++step) {
            const std::string before = text;
            const std::string refusal = error_of([&] { text = after_random_edit(text, random); });
            ASSERT_THAT(refusal, Not(HasSubstr("the scene:"))) << before;
            ASSERT_EQ(error_of([&] { read(text); }), "(no error)") << before << "\nbecame\n" << text;
            made += text != before ? 1 : 0;
        }
    }
    EXPECT_GT(made, 150);
}

TEST(StudioEdits, TheInspectorHasEachKeyOnceInItsSection) {
    const auto sections = [](const std::string& text) {
        const Outline outline = Outline::of(text);
        const std::vector<Setting> settings = settings_of(outline.at("n"), nullptr, 0);
        std::multimap<std::string, std::string> titles;
        for (const Section& section : sections_of(outline.at("n"), settings)) {
            for (const Setting* setting : section.settings) titles.emplace(setting->key(), section.title);
            for (const scene::LinkKey* link : section.links) titles.emplace(link->name, section.title);
        }
        return titles;
    };
    for (const char* kind : {"gas", "liquid", "volume", "model", "row", "effect"}) {
        const auto titles = sections(fmt::format("[{}.n]\nliquid = true\nsize = [1, 1, 1]\ndetail = 2", kind));
        for (const std::string& key : scene::find_table(kind)->key_names())
            EXPECT_EQ(titles.count(key), key == "own_floor" ? 0U : 1U) << kind << '.' << key;
    }
    const auto boxless = sections("[gas.n]");
    EXPECT_TRUE(boxless.contains("own_floor"));
    for (const char* key : {"size", "edge_fade", "detail_noise"}) EXPECT_FALSE(boxless.contains(key)) << key;
    const auto volume = sections("[volume.n]");
    for (const char* key : {"brightness", "extinction", "flame_ramp"})
        EXPECT_EQ(volume.find(key)->second, "How it is drawn");
    for (const char* key : {"frames", "every", "fade", "loop", "fps"}) EXPECT_EQ(volume.find(key)->second, "Sequence");
    EXPECT_FALSE(volume.contains("clarity"));
    EXPECT_FALSE(sections("[emitter.n]").contains("size"));
    EXPECT_TRUE(sections("[emitter.n]\nshape = 'box'").contains("size"));
}

TEST(StudioEdits, SwitchingANodeOffKeepsTheKeyframesOfEnabled) {
    const std::string keys = "enabled = { keys = [[0, true], [2, false]] }";
    const std::string text =
        "format = 1\n[gas.fire]\n[emitter.burner]\ntarget = \"fire\"\n" + keys + "\n[light.sun]\n" + keys + '\n';
    for (const char* name : {"burner", "sun"}) {
        const Entry entry = Outline::of(text).at(name);
        EXPECT_FALSE(is_keyed_off(entry, 1));
        EXPECT_TRUE(is_keyed_off(entry, 3));
        EXPECT_THAT(with_switch(text, entry, false, 1), HasSubstr("[[0, true], [1, false], [2, false]]"));
        EXPECT_THAT(with_switch(text, entry, true, 3), HasSubstr("[[0, true], [2, false], [3, true]]"));
    }
    EXPECT_THAT(error_of([&] { without_wire(text, {"burner", "fire"}); }), HasSubstr("lose the keyframes"));
    EXPECT_THAT(error_of([&] { without_wire(text, {"sun", "scene"}); }), HasSubstr("lose the keyframes"));
    EXPECT_THAT(without_node(text, "fire"), HasSubstr("[emitter.burner]\n" + keys));
    EXPECT_THAT(error_of([&] { without_node(text + "[gas.smoke]\n", "fire"); }), HasSubstr("lose the keyframes"));
}

TEST(KeyTimes, FollowTheScenesSpeedButForThoseOfSpeedItself) {
    // The clock takes 20 frames for a second. Time stands still from frame 10 to frame 30, and then runs twice as fast.
    const scene::Scene scene = host::open_scene({.label = "s.toml", .text = camp + R"([scene]
fps = 10
frames = 40
scale = 4
warm_up = 1
speed = { keys = [[0, 1], [1.5, 0], [2.5, 2]], ease = "step" })"},
                                                {});
    const Setting speed{.node = "scene", .path = {"scene", "speed"}},
        other{.node = "fire", .path = {"gas", "fire", "cooling"}};
    for (const auto& [frame, time] : {std::pair(-10.0, 0.5), {5.0, 1.25}, {10.0, 1.5}, {35.0, 2.0}, {50.0, 3.5}}) {
        EXPECT_NEAR(time_of_frame(scene, other, frame), time, 1e-9);
        EXPECT_NEAR(frame_of_time(scene, other, time), frame, 1e-6);
    }
    EXPECT_NEAR(time_of_frame(scene, other, 20), 1.5, 1e-9);
    EXPECT_NEAR(time_of_frame(scene, speed, 20), 2, 1e-9);
    EXPECT_NEAR(frame_of_time(scene, speed, 2.5), 30, 1e-9);
}

}  // namespace
}  // namespace brasa::studio
