// `brasa kernels`, and the commands that take `--api`.
#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "formats/checksum.hpp"
#include "formats/image/png.hpp"
#include "support/vdb_reader.hpp"

namespace brasa::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

/// What declares a binding in that language. In SPIR-V it is OpDecorate's last two words.
bool declares(const std::string& source, const std::string& language, const json& binding) {
    const json& place = binding.at("binding");
    if (language == "hlsl") return source.find("register(" + place.get<std::string>() + ")") != std::string::npos;
    if (language == "spirv") {
        const std::array<uint32_t, 2> words{33, place.get<uint32_t>()};
        return source.find(std::string(reinterpret_cast<const char*>(words.data()), sizeof words)) != std::string::npos;
    }
    const std::string type = binding.at("type");
    if (language == "msl")
        return source.find((type == "buffer" ? "[[buffer(" : "[[texture(") + place.dump() + ")") != std::string::npos;
    const char* word = type == "buffer" ? "buffer " : type == "sampled_image" ? "sampler[23]D" : "image[23]D";
    return testing::Value(source, testing::ContainsRegex("binding = " + place.dump() + "[,)][^\n]*" + word));
}

class CliKernels : public Cli {
protected:
    /// Writes them to the folder "k", checks them against their manifest, and returns their paths.
    [[nodiscard]] std::vector<std::string> write_kernels(const std::string& language) const {
        succeed({"kernels", "--language", language, "-o", "k"});
        const json manifest = json::parse(read_file(folder() / "k/kernels.json"));
        EXPECT_EQ(manifest.at("language"), language);
        std::vector<std::string> paths;
        for (const json& kernel : manifest.at("kernels")) {
            const std::string& path = paths.emplace_back("k/" + kernel.at("file").get<std::string>());
            const std::string source = read_file(folder() / path);
            EXPECT_EQ(kernel.at("crc32"), formats::checksum(std::as_bytes(std::span(source)))) << path;
            EXPECT_THAT(source, HasSubstr(manifest.at("entry_point").get<std::string>())) << path;
            for (const json& binding : kernel.at("bindings"))
                EXPECT_TRUE(declares(source, language, binding)) << path << " lacks " << binding;
        }
        EXPECT_GT(paths.size(), 50);
        std::vector<std::string> files = folder().files();
        std::erase(files, "k/kernels.json");
        EXPECT_THAT(files, testing::UnorderedElementsAreArray(paths));
        return paths;
    }

    void expect_to_compile(std::vector<std::string> arguments, const std::string& path) const {
        arguments.push_back(path);
        const Outcome outcome =
            Process(folder().path(), {.arguments = arguments, .program = "glslangValidator"}).wait();
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    }
};

TEST_F(CliKernels, GlslCompiles) {
    for (const std::string& path : write_kernels("glsl")) expect_to_compile({}, path);
}

TEST_F(CliKernels, HlslCompiles) {
    // With typed views, it is compiled and run by tests/backends/d3d11.
    for (const std::string& path : write_kernels("hlsl")) {
        expect_to_compile({"-D", "-V", "-Od", "-S", "comp", "-e", "main", "-o", "out.spv"}, path);
        // These two compile, and give wrong results.
        const std::string source = read_file(folder() / path);
        EXPECT_THAT(source, Not(HasSubstr("ident][_")))
            << path << ": SPIRV-Cross mistranslates a load of a whole array";
        EXPECT_THAT(source, Not(testing::ContainsRegex("groupshared [^;]*\\]\\[")))
            << path << ": vkd3d-shader misreads a shared array of arrays";
    }
}

TEST_F(CliKernels, MslMatchesItsManifest) {
    EXPECT_THAT(write_kernels("msl"), testing::Each(testing::EndsWith(".metal")));
}

TEST_F(CliKernels, SpirvMatchesItsManifestAndCanBeWrittenAgain) {
    const std::vector<std::string> first = write_kernels("spirv");
    std::filesystem::remove(folder() / first.back());
    EXPECT_EQ(write_kernels("spirv"), first);
}

TEST_F(CliKernels, AUsersFileIsNeverReplaced) {
    const auto expect_to_keep = [&](const std::string& path) {
        folder().write(path, "mine");
        const std::vector<std::string> before = folder().files();
        EXPECT_THAT(refuse_early({"kernels", "--language", "spirv", "-o", "k"}), HasSubstr(path));
        EXPECT_EQ(read_file(folder() / path), "mine");
        EXPECT_EQ(folder().files(), before);
        std::filesystem::remove(folder() / path);
    };
    expect_to_keep("k/march.spv");
    expect_to_keep("k/kernels.json");
    // One of ours is the user's once it has been edited.
    expect_to_keep(write_kernels("spirv").front());
}

TEST_F(Cli, OpenglBakesRendersAndBenchesAsVulkanDoes) {
    write_tiny_scene();
    std::map<std::string, json> benched;
    for (const std::string api : {"vulkan", "opengl"}) {
        // With no Vulkan driver, OpenGL's results cannot be Vulkan's under another name.
        const auto run_on_api = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.end(), {"tiny.toml", "--api", api});
            const Outcome outcome = run(arguments, api == "opengl" ? no_driver() : std::vector<std::string>());
            EXPECT_EQ(outcome.status, 0) << outcome.err;
            return outcome.out;
        };
        run_on_api({"bake", "-o", api + ".vdb"});
        run_on_api({"render", "-o", api + ".png"});
        benched[api] = json::parse(run_on_api({"bench", "--steps", "3", "--json"})).at("cases").at(0);
    }

    const VdbFile vulkan = read_vdb(folder() / "vulkan.vdb"), opengl = read_vdb(folder() / "opengl.vdb");
    for (const char* name : {"density", "velocity"}) {
        double all = 0, differing = 0;
        for (const auto& [at, value] : vulkan.grid(name).voxels) {
            all += glm::length(value);
            differing += glm::distance(value, opengl.grid(name).at({at[0], at[1], at[2]}));
        }
        EXPECT_LT(differing / all, 0.02) << name;
    }

    const formats::Image8 wanted = formats::read_png(folder() / "vulkan.png");
    EXPECT_GT(std::ranges::count_if(wanted.rgba, [](int level) { return level > 150 && level < 255; }), 20);
    const auto is_near = [](int one, int other) { return std::abs(one - other) <= 4; };
    EXPECT_TRUE(std::ranges::equal(formats::read_png(folder() / "opengl.png").rgba, wanted.rgba, is_near));

    EXPECT_GT(benched["opengl"].at("ms"), 0);
    for (const char* figure : {"voxels", "occupancy", "leak"})
        EXPECT_NEAR(benched["opengl"].at(figure).get<double>() / benched["vulkan"].at(figure).get<double>(), 1, 0.1)
            << figure;
}

}  // namespace
}  // namespace brasa::test
