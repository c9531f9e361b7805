// The list of nodes, and the menus that add and change them.
#include <algorithm>

#include "host/catalogue.hpp"
#include "model/sections.hpp"
#include "model/wires.hpp"
#include "scene/text.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

MenuItem item_for(std::string_view kind, std::string label, bool is_enabled = true) {
    return {std::move(label), look_of(kind).icon, look_of(kind).colour, "", is_enabled};
}

void add_from_file(Studio& studio, const char* title, std::vector<std::string> endings) {
    studio.file_request = {.title = title,
                           .endings = std::move(endings),
                           .then = [&studio](const std::filesystem::path& path) { studio.take_file(path); }};
}

void attach(Studio& studio, const Entry& entry, const std::string& parent, const std::string& bone = {}) {
    studio.edit((parent.empty() ? "Detach " : "Attach ") + entry.name,
                [&](const std::string& text) { return with_attachment(text, entry.name, parent, bone); });
}

void attach_menu(Studio& studio, const Entry& entry) {
    if (entry.gives("attach") && menu_item({"Nothing", icon::close})) attach(studio, entry, "");
    for (const Entry& parent : studio.outline().entries) {
        if (!why_not_attach(studio.outline(), entry.name, parent.name).empty()) continue;
        const scene::Node* node = parent.is({"model"}) ? find_node(studio.scene().get(), parent) : nullptr;
        const MenuItem item = item_for(parent.kind(), parent.name);
        if (node == nullptr || !node->geometry.model) {
            if (menu_item(item)) attach(studio, entry, parent.name);
            continue;
        }
        ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, px(480)});
        if (!begin_menu(item)) continue;
        if (menu_item(item_for("model", "Its origin"))) attach(studio, entry, parent.name);
        const std::vector<std::string> bones = node->geometry.model->bones();
        if (const auto bone = menu_of(bones, entry.text_of("bone"))) attach(studio, entry, parent.name, bones[*bone]);
        ImGui::EndMenu();
    }
}

class Outliner final : public Panel {
public:
    void draw(Studio& studio) override {
        const Box all = Box::remaining();
        put_text({all.low.x + px(4), all.low.y + ImGui::GetFrameHeight() / 2}, "Nodes", colour::soft, FLT_MAX,
                 Face::bold);
        const std::string label = std::string(icon::add) + "  Add";
        ImGui::SetCursorScreenPos({all.high.x - button_width(label), all.low.y});
        if (button(label, false, "+")) ImGui::OpenPopup("add");
        ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + px(4)});
        if (ImGui::BeginPopup("add")) {
            add_menu_items(studio);
            ImGui::EndPopup();
        }
        ImGui::SetCursorScreenPos({all.low.x, all.low.y + px(34)});
        ImGui::BeginChild("nodes");
        const Outline& outline = studio.outline();
        wires_ = wires_of(outline);
        drawn_.clear();
        for (const Entry& entry : outline.entries) {
            if (entry.table->stands_alone) row(studio, entry, 0);
        }
        ImGui::Spacing();
        ImGui::Separator();
        for (const bool roots : {true, false}) {  // a faulty scene may have a circle of attachments
            for (const Entry& entry : outline.entries) {
                if (!roots || outline.find(entry.text_of("attach")) == nullptr) row(studio, entry, 0);
            }
        }
        if (std::ranges::all_of(outline.entries, [](const Entry& entry) { return entry.table->stands_alone; }))
            paragraph("Nothing here yet. Add a gas, a liquid or a volume.", colour::dim);
        ImGui::EndChild();
        if (shown_selection_ != studio.selected && outline.find(studio.selected) != nullptr)
            shown_selection_ = studio.selected;
    }

private:
    /// With all that is attached to it.
    void row(Studio& studio, const Entry& entry, int depth) {
        if (std::ranges::find(drawn_, entry.name) != drawn_.end()) return;
        drawn_.push_back(entry.name);
        ImGui::PushID(entry.name.data(), entry.name.data() + entry.name.size());
        const float indent = px(14) * static_cast<float>(std::min(depth, 6));
        if (studio.renamed == entry.name) {
            rename_field(studio, entry, indent);
        } else {
            label(studio, entry, indent);
        }
        ImGui::PopID();
        for (const Entry& child : studio.outline().entries) {
            if (child.text_of("attach") == entry.name && !child.table->stands_alone) row(studio, child, depth + 1);
        }
    }

    void rename_field(Studio& studio, const Entry& entry, float indent) {
        ImGui::SetCursorPosX(indent + px(22));
        std::string name = entry.name;
        const bool starts = !std::exchange(is_renaming_, true);
        if (text_field("name", name, ImGui::GetContentRegionAvail().x, "", starts)) {
            name = scene::trim(name);
            if (studio.edit("Rename " + entry.name,
                            [&](const auto& text) { return with_name(text, entry.name, name); }))
                studio.selected = name;
        }
        if (ImGui::IsItemActive()) return;
        studio.renamed.clear();
        is_renaming_ = false;
    }

    void label(Studio& studio, const Entry& entry, float indent) {
        const float height = ImGui::GetFrameHeight();
        ImGui::InvisibleButton("row", {std::max(ImGui::GetContentRegionAvail().x, 1.F), height});
        ImGui::SetItemAllowOverlap();
        map_item("node " + entry.name);
        const Box box = Box::of_item();
        const bool is_lit = ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenOverlapped);
        const Box eye{{box.high.x - height - px(2), box.low.y}, box.high};
        const std::vector<Wire> outputs = outputs_of(studio.outline(), entry);
        const bool on_eye = !outputs.empty() && eye.holds(ImGui::GetMousePos());
        if (!on_eye && (ImGui::IsItemClicked(0) || ImGui::IsItemClicked(1))) studio.selected = entry.name;
        if (!on_eye && is_lit && ImGui::IsMouseDoubleClicked(0) && !entry.table->stands_alone)
            studio.renamed = entry.name;
        const bool is_selected = studio.selected == entry.name;
        if (is_selected && shown_selection_ != entry.name && !ImGui::IsItemVisible()) ImGui::SetScrollHereY();
        if (ImGui::BeginPopupContextItem("menu")) {
            node_menu_items(studio, entry);
            ImGui::EndPopup();
        }
        if (is_selected || is_lit)
            ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high, is_selected ? colour::chosen : colour::raised,
                                                      px(4));

        const auto is_wired = [&](const Wire& wire) { return std::ranges::find(wires_, wire) != wires_.end(); };
        const bool is_on =
            outputs.empty() || (std::ranges::any_of(outputs, is_wired) && !is_keyed_off(entry, studio.time()));
        const KindLook look = look_of(entry.kind());
        put_centred({box.low.x + indent + px(14), box.centre().y}, look.icon, is_on ? look.colour : colour::dim);
        put_text({box.low.x + indent + px(30), box.centre().y},
                 entry.table->stands_alone ? label_of(entry.name) : entry.name, is_on ? colour::text : colour::dim,
                 box.size().x - indent - px(56));
        if (outputs.empty() || (is_on && !is_lit && !is_selected)) return;
        ImGui::SetCursorScreenPos(eye.low);
        if (icon_button("eye " + entry.name, is_on ? icon::shown : icon::hidden, is_on ? "Switch off" : "Switch on"))
            switch_node(studio, entry, !is_on);
    }

    /// The wires that it has when it is switched on; none if it has no switch.
    static std::vector<Wire> outputs_of(const Outline& outline, const Entry& entry) {
        if (entry.table->stands_alone) return {};
        if (!entry.is({"emitter", "collider", "force"})) return {{entry.name, picture_node}};
        std::vector<Wire> wires;
        for (const std::string& gas : outline.names_of({"gas", "liquid"})) wires.push_back({entry.name, gas});
        return wires;
    }

    static void switch_node(Studio& studio, const Entry& entry, bool on) {
        if (has_keyed_switch(entry)) studio.preview.set_playing(false);
        studio.edit((on ? "Switch on " : "Switch off ") + entry.name,
                    [&](const std::string& text) { return with_switch(text, entry, on, studio.time()); });
    }

    std::vector<Wire> wires_;
    std::vector<std::string> drawn_;
    std::string shown_selection_;
    bool is_renaming_ = false;
};

}  // namespace

void add_menu_items(Studio& studio) {
    const auto plain = [&](const char* kind) {
        if (menu_item(item_for(kind, label_of(kind)))) studio.add({kind});
    };
    plain("gas");
    plain("liquid");
    if (begin_menu(item_for("volume", "Volume"))) {
        for (const char* shape : scene::built_in_volumes) {
            if (menu_item(item_for("volume", label_of(shape)))) studio.add({"volume", shape});
        }
        if (menu_item({"From a .vdb file…", icon::folder})) add_from_file(studio, "Add a volume", {".vdb"});
        ImGui::EndMenu();
    }
    ImGui::Separator();
    for (const char* kind : {"emitter", "collider", "force", "light"}) plain(kind);
    ImGui::Separator();
    if (menu_item(item_for("model", "Model…"))) add_from_file(studio, "Add a model", {".glb", ".gltf", ".obj"});
    const std::vector<std::string> inputs = studio.outline().names_of({"model", "volume", "row"});
    if (begin_menu(item_for("row", "Row", !inputs.empty()))) {
        for (const std::string& input : inputs) {
            if (menu_item(item_for(studio.outline().at(input).kind(), "Of " + input))) studio.add({"row", input});
        }
        ImGui::EndMenu();
    }
    if (begin_menu(item_for("effect", "Effect"))) {
        static const std::vector<host::BuiltInScene> presets = host::presets();
        for (const host::BuiltInScene& preset : presets) {
            if (menu_item(item_for("effect", preset.name))) studio.add({"effect", preset.name});
        }
        ImGui::EndMenu();
    }
}

void node_menu_items(Studio& studio, const Entry& entry) {
    const bool is_node = !entry.table->stands_alone;
    if (menu_item({"Rename", "", colour::soft, "F2", is_node})) studio.renamed = entry.name;
    if (menu_item({"Duplicate", "", colour::soft, "Ctrl+D", is_node})) studio.duplicate(entry.name);
    if (begin_menu({"Attach to", icon::link, colour::soft, "", entry.can_link("attach")})) {
        attach_menu(studio, entry);
        ImGui::EndMenu();
    }
    if (menu_item({"Delete", icon::remove, colour::soft, "Del", is_node})) studio.remove(entry.name);
}

std::unique_ptr<Panel> make_outliner() {
    return std::make_unique<Outliner>();
}

}  // namespace brasa::studio
