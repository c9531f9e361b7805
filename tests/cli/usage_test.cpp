// The lists, and every fault that is found before a device is needed.
#include <nlohmann/json.hpp>

#include "brasa/brasa.h"
#include "cli/program.hpp"

namespace brasa::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

TEST_F(Cli, HelpAndVersion) {
    EXPECT_THAT(succeed({"--help"}), AllOf(HasSubstr("render"), HasSubstr("liquids"), HasSubstr("Examples")));
    EXPECT_THAT(succeed({"bake", "--help"}),
                AllOf(HasSubstr("--staggered"), HasSubstr(".ply"), HasSubstr("NODE.KEY=VALUE")));
    EXPECT_THAT(succeed({"--version"}), testing::MatchesRegex("brasa [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST_F(Cli, WrongUsageGivesStatus2) {
    const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
        {{}, "a command is needed"},
        {{"rendr"}, R"(did you mean "render"?)"},
        {{"render", "flame"}, "--output"},
        {{"render", "-o", "a.png"}, "SCENE"},
        {{"render", "flame", "-o", "a.png", "--fast"}, "--fast"},
        {{"bake", "flame", "-o", "a.vdb", "--up", "x"}, "--up"},
        {{"bench", "--steps", "0"}, "--steps"},
    };
    for (const auto& [arguments, cause] : cases) {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.err, AllOf(HasSubstr(cause), HasSubstr("--help")));
    }
}

TEST_F(Cli, WithoutADriverOnlyTheListsWork) {
    EXPECT_THAT(refuse_early({"render", "flame", "-o", "a.gif"}), HasSubstr("Vulkan driver"));
    EXPECT_THAT(refuse_early({"devices"}), HasSubstr("Vulkan driver"));
    EXPECT_THAT(folder().files(), ElementsAre());
    EXPECT_THAT(run({"presets"}, no_driver()).out, HasSubstr("flame"));
    EXPECT_THAT(run({"params", "gas"}, no_driver()).out, AllOf(HasSubstr("voxel_size"), Not(HasSubstr("[light"))));
}

TEST_F(Cli, EveryBuiltInSceneIsListedPrintedAndValid) {
    const json lists = json::parse(succeed({"presets", "--json"}));
    for (const auto& [key, source] : {std::pair{"presets", "presets"}, {"bench_cases", "bench"}}) {
        size_t files = 0;
        for (const auto& file : std::filesystem::directory_iterator(source_dir() / source)) {
            files += file.path().extension() == ".toml" ? 1 : 0;
        }
        EXPECT_EQ(lists.at(key).size(), files);
        for (const json& entry : lists.at(key)) {
            const std::string name = entry.at("name");
            const std::string text = read_file(source_dir() / source / (name + ".toml"));
            // Only `bench` takes a case before a preset of the same name.
            const bool is_case = key == std::string_view("bench_cases");
            if (is_case && std::filesystem::exists(source_dir() / "presets" / (name + ".toml"))) {
                EXPECT_THAT(refuse_early({"bench", name}), HasSubstr("Vulkan driver")) << name;
                continue;
            }
            EXPECT_EQ(succeed({"presets", name}), text);
            EXPECT_THAT(text, testing::StartsWith("# " + entry.at("description").get<std::string>() + "\n"));
            EXPECT_THAT(refuse_early({"render", name, "-o", "a.png"}), HasSubstr("Vulkan driver")) << name;
        }
    }
}

TEST_F(Cli, ParamsMatchTheLibraryAndTheManual) {
    EXPECT_EQ(succeed({"params", "--markdown"}), read_file(source_dir() / "docs/parameters.md"))
        << "run: brasa params --markdown > docs/parameters.md";
    const json keys = json::parse(succeed({"params", "gas", "--json"})).at("kinds").at(0).at("params");
    for (uint32_t i = 0; const brasa_param* param = brasa_get_param(BRASA_KIND_GAS, i); ++i) {
        EXPECT_EQ(keys.at(i).at("name"), param->name);
        if (param->type != BRASA_PARAM_FLOAT) continue;
        EXPECT_EQ(keys.at(i).at("default"), param->initial[0]);
    }
    EXPECT_THAT(refuse_early({"params", "emiter"}), HasSubstr(R"(did you mean "emitter"?)"));
}

TEST_F(Cli, DevicesHaveOneDefault) {
    const json devices = json::parse(succeed({"devices", "--json"})).at("devices");
    EXPECT_EQ(std::ranges::count_if(devices, [](const json& device) { return device.at("default") == true; }), 1);
    const std::string name = devices.at(0).at("name");
    EXPECT_THAT(succeed({"devices"}), HasSubstr(name));
    const Outcome wrong = run({"render", "flame", "-o", "a.png", "--device", "abacus"});
    EXPECT_EQ(wrong.status, 1);
    EXPECT_THAT(wrong.err, AllOf(HasSubstr("abacus"), HasSubstr(name)));
}

TEST_F(Cli, SceneFaultsComeFirst) {
    const auto fault = [&](const std::string& scene) { return refuse_early({"render", scene, "-o", "out/a.png"}); };
    folder().write("fogón.toml", "format = 1\n[gas.a]\ncoolng = 2\n");
    EXPECT_THAT(fault("fogón.toml"), HasSubstr(R"(brasa: fogón.toml:3: unknown key "coolng")"));
    folder().write("empty.toml", "format = 1\n[emitter.a]\n");
    EXPECT_THAT(fault("empty.toml"), HasSubstr("empty.toml: the scene has no gas"));
    EXPECT_THAT(fault("lost.toml"), HasSubstr("lost.toml: cannot be read: No such file"));
    EXPECT_THAT(fault("flmae"), HasSubstr(R"(did you mean "flame"?)"));
    EXPECT_THAT(fault("./"), HasSubstr("is a folder"));
    EXPECT_THAT(refuse_early({"bench", "--set", "scene.fps=0", "flame"}), HasSubstr("--set scene.fps=0: fps is 0"));
    EXPECT_FALSE(std::filesystem::exists(folder() / "out"));
}

TEST_F(Cli, OutputFaultsComeBeforeAnySimulation) {
    write_tiny_scene("[gas.smoke]");
    std::filesystem::create_directory(folder() / "a_2.png");
    const auto fault = [&](const std::string& output) { return refuse_early({"render", "tiny.toml", "-o", output}); };
    EXPECT_THAT(fault("a.jpg"), HasSubstr(".gif, .mp4, .png or .exr"));
    EXPECT_THAT(fault("a_####.vdb"), HasSubstr("brasa bake"));
    EXPECT_THAT(fault("a_####.gif"), HasSubstr("holds every frame"));
    EXPECT_THAT(fault("a_#.png"), HasSubstr("cannot write a_2.png"));
    EXPECT_THAT(fault("tiny.toml/a.gif"), HasSubstr("cannot write tiny.toml/a.gif"));
    EXPECT_THAT(fault("/proc/a.exr"), HasSubstr("cannot write /proc/a.exr"));
    // The program may be a script that needs its PATH, so that is emptied only where ffmpeg is on it.
    const std::string path = has_program("ffmpeg") ? folder().path().string() : std::getenv("PATH");
    EXPECT_THAT(run({"render", "tiny.toml", "-o", "a.mp4"}, {"PATH=" + path}).err, HasSubstr("ffmpeg"));
    EXPECT_THAT(refuse_early({"bake", "tiny.toml", "-o", "a.png"}), HasSubstr(".vdb"));
    EXPECT_THAT(refuse_early({"bake", "tiny.toml", "-o", "a_#.vdb"}),
                HasSubstr(R"(--gas NAME; the gases are "fire", "smoke")"));
    EXPECT_THAT(refuse_early({"bake", "tiny.toml", "-o", "a_#.vdb", "--gas", "fier"}),
                HasSubstr(R"(did you mean "fire"?)"));
    EXPECT_THAT(folder().files(), ElementsAre("tiny.toml"));
}

TEST_F(Cli, ShaderFaultsNameTheUsersFileAndLine) {
    const auto fault = [&](const std::string& glsl, const std::string& parameter = "speed") {
        write_tiny_scene("emitter.e = { shape = 'shader', source = 'a \"ñ\".glsl', parameters." + parameter + " = 1 }");
        folder().write("a \"ñ\".glsl", glsl);
        return refuse_early({"render", "tiny.toml", "-o", "a.png"});
    };
    const std::string head =
        "\xef\xbb\xbf#version 450\r\nvoid emit(inout Voxel voxel, float time, float dt) {  // é\r\n";
    EXPECT_THAT(fault(head + "voxel.fuel = sped;\r\n}"),
                AllOf(HasSubstr("tiny.toml:6: "), HasSubstr("a \"ñ\".glsl:3: error: 'sped'")));
    EXPECT_THAT(fault("void emitt() {}"),
                HasSubstr("does not define void emit(inout Voxel voxel, float time, float dt)"));
    EXPECT_THAT(fault(head + "}", "smooth"), HasSubstr(R"("smooth" cannot name a shader parameter)"));
    EXPECT_THAT(fault(head + "voxel.fuel = fuel; }", "fuel"), HasSubstr("Vulkan driver"));
}

TEST_F(Cli, ModelFaultsNameTheKeyAndTheFile) {
    write_tiny_scene("collider.wall = { shape = 'mesh', source = 'wall.glb' }");
    const std::vector<std::string> command{"render", "tiny.toml", "-o", "a.png"};
    EXPECT_THAT(refuse_early(command),
                AllOf(HasSubstr("tiny.toml:6: "), HasSubstr("wall.glb"), HasSubstr("No such file")));
    folder().write("wall.glb", "glTF, cut off");
    EXPECT_THAT(refuse_early(command), AllOf(HasSubstr("tiny.toml:6: "), HasSubstr("wall.glb")));
}

}  // namespace
}  // namespace brasa::test
