#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "brasa/brasa.h"
#include "commands.hpp"
#include "formats/words.hpp"
#include "os/signals.hpp"
#include "scene/names.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

/// Two counts with one of `marks` between them, or one that stands for both.
std::optional<std::pair<int, int>> parse_pair(std::string_view text, std::string_view marks) {
    const size_t mark = text.find_first_of(marks);
    std::pair<int, int> pair;
    const bool is_read = formats::parse_number(text.substr(0, mark), pair.first) &&
                         formats::parse_number(text.substr(mark == std::string_view::npos ? 0 : mark + 1), pair.second);
    return is_read && pair.first >= 0 && pair.second >= 0 ? std::optional(pair) : std::nullopt;
}

/// A decimal number. CLI11 would read a padded 010 as octal.
CLI::Option* add_count(CLI::App& command, const char* name, auto& value, const char* help) {
    const auto without_padding = [](std::string text) {
        int count = 0;
        return formats::parse_number(text, count) ? std::to_string(count) : std::move(text);
    };
    return command.add_option(name, value, help)->transform(without_padding)->type_name("N");
}

/// One of `words`, in any case. `set` gets its index.
void add_choice(CLI::App& command, const char* name, const std::vector<std::string>& words, const char* help,
                const std::function<void(size_t)>& set) {
    const auto pick = [words, set](const std::string& word) {
        set(static_cast<size_t>(std::ranges::find(words, word) - words.begin()));
    };
    command.add_option_function<std::string>(name, pick, help)
        ->transform(CLI::IsMember(words, CLI::ignore_case).description(""))
        ->type_name(CLI::detail::join(words, "|"));
}

/// The bits of a channel: `fewer`, or twice as many.
void add_bits(CLI::App& command, int fewer, const char* help, const std::function<void(const int&)>& set) {
    command.add_option_function<int>("--bits", set, help)
        ->check(CLI::IsMember({fewer, 2 * fewer}).description(""))
        ->type_name(fmt::format("{}|{}", fewer, 2 * fewer));
}

void add_repeated(CLI::App& command, const char* name, std::vector<std::string>& values, const char* type,
                  const char* help) {
    command.add_option(name, values, help + std::string("; may be repeated"))->type_name(type)->allow_extra_args(false);
}

CLI::Option* add_operand(CLI::App& command, const char* name, auto& value, const char* help) {
    return command.add_option(name, value, help)->type_name("");
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag(
            "--version", fmt::format("brasa {}.{}.{}", BRASA_VERSION_MAJOR, BRASA_VERSION_MINOR, BRASA_VERSION_PATCH),
            "Print the version and exit");
        app_.require_subcommand(1);
        add_render();
        add_bake();
        add_flipbook();
        add_sprite();
        add_studio();
        add_project();
        add_bench();
        add_inspect();
        add_lists();
        app_.footer(
            "Examples:\n"
            "  brasa render campfire -o fire.gif\n"
            "  brasa presets campfire > mine.toml\n"
            "  brasa render mine.toml --set render.width=1024 -o frames/fire_####.png\n"
            "  brasa render smoke_0001.vdb -o smoke.mp4\n"
            "  brasa flipbook explosion --motion --six-way --preview boom.gif -o boom.png\n"
            "  brasa sprite hero.glb --directions 8 --volume flame:0.4@hand.r -o hero.png\n"
            "  brasa bake mine.toml --up z -o vdb/fire_####.vdb\n"
            "  brasa bake dam-break -o water/mesh_####.ply\n\n"
            "`brasa COMMAND --help` gives a command's flags.");
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        } catch (const CLI::ParseError& error) {
            report(usage_message(error, argc > 1 ? argv[1] : ""));
            return exit_usage;
        }
        for (const auto& [command, action] : actions_) {
            if (command->parsed() && action != nullptr) action(arguments_);
        }
        return 0;
    }

private:
    using Action = void (*)(const Arguments&);

    CLI::App& add_command(const char* name, const char* summary, Action action, CLI::App* group = nullptr) {
        actions_.emplace_back((group != nullptr ? *group : app_).add_subcommand(name, summary)->group("Commands"),
                              action);
        return *actions_.back().first;
    }

    void add_scene_flags(CLI::App& command) {
        add_repeated(command, "--set", arguments_.overrides, "NODE.KEY=VALUE", "Change a key, such as fire.cooling=3");
        command.add_option("--device", arguments_.device, "An index or part of a name from `brasa devices`")
            ->type_name("DEVICE");
    }

    CLI::App& add_api_flag(CLI::App& command) {
        const auto choose = [this](const std::string& name) {
            arguments_.api = name == "opengl" ? host::Api::opengl : host::Api::vulkan;
        };
        command.add_option_function<std::string>("--api", choose, "The GPU layer to run on; vulkan by default")
            ->check(CLI::IsMember({"vulkan", "opengl"}));
        return command;
    }

    void add_scene_and_output(CLI::App& command, const char* output_help) {
        add_operand(command, "SCENE", arguments_.scene,
                    "A scene file, a VDB file to draw, or the name of a preset or a bench case")
            ->required();
        command.add_option("-o,--output", arguments_.output, output_help)->required()->type_name("FILE");
        add_scene_flags(add_api_flag(command));
    }

    CLI::Option* add_json_flag(CLI::App& command) {
        return command.add_flag_callback(
            "--json", [this] { arguments_.style = Style::json; }, "Print JSON");
    }

    void add_render() {
        CLI::App& command = add_command("render", "Simulate a scene and draw it", render);
        add_scene_and_output(command, "a.gif, a.mp4, a_####.png or a_####.exr; a.png or a.exr for the last frame");
        command.add_flag("--passes", arguments_.animation.passes,
                         "Add layers to each EXR: emission, scatter, behind, bloom, depth, normals and motion");
        command.add_flag("--draft", arguments_.draft,
                         "Preview it without a GPU: coarse voxels, few pixels and few frames");
    }

    void add_bake() {
        CLI::App& command = add_command(
            "bake", "Simulate a scene and write its gas or liquid as VDB files, or a liquid as meshes", bake);
        add_scene_and_output(
            command,
            "a_####.vdb; for a liquid a_####.obj or .glb; for it or particles a_####.ply; a.vdb for the last frame");
        exports::VolumeJob& flags = arguments_.bake;
        add_choice(command, "--up", {"y", "z"}, "The axis that points up: y by default, z for Blender",
                   [&flags](size_t axis) { flags.vdb.up = static_cast<formats::UpAxis>(axis); });
        command.add_flag("--staggered", flags.vdb.staggered, "Keep velocity on each voxel's lower faces");
        command.add_option("--gas", flags.gas, "Which gas, liquid or particles to write, if there are several")
            ->type_name("NAME");
        command.add_option("--grids", flags.vdb.grids, "Write only these, such as density,temperature")
            ->delimiter(',')
            ->type_name("NAMES")
            ->allow_extra_args(false);
        add_bits(command, 16, "Of each float: 16 by default, but 32 for a liquid's surface",
                 [&flags](int bits) { flags.vdb.half = bits == 16; });
        // CLI11's own ranges let a NaN through.
        const auto between = [](double least, double most) {
            return [=](const std::string& text) {
                const double value = std::strtod(text.c_str(), nullptr);
                return value >= least && value <= most ? "" : fmt::format("it must be from {} to {}", least, most);
            };
        };
        command.add_option("--scale", flags.vdb.scale, "The files' units in a metre: 100 for centimetres")
            ->check(between(0.001, 1000))
            ->type_name("FACTOR");
        command.add_option("--triangles", flags.vdb.triangles, "The most in each of a liquid's meshes")->type_name("N");
        command.add_flag("--vat", flags.vat,
                         "Write a liquid as a.glb, with vertex animation textures and a Godot scene");
        command.add_flag("--white-water", flags.white_water,
                         "Write a liquid's spray, foam and bubbles as points, to .ply");
        add_count(command, "--loop", flags.loop, "Fade the last N frames into the first, for a loop with no seam");
        const auto set_range = [&flags](const std::string& text) {
            const auto range = parse_pair(text, "-");
            if (!range || range->second < range->first)
                throw CLI::ValidationError("--range", scene::quote(text) + " is not a range such as 11-20");
            flags.range = {range->first, range->second};
        };
        command.add_option_function<std::string>("--range", set_range, "Write only these frames, as on a render farm")
            ->type_name("A-B");
        command.add_flag("--resume", flags.checkpoints.resume, "Go on from the checkpoint of a bake that was stopped");
        command.add_option("--checkpoint-every", flags.checkpoints.seconds, "Of wall time; 30 by default")
            ->check(between(0, 1e9))
            ->type_name("SECONDS");
    }

    void add_flipbook() {
        CLI::App& command = add_command("flipbook", "Bake a scene into textures that an engine plays", make_flipbooks);
        add_scene_and_output(command, "a.png or a.exr; a.json and the other maps are written beside it");
        flipbook::Options& flags = arguments_.flipbook.textures;
        const auto add_sides = [&](const char* name, auto& sides, const char* help) {
            const auto set = [name, &sides](const std::string& text) {
                const auto pair = parse_pair(text, "xX");
                if (!pair) throw CLI::ValidationError(name, scene::quote(text) + " is not a size such as 8x4, or 8");
                sides = glm::ivec2(pair->first, pair->second);
            };
            return command.add_option_function<std::string>(name, set, help);
        };
        add_sides("--grid", flags.grid, "Columns and rows; 8x8 by default")->type_name("CxR");
        add_sides("--tile", flags.tile, "A frame's size in pixels; 256 by default")->type_name("N|WxH");
        command.add_flag("--draft", arguments_.draft,
                         "Preview it without a GPU: coarse voxels, and by default tiles of 64");
        command.callback([this, &command, &flags] {
            if (arguments_.draft && command.count("--tile") == 0) flags.tile = glm::ivec2(64);
            if (arguments_.draft && command.count("--supersample") == 0) flags.supersample = 1;
        });
        command.add_option("--fps", flags.fps, "By default the frames span the scene; a loop has its rate")
            ->type_name("RATE");
        add_count(command, "--loop", flags.loop, "Fade the end into the start over N frames");
        add_count(command, "--fade-out", flags.fade_out, "Fade the last N frames to nothing");
        command.add_flag("--motion", flags.motion, "Also write a_motion.png, for smooth blends between frames");
        command.add_flag("--six-way", flags.six_way, "Also write a_sixway_a.png, a_sixway_b.png and the emission");
        command.add_flag("--emission", flags.emission, "Also write a_emission.png: the fire's own light");
        command.add_flag("--normals", flags.normals, "Also write a_normals.png");
        command.add_flag("--depth", flags.depth, "Also write a_depth.png");
        command.add_flag("--thickness", flags.thickness, "Also write a_thickness.png: how much liquid a ray passes");
        const auto all_maps = [&flags] {
            flags.motion = flags.six_way = flags.emission = flags.normals = flags.depth = true;
        };
        command.add_flag_callback("--all-maps", all_maps, "All of those but the thickness");
        add_repeated(command, "--pack", flags.packs, "NAME=R,G,B[,A]",
                     "Also write a_NAME.png, such as mask=alpha,emission,depth");
        add_choice(command, "--engine", {flipbook::engine_names.begin(), flipbook::engine_names.end()},
                   "Whose conventions to follow; unity by default",
                   [&flags](size_t engine) { flags.engine = static_cast<flipbook::Engine>(engine); });
        add_choice(command, "--alpha", {"premultiplied", "straight"}, "Of the colour; premultiplied by default",
                   [&flags](size_t alpha) { flags.straight_alpha = alpha == 1; });
        add_bits(command, 8, "Of a PNG; 8 by default, but always 16 for motion and depth",
                 [&flags](int bits) { flags.format = bits == 16 ? flipbook::Format::png16 : flipbook::Format::png; });
        add_choice(command, "--fit", {"tight", "camera"}, "Frame all that shows, or keep the scene's camera",
                   [&flags](size_t fit) { flags.fit = static_cast<flipbook::Fit>(fit); });
        command.add_option("--cutoff", flags.cutoff, "The faintest light or alpha to frame; 0.004 by default")
            ->type_name("LEVEL");
        add_count(command, "--border", flags.border, "Clear pixels around a frame; by default 1/64 of it, or 2");
        add_count(command, "--supersample", flags.supersample, "Rays along a pixel's side; 2 by default");
        const auto set_preview = [this](const std::string& path) { arguments_.flipbook.preview = path; };
        CLI::Option* preview =
            command.add_option_function<std::string>("--preview", set_preview, "Play the textures into a.gif or a.mp4")
                ->type_name("FILE");
        command
            .add_option("--preview-speed", arguments_.flipbook.preview_speed, "0.5 by default, to show the blending")
            ->type_name("FACTOR")
            ->needs(preview);
        add_count(command, "--seeds", arguments_.seeds, "Bake the seeds from 1 to N, and a contact sheet")
            ->check(CLI::Range(1, 99).description(""));
        add_repeated(command, "--vary", arguments_.flipbook.varied, "NODE.KEY=A,B,C",
                     "Bake each value, and a contact sheet");
    }

    void add_sprite() {
        CLI::App& command =
            add_command("sprite", "Draw a model, volumes and effects as a pixel-art sheet", make_sprites);
        sheet::SheetFlags& flags = arguments_.sheet;
        add_operand(command, "SCENE", flags.subject, "A scene file, a preset, a model or a VDB file");
        command.add_option("-o,--output", arguments_.output, "a.png; a.json is written beside it")
            ->required()
            ->type_name("FILE");
        add_count(command, "--size", flags.size, "A frame's side in pixels; 32 by default");
        add_count(command, "--directions", flags.directions, "Views around the scene, the first from +Z");
        add_count(command, "--frames", flags.frames, "For each clip or effect; by default 12 a second");
        command.add_option("--palette", flags.palette, "A .gpl, .hex, .pal or .png palette")->type_name("FILE");
        add_repeated(command, "--clip", flags.clips, "NAME", "Draw this clip, and not all");
        add_repeated(command, "--hide", flags.hidden, "PART", "Leave out a part of the model; * stands for any text");
        add_repeated(command, "--volume", flags.volumes, "SPEC",
                     "SOURCE[:SIZE[:POSITION[:FRAMES[,EVERY[,FADE]]]]][@BONE|@effect:N]");
        add_repeated(command, "--effect", flags.effects, "NAME", "Simulate a preset, in rows of its own");
        command.add_flag("--gif", arguments_.sprite.gif, "Also write a.gif, an enlarged preview");
        command.add_flag("--godot", arguments_.sprite.godot, "Also write SpriteFrames and import settings for Godot 4");
        add_scene_flags(command);
    }

    void add_studio() {
        CLI::App& command = add_command("studio", "Tune a scene in a window while it runs", studio);
        add_operand(command, "SCENE", arguments_.scene, "A scene file, a preset, a VDB file or a model");
        add_scene_flags(command);
    }

    void add_project() {
        CLI::App& project = add_command("project", "Start a scene file, or change one in place", nullptr);
        project.require_subcommand(1);
        CLI::App& fresh = add_command("new", "Start a scene file from a preset", new_project, &project);
        add_operand(fresh, "FILE", arguments_.scene, "The file to make")->required();
        fresh.add_option("--from", arguments_.name, "A name from `brasa presets`")->required()->type_name("PRESET");
        add_scene_flags(fresh);
        CLI::App& edit = add_command("scene", "Write each --set into a scene file; with none, list its nodes",
                                     edit_project, &project);
        add_operand(edit, "FILE", arguments_.scene, "A scene file")->required();
        add_scene_flags(edit);
    }

    void add_bench() {
        CLI::App& command = add_command("bench", "Time the solver and the renderer", bench);
        add_operand(command, "CASE", arguments_.cases, "Bench cases, presets or scene files; by default, every case");
        add_scene_flags(add_api_flag(command));
        command.add_option("--time", arguments_.timed, "What to time; by default, what the case is for")
            ->check(CLI::IsMember({"step", "picture", "both", "frame"}));
        add_count(command, "--steps", arguments_.steps, "Steps in each timed run; 100 by default")
            ->check(CLI::Range(1, 10000).description(""));
        command.add_flag("--no-leak", arguments_.no_leak, "Skip the run that measures the leak");
        add_json_flag(command);
    }

    void add_inspect() {
        CLI::App& command = add_command("inspect", "List what a VDB file, a model or a scene holds", inspect);
        add_operand(command, "FILE", arguments_.scene, "A .vdb, .glb, .gltf, .obj or scene file, or a preset's name")
            ->required();
        add_scene_flags(command);
        add_json_flag(command);
    }

    void add_lists() {
        CLI::App& scenes = add_command("presets", "List the built-in scenes, or print one", presets);
        add_operand(scenes, "NAME", arguments_.name, "The one to print as a scene file");
        add_json_flag(scenes);

        CLI::App& keys = add_command("params", "List the keys of scene files", params);
        add_operand(keys, "KIND", arguments_.name, "One table, such as gas, liquid, emitter or render");
        keys.add_flag_callback(
                "--markdown", [this] { arguments_.style = Style::markdown; }, "Print the reference page")
            ->excludes(add_json_flag(keys));

        add_json_flag(add_api_flag(add_command("devices", "List the devices", devices)));

        CLI::App& code = add_command("kernels", "Write the library's kernels, for a back end of your own", kernels);
        code.add_option("--language", arguments_.name, "What to write them in")
            ->required()
            ->check(CLI::IsMember({"msl", "hlsl", "glsl", "spirv"}));
        code.add_option("-o,--output", arguments_.output, "The folder for them, and for kernels.json")
            ->required()
            ->type_name("DIR");
    }

    [[nodiscard]] std::string usage_message(const CLI::ParseError& error, const std::string& first_word) const {
        std::vector<std::string> names;
        for (const auto& [command, action] : actions_) {
            if (command->parsed()) return error.what() + ("\nSee `brasa " + command->get_name() + " --help`.");
            if (command->get_parent() == &app_) names.push_back(command->get_name());
        }
        const bool missing = first_word.empty() || first_word.starts_with('-');
        return (missing ? "a command is needed" : "unknown command " + scene::quote(first_word)) + "; " +
               scene::suggest(missing ? "" : first_word, names, "commands") + "\nSee `brasa --help`.";
    }

    CLI::App app_{"Brasa simulates fire, smoke and liquids, draws them, and bakes them.", "brasa"};
    Arguments arguments_;
    std::vector<std::pair<CLI::App*, Action>> actions_;
};

int run_and_report(int argc, char** argv) {
    try {
        return CommandLine().run(argc, argv);
    } catch (const std::bad_alloc&) {
        report("out of memory");
    } catch (const std::exception& error) {
        // Ctrl-C also ends ffmpeg, so any error after it is only reported as the interruption.
        report(os::is_interrupted() ? "interrupted" : error.what());
        os::end_if_interrupted();
    }
    return exit_failure;
}

}  // namespace
}  // namespace brasa::cli

int main(int argc, char** argv) {
    return brasa::cli::run_and_report(argc, argv);
}
