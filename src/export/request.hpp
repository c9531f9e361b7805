// The flags of render, bake, flipbook and sprite. The command line, a sweep and Python all give an export in these.
#pragma once

#include "export/job.hpp"
#include "export/sheet/flags.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace brasa::exports {

/// An unknown flag, a missing one, or a value of the wrong kind.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Request {
    std::string command;
    std::string scene;
    std::vector<std::string> overrides;
    std::string device;
    host::Api api = host::Api::vulkan;
    std::string output;
    bool draft = false;

    AnimationOptions animation;
    VolumeJob bake{.checkpoints = {.enabled = true}};
    FlipbookOptions flipbook;
    std::optional<int> seeds;
    SpriteOptions sprite;
    sheet::SheetFlags sheet;

    std::optional<scene::SceneSource> source;  ///< if it has been read, or is in no file

    [[nodiscard]] Job job() const;
};

/// Returns the four commands, which fill in `request` as they are parsed.
std::vector<CLI::App*> add_export_commands(CLI::App& app, Request& request, bool needs_output = true);

struct Flag {
    std::string key;  ///< in the scene's table: its name, with underscores
    std::string help;
    std::string form;  ///< such as "N", or its choices as "y|z"
    bool is_switch = false, repeats = false;
};

/// The scene's table that is named after that command, as it is written.
std::optional<scene::Value> export_table(const scene::SceneSource& source, const std::string& command);

std::vector<Flag> flags_of(const std::string& command);

/// `words` starts with the command.
Request parse_request(std::vector<std::string> words, std::optional<scene::SceneSource> source = {},
                      bool needs_output = true);

}  // namespace brasa::exports
