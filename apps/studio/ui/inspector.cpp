// The selected node's keys, in sections, and the rows of those that name something.
#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "export/sheet/recording.hpp"
#include "host/catalogue.hpp"
#include "host/file_loader.hpp"
#include "model/sections.hpp"
#include "model/wires.hpp"
#include "scene/text.hpp"
#include "ui/dialogs.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

constexpr const char* browse = "A file…";

void write_link(Editor& editor, const scene::KeyPath& path, const std::string& toml) {
    editor.edit("Change " + scene::lower_case(label_of(path.back())), scene::set_toml_value, path, toml);
}

std::vector<std::string> extensions_for(const Entry& entry) {
    if (entry.is({"sprite"})) return palette_extensions;
    if (entry.is({"volume"})) return volume_extensions;
    if (entry.is({"effect"})) return {".toml"};
    if (entry.is({"light"})) return {".exr", ".hdr", ".png", ".jpg", ".jpeg"};
    if (entry.text_of("shape") == "shader") return {".glsl"};
    return model_extensions;
}

const scene::Model* model_of(const Editor& editor, const Entry* entry) {
    const scene::Node* node = entry != nullptr ? find_node(editor.scene().get(), *entry) : nullptr;
    return node != nullptr ? node->geometry.model.get() : nullptr;
}

std::vector<std::string> built_in_sources(const Entry& entry) {
    static const std::vector<host::BuiltInScene> presets = host::presets();
    std::vector<std::string> names;
    if (entry.is({"volume"})) names.assign(scene::built_in_volumes.begin(), scene::built_in_volumes.end());
    for (size_t i = 0; entry.is({"effect"}) && i < presets.size(); ++i) names.push_back(presets[i].name);
    return names;
}

/// What the key can name; nothing if it takes any text.
std::optional<std::vector<std::string>> options_for(const Editor& editor, const Entry& entry, std::string_view key) {
    const Outline& outline = editor.outline();
    std::vector<std::string> names;
    if (entry.is({"particles"}) && (key == "from" || key == "target")) return outline.names_of({"gas"});
    if (key == "target") return outline.names_of({"gas", "liquid"});
    if (key == "model") return outline.names_of({"model"});
    if (key == "attach" || key == "input") {
        for (const Entry& other : outline.entries) {
            const Wire wire{other.name, entry.name, key == "attach" ? WireKind::attaches : WireKind::feeds};
            if (why_not_connect(outline, wire).empty()) names.push_back(other.name);
        }
    } else if (key == "bone") {
        if (const scene::Model* model = model_of(editor, outline.find(entry.text_of("attach")))) names = model->bones();
    } else if (key == "clip") {
        const scene::Model* model = model_of(editor, &entry);
        for (const scene::Clip& clip : model != nullptr ? model->clips() : std::vector<scene::Clip>())
            names.push_back(clip.name);
    } else if (key == "source" || key == "palette") {
        names = built_in_sources(entry);
        names.emplace_back(browse);
    } else {
        return std::nullopt;
    }
    return names;
}

void choose_link(Editor& editor, Dialogs& dialogs, const Entry& entry, const char* key,
                 std::span<const std::string> options, float width) {
    const std::string_view name = key;
    std::string shown = entry.text_of(key);
    if (name == "source" || name == "palette") shown = std::filesystem::path(shown).filename().string();
    if (!entry.gives(key)) shown = name != "target" ? "None" : entry.is({"particles"}) ? "Automatic" : "All";
    ImGui::BeginDisabled(options.empty());
    const std::optional<size_t> picked = choice(std::string("key ") + key, shown, options, width);
    ImGui::EndDisabled();
    if (!picked) return;
    const std::string& option = options[*picked];
    if (name == "attach") return editor.attach(entry.name, option);
    if (option != browse) return write_link(editor, entry.path(key), scene::toml_text(option));
    const auto then = [&editor, path = entry.path(key)](const std::filesystem::path& file) {
        editor.edit("Change " + path.back(), with_file, path, file, editor.document->folder());
    };
    dialogs.choose_file({"Choose a file", extensions_for(entry), then});
}

/// A list is typed with semicolons, since an item may hold commas.
void type_link(Editor& editor, const Entry& entry, const scene::LinkKey& link, float width) {
    const bool is_list = link.type == std::string_view("names");
    std::string text =
        is_list ? fmt::format("{}", fmt::join(entry.names_in(link.name), "; ")) : entry.text_of(link.name);
    if (!text_field(std::string("key ") + link.name, text, width, is_list ? "one; another" : "Chosen for you")) return;
    std::vector<std::string> items;
    for (const auto& part : std::views::split(text, is_list ? ';' : '\n')) {
        const std::string_view item = scene::trim({part.begin(), part.end()});
        if (!item.empty()) items.emplace_back(item);
    }
    if (!items.empty())
        return write_link(editor, entry.path(link.name), is_list ? toml_of(items) : scene::toml_text(items[0]));
    editor.edit("Reset", without_key, entry.path(link.name));
}

/// What a list can hold; nothing if it takes any text.
std::vector<std::string> items_for(const Editor& editor, const Entry& entry, std::string_view key) {
    if (const scene::Model* model = model_of(editor, &entry); model != nullptr && key == "hide")
        return formats::part_names(host::file_of(*model));
    std::vector<std::string> names;
    if (key != "clips" && key != "play_once" && key != "play_looped") return names;
    for (const std::string& name : editor.outline().names_of({"model"})) {
        const scene::Model* model = model_of(editor, editor.outline().find(name));
        for (const scene::Clip& clip : model != nullptr ? model->clips() : std::vector<scene::Clip>()) {
            if (!contains(names, clip.name)) names.push_back(clip.name);
        }
    }
    return names;
}

/// Names that the file gives are offered too, since they may be patterns.
void pick_list(Editor& editor, const Entry& entry, const char* key, std::vector<std::string> options, float width) {
    std::vector<std::string> names = entry.names_in(key);
    std::ranges::copy_if(names, std::back_inserter(options),
                         [&, known = options](const auto& name) { return !contains(known, name); });
    const std::string shown = names.empty() ? "None" : fmt::format("{}", fmt::join(names, ", "));
    const std::optional<size_t> picked = choices(std::string("key ") + key, shown, options, names, width);
    if (!picked) return;
    if (std::erase(names, options[*picked]) == 0) names.push_back(options[*picked]);
    if (!names.empty()) return write_link(editor, entry.path(key), toml_of(names));
    editor.edit("Reset", without_key, entry.path(key));
}

void new_parameter_row(Editor& editor, const Entry& entry) {
    std::string name;
    const float width = inspector_label(
        "Add", "", false, "A number that the shader reads by this name. End the name with [3] for a vector.");
    if (!text_field("new parameter", name, width, "name, or name[3]")) return;
    scene::KeyPath path = entry.path("parameters");
    path.emplace_back(scene::trim(name.substr(0, name.find('['))));
    write_link(editor, path, name.ends_with("[3]") ? "[0, 0, 0]" : "0");
}

void link_row(Editor& editor, Dialogs& dialogs, const Entry& entry, const scene::LinkKey& link) {
    const std::string_view key = link.name;
    if (key == "parameters") return new_parameter_row(editor, entry);
    const ScopedId id(key);
    const float width = inspector_label(key == "attach" ? "Attached to" : label_of(key), "", entry.gives(key),
                                        fmt::format("{}\n{}.{}", link.help, entry.name, key));
    if (const auto options = options_for(editor, entry, key)) {
        choose_link(editor, dialogs, entry, link.name, *options, width);
    } else if (const std::vector<std::string> items = items_for(editor, entry, key); !items.empty()) {
        pick_list(editor, entry, link.name, items, width);
    } else {
        type_link(editor, entry, link, width);
    }
    const bool is_required = key == "input" || (key == "source" && entry.is({"volume", "model", "effect"}));
    reset_button(editor, entry.path(key), entry.gives(key) && !is_required, "Leave it out");
}

void heading(const Entry& entry) {
    const Box all = Box::remaining();
    const float middle = all.low.y + ImGui::GetFrameHeight() / 2;
    const std::string kind = entry.table->stands_alone ? "" : label_of(entry.kind());
    const Icon symbol = icon_of(entry.kind());
    draw_centred({all.low.x + px(14), middle}, symbol.glyph, symbol.colour);
    draw_text({all.low.x + px(30), middle}, label_of(entry), colour::text, Face::bold,
              all.size().x - px(50) - width_of(kind));
    draw_text({all.high.x - width_of(kind) - px(12), middle}, kind, colour::dim);
    ImGui::Dummy({all.size().x, ImGui::GetFrameHeight() + px(3)});
    tooltip(entry.table->summary);
}

bool section_bar(const Entry& entry, const Section& section) {
    static std::map<std::string, bool> open;  // for all nodes of a kind
    bool& is_open = open.try_emplace(std::string(entry.kind()) + section.title, section.starts_open).first->second;
    const ImVec2 size{ImGui::GetContentRegionAvail().x - px(3), ImGui::GetFrameHeight() + px(2)};
    if (area("section " + section.title, size)) is_open = !is_open;
    const Box box = Box::of_item();
    fill(box, ImGui::IsItemHovered() ? colour::field : colour::raised);
    draw_centred(box.left(13), is_open ? icon::open : icon::closed, colour::dim);
    draw_text(box.left(26), section.title, colour::text, Face::bold);
    return is_open;
}

void transparency_row(Editor& editor, const Entry& render) {
    bool is_clear = scene::lower_case(render.text_of("background")) == "transparent";
    inspector_label("Transparent", "", is_clear, "Leaves the background clear, in PNG and EXR files.");
    if (!toggle("key transparent", is_clear)) return;
    if (is_clear) return write_link(editor, render.path("background"), R"("transparent")");
    editor.edit("Reset background", without_key, render.path("background"));
}

void box_row(Editor& editor, const Entry& entry, std::span<const Setting> settings) {
    const Triple& size = find_setting(settings, "size")->value;
    bool has_box = size[0] > 0;
    inspector_label("Box", "", has_box, "Without a box it goes anywhere, and takes memory only where it is.");
    if (toggle("key box", has_box) && editor.scene()) {
        const NewNode view{.focus = scene::load_vector(editor.camera().target),
                           .extent = sheet::picture_size(*editor.scene())};
        editor.edit(has_box ? "Add a box" : "Remove the box", with_box, entry.name,
                    has_box ? std::optional(view) : std::nullopt);
    }
    if (size[0] == 0) return;
    const Setting* detail = find_setting(settings, "detail");
    const auto along = [&](size_t axis) {
        return std::round(size.at(axis) / find_setting(settings, "voxel_size")->value[0]) *
               (detail != nullptr ? detail->value[0] : 1);
    };
    const std::string voxels = fmt::format("{} × {} × {} voxels", along(0), along(1), along(2));
    ImGui::SameLine();
    caption(voxels, colour::dim);
    map_value("resolution", voxels);
}

void notes(const scene::Node* node) {
    if (node == nullptr || !node->volume.voxels) return;
    const scene::VolumeFacts& facts = node->volume.voxels->facts();
    ImGui::Indent(px(8));
    paragraph(
        fmt::format("{} × {} × {} voxels, {}", facts.size.x, facts.size.y, facts.size.z, frame_count(facts.frames)),
        colour::dim, Face::small);
    for (const std::string& note : facts.notes) paragraph(note, colour::dim, Face::small);
    for (const std::string& warning : facts.warnings) paragraph(warning, colour::key, Face::small);
    ImGui::Unindent(px(8));
}

}  // namespace

void draw_inspector(Editor& editor, Dialogs& dialogs) {
    const Entry* entry = editor.selected();
    if (entry == nullptr) return draw_placeholder(Box::remaining(), "Select a node to tune it.");
    heading(*entry);
    // The ID gives each node its own scroll position, and keeps typed text from reaching another node.
    const ScopedId id(entry->name);
    ImGui::BeginChild("keys", {0, 0}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar);
    const std::vector<Setting> settings = editor.settings(entry->name);
    for (const Section& section : sections_of(*entry, settings)) {
        if (!section_bar(*entry, section)) continue;
        if (section.title == "Grid") box_row(editor, *entry, settings);
        const bool links_lead = entry->is({"volume", "model", "row", "effect"});
        for (const bool links : {links_lead, !links_lead}) {
            for (size_t i = 0; links && i < section.links.size(); ++i)
                link_row(editor, dialogs, *entry, *section.links[i]);
            for (size_t i = 0; !links && i < section.settings.size(); ++i) setting_row(editor, *section.settings[i]);
        }
        if (section.title == "Floor and sky") transparency_row(editor, *entry);
        ImGui::Dummy({1, px(3)});
    }
    notes(find_node(editor.scene().get(), *entry));
    ImGui::EndChild();
}

}  // namespace brasa::studio
