#include "model/exports.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "export/job.hpp"
#include "formats/frame_name.hpp"
#include "host/catalogue.hpp"
#include "model/sections.hpp"
#include "os/environment.hpp"
#include "scene/toml_editor.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@#";
    if (!word.empty() && word[0] != '#' && word.find_first_not_of(plain) == std::string::npos) return word;
    if (os::is_windows) return '"' + word + '"';  // there, no file's name has a quote
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + '\'';
}

/// Keeps a file name from being read as a flag.
std::string as_argument(const std::string& file) {
    return file.starts_with('-') ? "./" + file : file;
}

/// The rest of a flipbook's or a bake's flags are in the scene.
std::vector<std::string> words_of(const ExportPlan& plan, const std::string& scene_file, const std::string& device) {
    constexpr std::array commands{"render", "bake", "flipbook", "sprite"};
    std::vector<std::string> words{commands.at(static_cast<size_t>(plan.kind)), as_argument(scene_file), "-o",
                                   as_argument(plan.output.string())};
    if (plan.kind == ExportKind::vdb && !plan.gas.empty()) words.push_back("--gas=" + plan.gas);
    if (plan.kind == ExportKind::sprite && plan.gif) words.emplace_back("--gif");
    if (plan.kind == ExportKind::sprite && plan.godot) words.emplace_back("--godot");
    if (plan.kind == ExportKind::sprite && plan.split) words.emplace_back("--split");
    if (!device.empty()) words.insert(words.end(), {"--device", device});
    return words;
}

exports::Job job_for(const ExportPlan& plan, const scene::SceneSource& source, const std::string& device) {
    exports::Request request = exports::parse_request(words_of(plan, "scene", device), source);
    request.bake.checkpoints.enabled = false;  // the studio has no way to resume
    return request.job();
}

/// A job's error for an empty scene names TOML tables and flags. This rewords it to point to the studio's menus.
auto with_studio_errors(ExportKind kind, const auto& work) try { return work(); } catch (const host::EmptyScene&) {
    if (kind == ExportKind::sprite)
        fail(BRASA_ERROR_ARGUMENT, "there is nothing to draw; add a gas, a volume, a model or an effect");
    const bool draws = kind != ExportKind::vdb;
    fail(BRASA_ERROR_ARGUMENT, "there is nothing to {}; add {} from the + menu, or connect one in the graph",
         draws ? "draw" : "simulate", draws ? "a gas, a liquid or a volume" : "a gas or a liquid");
}

/// Passes progress on, and keeps the other reports for a notice at the end.
class NoticeListener final : public exports::Listener {
public:
    explicit NoticeListener(host::Progress progress) : progress_(std::move(progress)) {}

    void on_progress(double /*of_activity*/, double of_job) override { progress_(of_job); }
    void on_note(const std::string& note) override { notes_ += '\n' + note; }
    void on_warning(const std::string& warning) override { warnings_ += warning_mark + warning; }

    void on_written(const std::string& /*summary*/, std::span<const std::string> side_files) override {
        std::vector<std::string> names;
        for (const fs::path file : side_files) names.push_back(file.filename().string());
        if (!names.empty()) on_note(fmt::format("Also wrote {}", fmt::join(names, ", ")));
    }

    [[nodiscard]] std::string text() const { return warnings_ + notes_; }

private:
    host::Progress progress_;
    std::string warnings_, notes_;
};

}  // namespace

std::string command_line(const ExportPlan& plan, const std::string& scene_file, const std::string& device) {
    std::vector<std::string> words = words_of(plan, scene_file, device);
    std::ranges::transform(words, words.begin(), for_shell);
    return fmt::format("brasa {}", fmt::join(words, " "));
}

exports::Request request_in(const scene::SceneSource& source, const std::string& table) {
    return exports::parse_request({table, "scene"}, source, /*needs_output=*/false);
}

std::string with_export_key(const std::string& text, const std::string& table, const std::string& key,
                            const std::string& value) {
    if (value.empty()) return scene::erase_toml_key(text, {table, key});
    request_in({.label = label_of(key), .text = scene::set_toml_value("", {table, key}, value)}, table);
    return scene::set_toml_value(text, {table, key}, value);
}

bool overwrites(const ExportPlan& plan) {
    std::error_code missing;
    return fs::is_regular_file(plan.output, missing) || !formats::frames_present(plan.output).empty();
}

std::string run_export(const ExportPlan& plan, const scene::SceneSource& source, const std::string& device,
                       const host::Progress& progress) {
    NoticeListener listener(progress);
    with_studio_errors(plan.kind, [&] { job_for(plan, source, device).run(listener); });
    return listener.text();
}

sprite::Sheet make_sheet(const scene::SceneSource& source, const std::string& device, const host::Progress& progress) {
    NoticeListener listener(progress);
    const exports::Job job{.source = source, .device = device};
    return with_studio_errors(ExportKind::sprite, [&] { return exports::preview_sprites(job, listener); });
}

}  // namespace brasa::studio
