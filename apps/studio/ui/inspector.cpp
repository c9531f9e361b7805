// The selected node's keys, in sections, and the rows of those that name something.
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "host/catalogue.hpp"
#include "model/sections.hpp"
#include "model/wires.hpp"
#include "scene/text.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

constexpr const char* browse = "A file…";

void write_link(Studio& studio, const scene::KeyPath& path, const std::string& toml) {
    studio.edit("Change " + scene::lower_case(label_of(path.back())),
                [&](const std::string& text) { return scene::set_toml_value(text, path, toml); });
}

std::vector<std::string> endings_for(const Entry& entry) {
    if (entry.is({"sprite"})) return {".gpl", ".hex", ".pal", ".png"};
    if (entry.is({"volume"})) return {".vdb"};
    if (entry.is({"effect"})) return {".toml"};
    if (entry.text_of("shape") == "shader") return {".glsl"};
    return {".glb", ".gltf", ".obj"};
}

void ask_for_file(Studio& studio, const Entry& entry, const char* key) {
    const auto then = [&studio, path = entry.path(key)](const std::filesystem::path& file) {
        write_link(studio, path, scene::toml_text(path_in_scene(file, studio.document->folder())));
    };
    studio.file_request = {.title = "Choose a file", .endings = endings_for(entry), .then = then};
}

const scene::Model* model_of(const Studio& studio, const Entry* entry) {
    const scene::Node* node = entry != nullptr ? find_node(studio.scene().get(), *entry) : nullptr;
    return node != nullptr ? node->geometry.model.get() : nullptr;
}

/// What the key can name; nothing if it takes any text.
std::optional<std::vector<std::string>> options_for(const Studio& studio, const Entry& entry, std::string_view key) {
    const Outline& outline = studio.outline();
    std::vector<std::string> names;
    if (key == "target") return outline.names_of({"gas", "liquid"});
    if (key == "model") return outline.names_of({"model"});
    if (key == "attach" || key == "input") {
        for (const Entry& other : outline.entries) {
            const Wire wire{other.name, entry.name, key == "attach" ? WireKind::carries : WireKind::feeds};
            if (why_not_connect(outline, wire).empty()) names.push_back(other.name);
        }
    } else if (key == "bone") {
        if (const scene::Model* model = model_of(studio, outline.find(entry.text_of("attach")))) names = model->bones();
    } else if (key == "clip") {
        const scene::Model* model = model_of(studio, &entry);
        for (const scene::Clip& clip : model != nullptr ? model->clips() : std::vector<scene::Clip>())
            names.push_back(clip.name);
    } else if (key == "source" || key == "palette") {
        static const std::vector<host::BuiltInScene> presets = host::presets();
        if (entry.is({"volume"})) names.assign(scene::built_in_volumes.begin(), scene::built_in_volumes.end());
        for (size_t i = 0; entry.is({"effect"}) && i < presets.size(); ++i) names.push_back(presets[i].name);
        names.emplace_back(browse);
    } else {
        return std::nullopt;
    }
    return names;
}

void choose_link(Studio& studio, const Entry& entry, const char* key, std::span<const std::string> options,
                 float width) {
    const std::string_view name = key;
    std::string shown = entry.text_of(key);
    if (name == "source" || name == "palette") shown = std::filesystem::path(shown).filename().string();
    if (!entry.gives(key)) shown = name == "target" ? "All" : "None";
    ImGui::BeginDisabled(options.empty());
    const std::optional<size_t> picked = choice(std::string("key ") + key, shown, options, width);
    ImGui::EndDisabled();
    if (!picked) return;
    const std::string& option = options[*picked];
    if (option == browse) return ask_for_file(studio, entry, key);
    if (name != "attach") return write_link(studio, entry.path(key), scene::toml_text(option));
    studio.edit("Attach " + entry.name,
                [&](const std::string& text) { return with_attachment(text, entry.name, option); });
}

/// A list is typed with semicolons, since an item may hold commas.
void type_link(Studio& studio, const Entry& entry, const scene::LinkKey& link, float width) {
    const bool is_list = link.type == std::string_view("names");
    std::string text =
        is_list ? fmt::format("{}", fmt::join(entry.names_in(link.name), "; ")) : entry.text_of(link.name);
    if (!text_field(std::string("key ") + link.name, text, width, is_list ? "one; another" : "Chosen for you")) return;
    std::vector<std::string> items;
    for (size_t start = 0; start < text.size();) {
        const size_t end = std::min(is_list ? text.find(';', start) : text.size(), text.size());
        const std::string_view item = scene::trim(std::string_view(text).substr(start, end - start));
        if (!item.empty()) items.emplace_back(item);
        start = end + 1;
    }
    if (!items.empty())
        return write_link(studio, entry.path(link.name), is_list ? toml_of(items) : scene::toml_text(items[0]));
    studio.edit("Reset", [&](const std::string& old) { return without_key(old, entry.path(link.name)); });
}

void new_parameter_row(Studio& studio, const Entry& entry) {
    std::string name;
    const float width = inspector_label(
        "Add", "", false, "A number that the shader reads by this name. End the name with [3] for a vector.");
    if (!text_field("new parameter", name, width, "name, or name[3]")) return;
    scene::KeyPath path = entry.path("parameters");
    path.emplace_back(scene::trim(name.substr(0, name.find('['))));
    write_link(studio, path, name.ends_with("[3]") ? "[0, 0, 0]" : "0");
}

class Inspector final : public Panel {
public:
    void draw(Studio& studio) override {
        const Entry* entry = studio.selection();
        if (entry == nullptr) return put_placeholder(Box::remaining(), "Select a node to tune it.");
        heading(*entry);
        // Each node keeps its own place in the list, and a field that is being typed into is never another node's.
        ImGui::PushID(entry->name.data(), entry->name.data() + entry->name.size());
        ImGui::BeginChild("keys", {0, 0}, false, ImGuiWindowFlags_AlwaysVerticalScrollbar);
        const std::vector<Setting> settings = settings_of(*entry, studio.scene().get(), studio.time());
        for (const Section& section : sections_of(*entry, settings)) {
            if (!section_bar(*entry, section)) continue;
            const bool links_lead = entry->is({"volume", "model", "row", "effect"});
            for (const bool links : {links_lead, !links_lead}) {
                for (size_t i = 0; links && i < section.links.size(); ++i) link_row(studio, *entry, *section.links[i]);
                for (size_t i = 0; !links && i < section.settings.size(); ++i)
                    setting_row(studio, *section.settings[i]);
            }
            if (section.title == "Floor and sky") transparency_row(studio, *entry);
            ImGui::Dummy({1, px(3)});
        }
        notes(find_node(studio.scene().get(), *entry));
        ImGui::EndChild();
        ImGui::PopID();
    }

private:
    static void heading(const Entry& entry) {
        const Box all = Box::remaining();
        const float middle = all.low.y + ImGui::GetFrameHeight() / 2;
        const bool is_node = !entry.table->stands_alone;
        const std::string kind = is_node ? label_of(entry.kind()) : "";
        const KindLook look = look_of(entry.kind());
        put_centred({all.low.x + px(14), middle}, look.icon, look.colour);
        put_text({all.low.x + px(30), middle}, is_node ? entry.name : label_of(entry.name), colour::text,
                 all.size().x - px(50) - width_of(kind), Face::bold);
        put_text({all.high.x - width_of(kind) - px(12), middle}, kind, colour::dim);
        ImGui::Dummy({all.size().x, ImGui::GetFrameHeight() + px(3)});
        tooltip(entry.table->summary);
    }

    bool section_bar(const Entry& entry, const Section& section) {
        bool& is_open = open_.try_emplace(std::string(entry.kind()) + section.title, section.starts_open).first->second;
        const float width = std::max(ImGui::GetContentRegionAvail().x - px(3), 1.F);
        if (ImGui::InvisibleButton(section.title.c_str(), {width, ImGui::GetFrameHeight() + px(2)})) is_open = !is_open;
        map_item("section " + section.title);
        const Box box = Box::of_item();
        ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high,
                                                  ImGui::IsItemHovered() ? colour::field : colour::raised, px(4));
        put_centred({box.low.x + px(13), box.centre().y}, is_open ? icon::open : icon::closed, colour::dim);
        put_text({box.low.x + px(26), box.centre().y}, section.title, colour::text, FLT_MAX, Face::bold);
        return is_open;
    }

    static void transparency_row(Studio& studio, const Entry& render) {
        bool is_clear = scene::lower_case(render.text_of("background")) == "transparent";
        inspector_label("Transparent", "", is_clear, "Leaves the background clear, in PNG and EXR files.");
        if (!toggle("key transparent", is_clear)) return;
        if (is_clear) return write_link(studio, render.path("background"), R"("transparent")");
        studio.edit("Reset background",
                    [&](const std::string& text) { return without_key(text, render.path("background")); });
    }

    static void notes(const scene::Node* node) {
        if (node == nullptr || !node->volume.voxels) return;
        const scene::VolumeFacts& facts = node->volume.voxels->facts();
        ImGui::Indent(px(8));
        paragraph(fmt::format("{} × {} × {} voxels, {} frame{}", facts.size.x, facts.size.y, facts.size.z, facts.frames,
                              facts.frames == 1 ? "" : "s"),
                  colour::dim, Face::small);
        for (const std::string& note : facts.notes) paragraph(note, colour::dim, Face::small);
        for (const std::string& warning : facts.warnings) paragraph(warning, colour::key, Face::small);
        ImGui::Unindent(px(8));
    }

    std::map<std::string, bool> open_;
};

}  // namespace

void link_row(Studio& studio, const Entry& entry, const scene::LinkKey& link) {
    const std::string_view key = link.name;
    if (key == "parameters") return new_parameter_row(studio, entry);
    ImGui::PushID(link.name);
    const float width = inspector_label(key == "attach" ? "Attached to" : label_of(key), "", entry.gives(key),
                                        fmt::format("{}\n{}.{}", link.help, entry.name, key));
    if (const auto options = options_for(studio, entry, key)) {
        choose_link(studio, entry, link.name, *options, width);
    } else {
        type_link(studio, entry, link, width);
    }
    const bool is_required = key == "input" || (key == "source" && entry.is({"volume", "model", "effect"}));
    reset_button(studio, entry.path(key), entry.gives(key) && !is_required, "Leave it out");
    ImGui::PopID();
}

std::unique_ptr<Panel> make_inspector() {
    return std::make_unique<Inspector>();
}

}  // namespace brasa::studio
