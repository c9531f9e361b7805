// The studio's controls. Unlike ImGui's own, they show any text as it is, "##" included.
#pragma once

#include <cfloat>
#include <optional>
#include <span>
#include <string>

#include "ui/theme.hpp"
#include "ui/widget_map.hpp"

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
    return {a.x + b.x, a.y + b.y};
}

inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
    return {a.x - b.x, a.y - b.y};
}

inline ImVec2 operator*(ImVec2 a, float factor) {
    return {a.x * factor, a.y * factor};
}

namespace brasa::studio {

struct Box {
    ImVec2 low, high;

    /// What is left of the present window.
    static Box remaining();
    static Box of_item() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

    [[nodiscard]] ImVec2 size() const { return high - low; }
    [[nodiscard]] ImVec2 centre() const { return (low + high) * 0.5F; }
    [[nodiscard]] Box inset(float margin) const {
        return {low + ImVec2(margin, margin), high - ImVec2(margin, margin)};
    }
    [[nodiscard]] bool holds(ImVec2 point) const;

    /// The largest box of that shape in its middle. With `whole`, an enlargement is by a whole number.
    [[nodiscard]] Box fitted(ImVec2 shape, bool whole = false) const;
};

// ---- Drawing ----

float width_of(std::string_view text, Face face = Face::plain);

/// From the middle of its left edge. It ends in an ellipsis if it is too long.
void put_text(ImVec2 start, std::string_view text, ImU32 colour = colour::text, float room = FLT_MAX,
              Face face = Face::plain);
void put_centred(ImVec2 centre, std::string_view text, ImU32 colour = colour::text, Face face = Face::plain);
void put_diamond(ImVec2 centre, float radius, ImU32 colour, bool is_filled);
void fill(const Box& box, ImU32 colour);
void put_checkers(const Box& box);
void put_progress(const Box& box, double share);

/// A paragraph in the flow of the window.
void paragraph(std::string_view text, ImU32 colour = colour::text, Face face = Face::plain);

/// A word or two on a line of controls.
void caption(std::string_view text, ImU32 colour = colour::soft, Face face = Face::plain);

/// Whether the mouse has rested on the latest item.
bool is_pointed_at();
void tooltip(std::string_view text);

// ---- Controls. `name` is what the widget map calls one. ----

/// A button that draws nothing.
bool area(const std::string& name, ImVec2 size);

bool button(const std::string& label, bool is_main = false, const std::string& name = {});
float button_width(std::string_view label);
bool icon_button(const std::string& name, const char* symbol, std::string_view tip, bool is_on = false);
bool tab(const std::string& label, bool is_chosen, const char* group = "tab ");
bool toggle(const std::string& name, bool& value);

struct MenuItem {
    std::string label;
    const char* symbol = "";
    ImU32 symbol_colour = colour::soft;
    const char* shortcut = "";
    bool is_enabled = true;
};

bool menu_item(const MenuItem& item);
bool begin_menu(const MenuItem& item);

/// An item for each option, under a search field if there are many. Returns the index of what was picked.
std::optional<size_t> menu_of(std::span<const std::string> options, std::string_view ticked);

/// The same, behind a button that shows the present one.
std::optional<size_t> choice(const std::string& name, std::string_view shown, std::span<const std::string> options,
                             float width);

struct NumberStyle {
    double min = -1e30, max = 1e30;
    double typical = 1;  ///< how far a drag goes when the value is near 0
    bool is_whole = false;
    std::string_view unit;
    ImU32 stripe = 0;
};

/// Dragged sideways, or clicked and typed into. What is typed counts once the field is left.
bool number_field(const std::string& name, double& value, const NumberStyle& style, float width);

/// Returns true when it is left with another text. With `takes_focus`, typing starts at once.
bool text_field(const std::string& name, std::string& text, float width, const char* hint = "",
                bool takes_focus = false);

/// Starts a row of a form with its label, and returns the width that is left for its control.
float form_row(std::string_view label, std::string_view help = {});

// ---- Keys ----

constexpr int key_f2 = 291;  ///< GLFW's. Letters, digits and punctuation are their ASCII, in upper case

enum class Modifiers : uint8_t { none, control, control_shift };

/// Never while text is being typed.
bool is_pressed(int key, Modifiers modifiers = Modifiers::none);
bool is_editing_key_pressed(ImGuiKey key);

/// Ends any typing, and returns whether it did. The field's text then counts.
bool leave_field();

/// The same, if Ctrl and that key are pressed.
bool leaves_field_for(int key);

/// Escape closes the topmost menu. Call it after all that might take that key.
void close_menu_on_escape();

}  // namespace brasa::studio
