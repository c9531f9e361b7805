// What scene files and --set mean, and how their faults are reported.
#include <random>

#include "base/param.hpp"
#include "scene/fixtures.hpp"
#include "scene/text.hpp"
#include "support/files.hpp"

namespace brasa::test {
namespace {

using scene::Scene;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view sample = R"(# Café
[scene]
fps = 24
frames = 10
seed = 7
[gas.fire]
size = [1.0, 2.0, 1.0]
walls = ["-y", "+x"]
advection = "semi-lagrangian"
[emitter.burner]
radius = 0.25
position = { keys = [[0.0, [0, 0, 0]], [1.5, [1, 0, 0]]], ease = "smooth" }
target = 'fire'
)";

Scene read_bytes(std::string_view bytes) {
    const TempDir folder;
    PaperLoader loader;
    return scene::read_scene(scene::SceneSource::from_file(folder.write("сцена 1.toml", bytes)), {}, loader);
}

std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
    std::string text(original);
    for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string utf16(std::u16string_view text, bool little_endian) {
    std::string bytes;
    for (const unsigned unit : text) {
        for (const bool low : {little_endian, !little_endian}) bytes += static_cast<char>(low ? unit : unit >> 8U);
    }
    return bytes;
}

TEST(Reader, StoresWhatTheFileSays) {
    const Scene scene = read(sample);
    EXPECT_EQ(scene.settings().frames, 10);
    EXPECT_EQ(scene.settings().world.seed, 7);
    EXPECT_DOUBLE_EQ(scene.frame_time(12), 0.5);
    const auto gas = state_of<brasa_gas_def>(scene, "fire");
    EXPECT_THAT(gas.size, ElementsAre(1, 2, 1));
    EXPECT_EQ(gas.walls, BRASA_WALL_NEG_Y | BRASA_WALL_POS_X);
    EXPECT_EQ(gas.advection, BRASA_ADVECTION_SEMI_LAGRANGIAN);
    EXPECT_EQ(gas.cooling, brasa_default_gas_def().cooling);
    EXPECT_EQ(scene.nodes[index_of(scene, "burner")].target, index_of(scene, "fire"));
    EXPECT_DOUBLE_EQ(read("[scene]\nwarm_up = 2\nfps = 25").frame_time(5), 2.2);
}

TEST(Reader, EveryParameterIsAKey) {
    for (const scene::Table& table : scene::tables()) {
        EXPECT_EQ(&scene::table_of(table.initial), &table);
        std::vector<std::string> names = table.key_names();
        std::ranges::sort(names);
        EXPECT_EQ(std::ranges::adjacent_find(names), names.end()) << "a key is declared twice in " << table.name;
        const std::string name = table.stands_alone ? table.name : "n";
        const std::string header = table.stands_alone ? "" : fmt::format("[{}.n]\n", table.name);
        std::string body = header;
        if (name == "n" && (!table.def_kind || table.def_kind == BRASA_KIND_VOLUME)) body += "source = 'rig.glb'";
        if (table.def_kind == BRASA_KIND_PARTICLES) body += "[gas.for_trails]";
        for (const brasa_param& field : table.params) {
            if (field.type != BRASA_PARAM_FLOAT) continue;
            const double wanted =
                std::lerp(field.initial[0], field.initial[0] == field.max ? field.min : field.max, 1e-5);
            const Scene scene = read(body, {fmt::format("{}.{}={}", name, field.name, wanted)});
            const scene::Record& record = scene.nodes[index_of(scene, name)].record;
            EXPECT_EQ(param::read(field, scene::fields_of(record)), static_cast<float>(wanted)) << field.name;
        }
    }
}

TEST(Reader, ColoursAreSrgb) {
    const auto render = state_of<scene::RenderSettings>(read("[render]\nbackground = '#FF8000'"), "render");
    EXPECT_THAT(render.background, is_near(1, 0.21586F, 0));
    EXPECT_EQ(render.transparent, 0);
    EXPECT_EQ(state_of<scene::RenderSettings>(read("", {"render.background=transparent"}), "render").transparent, 1);
}

TEST(Reader, FilesAsPeopleSaveThemReadAlike) {
    const std::string clean = "format = 1\n" + std::string(sample);
    const std::vector<double> expected = all_values(read_bytes(clean), 1);
    std::u16string wide;
    const std::string latin = replaced(clean, "é", "\xe9");
    for (const char letter : replaced(latin, "\n", "\r\n")) wide += static_cast<unsigned char>(letter);
    for (const std::string& variant :
         {"\xef\xbb\xbf" + clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), clean + "\x1a",
          utf16(u"\ufeff" + wide, true), utf16(u"\ufeff" + wide, false), replaced(clean, ".0", ""),
          replaced(clean, "frames = 10", "frames = 10.0"), replaced(clean, " = ", "\u00a0=\t"),
          replaced(clean, "fire", "fogón"), replaced(clean, "burner", "\"火 1.5\""),
          replaced(clean, "smooth", "Smooth")}) {
        EXPECT_EQ(all_values(read_bytes(variant), 1), expected) << variant;
    }
}

TEST(Reader, NamesSurviveDecoding) {
    EXPECT_EQ(scene::decode_text(utf16(u"\ufeffé火🔥", true), ""), "é火🔥");
    EXPECT_EQ(scene::decode_text(utf16(u"\ufeffé火🔥", false), ""), "é火🔥");
    for (const char* bad : {"\x80 \xf1", "\xc3", "\xc0\xaf", "\xe2\x82 ", "\xf5\x80\x80\x80"})
        EXPECT_THAT(error_of([&] { scene::decode_text("é\r\n🔥\r" + std::string(bad), "f"); }),
                    HasSubstr("f:3: not UTF-8"));
    EXPECT_THAT(error_of([] { scene::decode_text(utf16(u"\ufeffa\n\xd83d", true), "f"); }),
                HasSubstr("f:2: damaged UTF-16"));
    EXPECT_THAT(error_of([] { scene::decode_text({"\x89PNG\0\0", 6}, "f"); }), HasSubstr("not a text file"));
}

struct Fault {
    const char* body;
    const char* place;
    const char* cause;
};

TEST(Reader, FaultsNameTheirLineAndCause) {
    const std::vector<Fault> faults{
        {"[gas.a]\ncoolng = 1", "s.toml:3: ", R"(unknown key "coolng" in gas "a"; did you mean "cooling"?)"},
        {"[emitter.a]\ntemp = 1", "s.toml:3: ", R"(did you mean "temperature"?)"},
        {"[collider.a]\ncolor = '#ffffff'", "s.toml:3: ", R"(did you mean "colour"?)"},
        {"[emiter.a]", "s.toml:2: ", R"(did you mean "emitter"?)"},
        {"fps = 3", "s.toml:2: ", "fps belongs under [scene]"},
        {"[gas.a]\ncooling = '2'", "s.toml:3: ", R"(cooling must be a number, not the text "2")"},
        {"[gas.a]\ncooling = nan", "s.toml:3: ", "must be a finite number"},
        {"[gas.a]\nwind = [0,\n-inf, 0]", "s.toml:4: ", "must be a finite number"},
        {"[gas.a]\ncooling = 1e300", "s.toml:3: ", "cooling is 1e+300, outside its range"},
        {"[gas.a]\nwind = [0, 1]", "s.toml:3: ", "wind must be three numbers, not a list of 2"},
        {"[gas.a]\ndetail = 3", "s.toml:3: ", "not one of 1, 2, 4"},
        {"[gas.a]\nstorage = 'brick'", "s.toml:3: ", R"(did you mean "bricks"?)"},
        {"[gas.a]\n\nwalls = ['+x']", "s.toml:4: ", "walls can hold only -y"},
        {"[gas.a]\nsmoke_colour = '#12345g'", "s.toml:3: ", "#rrggbb"},
        {"[scene]\nframes = 2.5", "s.toml:3: ", "must be a whole number"},
        {"[scene]\nseed = 99999999999", "s.toml:3: ", "outside its range"},
        {"[scene]\nfps = 2020-01-01", "s.toml:3: ", "not a date"},
        {"[emitter.a]\nstart = 2\nstop = 1", "s.toml:4: ", "before the start"},
        {"[emitter.a]\nenabled = 1", "s.toml:3: ", "true or false"},
        {"[gas.a]\n[emitter.a]", "s.toml:3: ", R"("a" is also used on line 2)"},
        {"[gas.a]\n[gas.a]", "s.toml:3: ", "redefine"},
        {"[gas.sprite]", "s.toml:2: ", "reserved"},
        {"[gas]\ncooling = 1", "s.toml:3: ", "write [gas.NAME]"},
        {"[[emitter]]", "s.toml:2: ", "[emitter.NAME]"},
        {R"(a = ""ÿ""")", "s.toml:2: ", "not valid TOML"},
        {"[row.line]", "s.toml:2: ", "needs input"},
        {"[gas.a]\nstorage = dense", "s.toml:3: ", "storage = dense"},
        {"[gas.a]\nstorage = “dense”", "s.toml:3: ", "typographic"},
        {"[gas.a]\n[emitter.e]\ntarget = 'b'", "s.toml:4: ", R"(unknown gas "b"; the gases are "a")"},
        {"[scene]\nnodes = ['b']", "s.toml:3: ", R"(unknown node "b")"},
        {"[emitter.e]\nshape = 'mesh'", "s.toml:2: ", R"(emitter "e" needs source)"},
        {"[emitter.e]\nsource = 'rig.glb'", "s.toml:3: ", R"(source needs shape = "mesh")"},
        {"[model.m]\nsource = 'lost.obj'", "s.toml:3: ", "cannot read scenes/lost.obj"},
        {"[model.m]\nsource = 'rig.glb'\nclip = 'wlak'", "s.toml:4: ", R"(are "idle", "walk")"},
        {"[model.m]\nsource = 'rig.glb'\n[gas.a]\nattach = 'm'\nbone = 'x'", "s.toml:6: ", R"(are "hips", "hand.r")"},
        {"[gas.a]\n[force.f]\nattach = 'a'\nbone = 'x'", "s.toml:5: ", "has no bones"},
        {"[force.f]\nbone = 'x'", "s.toml:3: ", "bone needs attach"},
        {"[force.f]\nattach = 'camera'", "s.toml:3: ", "gives its position and target"},
        {"[force.f]\nattach = 'f'", "s.toml:3: ", R"(cycle: "f" -> "f")"},
        {"[gas.g]\nattach = 'a'\n[force.a]\nattach = 'b'\n[force.b]\nattach = 'a'",
         "s.toml:7: ", R"(cycle: "a" -> "b" -> "a")"},
        {"[gas.a]\nvoxel_size = { keys = [[0, 1]] }", "s.toml:3: ", "cannot have keyframes"},
        {"[gas.a]\ncooling = { keys = [] }", "s.toml:3: ", "need keys = "},
        {"[gas.a]\ncooling = { keys = [0, 1] }", "s.toml:3: ", "[time, value]"},
        {"[gas.a]\ncooling = { keys = [[1, 1], [1, 2]] }", "s.toml:3: ", "must rise in time"},
        {"[gas.a]\ncooling = { keys = [[0, 1],\n[1, -2]] }", "s.toml:4: ", "outside its range"},
        {"[gas.a]\ncooling = { keys = [[0, 1]], eas = 'step' }", "s.toml:3: ", R"(did you mean "ease"?)"},
        {"[light.l]\ndirection = { keys = [[0, [1, 0, 0]], [2, [0, 0, 0]]] }", "s.toml:3: ", "nowhere, at 2 s"},
    };
    for (const Fault& fault : faults) {
        EXPECT_THAT(refusal(fault.body), AllOf(StartsWith(fault.place), HasSubstr(fault.cause))) << fault.body;
    }
}

TEST(Reader, NeedsAFormatThatItKnows) {
    EXPECT_THAT(error_of([] { read_bytes(""); }), HasSubstr("1.toml:1: format is missing"));
    EXPECT_THAT(error_of([] { read_bytes("format = 3\n[plasma.p]"); }), HasSubstr("1.toml:1: format 3 is newer"));
    EXPECT_THAT(error_of([] { read_bytes("format = 0"); }), HasSubstr("does not exist"));
}

TEST(Reader, HasLimits) {
    const auto repeated = [](std::string_view pattern, int count) {
        std::string text;
        for (int i = 0; i < count; ++i) text += replaced(pattern, "@", std::to_string(i));
        return text;
    };
    const std::string deep_key = repeated("a.", 200000) + "a = 1";
    EXPECT_THAT(refusal(deep_key), HasSubstr("s.toml:2: nested deeper"));
    EXPECT_THAT(refusal("x = \"\"\"a\\\"\"\"\"\"\n" + deep_key), HasSubstr("s.toml:3: nested deeper"));
    EXPECT_THAT(refusal("a = " + repeated("[", 200000)), HasSubstr("nested deeper"));
    EXPECT_EQ(refusal("# " + deep_key + "\n[gas.'" + repeated("[.", 50) + "']"), "(no error)");
    EXPECT_EQ(refusal(repeated("[light.l@]\n", BRASA_MAX_LIGHTS)), "(no error)");
    EXPECT_THAT(refusal(repeated("[light.l@]\n", BRASA_MAX_LIGHTS + 1)), HasSubstr("more light nodes than the limit"));
    EXPECT_THAT(refusal(repeated("[model.m@]\n", 5000)), HasSubstr("more nodes than the limit"));
    EXPECT_THAT(error_of([] { read_bytes(std::string(3 << 20, '#')); }), HasSubstr("larger than the limit"));
}

TEST(Reader, DamagedFilesLoadOrNameALine) {
    constexpr std::string_view letters = "[]{}=.,\"'#\\\n -+e09_:x\xc3\xa9\xe2";
    std::mt19937 random(1);
    for (int round = 0; round < 3000; ++round) {
        std::string text(sample);
        for (int edit = 0; edit < 2; ++edit) {
            text.replace(random() % text.size(), random() % 3, random() % 3, letters[random() % letters.size()]);
        }
        const std::string undecoded = error_of([&] { text = scene::decode_text(text, "s.toml"); });
        EXPECT_THAT(undecoded == "(no error)" ? refusal(text) : undecoded,
                    testing::AnyOf("(no error)", testing::ContainsRegex("^s.toml:[0-9]+: ")))
            << text;
    }
}

TEST(Reader, NodesListLeavesOutAGasAndWhatTargetsIt) {
    const Scene scene = read("[scene]\nnodes = ['b']\n[gas.a]\n[gas.b]\n[emitter.e]\ntarget = 'a'\n[emitter.f]");
    EXPECT_THAT(scene.gases(), ElementsAre(index_of(scene, "b")));
    EXPECT_FALSE(scene.nodes[index_of(scene, "e")].in_scene);
    EXPECT_TRUE(scene.nodes[index_of(scene, "f")].in_scene);
}

TEST(Reader, KeepsTheFilesOrderOfEmitters) {
    const Scene scene = read("[emitter.z]\n[gas.g]\n[emitter.a]");
    EXPECT_LT(index_of(scene, "z"), index_of(scene, "a"));
}

TEST(Reader, PacksShaderParameters) {
    const std::string text = R"(format = 1
[emitter.swirl]
shape = "shader"
source = 'glsl\swirl.glsl'
parameters = { speed = 2.0, tint = { keys = [[0, [1, 0, 0]], [2, [0, 0, 1]]] }, amount = 4 })";
    PaperLoader loader;
    const Scene scene =
        scene::read_scene({"s.toml", text, "scenes"}, std::vector<std::string>{"swirl.parameters.speed=3"}, loader);
    EXPECT_THAT(loader.paths, ElementsAre("scenes/glsl/swirl.glsl"));
    using testing::FieldsAre;
    EXPECT_THAT(loader.shader_parameters,
                ElementsAre(FieldsAre("speed", 0, 1), FieldsAre("tint", 1, 3), FieldsAre("amount", 4, 1)));
    const auto emitter = state_of<brasa_emitter_def>(scene, "swirl", 0.5);
    EXPECT_THAT(std::span(emitter.parameters, 6), ElementsAre(3, 0.75, 0, 0.25, 4, 0));

    const std::string head = "[emitter.e]\nshape = 'shader'\nsource = 'a.glsl'\n[emitter.e.parameters]\n";
    EXPECT_THAT(refusal(head + "'a b' = 1"), HasSubstr("cannot name a shader parameter"));
    EXPECT_THAT(refusal(head + "speed = 1", {"e.parameters.sped=2"}), HasSubstr(R"(did you mean "speed"?)"));
    EXPECT_THAT(refusal(head + "a=[0,0,0]\nb=[0,0,0]\nc=[0,0,0]\nd=[0,0,0]\ne=[0,0,0]\nf=[0,0,0]"),
                HasSubstr("s.toml:11: parameters holds more than the limit of 16"));
}

TEST(Overrides, TakeTheTypeOfTheirKey) {
    const Scene scene = read(sample, {"fire.walls=-x,+y", "fire.wind=1, +2,3e0", "burner.velocity=[4,5,6]",
                                      "fire.advection=maccormack", "burner.shape=\"box\"", "burner.once=true",
                                      "scene.frames=3", "scene.frames=4", "render.floor_colour=#ff0000"});
    const auto gas = state_of<brasa_gas_def>(scene, "fire");
    EXPECT_EQ(gas.walls, BRASA_WALL_NEG_X | BRASA_WALL_POS_Y);
    EXPECT_THAT(gas.wind, ElementsAre(1, 2, 3));
    EXPECT_EQ(gas.advection, BRASA_ADVECTION_MACCORMACK);
    const auto emitter = state_of<brasa_emitter_def>(scene, "burner");
    EXPECT_THAT(emitter.velocity, ElementsAre(4, 5, 6));
    EXPECT_EQ(emitter.shape, BRASA_SHAPE_BOX);
    EXPECT_EQ(emitter.once, 1);
    EXPECT_EQ(scene.settings().frames, 4);
    EXPECT_THAT(state_of<scene::RenderSettings>(scene, "render").floor_colour, is_near(1, 0, 0));
    EXPECT_EQ(state_of<brasa_gas_def>(read(sample, {"fire.walls="}), "fire").walls, 0);
}

TEST(Overrides, ReplaceOrGiveKeyframes) {
    const Scene scene = read(sample, {"burner.position=0,2,0", "burner.fuel={ keys = [[0, 0], [2, 1]] }"});
    const auto emitter = state_of<brasa_emitter_def>(scene, "burner", 1);
    EXPECT_THAT(emitter.position, ElementsAre(0, 2, 0));
    EXPECT_EQ(emitter.fuel, 0.5);
}

TEST(Overrides, ReachNamesWithDots) {
    const Scene scene =
        read("[gas.a]\n[gas.'a.b']\n[gas.'scene.1']", {"a.b.cooling=7", "a.cooling=8", "scene.1.cooling=9"});
    EXPECT_EQ(state_of<brasa_gas_def>(scene, "a.b").cooling, 7);
    EXPECT_EQ(state_of<brasa_gas_def>(scene, "a").cooling, 8);
    EXPECT_EQ(state_of<brasa_gas_def>(scene, "scene.1").cooling, 9);
}

TEST(Overrides, FaultsNameTheFlag) {
    const std::vector<std::pair<std::string, const char*>> faults{
        {"fire.coolng=1", R"(did you mean "cooling"?)"},
        {"fier.cooling=1", R"(did you mean "fire"?)"},
        {"fire.cooling", "NODE.KEY=VALUE"},
        {"cooling=1", "NODE.KEY=VALUE"},
        {"fire.cooling=", "must be a number"},
        {"fire.cooling=1,5", R"(must be a number, not "1,5")"},
        {"fire.cooling=nan", "finite"},
        {"fire.cooling=-1", "outside its range"},
        {"fire.cooling={ keys = ", "not valid TOML"},
        {"fire.size=1,2", "three numbers"},
        {"fire.size=0.01,1,1", "too small"},
        {"sprite.size=2", "outside its range"},
    };
    for (const auto& [flag, cause] : faults) {
        EXPECT_THAT(refusal(sample, {flag}), AllOf(StartsWith("--set " + flag + ": "), HasSubstr(cause)));
    }
}

}  // namespace
}  // namespace brasa::test
