#include "ui/widgets.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

namespace brasa::studio {
namespace {

constexpr size_t longest_plain_menu = 20;

ImDrawList& ink() {
    return *ImGui::GetWindowDrawList();
}

/// With the fading of disabled controls.
ImU32 shade(ImU32 colour) {
    return ImGui::GetColorU32(colour);
}

bool area(const std::string& name, ImVec2 size) {
    ImGui::PushID(name.data(), name.data() + name.size());
    const bool is_clicked = ImGui::InvisibleButton("", {std::max(size.x, 1.F), size.y});
    ImGui::PopID();
    map_item(name);
    return is_clicked;
}

void fill(const Box& box, ImU32 colour) {
    ink().AddRectFilled(box.low, box.high, shade(colour), px(4));
}

/// The one field that is being dragged or typed into.
struct Editing {
    ImGuiID typed = 0;
    bool is_starting = false;
    std::string text;
    int tabbed_in_frame = -1, shown_in_frame = 0;

    double start = 0, dragged = 0;
    bool has_dragged = false;
};

Editing& editing() {
    static Editing one;
    return one;
}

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
    Editing& state = editing();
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
    Editing& state = editing();
    ImGui::PushID(name.data(), name.data() + name.size());
    if (std::exchange(state.is_starting, false)) focus_next_field("##typed");
    ImGui::SetNextItemWidth(width);
    ImGui::PushAllowKeyboardFocus(false);
    ImGui::InputText("##typed", &state.text, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopAllowKeyboardFocus();
    ImGui::PopID();
    map_fact("typing", name);
    const bool tabs = ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Tab), false);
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
    if (style.stripe != 0)
        ink().AddRectFilled(box.low + ImVec2(0, px(5)), {box.low.x + px(2), box.high.y - px(5)}, shade(style.stripe));
    const float margin = px(style.stripe != 0 ? 6 : 8);
    const float unit = width_of(style.unit, Face::small);
    const float room = box.size().x - margin - unit - px(2);
    std::string text = value >= 1e9 && style.unit == "s" ? "never" : number_text(value, style.is_whole);
    for (int digits = 5; digits > 1 && width_of(text) > room; --digits) text = fmt::format("{:.{}g}", value, digits);
    put_text({box.low.x + margin, box.centre().y}, text, colour::text, room);
    put_text({box.high.x - px(7) - unit, box.centre().y}, style.unit, colour::dim, FLT_MAX, Face::small);
}

void draw_menu_item(ImDrawList& list, const MenuItem& item, ImVec2 start, float width) {
    const float top = start.y + (ImGui::GetTextLineHeight() - font(Face::plain)->FontSize) / 2;
    const auto put = [&](float x, std::string_view text, ImU32 ink_colour) {
        list.AddText({std::round(x), top}, item.is_enabled ? ink_colour : colour::faded(ink_colour, 100), text.data(),
                     text.data() + text.size());
    };
    put(start.x + px(9) - width_of(item.symbol) / 2, item.symbol, item.symbol_colour);
    put(start.x + px(26), item.label, colour::text);
    put(start.x + width - width_of(item.shortcut), item.shortcut, colour::dim);
}

}  // namespace

Box Box::remaining() {
    return {ImGui::GetCursorScreenPos(), ImGui::GetCursorScreenPos() + ImGui::GetContentRegionAvail()};
}

bool Box::holds(ImVec2 point) const {
    return point.x >= low.x && point.x < high.x && point.y >= low.y && point.y < high.y;
}

Box Box::fitted(ImVec2 shape, bool whole) const {
    float factor = std::max(std::min(size().x / shape.x, size().y / shape.y), 0.F);
    if (whole && factor > 1) factor = std::floor(factor);
    const ImVec2 corner = ImFloor(centre() - shape * (factor / 2));
    return {corner, corner + ImFloor(shape * factor + ImVec2(0.5F, 0.5F))};
}

float width_of(std::string_view text, Face face) {
    if (text.empty()) return 0;
    need_letters(text);
    return font(face)->CalcTextSizeA(font(face)->FontSize, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

void put_text(ImVec2 start, std::string_view text, ImU32 colour, float room, Face face) {
    if (text.empty()) return;
    const ImFont* type = font(face);
    std::string shown(text.substr(0, text.find('\n')));
    if (width_of(shown, face) > room) {
        const char* end = nullptr;
        type->CalcTextSizeA(type->FontSize, room - width_of("…", face), 0, shown.c_str(), nullptr, &end);
        shown = std::string(shown.c_str(), end) + "…";
    }
    ink().AddText(type, type->FontSize, ImFloor({start.x, start.y - type->FontSize / 2}), shade(colour), shown.c_str());
}

void put_centred(ImVec2 centre, std::string_view text, ImU32 colour, Face face) {
    put_text({centre.x - width_of(text, face) / 2 + 0.5F, centre.y}, text, colour, FLT_MAX, face);
}

void put_diamond(ImVec2 centre, float radius, ImU32 colour, bool is_filled) {
    is_filled ? ink().AddNgonFilled(centre, radius + 0.5F, colour, 4) : ink().AddNgon(centre, radius, colour, 4, px(1));
}

void put_checkers(const Box& box) {
    const float side = px(16);
    ink().AddRectFilled(box.low, box.high, colour::rgb(0x2a2c32));
    for (int y = 0; side * static_cast<float>(y) < box.size().y; ++y) {
        for (int x = y % 2; side * static_cast<float>(x) < box.size().x; x += 2) {
            const ImVec2 low = box.low + ImVec2(static_cast<float>(x), static_cast<float>(y)) * side;
            ink().AddRectFilled(low, ImMin(low + ImVec2(side, side), box.high), colour::rgb(0x31333a));
        }
    }
}

void put_progress(const Box& box, double share) {
    fill(box, colour::hover);
    const float width = std::max(box.size().y, box.size().x * std::clamp(static_cast<float>(share), 0.F, 1.F));
    fill({box.low, {box.low.x + width, box.high.y}}, colour::accent);
}

void paragraph(std::string_view text, ImU32 colour, Face face) {
    need_letters(text);
    ImGui::PushFont(font(face));
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    const bool sets_wrap = GImGui->CurrentWindow->DC.TextWrapPos < 0;
    if (sets_wrap) ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(std::string(text).c_str());
    if (sets_wrap) ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void caption(std::string_view text, ImU32 colour, Face face) {
    const bool can_grow = (GImGui->CurrentWindow->Flags & ImGuiWindowFlags_AlwaysAutoResize) != 0;
    const float width = std::min(width_of(text, face), can_grow ? FLT_MAX : ImGui::GetContentRegionAvail().x);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    put_text({ImGui::GetItemRectMin().x, Box::of_item().centre().y}, text, colour, width + 1, face);
}

bool is_pointed_at() {
    static ImVec2 rest;
    static double since = 0;
    const ImVec2 mouse = ImGui::GetMousePos();
    if (ImLengthSqr(mouse - rest) > px(6) * px(6) || ImGui::IsAnyMouseDown()) {
        rest = mouse;
        since = ImGui::GetTime();
    }
    return ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) && ImGui::GetTime() - since > 0.35;
}

void tooltip(std::string_view text) {
    if (text.empty() || !is_pointed_at()) return;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {px(10), px(8)});
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(340));
    const size_t first_line = std::min(text.find('\n'), text.size());
    paragraph(text.substr(0, first_line));
    if (first_line < text.size()) paragraph(text.substr(first_line + 1), colour::dim, Face::small);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

float button_width(std::string_view label) {
    return width_of(label) + px(24);
}

bool button(const std::string& label, bool is_main, const std::string& name) {
    const bool is_clicked = area(name.empty() ? label : name, {button_width(label), ImGui::GetFrameHeight()});
    const bool is_lit = ImGui::IsItemHovered();
    const ImU32 main = is_lit ? colour::rgb(0xffa766) : colour::accent;
    fill(Box::of_item(), is_main ? main : is_lit ? colour::rgb(0x474b57) : colour::hover);
    put_centred(Box::of_item().centre(), label, is_main ? colour::well : colour::text,
                is_main ? Face::bold : Face::plain);
    return is_clicked;
}

bool icon_button(const std::string& name, const char* symbol, std::string_view tip, bool is_on) {
    const bool is_clicked = area(name, {ImGui::GetFrameHeight() + px(2), ImGui::GetFrameHeight()});
    const bool is_lit = ImGui::IsItemHovered();
    if (is_on || is_lit) fill(Box::of_item(), is_on ? colour::chosen : colour::hover);
    put_centred(Box::of_item().centre(), symbol, is_on ? colour::accent : is_lit ? colour::text : colour::soft);
    tooltip(tip);
    return is_clicked;
}

bool tab(const std::string& label, bool is_chosen, const char* group) {
    const bool is_clicked = area(group + label, {width_of(label, Face::bold) + px(18), ImGui::GetFrameHeight()});
    if (is_chosen || ImGui::IsItemHovered()) fill(Box::of_item(), is_chosen ? colour::chosen : colour::field);
    put_centred(Box::of_item().centre(), label, is_chosen ? colour::accent : colour::soft,
                is_chosen ? Face::bold : Face::plain);
    return is_clicked;
}

bool toggle(const std::string& name, bool& value) {
    const bool is_clicked = area(name, {px(30), ImGui::GetFrameHeight()});
    value = value != is_clicked;
    const Box box = Box::of_item();
    const float middle = box.centre().y, radius = px(8);
    ink().AddRectFilled({box.low.x, middle - radius}, {box.high.x, middle + radius},
                        shade(value ? colour::rgb(0xc96f30) : colour::hover), radius);
    ink().AddCircleFilled({value ? box.high.x - radius : box.low.x + radius, middle}, radius - px(2),
                          shade(value || ImGui::IsItemHovered() ? colour::text : colour::dim));
    return is_clicked;
}

bool menu_item(const MenuItem& item) {
    const float width =
        px(26) + width_of(item.label) + (*item.shortcut != 0 ? px(30) : px(12)) + width_of(item.shortcut);
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float room = std::max(width, ImGui::GetContentRegionAvail().x);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(9)});
    ImGui::PushID(item.label.data(), item.label.data() + item.label.size());
    const ImGuiSelectableFlags flags = item.is_enabled ? 0 : ImGuiSelectableFlags_Disabled;
    const bool is_clicked = ImGui::Selectable("##item", false, flags | ImGuiSelectableFlags_SpanAvailWidth, {width, 0});
    ImGui::PopID();
    ImGui::PopStyleVar();
    map_item("menu " + item.label);
    draw_menu_item(ink(), item, start, room);
    return is_clicked;
}

bool begin_menu(const MenuItem& item) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImDrawList& list = ink();  // an open menu is the present window
    // ImGui measures and draws the label itself, so it gets blanks as wide as ours.
    const auto blanks = static_cast<size_t>((px(30) + width_of(item.label)) / width_of(" "));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(9)});
    ImGui::PushStyleColor(ImGuiCol_Text, colour::dim);
    const bool is_open = ImGui::BeginMenu((std::string(blanks, ' ') + "##" + item.label).c_str(), item.is_enabled);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    map_point("menu " + item.label, start + ImVec2(px(40), px(8)));
    draw_menu_item(list, item, start, 0);
    return is_open;
}

std::optional<size_t> menu_of(std::span<const std::string> options, std::string_view ticked) {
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
        if (ImGui::IsItemActive()) map_fact("typing", "Search");
        need_letters(search.InputBuf);
        search.Build();
        ImGui::Spacing();
    }
    std::optional<size_t> picked;
    for (size_t i = 0; i < options.size(); ++i) {
        if (is_long && !search.PassFilter(options[i].c_str())) continue;
        ImGui::PushID(static_cast<int>(i));
        const bool is_clicked = menu_item({options[i], options[i] == ticked ? icon::done : "", colour::accent});
        if (is_clicked || (takes_first && (!picked || options[i] == search.InputBuf))) picked = i;
        ImGui::PopID();
    }
    if (picked && takes_first) ImGui::CloseCurrentPopup();
    return picked;
}

std::optional<size_t> choice(const std::string& name, std::string_view shown, std::span<const std::string> options,
                             float width) {
    const bool is_clicked = area(name, {width, ImGui::GetFrameHeight()});
    const Box box = Box::of_item();
    fill(box, ImGui::IsItemHovered() ? colour::hover : colour::field);
    put_text({box.low.x + px(8), box.centre().y}, shown, colour::text, width - px(26));
    put_centred({box.high.x - px(11), box.centre().y}, icon::open, colour::dim);
    ImGui::PushID(name.data(), name.data() + name.size());
    if (is_clicked) ImGui::OpenPopup("options");
    const float height = std::min(px(420), px(25) * static_cast<float>(options.size()) + px(12));
    const bool opens_upward = box.high.y + height > ImGui::GetIO().DisplaySize.y;
    ImGui::SetNextWindowPos({box.low.x, opens_upward ? std::max(box.low.y - height, 0.F) : box.high.y + px(2)});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {FLT_MAX, px(420)});
    std::optional<size_t> picked;
    if (ImGui::BeginPopup("options")) {
        picked = menu_of(options, shown);
        ImGui::EndPopup();
    }
    ImGui::PopID();
    return picked;
}

bool number_field(const std::string& name, double& value, const NumberStyle& style, float width) {
    Editing& state = editing();
    const ImGuiID id = ImGui::GetID(name.data(), name.data() + name.size());
    const auto start_typing = [&] {
        state = {.typed = id, .is_starting = true, .text = number_text(value, style.is_whole), .start = value};
        state.shown_in_frame = ImGui::GetFrameCount();
    };
    map_fact("value " + name, number_text(value, style.is_whole));
    // A field that went out of sight while it was typed into does not come back that way.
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
    ImGui::PushID(name.data(), name.data() + name.size());
    const ImGuiID id = ImGui::GetID("##text");
    if (takes_focus) focus_next_field("##text");
    if (typed_in_frame + 1 < ImGui::GetFrameCount()) typed_in = 0;
    std::string shown = typed_in == id ? typed : text;
    need_letters(shown);
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint("##text", hint, &shown, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopID();
    map_item(name);
    if (ImGui::IsItemActive()) {
        map_fact("typing", name);
        typed = shown;
        typed_in = id;
        typed_in_frame = ImGui::GetFrameCount();
        return false;
    }
    if (typed_in != id) return false;
    typed_in = 0;
    return std::exchange(text, shown) != shown;
}

float form_row(std::string_view label, std::string_view help) {
    const float width = px(110);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    put_text({ImGui::GetItemRectMin().x, Box::of_item().centre().y}, label, colour::soft, width);
    tooltip(help);
    ImGui::SameLine();
    return ImGui::GetContentRegionAvail().x;
}

bool is_pressed(int key, Modifiers modifiers) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_typing = is_text_field(GImGui->ActiveId) || is_text_field(GImGui->ActiveIdPreviousFrame);
    const bool repeats = key == 'Z' || key == io.KeyMap[ImGuiKey_LeftArrow] || key == io.KeyMap[ImGuiKey_RightArrow];
    return !is_typing && io.KeyCtrl == (modifiers != Modifiers::none) && !io.KeyAlt &&
           io.KeyShift == (modifiers == Modifiers::control_shift) && ImGui::IsKeyPressed(key, repeats);
}

bool leaves_field_for(int key) {
    const bool leaves = is_text_field(GImGui->ActiveId) && ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(key, false);
    if (leaves) ImGui::ClearActiveID();
    return leaves;
}

void close_menu_on_escape() {
    const ImVector<ImGuiPopupData>& open = GImGui->OpenPopupStack;
    if (open.empty() || open.back().Window == nullptr || (open.back().Window->Flags & ImGuiWindowFlags_Modal) != 0)
        return;
    if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape), false)) ImGui::ClosePopupToLevel(open.Size - 1, true);
}

bool is_editing_key_pressed(ImGuiKey key) {
    return is_pressed(ImGui::GetKeyIndex(key));
}

}  // namespace brasa::studio
