// The widgets that take the keyboard, and the keys that are left for shortcuts.
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <array>
#include <charconv>

#include "ui/widgets.hpp"

namespace brasa::studio {
namespace {

constexpr size_t longest_plain_menu = 20;

/// The one field that is being dragged or typed into.
struct {
    ImGuiID typed = 0;
    bool is_starting = false;
    std::string text;
    int tabbed_in_frame = -1, shown_in_frame = 0;

    double start = 0, dragged = 0;
    bool has_dragged = false;
} state;

/// ImGui's own way to give a field the focus takes frames, in which keys would be lost.
void focus_next_field(const char* id) {
    ImGui::ClearActiveID();
    GImGui->NavActivateInputId = ImGui::GetID(id);
    GImGui->NavActivateFlags = ImGuiActivateFlags_PreferInput;
}

bool is_text_field(ImGuiID id) {
    return id != 0 && id == GImGui->InputTextState.ID;
}

std::string number_text(double value, bool is_whole) {
    return is_whole ? fmt::format("{:.0f}", value) : fmt::format("{:.6g}", value + 0.0);
}

/// A decimal comma counts as a point, and a unit after the number is ignored.
std::optional<double> number_in(std::string text) {
    std::ranges::replace(text, ',', '.');
    text.erase(0, text.find_first_not_of(" +"));
    double number = 0;
    const bool is_read = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc{};
    return is_read && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool has_bar(const NumberStyle& style) {
    return !style.is_whole && style.max - style.min <= 2;
}

std::optional<double> dragged_number(const NumberStyle& style, float width) {
    if (!ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) return std::nullopt;
    state.has_dragged = true;
    const bool is_positive = style.min > 0 && !style.is_whole;
    const double size = is_positive ? state.start : std::max(std::abs(state.start), style.typical);
    double per_pixel = has_bar(style) ? (style.max - style.min) / width : size / px(150);
    if (style.is_whole) per_pixel = std::max(per_pixel, 1.0 / px(12));
    if (ImGui::GetIO().KeyShift) per_pixel /= 10;
    state.dragged = std::clamp(state.dragged + per_pixel * ImGui::GetIO().MouseDelta.x, style.min, style.max);
    const double step = style.is_whole ? 1 : std::pow(10.0, std::floor(std::log10(per_pixel) + 0.3));
    return std::round(state.dragged / step) * step;
}

std::optional<double> typed_number(const std::string& name, float width) {
    const ScopedId scope(name);
    if (std::exchange(state.is_starting, false)) focus_next_field("##typed");
    ImGui::SetNextItemWidth(width);
    ImGui::PushAllowKeyboardFocus(false);
    ImGui::InputText("##typed", &state.text, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopAllowKeyboardFocus();
    map_value("typing", name);
    const bool tabs = ImGui::IsKeyPressed(GLFW_KEY_TAB, false);
    if (ImGui::IsItemActive() && !tabs) return std::nullopt;
    if (tabs) state.tabbed_in_frame = ImGui::GetFrameCount();
    if (ImGui::IsItemActive()) ImGui::ClearActiveID();
    state.typed = 0;
    return state.text == number_text(state.start, false) ? std::nullopt : number_in(state.text);
}

void draw_number(const Box& box, double value, const NumberStyle& style) {
    fill(box, ImGui::IsItemHovered() || ImGui::IsItemActive() ? colour::hover : colour::field);
    const auto share = static_cast<float>((value - style.min) / (style.max - style.min));
    if (has_bar(style) && share > 0.02F)
        fill({box.low, {box.low.x + std::min(share, 1.F) * box.size().x, box.high.y}},
             colour::faded(colour::accent, 56));
    if (style.stripe != 0) fill({box.low + ImVec2(0, px(5)), {box.low.x + px(2), box.high.y - px(5)}}, style.stripe, 0);
    const float margin = px(style.stripe != 0 ? 6 : 8);
    const float unit = width_of(style.unit, Face::small);
    const float room = box.size().x - margin - unit - px(2);
    std::string text = value >= 1e9 && style.unit == "s" ? "never" : number_text(value, style.is_whole);
    for (int digits = 5; digits > 1 && width_of(text) > room; --digits) text = fmt::format("{:.{}g}", value, digits);
    draw_text({box.low.x + margin, box.centre().y}, text, colour::text, Face::plain, room);
    draw_text({box.high.x - px(7) - unit, box.centre().y}, style.unit, colour::dim, Face::small);
}

/// A text field turns each character past U+FFFF, such as an emoji, into U+FFFD. This puts them back in their order.
void restore_astral_characters(std::string& typed, std::string_view original) {
    constexpr std::string_view fallback = "\uFFFD";
    for (size_t i = 0; i < original.size(); ++i) {
        const size_t place = typed.find(fallback);
        if (static_cast<unsigned char>(original[i]) >= 0xf0 && place != std::string::npos)
            typed.replace(place, fallback.size(), original.substr(i, 4));
    }
}

/// Whether the shortcut's key was pressed with exactly its modifiers.
bool is_chord_pressed(std::string_view shortcut) {
    constexpr auto named = std::to_array<std::pair<std::string_view, int>>({{"F2", GLFW_KEY_F2},
                                                                            {"Del", GLFW_KEY_DELETE},
                                                                            {"Home", GLFW_KEY_HOME},
                                                                            {"Space", GLFW_KEY_SPACE},
                                                                            {"Left arrow", GLFW_KEY_LEFT},
                                                                            {"Right arrow", GLFW_KEY_RIGHT},
                                                                            {"Enter", GLFW_KEY_ENTER},
                                                                            {"Escape", GLFW_KEY_ESCAPE},
                                                                            {"Ctrl++", GLFW_KEY_EQUAL}});
    if (shortcut.empty()) return false;
    const auto* found = std::ranges::find(named, shortcut, &std::pair<std::string_view, int>::first);
    const int key = found != named.end() ? found->second : static_cast<unsigned char>(shortcut.back());  // GLFW's code
    const ImGuiIO& io = ImGui::GetIO();
    return io.KeyCtrl == shortcut.starts_with("Ctrl+") && io.KeyShift == shortcut.starts_with("Ctrl+Shift+") &&
           !io.KeyAlt &&
           ImGui::IsKeyPressed(key, /*repeat=*/key == 'Z' || key == GLFW_KEY_LEFT || key == GLFW_KEY_RIGHT);
}

}  // namespace

bool number_field(const std::string& name, double& value, const NumberStyle& style, float width) {
    const ImGuiID id = ImGui::GetID(name.data(), name.data() + name.size());
    const auto start_typing = [&] {
        state = {.typed = id, .is_starting = true, .text = number_text(value, style.is_whole), .start = value};
        state.shown_in_frame = ImGui::GetFrameCount();
    };
    map_value("value " + name, number_text(value, style.is_whole));
    // A field that was hidden during typing comes back as a plain number.
    if (state.typed == id && std::exchange(state.shown_in_frame, ImGui::GetFrameCount()) + 1 < ImGui::GetFrameCount())
        state.typed = 0;
    std::optional<double> changed;
    if (state.typed == id) {
        changed = typed_number(name, width);
    } else {
        const bool is_clicked = area(name, {width, ImGui::GetFrameHeight()});
        if (ImGui::IsItemActivated()) {
            state.start = state.dragged = value;
            state.has_dragged = false;
        }
        if (ImGui::IsItemActive()) changed = dragged_number(style, width);
        if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        draw_number(Box::of_item(), changed.value_or(value), style);
        if ((is_clicked && !state.has_dragged) || state.tabbed_in_frame == ImGui::GetFrameCount()) start_typing();
    }
    if (!changed) return false;
    const double held = std::clamp(style.is_whole ? std::round(*changed) : *changed, style.min, style.max);
    return static_cast<float>(std::exchange(value, held)) != static_cast<float>(held) || style.is_whole;
}

bool text_field(const std::string& name, std::string& text, float width, const char* hint, bool takes_focus) {
    static std::string typed;
    static ImGuiID typed_in = 0;
    static int typed_in_frame = 0;
    const ScopedId scope(name);
    const ImGuiID id = ImGui::GetID("##text");
    if (takes_focus) focus_next_field("##text");
    if (typed_in_frame + 1 < ImGui::GetFrameCount()) typed_in = 0;
    std::string shown = typed_in == id ? typed : text;
    request_glyphs(shown);
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint("##text", hint, &shown, ImGuiInputTextFlags_AutoSelectAll);
    map_item(name);
    if (ImGui::IsItemActive()) {
        map_value("typing", name);
        map_value("typed", shown);
        typed = shown;
        typed_in = id;
        typed_in_frame = ImGui::GetFrameCount();
        return false;
    }
    if (typed_in != id) return false;
    typed_in = 0;
    restore_astral_characters(shown, text);
    return std::exchange(text, shown) != shown;
}

std::optional<size_t> menu_of(std::span<const std::string> options, std::span<const std::string> ticked,
                              bool stays_open) {
    static ImGuiTextFilter search;
    static int shown_since = 0;
    const bool is_long = options.size() > longest_plain_menu;
    bool takes_first = false;
    if (is_long) {
        if (ImGui::IsWindowAppearing()) {
            search.Clear();
            shown_since = ImGui::GetFrameCount();
        }
        if (ImGui::GetFrameCount() == shown_since + 1) focus_next_field("##search");
        ImGui::SetNextItemWidth(std::max(px(190), ImGui::GetContentRegionAvail().x));
        takes_first = ImGui::InputTextWithHint("##search", "Search", search.InputBuf, sizeof search.InputBuf,
                                               ImGuiInputTextFlags_EnterReturnsTrue);
        if (ImGui::IsItemActive()) map_value("typing", "Search");
        request_glyphs(search.InputBuf);
        search.Build();
        ImGui::Spacing();
    }
    std::optional<size_t> picked;
    for (size_t i = 0; i < options.size(); ++i) {
        if (is_long && !search.PassFilter(options[i].c_str())) continue;
        ImGui::PushID(static_cast<int>(i));
        const bool is_clicked = menu_item(
            {.label = options[i], .icon = tick(std::ranges::count(ticked, options[i]) > 0), .stays_open = stays_open});
        if (is_clicked || (takes_first && (!picked || options[i] == search.InputBuf))) picked = i;
        ImGui::PopID();
    }
    if (picked && takes_first) ImGui::CloseCurrentPopup();
    return picked;
}

bool is_pressed(std::string_view shortcut) {
    return !is_text_field(GImGui->ActiveId) && !is_text_field(GImGui->ActiveIdPreviousFrame) &&
           is_chord_pressed(shortcut);
}

bool is_shortcut(std::string_view shortcut) {
    return !is_popup_open() && is_pressed(shortcut);
}

bool is_popup_open() {
    return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
}

bool leave_field() {
    const bool leaves = is_text_field(GImGui->ActiveId);
    if (leaves) ImGui::ClearActiveID();
    return leaves;
}

bool leaves_field_for(std::string_view shortcut) {
    return is_chord_pressed(shortcut) && leave_field();
}

void close_menu_on_escape() {
    const ImVector<ImGuiPopupData>& open = GImGui->OpenPopupStack;
    const auto is_menu = [](const ImGuiWindow* window) {
        return window != nullptr && (window->Flags & ImGuiWindowFlags_Modal) == 0;
    };
    // Closes all menus at once, since the mouse would open a submenu again.
    int kept = open.Size;
    while (kept > 0 && is_menu(open[kept - 1].Window)) --kept;
    if (kept < open.Size && ImGui::IsKeyPressed(GLFW_KEY_ESCAPE, false)) ImGui::ClosePopupToLevel(kept, true);
}

}  // namespace brasa::studio
