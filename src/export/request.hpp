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

    /// `source` stands in for the scene that the request names.
    [[nodiscard]] Job job(std::optional<scene::SceneSource> source = {}) const;
};

/// Returns the four commands, which fill in `request` as they are parsed.
std::vector<CLI::App*> add_export_commands(CLI::App& app, Request& request, bool needs_output = true);

/// `words` starts with the command.
Request parse_request(std::vector<std::string> words, bool needs_output = true);

}  // namespace brasa::exports
