// The commands, apart from how their flags are parsed. A failure is an exception.
#pragma once

#include "export/request.hpp"
#include "export/sweep/sweep.hpp"

namespace brasa::cli {

enum class Style { text, json, markdown };

/// Every command's arguments. Each reads its own.
struct Arguments : exports::Request {
    sweep::Sweep sweep;

    std::vector<std::string> cases;
    std::string timed;
    int steps = 100;
    bool no_leak = false;

    std::string name;  ///< of a preset, a kind or a language
    Style style = Style::text;
};

/// `words` are those after the program's name. It reports any failure, and returns the exit status.
int run_command_line(std::vector<std::string> words);

void run_export(const Arguments& arguments);
void run_sweep(const Arguments& arguments);
void run_take(const Arguments& arguments);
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
