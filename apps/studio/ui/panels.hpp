// The parts of the window. Each is given only what it reads and changes, and draws into the current ImGui window.
#pragma once

#include "ui/editor.hpp"
#include "ui/widgets.hpp"

namespace brasa::studio {

class Dialogs;
class Session;
struct ExportPlan;
struct Exports;
enum class ExportKind : uint8_t;

/// A part that keeps state between frames. The others are plain functions.
class Panel {
public:
    virtual ~Panel() = default;
    virtual void draw() = 0;

    /// Called on a view in each frame in which it is not drawn.
    virtual void on_hidden() {}
};

using Action = std::function<void()>;

std::unique_ptr<Panel> make_menu_bar(Editor& editor, Preview& preview, Session& session, Dialogs& dialogs,
                                     Action show_export);
std::unique_ptr<Panel> make_outliner(Editor& editor, Action add_menu);
std::unique_ptr<Panel> make_timeline(Editor& editor, Preview& preview, Action make_room_for_curve);
void draw_start_page(Session& session);
void draw_inspector(Editor& editor, Dialogs& dialogs);
void draw_status_bar(const std::optional<Document>& document, const PreviewStatus& status, Exports& exports,
                     const Box& bar);
void draw_banners(Editor& editor, const PreviewStatus& status, Notices& notices, const Box& view);
void open_export_dialog(Dialogs& dialogs, Editor& editor, const PreviewStatus& status, Exports& exports,
                        ExportKind kind);

std::unique_ptr<Panel> make_scene_view(Editor& editor, const PreviewStatus& status, Viewport& viewport);
std::unique_ptr<Panel> make_sprite_view(Editor& editor, Preview& preview, Exports& exports, Action show_export);
std::unique_ptr<Panel> make_flipbook_view(Editor& editor, Preview& preview, Exports& exports, Action show_export);
std::unique_ptr<Panel> make_graph_view(Editor& editor, const PreviewStatus& status, Viewport& viewport,
                                       Action add_menu);
void draw_picture_view(Editor& editor, const PreviewStatus& status, Framing& framing, const Action& show_export);
void draw_slice_view(Editor& editor, const PreviewStatus& status, Framing& framing, SliceChoice& plane);

// ---- Pieces that several panels show ----

void add_menu_items(const Outline& outline, Session& session);
void node_menu_items(Editor& editor, const Entry& entry);
void setting_row(Editor& editor, const Setting& setting);
void ramp_editor(Editor& editor, const Setting& setting, float width);
void flipbook_rows(Editor& editor);
void bake_rows(Editor& editor, ExportPlan& plan);

/// The control that suits the setting's type.
bool value_field(const std::string& name, const Setting& setting, Triple& value, float width);

/// A swatch that opens a picker. The colour is linear.
bool colour_field(const std::string& name, Triple& value, float width);

/// Begins a row of the inspector, and returns the width for its control. reset_button() ends the row.
float inspector_label(std::string_view label, std::string_view unit, bool is_written, std::string_view help);
void reset_button(Editor& editor, const scene::KeyPath& path, bool is_written, std::string_view tip);

/// Begins a view's toolbar, and returns the area under it.
Box begin_view_tools();

/// Shows the preview's progress or warning in a view's corner, or in its middle until there is a picture.
void draw_preview_state(const Editor& editor, const PreviewStatus& status, const Box& box);

}  // namespace brasa::studio
