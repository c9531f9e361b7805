// The --volume grammar, and edits to scene files.
#include <gmock/gmock.h>

#include <random>

#include "base/error.hpp"
#include "export/sheet/volume_spec.hpp"
#include "scene/scene_editor.hpp"
#include "scene/toml_editor.hpp"
#include "scene/toml_reader.hpp"
#include "support/files.hpp"

namespace brasa {
namespace {

using scene::set_toml_value, scene::with_override;
using sheet::parse_volume_spec, sheet::VolumeSpec;
using testing::ElementsAre, testing::HasSubstr;

TEST(VolumeSpec, ReadsEachPart) {
    VolumeSpec spec = parse_volume_spec("flame:0.5,0.8,0.5:0,0.55,0");
    EXPECT_EQ(spec.source, "flame");
    EXPECT_THAT(spec.size, ElementsAre(0.5, 0.8, 0.5));
    EXPECT_THAT(spec.position, ElementsAre(0, 0.55, 0));
    spec = parse_volume_spec("fire_0001.vdb:1.5::24,2,4");
    EXPECT_THAT(spec.size, ElementsAre(1.5));
    EXPECT_TRUE(spec.position.empty());
    EXPECT_EQ(std::tuple(spec.frames, spec.every, spec.fade), std::tuple(24, 2, 4));
    EXPECT_EQ(parse_volume_spec("flame:0.25:0,0.05,0@hand.r").bone, "hand.r");
    EXPECT_EQ(parse_volume_spec("puff:1.5@effect:1").effect, 1);
    EXPECT_EQ(parse_volume_spec("a.vdb:::,,2").fade, 2);
    EXPECT_THAT(parse_volume_spec("puff: .5 :+1, -2, 3e-1").position, ElementsAre(1, -2, 0.3));
}

TEST(VolumeSpec, PathsAndBonesMayHoldColonsAndAtSigns) {
    const VolumeSpec spec = parse_volume_spec("C:\\my fx\\불@2x:1.VDB:2@mixamorig:Right@Hand");
    EXPECT_EQ(spec.source, "C:\\my fx\\불@2x:1.VDB");
    EXPECT_THAT(spec.size, ElementsAre(2));
    EXPECT_EQ(spec.bone, "mixamorig:Right@Hand");
    EXPECT_EQ(parse_volume_spec("old.vdb/a.vdb").source, "old.vdb/a.vdb");
    const test::TempDir folder;
    const std::string odd = folder.write("a.vdb:1.vdb", "");
    EXPECT_EQ(parse_volume_spec(odd + ":3").source, odd);
}

TEST(VolumeSpec, NamesThePartAtFault) {
    const std::vector<std::pair<std::string, std::string>> cases{{":1", "SOURCE"},
                                                                 {"puff:big", "SIZE must"},
                                                                 {"puff:1,2", "SIZE must"},
                                                                 {"puff:0", "SIZE must"},
                                                                 {"puff:nan", "SIZE must"},
                                                                 {"puff:1:0,1", "POSITION must"},
                                                                 {"puff:1:0,inf,0", "POSITION must"},
                                                                 {"a.vdb:::0", "FRAMES must"},
                                                                 {"a.vdb:::2.5", "FRAMES must"},
                                                                 {"a.vdb:::4,0", "EVERY must"},
                                                                 {"a.vdb:::4,1,-1", "FADE must"},
                                                                 {"a.vdb:::4,1,3", "half of FRAMES"},
                                                                 {"a.vdb:::1,1,0,1", "FRAMES,EVERY,FADE"},
                                                                 {"a.vdb::::1", "follows FRAMES"},
                                                                 {"puff@", "follows @"},
                                                                 {"puff@effect:0", "@effect:N"},
                                                                 {"puff@effect:x", "\"x\""}};
    for (const auto& item : cases)
        EXPECT_THAT(test::error_of([&] { parse_volume_spec(item.first); }), HasSubstr(item.second)) << item.first;
}

TEST(TomlEditor, ChangesOnlyTheValue) {
    EXPECT_EQ(set_toml_value("# a = 1\n[ t . 'u' ] # x\n  a='#' # why\nb = 2", {"t", "u", "a"}, "5"),
              "# a = 1\n[ t . 'u' ] # x\n  a=5 # why\nb = 2");
    EXPECT_EQ(set_toml_value("a = 1      # one\nb = 22     # two\n", {"a"}, "333"),
              "a = 333    # one\nb = 22     # two\n");
    EXPECT_EQ(set_toml_value("t = { u = { a = [1, 2], b = 1 } }", {"t", "u", "a"}, "5"),
              "t = { u = { a = 5, b = 1 } }");
    EXPECT_EQ(set_toml_value("s = \"\"\"\n[t]\na = 1\"\"\"\n[t]\n\"\\u0061\" = 2\n", {"t", "a"}, "5"),
              "s = \"\"\"\n[t]\na = 1\"\"\"\n[t]\n\"\\u0061\" = 5\n");
    EXPECT_EQ(set_toml_value("[t]\na = [\n 1, # first\n 2 # second\n] # all\n", {"t", "a"}, "5"),
              "[t]\n# first\n# second\na = 5 # all\n");
}

TEST(TomlEditor, AddsAKeyAfterTheLastOfItsTable) {
    EXPECT_EQ(set_toml_value("[t]\n  a = 1 # one\n\n# next\n[u]\n", {"t", "b"}, "5"),
              "[t]\n  a = 1 # one\n  b = 5\n\n# next\n[u]\n");
    EXPECT_EQ(set_toml_value("[t.불]", {"t", "불", "b"}, "5"), "[t.불]\nb = 5");
    EXPECT_EQ(set_toml_value("t.u.a = 1\nv = 2\n", {"t", "u", "b"}, "5"), "t.u.a = 1\nt.u.b = 5\nv = 2\n");
    EXPECT_EQ(set_toml_value("t = { u = { a = 1 } }\n", {"t", "u", "b"}, "5"), "t = { u = { a = 1, b = 5 } }\n");
    EXPECT_EQ(set_toml_value("a = 1", {"t", "x y", "b"}, "5"), "a = 1\n\n[t.\"x y\"]\nb = 5\n");
}

TEST(TomlEditor, ReplacesAValueThatIsSpreadOverSeveralKeys) {
    EXPECT_EQ(set_toml_value("[t]\np.keys = [1] # why\np.loop = true\nq = 1\n", {"t", "p"}, "5"),
              "[t]\n# why\nq = 1\np = 5\n");
    EXPECT_EQ(set_toml_value("[t]\nq = 1\n[t.p]\nkeys = [1]\n[u]\n", {"t", "p"}, "5"), "[t]\nq = 1\np = 5\n[u]\n");
    EXPECT_EQ(set_toml_value("t = { p.keys = [1], q = 1, p.loop = true }", {"t", "p"}, "5"), "t = {  q = 1, p = 5 }");
}

TEST(TomlEditor, AnyTextStaysText) {
    std::mt19937 random(3);
    const std::vector<std::string> pieces{"\"", "'", "\\", "\n", "\t", "#", "]", "=", ".", "\x7f", "불", "a", " "};
    for (int trial = 0; trial < 300; ++trial) {
        std::string text;
        for (int i = 0; i < 6; ++i) text += pieces[random() % pieces.size()];
        const std::string once = set_toml_value("a = 1\n", {"t", text}, "0");
        const scene::Value document =
            scene::parse_toml(set_toml_value(once, {"t", text}, scene::toml_text(text)), scene::Place::in("test"));
        ASSERT_EQ(document.items.size(), 2);
        ASSERT_EQ(document.items[1].items.size(), 1);
        ASSERT_EQ(document.items[1].items[0].key, text);
        ASSERT_EQ(document.items[1].items[0].text, text);
    }
}

TEST(SceneEditor, WritesEachKindOfValueAsAFileWouldHaveIt) {
    const std::string start = "format = 1\n[gas.fire]\n[volume.\"a.b\"]\n";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"a.b.voxels=48", "[volume.\"a.b\"]\nvoxels = 48"},
        {"a.b.size=.5", "size = 0.5"},
        {"a.b.size=1,2.0,+3", "size = [1, 2.0, 3]"},
        {"a.b.colour=#ff0000", "colour = \"#ff0000\""},
        {"a.b.source=12", "source = \"12\""},
        {"a.b.loop=0", "loop = false"},
        {"a.b.up=z", "up = \"z\""},
        {"fire.walls=-y,+x", R"(walls = ["-y", "+x"])"},
        {"fire.detail=2", "detail = 2"},
        {"fire.wind={ keys = [[0, [1, 0, 0]]] }", "wind = { keys = [[0, [1, 0, 0]]] }"},
        {R"(fire.flame_ramp=[[900, "#102060"]])", R"(flame_ramp = [[900, "#102060"]])"},
        {"scene.nodes=fire", "[scene]\nnodes = [\"fire\"]"},
        {"render.background=transparent", "background = \"transparent\""}};
    for (const auto& [flag, wanted] : cases) EXPECT_THAT(with_override(start, flag), HasSubstr(wanted + "\n"));
}

}  // namespace
}  // namespace brasa
