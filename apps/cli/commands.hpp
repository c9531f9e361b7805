// The commands, apart from how their flags are parsed. A failure is an exception.
#pragma once

#include "export/job.hpp"
#include "export/sheet/flags.hpp"

namespace brasa::cli {

enum class Style { text, json, markdown };

/// Every command's arguments. Each reads its own.
struct Arguments {
    std::string scene;
    std::vector<std::string> overrides;
    std::string device;
    host::Api api = host::Api::vulkan;
    std::string output;
    bool draft = false;

    exports::AnimationOptions animation;
    exports::VolumeJob bake{.checkpoints = {.enabled = true}};
    exports::FlipbookOptions flipbook;
    std::optional<int> seeds;
    exports::SpriteOptions sprite;
    sheet::SheetFlags sheet;

    std::vector<std::string> cases;
    std::string timed;
    int steps = 100;
    bool no_leak = false;

    std::string name;  ///< of a preset, a kind or a language
    Style style = Style::text;
};

void render(const Arguments& arguments);
void bake(const Arguments& arguments);
void make_flipbooks(const Arguments& arguments);
void make_sprites(const Arguments& arguments);
void new_project(const Arguments& arguments);
void edit_project(const Arguments& arguments);
void studio(const Arguments& arguments);
void bench(const Arguments& arguments);
void inspect(const Arguments& arguments);
void presets(const Arguments& arguments);
void params(const Arguments& arguments);
void devices(const Arguments& arguments);
void kernels(const Arguments& arguments);

/// Indented lines about a volume: its size, grids, up axis and look.
std::string describe_volume(const scene::Node& node);

}  // namespace brasa::cli
