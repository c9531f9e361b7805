#include <fmt/format.h>

#include "brasa/brasa.h"
#include "commands.hpp"
#include "export/flag_kinds.hpp"
#include "os/environment.hpp"
#include "os/signals.hpp"
#include "scene/names.hpp"
#include "terminal.hpp"

namespace brasa::cli {
namespace {

using exports::add_count, exports::add_operand, exports::add_repeated;

constexpr int exit_failure = 1;
constexpr int exit_usage = 2;

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag(
            "--version", fmt::format("brasa {}.{}.{}", BRASA_VERSION_MAJOR, BRASA_VERSION_MINOR, BRASA_VERSION_PATCH),
            "Print the version and exit");
        app_.allow_windows_style_options(false)->require_subcommand(1);
        for (CLI::App* command : add_export_commands(app_, arguments_)) actions_.emplace_back(command, run_export);
        add_sweep();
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
            "  brasa bake dam-break -o water/mesh_####.ply\n"
            "  brasa sweep torch --vary fire.cooling=3,5,8 --vary scene.seed=1..4 -o takes\n\n"
            "`brasa COMMAND --help` gives a command's flags.");
    }

    int run(std::vector<std::string> words) {
        const std::string first = words.empty() ? "" : words.front();
        if (const auto mark = std::ranges::find(words, "--"); first == "sweep" && mark != words.end()) {
            arguments_.sweep.export_words.assign(mark + 1, words.end());
            words.erase(mark, words.end());
        }
        try {
            std::ranges::reverse(words);
            app_.parse(words);
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        } catch (const CLI::ParseError& error) {
            report(usage_message(error, first));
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

    CLI::Option* add_json_flag(CLI::App& command) {
        return command.add_flag_callback(
            "--json", [this] { arguments_.style = Style::json; }, "Print JSON");
    }

    void add_sweep() {
        CLI::App& command = add_command("sweep", "Make a take for each combination of settings", run_sweep);
        sweep::Sweep& flags = arguments_.sweep;
        add_operand(command, "SCENE", flags.scene,
                    "What the export takes: a scene file, a preset, a VDB file or a model")
            ->required();
        add_repeated(command, "--vary", flags.varied, "NODE.KEY=A,B,C", "Make a take of each value");
        command.get_option("--vary")->required();
        command.add_option("-o,--output", arguments_.output, "The folder for the takes, sheet.png and takes.json")
            ->required()
            ->type_name("DIR");
        exports::add_set_flag(command, flags.overrides);
        command.add_flag("--draft", flags.draft, "Make drafts, as render and flipbook do");
        add_repeated(command, "--device", flags.devices, "DEVICE", "Use this one, and not every GPU");
        command.add_option("--scheduler", flags.scheduler, "Run on this Dask scheduler's workers")
            ->type_name("ADDRESS");
        command.footer(
            "Each take is a GIF. For another export, add it and its flags after --:\n"
            "  brasa sweep torch --vary fire.cooling=3,5,8 -o takes -- flipbook --motion -o torch.png");

        CLI::App& take = *add_command("take", "What a sweep runs on a cluster's worker", run_take).group("");
        add_operand(take, "ORDER", arguments_.scene, "A file from the sweep")->required();
        take.add_option("-o,--output", arguments_.output, "An empty folder")->required();
    }

    void add_studio() {
        CLI::App& command = add_command("studio", "Tune a scene in a window while it runs", studio);
        add_operand(command, "SCENE", arguments_.scene, "A scene file, a preset, a VDB file or a model");
        add_scene_flags(command, arguments_);
    }

    void add_project() {
        CLI::App& project = add_command("project", "Start a scene file, or change one in place", nullptr);
        project.require_subcommand(1);
        CLI::App& fresh = add_command("new", "Start a scene file from a preset", new_project, &project);
        add_operand(fresh, "FILE", arguments_.scene, "The file to make")->required();
        fresh.add_option("--from", arguments_.name, "A name from `brasa presets`")->required()->type_name("PRESET");
        add_scene_flags(fresh, arguments_);
        CLI::App& edit = add_command("scene", "Write each --set into a scene file; with none, list its nodes",
                                     edit_project, &project);
        add_operand(edit, "FILE", arguments_.scene, "A scene file")->required();
        add_scene_flags(edit, arguments_);
    }

    void add_bench() {
        CLI::App& command = add_command("bench", "Time the solver and the renderer", bench);
        add_operand(command, "CASE", arguments_.cases, "Bench cases, presets or scene files; by default, every case");
        add_scene_flags(add_api_flag(command, arguments_), arguments_);
        command.add_option("--time", arguments_.timed, "What to time; by default, what the case is for")
            ->check(CLI::IsMember({"step", "picture", "both", "frame"}));
        add_count(command, "--steps", arguments_.steps, "Steps in each timed run; 100 by default")
            ->check(CLI::Range(1, 10000).description(""));
        command.add_flag("--no-leak", arguments_.no_leak, "Skip the run that measures the leak");
        command.add_option("-o,--output", arguments_.output, "Write the pictures beside the exact march: a_##.png")
            ->type_name("FILE");
        add_json_flag(command);
    }

    void add_inspect() {
        CLI::App& command = add_command("inspect", "List what a VDB file, a model or a scene holds", inspect);
        add_operand(command, "FILE", arguments_.scene, "A VDB file, a model, a scene file, or a preset's name")
            ->required();
        add_scene_flags(command, arguments_);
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

        add_json_flag(add_api_flag(add_command("devices", "List the devices", devices), arguments_));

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
            if (command->get_parent() == &app_ && !command->get_group().empty()) names.push_back(command->get_name());
        }
        const bool missing = first_word.empty() || first_word.starts_with('-');
        return (missing ? "a command is needed" : "unknown command " + scene::quote(first_word)) + "; " +
               scene::suggest(missing ? "" : first_word, names, "commands") + "\nSee `brasa --help`.";
    }

    CLI::App app_{"Brasa simulates fire, smoke and liquids, draws them, and bakes them.", "brasa"};
    Arguments arguments_;
    std::vector<std::pair<CLI::App*, Action>> actions_;
};

}  // namespace

int run_command_line(std::vector<std::string> words) {
    os::prepare_terminal();
    try {
        return CommandLine().run(std::move(words));
    } catch (const exports::UsageError& error) {
        report(error.what());
        return exit_usage;
    } catch (const std::bad_alloc&) {
        report("out of memory");
    } catch (const std::exception& error) {
        // Ctrl-C also ends ffmpeg, so any error after it is only reported as the interruption.
        report(os::is_interrupted() ? "interrupted" : error.what());
        os::end_if_interrupted();
    }
    return exit_failure;
}

}  // namespace brasa::cli
