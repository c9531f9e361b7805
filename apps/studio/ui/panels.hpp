// The parts of the window. Each draws into the present ImGui window, and keeps only its own state.
#pragma once

#include "ui/studio.hpp"
#include "ui/widgets.hpp"

namespace brasa::flipbook {
struct Options;
}

namespace brasa::studio {

class Panel {
public:
    Panel() = default;
    virtual ~Panel() = default;
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;

    virtual void draw(Studio& studio) = 0;

    /// Called in each frame in which a view is out of sight.
    virtual void rest() {}
};

/// The whole window, with all the others in it.
std::unique_ptr<Panel> make_shell();

std::unique_ptr<Panel> make_start_page();
std::unique_ptr<Panel> make_outliner();
std::unique_ptr<Panel> make_inspector();
std::unique_ptr<Panel> make_timeline();

std::unique_ptr<Panel> make_scene_view();
std::unique_ptr<Panel> make_picture_view();
std::unique_ptr<Panel> make_slice_view();
std::unique_ptr<Panel> make_sprite_view();
std::unique_ptr<Panel> make_flipbook_view();
std::unique_ptr<Panel> make_graph_view();

/// Whichever question is open, over everything else.
std::unique_ptr<Panel> make_dialogs();
std::unique_ptr<Panel> make_file_dialog();
std::unique_ptr<Panel> make_export_dialog();

// ---- Pieces that several of them show ----

void add_menu_items(Studio& studio);
void node_menu_items(Studio& studio, const Entry& entry);
void setting_row(Studio& studio, const Setting& setting);
void link_row(Studio& studio, const Entry& entry, const scene::LinkKey& link);
void ramp_editor(Studio& studio, const Setting& setting, float width);
void flipbook_rows(Studio& studio);
void show_export(Studio& studio, Product product);

/// A picker in a popup, for a linear colour.
bool colour_field(const std::string& name, Triple& value, float width);

/// Begins a row of the inspector, and returns the width for its control. It ends with reset_button().
float inspector_label(std::string_view label, std::string_view unit, bool is_written, std::string_view help);
void reset_button(Studio& studio, const scene::KeyPath& path, bool is_written, std::string_view tip);

/// A line of buttons at a dialog's right. Returns the index of the one that is pressed. The last is the main one, and
/// Escape presses the one before it.
std::optional<size_t> dialog_buttons(std::initializer_list<const char*> labels, bool can_confirm = true);

/// Begins a view's line of tools, and returns the room under it.
Box begin_view_tools();

/// For a view that has nothing to show yet.
void put_placeholder(const Box& box, std::string_view text, std::optional<double> share = {});

/// Catching up, a warning, or a hint, in a view's corner.
void put_preview_state(const Studio& studio, const Box& box);

}  // namespace brasa::studio
