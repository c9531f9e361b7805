#include "host/catalogue.hpp"

#include <algorithm>

#include "formats/frame_name.hpp"
#include "host/embedded.hpp"
#include "host/file_loader.hpp"
#include "host/inputs.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::host {
namespace {

std::string first_comment(std::string_view text) {
    const size_t mark = text.find('#');
    if (mark == std::string_view::npos) return {};
    text.remove_prefix(mark + 1);
    return std::string(scene::trim(text.substr(0, text.find('\n'))));
}

// Puts fire-64 before fire-128.
std::tuple<std::string, size_t, std::string> sort_key(const BuiltInScene& entry) {
    const size_t digits = entry.name.find_last_not_of("0123456789") + 1;
    return {entry.name.substr(0, digits), entry.name.size(), entry.name};
}

std::vector<BuiltInScene> scenes_in(std::string_view folder) {
    std::vector<BuiltInScene> found;
    for (const EmbeddedFile& file : embedded_files()) {
        if (!file.path.starts_with(folder)) continue;
        const std::string text = scene::decode_text(file.text, file.path);
        found.push_back({std::filesystem::path(file.path).stem().string(), first_comment(text), text});
    }
    std::ranges::sort(found, {}, sort_key);
    return found;
}

}  // namespace

std::vector<BuiltInScene> presets() {
    return scenes_in("presets/");
}

std::vector<BuiltInScene> bench_cases() {
    return scenes_in("bench/");
}

scene::SceneSource find_built_in(const std::string& name) {
    std::vector<std::string> names;
    for (const auto& group : {presets(), bench_cases()}) {
        for (const BuiltInScene& entry : group) {
            if (entry.name == name) return {.label = name, .text = entry.text};
            if (std::ranges::find(names, entry.name) == names.end()) names.push_back(entry.name);
        }
    }
    fail(BRASA_ERROR_ARGUMENT, "unknown scene {}; {}", scene::quote(name),
         scene::suggest(name, names, "built-in scenes"));
}

scene::SceneSource find_scene(const std::string& name) {
    const std::filesystem::path path(name);
    if (formats::is_vdb_file(path)) return scene::SceneSource::from_volume(path);
    // An output folder is often named after its preset, and must not hide it.
    std::error_code ignored;
    const bool is_file = std::filesystem::exists(path, ignored) && !std::filesystem::is_directory(path, ignored);
    if (is_file || path.has_extension() || path.has_parent_path()) return scene::SceneSource::from_file(path);
    return find_built_in(name);
}

scene::Scene open_scene(const scene::SceneSource& source, std::span<const std::string> overrides, Needs needs) {
    if (needs == Needs::gas && !source.lone_volume.empty()) {
        fail(BRASA_ERROR_ARGUMENT, "{}: a VDB file has no gas to simulate; `brasa render` draws it", source.label);
    }
    FileLoader loader;
    scene::Scene scene = scene::read_scene(source, overrides, loader);
    note_as_input(scene);
    const bool draws = needs == Needs::gas_or_volume;
    if (needs == Needs::nothing || scene.simulates() || (draws && !scene.volumes().empty())) return scene;
    const bool unlisted = std::ranges::any_of(scene.nodes, [&](const scene::Node& node) {
        return node.is<brasa_gas_def>() || node.is<brasa_liquid_def>() || (draws && node.is<scene::VolumeSettings>());
    });
    const char* table = draws ? "add a [gas.NAME] or [volume.NAME] table" : "add a [gas.NAME] table";
    throw EmptyScene(fmt::format("{}: the scene has no gas to simulate{}; {}", source.label,
                                 draws ? " and no volume to draw" : "",
                                 unlisted ? "add one to nodes in [scene]" : table));
}

std::vector<std::string> volume_warnings(const scene::Scene& scene) {
    std::vector<std::string> warnings;
    for (const scene::Node& node : scene.nodes) {
        if (!node.volume.voxels || node.copy_of) continue;
        for (const std::string& warning : node.volume.voxels->facts().warnings)
            warnings.push_back(fmt::format("{}: {}", node.label(), warning));
    }
    return warnings;
}

}  // namespace brasa::host
