// Flipbooks, sprite sheets and liquids in real Godot.
// Set BRASA_GODOT_REPORT to a folder to keep the screenshots there.
#include <nlohmann/json.hpp>
#include <numbers>

#include "cli/program.hpp"
#include "export/flipbook/flipbook.hpp"
#include "formats/image/png.hpp"
#include "support/exr.hpp"

namespace brasa::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json, testing::HasSubstr, testing::Not;
using Words = std::vector<std::string>;

constexpr float grey = 0.1F;  // behind a tile, so that its opacity shows
constexpr glm::ivec2 tile_shot(192);

// The frame that each shows, from 0.
constexpr auto ball_shots =
    std::to_array<std::pair<const char*, double>>({{"ball_0", 0}, {"ball_between", 2.4}, {"ball_3", 3}});

Words operator+(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
}

/// The RMS difference in colour, in levels of 255.
double difference(const formats::Image8& a, const formats::Image8& b) {
    double total = 0;
    for (size_t i = 0; i < a.rgba.size(); ++i) total += i % 4 < 3 ? std::pow(a.rgba[i] - b.rgba.at(i), 2) : 0;
    return std::sqrt(total / (3.0 * a.width * a.height));
}

/// Godot takes seconds to start, so the tests share one project. It is baked, imported, edited, baked again and run.
class BakedInGodot : public testing::Test {
protected:
    static void SetUpTestSuite() {
        project.emplace();
        fs::copy(source_dir() / "tests/godot/baked/project", project->path(), fs::copy_options::recursive);
        bake_some();
        bake_flipbook({"--tile", "48", "--all-maps", "--pack", "mask=alpha,depth,0,emission", "-o", "lit.png"});
        bake_flipbook({"--tile", "32", "--motion", "-o", "hdr.exr"});
        brasa({"bake", "sources/ball.toml", "--vat", "--triangles", "1500", "-o", "agua fría.glb"});
        // So that Godot makes its own, as for a bake of an earlier release.
        fs::remove(*project / "old.png.import");
        godot({"--headless", "--import"});
        std::string edited = text("año 1.png.import");
        edited.replace(edited.find("mipmaps/limit=-1"), 16, "mipmaps/limit=2");
        project->write("año 1.png.import", edited);
        for (const std::string& texture : textures()) first_imports[texture] = text(texture + ".import");

        second_warnings = bake_some();
        godot({"--headless", "--import"});
        project->write("plan.json", plan().dump());
        godot({"--script", "report.gd"});
        brasa({"render", "sources/effect.toml", "-o", "report/render_#.png"});
        if (const char* kept = std::getenv("BRASA_GODOT_REPORT"))
            fs::copy(*project / "report", kept, fs::copy_options::overwrite_existing | fs::copy_options::recursive);
    }

    static void TearDownTestSuite() { project.reset(); }

    static std::string text(const std::string& name) { return read_file(*project / name); }
    static json facts(const std::string& name) { return json::parse(text(name)); }
    static formats::Image8 picture(const std::string& name) { return formats::read_png(*project / name); }

    static Words textures() {
        Words names{"sprites.png"};
        for (const char* book : {"año 1.json", "lit.json", "hdr.json", "old.json"}) {
            const json listed = facts(book)["textures"];
            for (const json& texture : listed) names.push_back(texture["file"]);
        }
        return names;
    }

    /// From its files, read with libpng and OpenEXR.
    static flipbook::Flipbook read_flipbook(const std::string& name) {
        using flipbook::Encoding;
        const json about = facts(name + ".json");
        flipbook::Flipbook book{.options = {.engine = flipbook::Engine::godot},
                                .grid = {about["columns"].get<int>(), about["rows"].get<int>()},
                                .frames = about["frames"],
                                .motion_scale = about["motion_scale"]};
        book.options.straight_alpha = !about["premultiplied"].get<bool>();
        for (int i = 0; about.contains("sixway_colour") && i < 3; ++i)
            book.six_way_colour[i] = about["sixway_colour"][i];
        for (const auto& [map, texture] : about["textures"].items()) {
            const std::string file = texture["file"];
            if (file.ends_with(".exr")) {
                book.textures.push_back({.name = map, .encoding = Encoding::half, .image = read_exr(*project / file)});
                continue;
            }
            const formats::Image8 image = picture(file);
            book.textures.push_back({.name = map,
                                     .encoding = texture["srgb"] == true ? Encoding::srgb8 : Encoding::linear8,
                                     .image = {image.width, image.height, {image.rgba.begin(), image.rgba.end()}}});
        }
        return book;
    }

    static inline std::optional<TempDir> project;
    static inline std::map<std::string, std::string> first_imports;  ///< as they were before the second bake
    static inline std::string second_warnings;

private:
    static std::string brasa(const Words& arguments) {
        const Outcome outcome = Process(project->path(), {.arguments = arguments}).wait();
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.err;
    }

    static void godot(const Words& arguments) {
        // A script that fails would leave Godot running.
        const Words command{"-a",   "timeout", "300", source_dir() / "bindings/godot/run-godot", "--audio-driver",
                            "Dummy"};
        const TempDir settings;
        Words environment;
        for (const char* name : {"XDG_CONFIG_HOME=", "XDG_DATA_HOME="})
            environment.push_back(name + settings.path().string());
        const Outcome outcome =
            Process(project->path(),
                    {.arguments = command + arguments, .environment = environment, .program = "xvfb-run"})
                .wait();
        EXPECT_EQ(outcome.status, 0);
        EXPECT_THAT(outcome.out + outcome.err, Not(testing::ContainsRegex("ERROR|WARNING")));
    }

    static std::string bake_flipbook(const Words& flags) {
        return brasa(
            Words{"flipbook", "sources/effect.toml", "--engine", "godot", "--grid", "2x2", "--supersample", "1"} +
            flags);
    }

    /// Those that are baked twice. It returns the warnings.
    static std::string bake_some() {
        std::string warnings = bake_flipbook({"--tile", "96", "--motion", "-o", "año 1.png"});
        warnings += bake_flipbook({"--tile", "32", "--alpha", "straight", "-o", "old.png"});
        return warnings + brasa({"sprite", "sources/figure.gltf", "--volume", "flame:0.5:0,1,0", "--directions", "2",
                                 "--godot", "-o", "sprites.png"});
    }

    /// A camera that sees just the quad.
    static json shot_of_tile(const std::string& name, double frame) {
        const json about = facts(name + ".json");
        const auto middle = [&](int axis) {
            return (0.5 - about["pivot"][axis].get<double>()) * about["size"][axis].get<double>();
        };
        return {{"scene", name + ".tscn"},    {"age", frame / about["fps"].get<double>()},
                {"height", about["size"][1]}, {"centre", {middle(0), middle(1)}},
                {"background", grey},         {"pixels", {tile_shot.x, tile_shot.y}}};
    }

    static json plan() {
        json shots{{"between", shot_of_tile("año 1", 1.5)},
                   {"lit", shot_of_tile("lit", 2.25)},
                   {"straight", shot_of_tile("old", 1)}};
        for (const int frame : {0, 3}) {
            // The camera of effect.toml.
            shots["frame_" + std::to_string(frame)] = {{"scene", "año 1.tscn"}, {"age", frame / 10.0},
                                                       {"height", 3},           {"centre", {0, 1}},
                                                       {"background", 0},       {"pixels", {192, 192}}};
        }
        for (const auto& [name, frame] : ball_shots) {
            shots[name] = {{"scene", "agua fría.tscn"}, {"age", frame / 15}, {"height", 1.5},
                           {"centre", {0, 0.75}},       {"background", 1},   {"pixels", {192, 192}}};
        }
        return {{"textures", textures()}, {"sprite_frames", "sprites.tres"}, {"shots", shots}};
    }
};

TEST_F(BakedInGodot, ABallOfWaterIsRoundAndFallsFreelyAtAndBetweenItsFrames) {
    constexpr double pixel = 1.5 / 192;
    for (const auto& [name, frame] : ball_shots) {
        const formats::Image8 shot = picture(std::string("report/") + name + ".png");
        double count = 0, rows = 0;
        for (size_t i = 0; i < shot.rgba.size() / 4; ++i) {
            if (shot.rgba[4 * i] == 255 && shot.rgba[4 * i + 1] == 255) continue;
            ++count;
            const size_t row = i / shot.width;
            rows += static_cast<double>(row) + 0.5;
        }
        const double seconds = (frame + 1) / 15;
        EXPECT_NEAR(std::sqrt(count / std::numbers::pi) * pixel, 0.25, 0.01) << name;
        EXPECT_NEAR(1.5 - rows / count * pixel, 0.875 - 9.81 / 2 * seconds * seconds, 0.02) << name;
    }
}

TEST_F(BakedInGodot, EveryMapLoadsAsItWasBaked) {
    for (const std::string& name : textures()) {
        if (name == "sprites.png") continue;
        const std::string loaded = text("report/" + name + ".raw");
        if (name.ends_with(".png")) {
            ASSERT_EQ(text(name).at(24), 8) << name << " has more bits than Godot keeps";
            EXPECT_TRUE(std::vector<uint8_t>(loaded.begin(), loaded.end()) == picture(name).rgba) << name;
            continue;
        }
        std::vector<uint16_t> baked = read_exr(*project / name).rgba;
        // Godot flushes subnormal halves, which are under 0.00007.
        std::ranges::replace_if(
            baked, [](uint16_t half) { return (half & 0x7c00U) == 0; }, 0);
        EXPECT_TRUE(loaded == std::string_view(reinterpret_cast<const char*>(baked.data()), 2 * baked.size())) << name;
    }
    EXPECT_EQ(facts("report/facts.json")["textures"]["año 1_motion.exr"]["bytes_per_pixel"], 4);
}

TEST_F(BakedInGodot, TheSceneHasTheSizePlaceAndLookOfARender) {
    const formats::Image8 first = picture("report/render_1.png"), last = picture("report/render_4.png");
    ASSERT_GT(difference(first, last), 10);
    EXPECT_LT(difference(picture("report/frame_0.png"), first), 3.5);
    EXPECT_LT(difference(picture("report/frame_3.png"), last), 3.5);
}

TEST_F(BakedInGodot, TheMaterialPlaysAsThePreviewDoes) {
    const auto error = [](const std::string& shot, const std::string& name, flipbook::Playback playback) {
        playback.background = glm::vec3(grey);
        return difference(picture("report/" + shot + ".png"), flipbook::play(read_flipbook(name), playback, tile_shot));
    };
    EXPECT_LT(error("between", "año 1", {.frame = 1.5F}), 0.5);
    EXPECT_GT(error("between", "año 1", {.frame = 1.5F, .blends_motion = false}), 3);
    EXPECT_LT(error("lit", "lit", {.frame = 2.25F}), 0.5);
    EXPECT_GT(error("lit", "lit", {.frame = 2.25F, .toward_light = {-0.6, 0.6, 0.53}}), 3);
    EXPECT_LT(error("straight", "old", {.frame = 1}), 0.5);
}

TEST_F(BakedInGodot, ASecondBakeKeepsTheUidsAndTheUsersSettings) {
    for (const auto& [texture, before] : first_imports) {
        const std::string after = text(texture + ".import");
        const size_t uid = before.find("\nuid=\"uid://");
        ASSERT_NE(uid, std::string::npos) << texture;
        EXPECT_THAT(after, HasSubstr(before.substr(uid, before.find('\n', uid + 1) - uid)));
        EXPECT_THAT(after, HasSubstr("\ndetect_3d/compress_to=0\n"));
        EXPECT_EQ(after == before, texture != "old.png") << texture;
    }
    EXPECT_THAT(text("año 1.png.import"), HasSubstr("mipmaps/limit=2"));
    EXPECT_THAT(second_warnings, testing::MatchesRegex("[^\n]*Godot's defaults in old.png.import[^\n]*\n"));
}

TEST_F(BakedInGodot, ASpriteSheetKeepsEveryPixelThatShows) {
    const std::string loaded = text("report/sprites.png.raw");
    const std::vector<uint8_t> baked = picture("sprites.png").rgba;
    ASSERT_EQ(loaded.size(), baked.size());
    int shown = 0, changed = 0;
    for (size_t i = 0; i < baked.size(); ++i) {
        if (i % 4 < 3 && baked[i | 3U] == 0) continue;
        shown += i % 4 == 0 ? 1 : 0;
        changed += static_cast<uint8_t>(loaded[i]) != baked[i] ? 1 : 0;
    }
    EXPECT_GT(shown, 500);
    EXPECT_EQ(changed, 0);
}

TEST_F(BakedInGodot, SpriteFramesHaveTheAnimationsOfTheJson) {
    const json sheet = facts("sprites.json"), animations = facts("report/facts.json")["animations"];
    const json& tags = sheet["meta"]["frameTags"];
    ASSERT_EQ(tags.size(), 4);
    EXPECT_EQ(animations.size(), tags.size());
    EXPECT_EQ(animations.at("say \"adiós\"_0")["loops"], false);
    const json& walk = animations.at("walk_1");
    EXPECT_EQ(walk["loops"], true);
    EXPECT_EQ(walk["frames"].size(), 12);
    EXPECT_NEAR(walk["frames"][0]["seconds"].get<double>(), 1.0 / 12, 1e-6);
    for (const json& tag : tags) {
        SCOPED_TRACE(tag.dump());
        const json& animation = animations.at(tag["name"].get<std::string>());
        EXPECT_EQ(animation["loops"], !tag.contains("repeat"));
        size_t index = tag["from"];
        ASSERT_EQ(animation["frames"].size(), tag["to"].get<size_t>() + 1 - index);
        for (const json& frame : animation["frames"]) {
            const json& listed = sheet["frames"][index++];
            EXPECT_EQ(frame["image"], "res://sprites.png");
            EXPECT_EQ(frame["region"], listed["frame"]);
            EXPECT_NEAR(1000 * frame["seconds"].get<double>(), listed["duration"].get<double>(), 1);
        }
    }
}

}  // namespace
}  // namespace brasa::test
