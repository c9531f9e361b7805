#include "ui/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

namespace brasa::studio {
namespace {

ImDrawList& ink() {
    return *ImGui::GetWindowDrawList();
}

/// With the fading of disabled controls.
ImU32 shade(ImU32 colour) {
    return ImGui::GetColorU32(colour);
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

float form_row(std::string_view label, std::string_view help) {
    const float width = px(110);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    put_text({ImGui::GetItemRectMin().x, Box::of_item().centre().y}, label, colour::soft, width);
    tooltip(help);
    ImGui::SameLine();
    return ImGui::GetContentRegionAvail().x;
}

}  // namespace brasa::studio
