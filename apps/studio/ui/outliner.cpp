// The list of nodes, and the menus that add and change them.
#include "host/catalogue.hpp"
#include "model/sections.hpp"
#include "model/wires.hpp"
#include "scene/text.hpp"
#include "ui/panels.hpp"
#include "ui/session.hpp"

namespace brasa::studio {
namespace {

void attach_menu(Editor& editor, const Entry& entry) {
    if (entry.gives("attach") && menu_item({"Nothing", {icon::close}})) editor.attach(entry.name, "");
    for (const Entry& parent : editor.outline().entries) {
        if (!why_not_attach(editor.outline(), entry.name, parent.name).empty()) continue;
        const scene::Node* node = parent.is({"model"}) ? find_node(editor.scene().get(), parent) : nullptr;
        const MenuItem item = {parent.name, icon_of(parent.kind())};
        if (node == nullptr || !node->geometry.model) {
            if (menu_item(item)) editor.attach(entry.name, parent.name);
            continue;
        }
        ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, px(480)});
        submenu(item, [&] {
            if (menu_item({"Its origin", icon_of("model")})) editor.attach(entry.name, parent.name);
            const std::vector<std::string> bones = node->geometry.model->bones();
            if (const auto bone = menu_of(bones, entry.text_of("bone")))
                editor.attach(entry.name, parent.name, bones[*bone]);
        });
    }
}

class Outliner final : public Panel {
public:
    Outliner(Editor& editor, Action add_menu) : editor_(editor), add_menu_(std::move(add_menu)) {}

    void draw() override {
        const Box all = Box::remaining();
        draw_text({all.low.x + px(4), all.low.y + ImGui::GetFrameHeight() / 2}, "Nodes", colour::soft, Face::bold);
        const std::string label = std::string(icon::add) + "  Add";
        ImGui::SetCursorScreenPos({all.high.x - button_width(label), all.low.y});
        popup_button(label, "+", 0, add_menu_);
        ImGui::SetCursorScreenPos({all.low.x, all.low.y + px(34)});
        ImGui::BeginChild("nodes");
        const Outline& outline = editor_.outline();
        wires_ = wires_of(outline);
        drawn_.clear();
        for (const Entry& entry : outline.entries) {
            if (entry.table->stands_alone) row(entry, 0);
        }
        ImGui::Spacing();
        ImGui::Separator();
        for (const bool roots : {true, false}) {  // a faulty scene may have a cycle of attachments
            for (const Entry& entry : outline.entries) {
                if (!roots || outline.find(entry.text_of("attach")) == nullptr) row(entry, 0);
            }
        }
        if (std::ranges::all_of(outline.entries, [](const Entry& entry) { return entry.table->stands_alone; }))
            paragraph("Nothing here yet. Add a gas, a liquid or a volume.", colour::dim);
        ImGui::EndChild();
        if (shown_selection_ != editor_.selection.node && outline.find(editor_.selection.node) != nullptr)
            shown_selection_ = editor_.selection.node;
    }

private:
    /// Draws a node, and under it the nodes that are attached to it.
    void row(const Entry& entry, int depth) {
        if (contains(drawn_, entry.name)) return;
        drawn_.push_back(entry.name);
        const float indent = px(14) * static_cast<float>(std::min(depth, 6));
        if (editor_.selection.renamed == entry.name) {
            rename_field(entry, indent);
        } else {
            label(entry, indent);
        }
        for (const Entry& child : editor_.outline().entries) {
            if (child.text_of("attach") == entry.name && !child.table->stands_alone) row(child, depth + 1);
        }
    }

    void rename_field(const Entry& entry, float indent) {
        ImGui::SetCursorPosX(indent + px(22));
        std::string name = entry.name;
        const bool starts = !std::exchange(is_renaming_, true);
        if (text_field("name", name, ImGui::GetContentRegionAvail().x, "", starts)) {
            name = scene::trim(name);
            if (editor_.edit("Rename " + entry.name, with_name, entry.name, name)) editor_.selection.node = name;
        }
        if (ImGui::IsItemActive()) return;
        editor_.selection.renamed.clear();
        is_renaming_ = false;
    }

    void label(const Entry& entry, float indent) {
        const ScopedId id(entry.name);
        area("node " + entry.name);
        ImGui::SetItemAllowOverlap();
        const Box box = Box::of_item();
        const bool is_lit = ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenOverlapped);
        const Box eye{{box.high.x - box.size().y - px(2), box.low.y}, box.high};
        const std::vector<Wire> outputs = outputs_of(editor_.outline(), entry);
        const bool on_eye = !outputs.empty() && eye.has_mouse();
        if (!on_eye && (ImGui::IsItemClicked(0) || ImGui::IsItemClicked(1))) editor_.selection.node = entry.name;
        if (!on_eye && is_lit && ImGui::IsMouseDoubleClicked(0) && !entry.table->stands_alone)
            editor_.selection.renamed = entry.name;
        const bool is_selected = editor_.selection.node == entry.name;
        if (is_selected && shown_selection_ != entry.name && !ImGui::IsItemVisible()) ImGui::SetScrollHereY();
        ImGui::OpenPopupOnItemClick("menu");
        popup("menu", false, [&] { node_menu_items(editor_, entry); });
        if (is_selected || is_lit) fill(box, is_selected ? colour::selected : colour::raised);

        const auto is_wired = [&](const Wire& wire) { return contains(wires_, wire); };
        const bool is_on =
            outputs.empty() || (std::ranges::any_of(outputs, is_wired) && !is_keyed_off(entry, editor_.time()));
        const Icon symbol = icon_of(entry.kind());
        draw_centred({box.low.x + indent + px(14), box.centre().y}, symbol.glyph, is_on ? symbol.colour : colour::dim);
        draw_text({box.low.x + indent + px(30), box.centre().y}, label_of(entry), is_on ? colour::text : colour::dim,
                  Face::plain, box.size().x - indent - px(56));
        if (outputs.empty() || (is_on && !is_lit && !is_selected)) return;
        ImGui::SetCursorScreenPos(eye.low);
        if (icon_button("eye " + entry.name, is_on ? icon::shown : icon::hidden, is_on ? "Switch off" : "Switch on"))
            switch_node(entry, !is_on);
    }

    /// The wires that it has when it is switched on; none if it has no switch.
    static std::vector<Wire> outputs_of(const Outline& outline, const Entry& entry) {
        if (entry.table->stands_alone) return {};
        if (!entry.is({"emitter", "collider", "force"})) return {{entry.name, picture_node}};
        std::vector<Wire> wires;
        for (const std::string& gas : outline.names_of({"gas", "liquid"})) wires.push_back({entry.name, gas});
        return wires;
    }

    void switch_node(const Entry& entry, bool on) {
        if (has_keyed_switch(entry)) editor_.pause();
        editor_.edit((on ? "Switch on " : "Switch off ") + entry.name, with_switch, entry, on, editor_.time());
    }

    Editor& editor_;
    Action add_menu_;
    std::vector<Wire> wires_;
    std::vector<std::string> drawn_;
    std::string shown_selection_;
    bool is_renaming_ = false;
};

}  // namespace

void add_menu_items(const Outline& outline, Session& session) {
    const auto item = [&](const std::string& label, const NewNode& node) {
        if (menu_item({label, icon_of(node.kind)})) session.add(node);
    };
    for (const char* kind : {"gas", "liquid"}) item(label_of(kind), {kind});
    submenu({"Volume", icon_of("volume")}, [&] {
        for (const char* shape : scene::built_in_volumes) item(label_of(shape), {"volume", shape});
        if (menu_item({"From a .vdb file…", {icon::folder}})) session.ask_to_add("Add a volume", volume_extensions);
    });
    ImGui::Separator();
    for (const char* kind : {"emitter", "collider", "force", "light"}) item(label_of(kind), {kind});
    submenu({"Particles", icon_of("particles")}, [&] {
        item("Sparks", {"particles"});
        for (const std::string& gas : outline.names_of({"gas"})) item("Embers from " + gas, {"particles", gas});
    });
    ImGui::Separator();
    if (menu_item({"Model…", icon_of("model")})) session.ask_to_add("Add a model", model_extensions);
    const std::vector<std::string> inputs = outline.names_of({"model", "volume", "row"});
    submenu({"Row", icon_of("row"), !inputs.empty()}, [&] {
        for (const std::string& input : inputs) {
            if (menu_item({"Of " + input, icon_of(outline.at(input).kind())})) session.add({"row", input});
        }
    });
    submenu({"Effect", icon_of("effect")}, [&] {
        static const std::vector<host::BuiltInScene> presets = host::presets();
        for (const host::BuiltInScene& preset : presets) item(preset.name, {"effect", preset.name});
    });
}

void node_menu_items(Editor& editor, const Entry& entry) {
    const bool is_node = !entry.table->stands_alone;
    if (menu_item({"Rename", {}, is_node, "F2"})) editor.selection.renamed = entry.name;
    if (menu_item({"Duplicate", {}, is_node, "Ctrl+D"})) editor.duplicate(entry.name);
    submenu({"Attach to", {icon::link}, entry.can_link("attach")}, [&] { attach_menu(editor, entry); });
    if (menu_item({"Delete", {icon::remove}, is_node, "Del"})) editor.remove(entry.name);
}

std::unique_ptr<Panel> make_outliner(Editor& editor, Action add_menu) {
    return std::make_unique<Outliner>(editor, std::move(add_menu));
}

}  // namespace brasa::studio
