#include "model/exports.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "export/flipbook/files.hpp"
#include "export/output.hpp"
#include "export/sheet/assets.hpp"
#include "export/sheet/script.hpp"
#include "export/sheet/sprite_output.hpp"
#include "formats/frame_name.hpp"
#include "host/catalogue.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./:,@#";
    if (!word.empty() && word[0] != '#' && word.find_first_not_of(plain) == std::string::npos) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + '\'';
}

/// So that it cannot be taken for a flag.
std::string as_argument(const std::string& file) {
    return file.starts_with('-') ? "./" + file : file;
}

void add_flipbook_flags(const flipbook::Options& options, std::vector<std::string>& words) {
    if (options.grid) words.insert(words.end(), {"--grid", fmt::format("{}x{}", options.grid->x, options.grid->y)});
    words.insert(words.end(), {"--tile", std::to_string(options.tile.x)});
    if (options.loop > 0) words.insert(words.end(), {"--loop", std::to_string(options.loop)});
    if (options.motion) words.emplace_back("--motion");
    if (options.six_way) words.emplace_back("--six-way");
    if (options.engine != flipbook::Engine::unity)
        words.insert(words.end(), {"--engine", flipbook::engine_names.at(static_cast<size_t>(options.engine))});
}

/// The command line's advice for an empty scene is TOML, so the studio gives its own.
scene::Scene open_to_export(const scene::SceneSource& source, bool draws) {
    scene::Scene scene = host::open_scene(source, {}, host::Needs::nothing);
    if (!scene.gases().empty() || (draws && !scene.volumes().empty())) return scene;
    fail(BRASA_ERROR_ARGUMENT, "there is nothing to {}; add {} from the + menu, or connect one in the graph",
         draws ? "draw" : "simulate", draws ? "a gas, a liquid or a volume" : "a gas or a liquid");
}

/// `files` are all that were written.
exports::Remarks remarks_on(const ExportPlan& plan, std::span<const std::string> files,
                            std::vector<std::string> warnings) {
    std::vector<std::string> others;
    for (const fs::path file : files) {
        if (file != plan.output) others.push_back(file.filename().string());
    }
    return {{fmt::format("Also wrote {}", fmt::join(others, ", "))}, std::move(warnings)};
}

exports::Remarks export_frames(const ExportPlan& plan, const scene::SceneSource& source, const std::string& choice,
                               const host::Progress& progress) {
    const bool draws = plan.product == Product::animation;
    const host::Inputs inputs;
    const scene::Scene scene = open_to_export(source, draws);
    const formats::VdbOptions options{.up = plan.z_up ? formats::UpAxis::z : formats::UpAxis::y,
                                      .staggered = plan.staggered};
    const std::unique_ptr<exports::Output> output =
        draws ? exports::open_pictures(plan.output, scene, inputs)
              : exports::open_volumes(plan.output, scene, {.gas = plan.gas, .vdb = options}, inputs);
    host::Device device({.choice = choice});
    brasa_context_def context = device.context_def();
    if (!draws) context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(device, scene, context);
    output->write(runner, progress);
    exports::Remarks remarks = output->remarks();
    std::ranges::copy(runner.warnings(), std::back_inserter(remarks.warnings));
    return remarks;
}

exports::Remarks export_flipbook(const ExportPlan& plan, const scene::SceneSource& source, const std::string& choice,
                                 const host::Progress& progress) {
    const host::Inputs inputs;
    const scene::Scene scene = open_to_export(source, /*draws=*/true);
    flipbook::Options options = plan.flipbook;
    options.format = flipbook::format_of(plan.output);
    flipbook::check_options(scene, options);
    exports::SideFiles output(plan.output, inputs);
    flipbook::reserve_files(plan.output, options, output);
    host::Device device({.choice = choice});
    const flipbook::Flipbook book = flipbook::make_flipbook(device, scene, options, progress);
    flipbook::write_files(plan.output, book, output);
    std::vector<std::string> warnings = output.take_warnings();
    warnings.insert(warnings.end(), book.warnings.begin(), book.warnings.end());
    return remarks_on(plan, output.take_written(), warnings);
}

sprite::Sheet draw_script(sheet::Script& script, const std::string& device, const host::Progress& progress) {
    if (script.is_empty())
        fail(BRASA_ERROR_ARGUMENT, "there is nothing to draw; add a gas, a volume, a model or an effect");
    std::optional<host::Device> opened;
    if (script.needs_device()) opened.emplace(host::DeviceOptions{.choice = device});
    const double simulated = opened ? 0.8 : 0;
    const std::vector<sprite::Action> actions =
        script.actions(opened ? &*opened : nullptr, [&](double share) { progress(simulated * share); });
    return sprite::draw_sheet(actions, script.style(), [&](double share) { progress(std::lerp(simulated, 1, share)); });
}

exports::Remarks export_sprite(const ExportPlan& plan, const scene::SceneSource& source, const std::string& choice,
                               const host::Progress& progress) {
    const host::Inputs inputs(host::Inputs::Textures::read);
    const scene::Scene scene = sheet::read_sprite_scene(source, {});
    sheet::Script script(scene);
    host::note_as_input(scene);
    sheet::SpriteOutput output(plan.output, {.gif = plan.gif, .godot = plan.godot}, inputs);
    auto [files, warnings] = output.write(draw_script(script, choice, progress));
    for (const std::string& warning : script.warnings()) warnings.push_back(warning);
    return remarks_on(plan, files, warnings);
}

}  // namespace

std::string command_line(const ExportPlan& plan, const std::string& scene_file, const std::string& device) {
    constexpr std::array commands{"render", "bake", "flipbook", "sprite"};
    std::vector<std::string> words{"brasa", commands.at(static_cast<size_t>(plan.product)), as_argument(scene_file),
                                   "-o", as_argument(plan.output.string())};
    if (plan.product == Product::vdb) {
        if (plan.z_up) words.insert(words.end(), {"--up", "z"});
        if (plan.staggered) words.emplace_back("--staggered");
        if (!plan.gas.empty()) words.push_back("--gas=" + plan.gas);
    }
    if (plan.product == Product::flipbook) add_flipbook_flags(plan.flipbook, words);
    if (plan.product == Product::sprite && plan.gif) words.emplace_back("--gif");
    if (plan.product == Product::sprite && plan.godot) words.emplace_back("--godot");
    if (!device.empty()) words.insert(words.end(), {"--device", device});
    std::ranges::transform(words, words.begin(), for_shell);
    return fmt::format("{}", fmt::join(words, " "));
}

bool overwrites(const ExportPlan& plan) {
    std::error_code missing;
    return fs::is_regular_file(plan.output, missing) || !formats::frames_present(plan.output).empty();
}

std::string run_export(const ExportPlan& plan, const scene::SceneSource& source, const std::string& device,
                       const host::Progress& progress) {
    auto* write = plan.product == Product::sprite ? export_sprite : export_frames;
    if (plan.product == Product::flipbook) write = export_flipbook;
    const exports::Remarks remarks = write(plan, source, device, progress);
    std::string lines;
    for (const std::string& warning : remarks.warnings) lines += warning_mark + warning;
    for (const std::string& note : remarks.notes) lines += '\n' + note;
    return lines;
}

sprite::Sheet make_sheet(const scene::SceneSource& source, const std::string& device, const host::Progress& progress) {
    const scene::Scene scene = sheet::read_sprite_scene(source, {});
    sheet::Script script(scene);
    return draw_script(script, device, progress);
}

}  // namespace brasa::studio
