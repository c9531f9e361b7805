// The commands, apart from how their flags are parsed. A failure is an exception.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace brasa::cli {

enum class Style { text, json, markdown };

struct SpriteArguments {
    std::optional<int> size, directions, frames;
    std::string palette;
    std::vector<std::string> clips, hidden, volumes, effects;
    bool gif = false;
    bool godot = false;
};

struct FlipbookArguments {
    std::optional<std::pair<int, int>> grid, tile;
    std::optional<double> fps;
    std::optional<float> cutoff;
    std::optional<int> border, supersample, seeds;
    int loop = 0, fade_out = 0, bits = 8;
    std::string fit = "tight", engine = "unity", alpha = "premultiplied";
    bool emission = false, normals = false, depth = false, motion = false, six_way = false, all_maps = false;
    std::vector<std::string> packs, varied;
    std::string preview;
    double preview_speed = 0.5;
};

struct BakeArguments {
    std::string gas;
    std::string up = "y";
    bool staggered = false;
    std::vector<std::string> grids;
    std::optional<int> bits;
    double scale = 1;
    int loop = 0;
    std::optional<std::pair<int, int>> range;
    bool resume = false;
    std::optional<double> checkpoint_seconds;
};

/// Every command's arguments. Each reads its own.
struct Arguments {
    std::string scene;
    std::vector<std::string> overrides;
    std::string device;
    std::string output;

    BakeArguments bake;

    std::vector<std::string> cases;
    std::string timed;
    int steps = 100;
    bool no_leak = false;

    SpriteArguments sprite;
    FlipbookArguments flipbook;

    std::string name;  ///< of a preset, or of a kind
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

}  // namespace brasa::cli
