// The menus with their shortcuts, and the title and buttons beside them.
#include "ui/clipboard.hpp"
#include "ui/panels.hpp"
#include "ui/session.hpp"

namespace brasa::studio {
namespace {

bool list_keys() {
    constexpr auto keys = std::to_array<std::pair<const char*, const char*>>(
        {{"Drag", "Orbit the view"},
         {"Right drag, or Shift drag", "Pan"},
         {"Wheel", "Zoom"},
         {"Click", "Select. Click again for what lies behind"},
         {"W, E, R", "Move, turn, scale. Hold Ctrl to snap"},
         {"F", "Look at the selection"},
         {"0", "Back to the scene's camera"},
         {"1 to 6", "The views"},
         {"Space, Left, Right, Home", "Play or pause, step, restart"},
         {"Drag a number", "Change it. Hold Shift for fine steps"},
         {"Click a number", "Type it. Tab goes on to the next"},
         {"Right click", "The menu of a node or of keyframes; on a diamond, waves and noise"},
         {"Shift click, Shift drag", "Select several keyframes"},
         {"Double click a track", "Add a keyframe"}});
    for (const auto& [key, meaning] : keys) {
        paragraph(key);
        ImGui::SameLine(px(215));
        paragraph(meaning, colour::soft);
    }
    return dialog_buttons({"Close"}).has_value();
}

class MenuBar final : public Panel {
public:
    MenuBar(Editor& editor, Preview& preview, Session& session, Dialogs& dialogs, Action show_export)
        : editor_(editor), preview_(preview), session_(session), dialogs_(dialogs), export_(std::move(show_export)) {}

    void draw() override {
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(10)});
        const Box bar{{0, 0}, {ImGui::GetIO().DisplaySize.x, ImGui::GetFrameHeight()}};
        ImGui::BeginMenuBar();
        menus();
        ImGui::EndMenuBar();
        ImGui::PopStyleVar();
        if (editor_.document) title_and_buttons(*editor_.document, bar);
    }

private:
    struct Command {
        std::string_view menu;
        std::string label;  ///< empty for a separator
        const char* shortcut = "";
        bool is_enabled = false;
        Action run;
        bool is_ticked = false;
    };

    std::vector<Command> commands() {
        std::optional<Document>& document = editor_.document;
        Selection& selection = editor_.selection;
        const bool is_open = document.has_value();
        const std::string undone = is_open ? document->undone_next() : "",
                          redone = is_open ? document->redone_next() : "";
        const bool has_node = is_open && editor_.selected() != nullptr && !editor_.selected()->table->stands_alone;
        const bool has_keys = selection.hovered_key || !selection.keys.empty();
        const auto quality = [this](const char* label, Quality to) {
            return Command{
                "View", label, "", true, [=, this] { preview_.set_quality(to); }, preview_.status().quality == to};
        };
        std::vector<Command> all{
            {"File", "Start page", "Ctrl+W", is_open, [&] { session_.close(); }},
            {"File", "New", "Ctrl+N", true, [&] { session_.start_empty(); }},
            {"File", "Open…", "Ctrl+O", true, [&] { session_.ask_to_open(); }},
            {"File"},
            {"File", "Save", "Ctrl+S", is_open, [&] { session_.save(false); }},
            {"File", "Save as…", "Ctrl+Shift+S", is_open, [&] { session_.save(true); }},
            {"File", "Export…", "Ctrl+E", is_open, export_},
            {"File"},
            {"File", "Quit", "Ctrl+Q", true, [&] { session_.quit(); }},
            {"Edit", label_with("Undo", undone), "Ctrl+Z", !undone.empty(), [&] { document->undo(); }},
            {"Edit", label_with("Redo", redone), "Ctrl+Shift+Z", !redone.empty(), [&] { document->redo(); }},
            {"", "Redo", "Ctrl+Y", !redone.empty(), [&] { document->redo(); }},
            {"Edit"},
            {"Edit", "Copy", "Ctrl+C", is_open && (has_keys || has_node), [&] { clipboard_.copy(editor_); }},
            {"Edit", "Paste", "Ctrl+V", is_open, [&] { clipboard_.paste(editor_, preview_.status().frame); }},
            {"Edit", "Rename", "F2", has_node, [&] { selection.renamed = selection.node; }},
            {"Edit", "Duplicate", "Ctrl+D", has_node, [&] { editor_.duplicate(selection.node); }},
            {"Edit", has_keys ? "Delete keyframes" : "Delete", "Del", is_open && (has_keys || has_node),
             [&, has_keys] { has_keys ? editor_.remove_keys() : editor_.remove(selection.node); }},
            {"View", "Larger interface", "Ctrl++", true, [] { set_zoom(zoom() + 0.125F); }},
            {"View", "Smaller interface", "Ctrl+-", true, [] { set_zoom(zoom() - 0.125F); }},
            {"View", "Usual size", "Ctrl+0", true, [] { set_zoom(1); }},
            {"View"},
            quality("Draft preview", Quality::draft),
            quality("Medium preview", Quality::medium),
            quality("Full preview", Quality::full),
            {"Help", "Mouse and keys", "", true, [&] {
                 dialogs_.open({"Mouse and keys", 660, 450}, list_keys);
             }}};
        if (!session_.recent_files().empty()) all.push_back({"File"});
        for (const std::filesystem::path& file : session_.recent_files()) {
            const std::filesystem::path name = file.parent_path().filename() / file.filename();
            all.push_back({"File", name.string(), "", true, [this, file] { session_.open_when_safe(file); }});
        }
        return all;
    }

    static std::string label_with(const std::string& verb, const std::string& action) {
        return action.empty() ? verb : verb + ": " + action;
    }

    void menus() {
        const std::vector<Command> all = commands();
        Action chosen = std::exchange(deferred_, {});
        for (const Command& command : all) {
            if (!command.is_enabled || is_popup_open() || ImGui::IsAnyMouseDown()) continue;
            if (is_pressed(command.shortcut)) chosen = command.run;
            if (command.menu == "File" && leaves_field_for(command.shortcut)) deferred_ = command.run;
        }
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(12), px(6)});
        for (const char* name : {"File", "Edit", "View", "Help"}) {
            map_point(name, ImGui::GetCursorScreenPos() + ImVec2(px(16), px(14)));
            if (!ImGui::BeginMenu(name)) continue;
            for (const auto& [menu, label, shortcut, is_enabled, run, is_ticked] : all) {
                if (menu != name) continue;
                if (label.empty())
                    ImGui::Separator();
                else if (menu_item({label, tick(is_ticked), is_enabled, shortcut}))
                    chosen = run;
            }
            ImGui::EndMenu();
        }
        ImGui::PopStyleVar();
        if (chosen) chosen();
    }

    void title_and_buttons(Document& document, const Box& bar) {
        const std::string title = document.title() + (document.has_unsaved_changes() ? "  •" : "");
        const float room = bar.size().x - px(560), width = std::min(width_of(title, Face::bold), room);
        draw_text(bar.centre() - ImVec2(width / 2, 0), title, colour::soft, Face::bold, room);
        const float buttons = button_width("Save") + button_width("Export") + 2 * ImGui::GetFrameHeight() + px(32);
        ImGui::SetCursorScreenPos({bar.high.x - buttons, bar.centre().y - ImGui::GetFrameHeight() / 2});
        for (const bool undoes : {true, false}) {
            const std::string action = undoes ? document.undone_next() : document.redone_next();
            ImGui::BeginDisabled(action.empty());
            const char* name = undoes ? "Undo" : "Redo";
            if (icon_button(name, undoes ? icon::undo : icon::redo, label_with(name, action)))
                undoes ? document.undo() : document.redo();
            ImGui::EndDisabled();
            ImGui::SameLine();
        }
        if (button("Save", false, "bar Save")) session_.save(false);
        ImGui::SameLine();
        if (button("Export", true, "bar Export")) export_();
    }

    Editor& editor_;
    Preview& preview_;
    Session& session_;
    Dialogs& dialogs_;
    Clipboard clipboard_;
    Action export_;
    Action deferred_;  ///< its shortcut ended some typing, so it waits a frame for that to reach the scene
};

}  // namespace

std::unique_ptr<Panel> make_menu_bar(Editor& editor, Preview& preview, Session& session, Dialogs& dialogs,
                                     Action show_export) {
    return std::make_unique<MenuBar>(editor, preview, session, dialogs, std::move(show_export));
}

}  // namespace brasa::studio
