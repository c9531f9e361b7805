#include "model/node_edits.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/vdb/vdb_sequence.hpp"
#include "model/settings.hpp"
#include "model/wires.hpp"
#include "os/paths.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::studio {
namespace {

namespace fs = std::filesystem;
using scene::set_toml_value, scene::toml_text;
using Keys = std::vector<std::pair<std::string, std::string>>;

constexpr std::array node_links{"attach", "target", "from", "input", "model"};

bool is_bare_word(std::string_view text) {
    return text.find_first_of("./\\") == std::string_view::npos;
}

std::string metres(double length) {
    return fmt::format("{:.3g}", length);
}

std::string metres(const glm::dvec3& vector) {
    return fmt::format("[{}, {}, {}]", metres(vector.x), metres(vector.y), metres(vector.z));
}

/// The nearest power of two, which keeps sizes round.
double unit_of(const NewNode& node) {
    return std::exp2(std::round(std::log2(std::clamp(node.extent, 0.01, 1000.0) / 2)));
}

/// Where a new node stands: under the focus, and on the floor if that is in view.
glm::dvec3 base_of(const NewNode& node) {
    const double unit = unit_of(node);
    glm::dvec3 foot = glm::round(node.focus / unit * 10.0) * unit / 10.0 + 0.0;
    foot.y = foot.y > node.extent ? foot.y - unit : 0;
    return foot;
}

Keys keys_for(const NewNode& node) {
    const double unit = unit_of(node);
    const auto place = [&](double x, double y) { return metres(base_of(node) + unit * glm::dvec3(x, y, 0)); };
    const std::string source = toml_text(node.source);
    if (node.kind == "gas" || node.kind == "liquid") {
        const double height = node.kind == "gas" ? 2 : 1;
        Keys keys{{"size", metres(unit * glm::dvec3(1, height, 1))},
                  {"position", place(0, height / 2)},
                  {"voxel_size", fmt::format("{}", unit / 64)}};
        if (node.kind == "gas") keys.emplace_back("walls", R"(["-y"])");
        return keys;
    }
    if (node.kind == "emitter" && !node.source.empty()) {
        return {{"shape", R"("shader")"},
                {"source", source},
                {"position", place(0, 0.2)},
                {"size", metres(glm::dvec3(0.3 * unit))}};
    }
    if (node.kind == "emitter") return {{"position", place(0, 0.2)}, {"radius", metres(0.15 * unit)}};
    if (node.kind == "collider") return {{"position", place(0, 0.8)}, {"radius", metres(0.15 * unit)}};
    if (node.kind == "force") return {{"type", R"("wind")"}, {"position", place(0, 1)}};
    if (node.kind == "particles" && !node.source.empty())
        return {{"from", source}, {"drag", "8.0"}, {"size", metres(0.003 * unit)}};
    if (node.kind == "particles") {
        return {{"shape", R"("cone")"},
                {"position", place(0, 0.2)},
                {"radius", metres(0.05 * unit)},
                {"height", metres(0.15 * unit)},
                {"outward_speed", metres(4 * std::sqrt(unit))},
                {"size", metres(0.002 * unit)}};
    }
    if (node.kind == "light")
        return {{"type", R"("point")"}, {"position", place(0.5, 1.5)}, {"intensity", metres(unit * unit)}};
    if (node.kind == "row") return {{"input", source}};
    // The built-in shapes are about a metre large, and stand on the origin.
    const bool fits_as_it_is = unit == 1 && base_of(node) == glm::dvec3(0);
    if (node.kind == "volume" && is_bare_word(node.source) && !fits_as_it_is)
        return {{"source", source}, {"size", metres(unit)}, {"position", place(0, 0.5)}};
    return {{"source", source}};
}

std::string with_table(std::string text, const std::string& kind, const std::string& name, const Keys& keys) {
    if (keys.empty()) return set_toml_value(text, {kind, name}, "{}");
    for (const auto& [key, value] : keys) text = set_toml_value(std::move(text), {kind, name, key}, value);
    return text;
}

/// An emitter with no target feeds every simulation. So when a liquid joins a gas, or the reverse, the existing
/// emitters get a target, and the new simulation gets an emitter of its own.
std::string with_emitter_for(std::string text, const NewNode& simulation, const std::string& name) {
    const Outline outline = Outline::of(text);
    const bool is_gas = simulation.kind == "gas";
    const std::vector<std::string> unlike = outline.names_of({is_gas ? "liquid" : "gas"});
    const bool has_one_unlike = unlike.size() == 1 && outline.names_of({simulation.kind}).size() == 1;
    bool is_fed = false;
    for (const Entry& entry : outline.entries) {
        if (!entry.is({"emitter"}) || entry.gives("target")) continue;
        if (has_one_unlike) text = set_toml_value(text, entry.path("target"), toml_text(unlike.front()));
        is_fed = is_fed || !(has_one_unlike || is_switched_off(entry));
    }
    if (is_gas && is_fed) return text;
    const double unit = unit_of(simulation);
    Keys keys = keys_for({.kind = "emitter", .focus = simulation.focus, .extent = simulation.extent});
    if (!is_gas) {
        keys = {{"position", metres(base_of(simulation) + glm::dvec3(0, 0.6 * unit, 0))},
                {"radius", metres(0.3 * unit)},
                {"once", "true"}};
    }
    if (!is_gas || !unlike.empty()) keys.emplace(keys.begin(), "target", toml_text(name));
    return with_table(text, "emitter", outline.free_name(is_gas ? "burner" : "drop"), keys);
}

/// Changes `nodes` in [scene], if the scene has that list.
template <typename Change>
std::string with_list_changed(const std::string& text, const Outline& outline, Change change) {
    const Entry& settings = outline.at("scene");
    const std::vector<std::string> before = settings.names_in("nodes");
    std::vector<std::string> names = before;
    change(names);
    return settings.gives("nodes") && names != before ? set_toml_value(text, settings.path("nodes"), toml_of(names))
                                                      : text;
}

const Entry& changeable(const Outline& outline, const std::string& name) {
    const Entry& entry = outline.at(name);
    if (entry.table->stands_alone) fail(BRASA_ERROR_ARGUMENT, "every scene has just one [{}]", name);
    return entry;
}

fs::path whole_folder(const fs::path& folder) {
    return os::real_path(folder.empty() ? "." : folder);
}

}  // namespace

std::string empty_scene() {
    return fmt::format("format = {}\n", scene::newest_format);
}

bool has_extension(const fs::path& path, const std::vector<std::string>& extensions) {
    return contains(extensions, scene::lower_case(path.extension().string()));
}

std::optional<NewNode> node_for_file(const fs::path& path) {
    if (has_extension(path, volume_extensions)) return NewNode{"volume", path.string()};
    if (has_extension(path, model_extensions)) return NewNode{"model", path.string()};
    if (has_extension(path, {".glsl"})) return NewNode{"emitter", path.string()};
    return std::nullopt;
}

std::vector<fs::path> without_later_frames(std::vector<fs::path> files) {
    std::set<fs::path> later;
    for (const fs::path& file : files) {
        std::error_code missing;
        if (!has_extension(file, volume_extensions) || later.contains(file) || !fs::exists(file, missing)) continue;
        const std::vector<fs::path> frames = formats::find_vdb_sequence(file).files;
        later.insert(frames.begin() + 1, frames.end());
    }
    std::erase_if(files, [&](const fs::path& file) { return later.contains(file); });
    return files;
}

Added with_node(const std::string& text, const NewNode& node) {
    const Outline outline = Outline::of(text);
    std::string stem = node.kind == "row" ? "" : fs::path(node.source).stem().string();
    if (node.kind == "volume") stem.erase(stem.find_last_not_of("0123456789#_.-") + 1);  // a frame's number
    if (node.kind == "particles") stem = node.source.empty() ? "sparks" : "embers";
    if (stem.empty()) stem = node.kind == "gas" ? "fire" : node.kind == "liquid" ? "water" : node.kind;
    Added added{.name = outline.free_name(stem)};
    added.text = with_table(text, node.kind, added.name, keys_for(node));
    if (node.kind == "gas" || node.kind == "liquid") added.text = with_emitter_for(added.text, node, added.name);
    added.text = with_list_changed(added.text, outline, [&](std::vector<std::string>& names) {
        if (node.kind == "row") std::erase(names, node.source);
        if (is_drawable(node.kind)) names.push_back(added.name);
    });
    return added;
}

std::string with_copy_of(const std::string& text, const Entry& original, const std::string& name) {
    Keys keys;
    for (const scene::Value& value : original.written.items) keys.emplace_back(value.key, toml_of(value));
    const Outline outline = Outline::of(text);
    return with_list_changed(with_table(text, original.table->name, name, keys), outline,
                             [&](std::vector<std::string>& names) {
                                 const bool is_ours = name != original.name;
                                 if (is_ours ? contains(names, original.name) : is_drawable(original.kind()))
                                     names.push_back(name);
                             });
}

Added with_duplicate(const std::string& text, const std::string& name) {
    const Outline outline = Outline::of(text);
    const std::string free = outline.free_name(name);
    return {with_copy_of(text, changeable(outline, name), free), free};
}

std::string with_box(const std::string& text, const std::string& name, const std::optional<NewNode>& view) {
    const Outline outline = Outline::of(text);
    const Entry& entry = outline.at(name);
    if (view) {
        Keys keys = keys_for({.kind = std::string(entry.kind()), .focus = view->focus, .extent = view->extent});
        const bool keeps_place = entry.gives("position") || entry.gives("attach");
        std::erase_if(keys,
                      [&](const auto& key) { return key.first != "size" && (key.first != "position" || keeps_place); });
        return with_table(text, entry.table->name, name, keys);
    }
    std::string open = set_toml_value(text, entry.path("size"), "[0, 0, 0]");
    if (!entry.gives("walls")) return open;
    return set_toml_value(open, entry.path("walls"), contains(entry.names_in("walls"), "-y") ? R"(["-y"])" : "[]");
}

std::string with_name(const std::string& text, const std::string& name, const std::string& new_name) {
    const Outline outline = Outline::of(text);
    const Entry& renamed = changeable(outline, name);
    if (new_name == name) return text;
    if (new_name.empty()) fail(BRASA_ERROR_ARGUMENT, "a node needs a name");
    if (outline.find(new_name) != nullptr) fail(BRASA_ERROR_ARGUMENT, "the name {} is taken", scene::quote(new_name));
    std::string changed = with_list_changed(
        text, outline, [&](std::vector<std::string>& names) { std::ranges::replace(names, name, new_name); });
    for (const Entry& entry : outline.entries) {
        for (const char* key : node_links) {
            if (entry.text_of(key) == name) changed = set_toml_value(changed, entry.path(key), toml_text(new_name));
        }
    }
    return scene::rename_toml_key(changed, renamed.path(), new_name);
}

std::string without_node(const std::string& text, const std::string& name) {
    const Outline outline = Outline::of(text);
    const Entry& deleted = changeable(outline, name);
    const bool is_last_of_kind = outline.names_of({deleted.kind()}).size() == 1;
    std::string changed = scene::erase_toml_table(text, deleted.path());
    if (is_last_of_kind) changed = scene::erase_toml_key(changed, {deleted.table->name});
    changed = with_list_changed(changed, outline, [&](std::vector<std::string>& names) {
        // A row's input takes its place, as it does in a scene with no list.
        const std::string input = deleted.text_of("input");
        if (outline.find(input) != nullptr && !contains(names, input)) std::ranges::replace(names, name, input);
        std::erase(names, name);
    });
    for (const Entry& entry : outline.entries) {
        const bool depends =
            entry.text_of("input") == name || entry.text_of("model") == name || entry.text_of("from") == name;
        const bool follows = entry.text_of("attach") == name, targets = entry.text_of("target") == name;
        if (!(depends || follows || targets) || Outline::of(changed).find(entry.name) == nullptr) continue;
        if (follows) changed = with_attachment(changed, entry.name, "");
        // Left on, it would act on every other simulation.
        const bool may_stay_on = has_keyed_switch(entry) && outline.names_of({"gas", "liquid"}).size() == 1;
        if (targets) changed = without_key(may_stay_on ? changed : switched_off(changed, entry), entry.path("target"));
        if (depends) changed = without_node(changed, entry.name);
    }
    return changed;
}

std::string with_attachment(const std::string& text, const std::string& name, const std::string& parent,
                            const std::string& bone) {
    const Outline outline = Outline::of(text);
    const Entry& entry = outline.at(name);
    if (parent.empty()) return without_key(without_key(text, entry.path("bone")), entry.path("attach"));
    if (const std::string cause = why_not_attach(outline, name, parent); !cause.empty())
        fail(BRASA_ERROR_ARGUMENT, "{}", cause);
    std::string changed = set_toml_value(text, entry.path("attach"), toml_text(parent));
    changed = bone.empty() ? without_key(changed, entry.path("bone"))
                           : set_toml_value(changed, entry.path("bone"), toml_text(bone));
    const scene::Value* position = entry.written.find("position");
    const bool has_path = position != nullptr && position->find("keys") != nullptr;
    scene::KeyPath place = entry.path("position");
    if (position != nullptr && position->find("value") != nullptr) place.emplace_back("value");  // its wobbles stay
    const bool keeps_offset = has_path || entry.is({"camera"}) || entry.text_of("attach") == parent;
    return keeps_offset ? changed : set_toml_value(changed, place, "[0, 0, 0]");
}

std::string path_in_scene(const fs::path& file, const fs::path& folder) {
    const fs::path whole = whole_folder(file.parent_path()) / file.filename();
    // With forward slashes, which every system reads.
    std::string absolute = whole.string();
    std::ranges::replace(absolute, static_cast<char>(fs::path::preferred_separator), '/');
    if (folder.empty()) return absolute;
    const std::string relative = whole.lexically_relative(whole_folder(folder)).generic_string();
    // A file that far away, or on another drive, is unlikely to be moved along with the scene.
    if (relative.empty() || relative.starts_with("../../../")) return absolute;
    return is_bare_word(relative) ? "./" + relative : relative;
}

std::string with_file(const std::string& text, const scene::KeyPath& key, const fs::path& file,
                      const fs::path& folder) {
    return set_toml_value(text, key, toml_text(path_in_scene(file, folder)));
}

std::string with_paths_from(const std::string& text, const fs::path& from, const fs::path& to) {
    if (!from.empty() && !to.empty() && whole_folder(from) == whole_folder(to)) return text;
    std::string changed = text;
    const Outline outline = Outline::of(text);
    for (const Entry& entry : outline.entries) {
        for (const char* key : {"source", "palette"}) {
            std::string file = entry.text_of(key);
            const bool is_built_in = entry.is({"volume", "effect"}) && is_bare_word(file);
            if (file.empty() || is_built_in || (!from.empty() && fs::path(file).is_absolute())) continue;
            std::ranges::replace(file, '\\', '/');
            changed = with_file(changed, entry.path(key), from / file, to);
        }
    }
    return changed;
}

}  // namespace brasa::studio
