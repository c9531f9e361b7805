// The studio's controls. Unlike ImGui's own, they show any text as it is, "##" included.
#pragma once

#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/vec2.hpp>
#include <optional>
#include <span>

#include "platform/textures.hpp"
#include "platform/window.hpp"
#include "ui/theme.hpp"
#include "ui/widget_map.hpp"

namespace brasa::studio {

inline ImVec2 to_imgui(glm::vec2 point) {
    return {point.x, point.y};
}

inline ImVec2 size_of(const formats::Image8& image) {
    return to_imgui({image.width, image.height});
}

inline ImVec2 size_of(const Picture& picture) {
    return to_imgui(picture.size);
}

struct Box {
    ImVec2 low, high;

    /// What is left of the present window.
    static Box remaining() { return at(ImGui::GetCursorScreenPos(), ImGui::GetContentRegionAvail()); }
    static Box at(ImVec2 corner, ImVec2 size) { return {corner, corner + size}; }
    static Box around(ImVec2 centre, ImVec2 half) { return {centre - half, centre + half}; }
    static Box of_item() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

    [[nodiscard]] ImVec2 size() const { return high - low; }
    [[nodiscard]] ImVec2 centre() const { return (low + high) * 0.5F; }
    [[nodiscard]] Box inset(float margin) const { return around(centre(), size() / 2 - ImVec2(margin, margin)); }
    [[nodiscard]] bool has_mouse() const { return ImRect(low, high).Contains(ImGui::GetMousePos()); }

    /// The point on its middle line that is `x` unscaled pixels from its left edge.
    [[nodiscard]] ImVec2 left(float x) const { return {low.x + px(x), centre().y}; }

    /// The largest centred box of that aspect ratio. With `whole`, it enlarges only by a whole factor.
    [[nodiscard]] Box fitted(ImVec2 shape, bool whole = false) const;
};

/// Pushes an ImGui ID until the end of the block.
struct ScopedId {
    explicit ScopedId(std::string_view id) { ImGui::PushID(id.data(), id.data() + id.size()); }
    ~ScopedId() { ImGui::PopID(); }
};

/// "1 frame", "2 frames".
std::string frame_count(int frames);

// ---- Drawing ----

inline ImDrawList& draw_list() {
    return *ImGui::GetWindowDrawList();
}

float width_of(std::string_view text, Face face = Face::plain);

/// `start` is the middle of the text's left edge. It ends in an ellipsis if it is too long.
void draw_text(ImVec2 start, std::string_view text, ImU32 colour = colour::text, Face face = Face::plain,
               float room = FLT_MAX);
void draw_centred(ImVec2 centre, std::string_view text, ImU32 colour = colour::text, Face face = Face::plain);
void draw_diamond(ImVec2 centre, float radius, ImU32 colour, bool is_filled);
void fill(const Box& box, ImU32 colour, float rounding = px(4));
void stroke(const Box& box, ImU32 colour, float rounding = 0, float thickness = 1);
void draw_image(const Box& box, ImTextureID image, const Box& part = {{0, 0}, {1, 1}});
void draw_checkers(const Box& box);
void draw_progress(const Box& box, double share);

/// A message in the middle of an area that has nothing else to show, with a progress bar if `share` is given.
void draw_placeholder(const Box& box, std::string_view text, std::optional<double> share = {});

/// A paragraph in the flow of the window.
void paragraph(std::string_view text, ImU32 colour = colour::text, Face face = Face::plain);

/// A word or two on a line of controls.
void caption(std::string_view text, ImU32 colour = colour::soft, Face face = Face::plain);

/// Shows once the mouse has rested on the latest item. Lines after the first are smaller.
void tooltip(std::string_view text);

// ---- Controls. `name` is what the widget map calls one. ----

/// A button that draws nothing. Without a size, it is a row as wide as the window.
bool area(const std::string& name, ImVec2 size = {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()},
          ImGuiButtonFlags flags = 0);

bool button(const std::string& label, bool is_main = false, const std::string& name = {});
float button_width(std::string_view label);
bool icon_button(const std::string& name, const char* symbol, std::string_view tip, bool is_on = false,
                 std::string_view shortcut = {});
bool tab(const std::string& label, bool is_chosen, const char* group = "tab ");
bool toggle(const std::string& name, bool& value);

struct MenuItem {
    std::string label;
    Icon icon;
    bool is_enabled = true;
    const char* shortcut = "";
    bool stays_open = false;
};

inline Icon tick(bool is_ticked) {
    return {is_ticked ? icon::done : "", colour::accent};
}

bool menu_item(const MenuItem& item);
void submenu(const MenuItem& item, const std::function<void()>& items);

/// Opens if `opens` is true, and calls `contents` in each frame in which it is open.
void popup(const char* id, bool opens, const std::function<void()>& contents);

/// A button with a popup under it. A width of 0 fits the contents.
void popup_button(const std::string& label, const std::string& name, float width,
                  const std::function<void()>& contents);

/// An item for each option, under a search field if there are many. Returns the index of what was picked.
std::optional<size_t> menu_of(std::span<const std::string> options, std::span<const std::string> ticked,
                              bool stays_open);

inline std::optional<size_t> menu_of(std::span<const std::string> options, std::string_view ticked) {
    return menu_of(options, std::array{std::string(ticked)}, /*stays_open=*/false);
}

/// The same, behind a button that shows the present one.
std::optional<size_t> choice(const std::string& name, std::string_view shown, std::span<const std::string> options,
                             float width);

/// The same, where several may be ticked. The menu stays open.
std::optional<size_t> choices(const std::string& name, std::string_view shown, std::span<const std::string> options,
                              std::span<const std::string> ticked, float width);

/// As choice(), for an enum or an index into `options`. Returns whether one was picked.
template <typename Index>
bool enum_field(const std::string& name, Index& value, const std::vector<std::string>& options, float width) {
    const std::optional<size_t> picked = choice(name, options.at(static_cast<size_t>(value)), options, width);
    if (picked) value = static_cast<Index>(*picked);
    return picked.has_value();
}

struct NumberStyle {
    double min = -1e30, max = 1e30;
    double typical = 1;  ///< how far a drag goes when the value is near 0
    bool is_whole = false;
    std::string_view unit;
    ImU32 stripe = 0;
};

/// The user drags it sideways, or clicks and types. A typed value is applied when the field loses the focus.
bool number_field(const std::string& name, double& value, const NumberStyle& style, float width);

/// Returns true when it loses the focus with a changed text. With `takes_focus`, typing starts at once.
bool text_field(const std::string& name, std::string& text, float width, const char* hint = "",
                bool takes_focus = false);

/// Starts a row of a form with its label, and returns the width that is left for its control.
float form_row(std::string_view label, std::string_view help = {});

// ---- Keys. A shortcut is named as the menus show it: "W", "Del", "Ctrl+Shift+Z". ----

/// False while text is being typed.
bool is_pressed(std::string_view shortcut);

/// The same, but also false while a menu or a dialog is open.
bool is_shortcut(std::string_view shortcut);
bool is_popup_open();

/// Ends any typing, and returns whether it did. The typed text is then applied.
bool leave_field();

/// The same, if that shortcut is pressed.
bool leaves_field_for(std::string_view shortcut);

/// Escape closes the topmost menu. Call it after all that might take that key.
void close_menu_on_escape();

}  // namespace brasa::studio
