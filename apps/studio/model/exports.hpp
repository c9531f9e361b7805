// The export dialog's choices, as an export job and as the command that does the same.
#pragma once

#include <map>

#include "export/request.hpp"
#include "model/task.hpp"
#include "sprite/sheet.hpp"

namespace brasa::studio {

enum class ExportKind : uint8_t { animation, vdb, flipbook, sprite };

struct ExportPlan {
    ExportKind kind = ExportKind::animation;
    std::filesystem::path output;

    std::string gas;  ///< empty if the scene has only one, or its [bake] chooses
    bool gif = false, godot = false, split = false;
};

struct Exports {
    std::string device;                                          ///< as --device names it
    ExportPlan plan;                                             ///< the dialog's choices
    std::map<std::filesystem::path, Task<std::string>> running;  ///< by output; each result is run_export()'s
};

/// The command that writes the same files from the saved scene, quoted for a shell. `device` may be empty.
std::string command_line(const ExportPlan& plan, const std::string& scene_file, const std::string& device);

/// The flags that the scene's [flipbook] or [bake] stands for. Throws what is wrong with them.
exports::Request request_in(const scene::SceneSource& source, const std::string& table);

/// Sets a key of that table to a TOML value, or with none removes it. Throws if the export would refuse the value.
std::string with_export_key(const std::string& text, const std::string& table, const std::string& key,
                            const std::string& value);

/// Whether it would replace the file or the sequence that it names.
bool overwrites(const ExportPlan& plan);

constexpr const char* warning_mark = "\nWarning: ";

/// Returns warnings and notes, each after a line break. If it throws or is cancelled, every file that is left is whole.
std::string run_export(const ExportPlan& plan, const scene::SceneSource& source, const std::string& device,
                       const host::Progress& progress);

sprite::Sheet make_sheet(const scene::SceneSource& source, const std::string& device, const host::Progress& progress);

}  // namespace brasa::studio
