#include "ui/widgets.hpp"

namespace brasa::studio {
namespace {

void draw_menu_item(ImDrawList& list, const MenuItem& item, ImVec2 start, float width) {
    const float top = start.y + (ImGui::GetTextLineHeight() - font(Face::plain)->FontSize) / 2;
    const auto put = [&](float x, std::string_view text, ImU32 tint) {
        list.AddText({std::round(x), top}, item.is_enabled ? tint : colour::faded(tint, 100), text.data(),
                     text.data() + text.size());
    };
    put(start.x + px(9) - width_of(item.icon.glyph) / 2, item.icon.glyph, item.icon.colour);
    put(start.x + px(26), item.label, colour::text);
    put(start.x + width - width_of(item.shortcut), item.shortcut, colour::dim);
}

void drop_down(const std::string& name, std::string_view shown, size_t rows, float width,
               const std::function<void()>& menu) {
    const bool is_clicked = area(name, {width, ImGui::GetFrameHeight()});
    const Box box = Box::of_item();
    fill(box, ImGui::IsItemHovered() ? colour::hover : colour::field);
    draw_text(box.left(8), shown, colour::text, Face::plain, width - px(26));
    draw_centred({box.high.x - px(11), box.centre().y}, icon::open, colour::dim);
    const ScopedId id(name);
    const float height = std::min(px(420), px(25) * static_cast<float>(rows) + px(12));
    const bool opens_upward = box.high.y + height > ImGui::GetIO().DisplaySize.y;
    ImGui::SetNextWindowPos({box.low.x, opens_upward ? std::max(box.low.y - height, 0.F) : box.high.y + px(2)});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {FLT_MAX, px(420)});
    popup("options", is_clicked, menu);
}

}  // namespace

bool area(const std::string& name, ImVec2 size, ImGuiButtonFlags flags) {
    const ScopedId id(name);
    const bool is_clicked = ImGui::InvisibleButton("", ImMax(size, {1, 1}), flags);
    map_item(name);
    return is_clicked;
}

void fill(const Box& box, ImU32 colour, float rounding) {
    draw_list().AddRectFilled(box.low, box.high, ImGui::GetColorU32(colour),
                              rounding);  // which fades disabled controls
}

void stroke(const Box& box, ImU32 colour, float rounding, float thickness) {
    draw_list().AddRect(box.low, box.high, colour, rounding, 0, thickness);
}

void draw_image(const Box& box, ImTextureID image, const Box& part) {
    draw_list().AddImage(image, box.low, box.high, part.low, part.high);
}

std::string frame_count(int frames) {
    return std::to_string(frames) + (frames == 1 ? " frame" : " frames");
}

Box Box::fitted(ImVec2 shape, bool whole) const {
    float factor = std::max(std::min(size().x / shape.x, size().y / shape.y), 0.F);
    if (whole && factor > 1) factor = std::floor(factor);
    return at(ImFloor(centre() - shape * (factor / 2)), ImFloor(shape * factor + ImVec2(0.5F, 0.5F)));
}

float width_of(std::string_view text, Face face) {
    if (text.empty()) return 0;
    request_glyphs(text);
    return font(face)->CalcTextSizeA(font(face)->FontSize, FLT_MAX, 0, text.data(), text.data() + text.size()).x;
}

void draw_text(ImVec2 start, std::string_view text, ImU32 colour, Face face, float room) {
    if (text.empty()) return;
    const ImFont* type = font(face);
    std::string shown(text.substr(0, text.find('\n')));
    if (width_of(shown, face) > room) {
        const char* end = nullptr;
        type->CalcTextSizeA(type->FontSize, room - width_of("…", face), 0, shown.c_str(), nullptr, &end);
        shown = std::string(shown.c_str(), end) + "…";
    }
    draw_list().AddText(type, type->FontSize, ImFloor({start.x, start.y - type->FontSize / 2}),
                        ImGui::GetColorU32(colour), shown.c_str());
}

void draw_centred(ImVec2 centre, std::string_view text, ImU32 colour, Face face) {
    draw_text({centre.x - width_of(text, face) / 2 + 0.5F, centre.y}, text, colour, face);
}

void draw_diamond(ImVec2 centre, float radius, ImU32 colour, bool is_filled) {
    is_filled ? draw_list().AddNgonFilled(centre, radius + 0.5F, colour, 4)
              : draw_list().AddNgon(centre, radius, colour, 4, px(1));
}

void draw_checkers(const Box& box) {
    const float side = px(16);
    draw_list().AddRectFilled(box.low, box.high, colour::rgb(0x2a2c32));
    for (int y = 0; side * static_cast<float>(y) < box.size().y; ++y) {
        for (int x = y % 2; side * static_cast<float>(x) < box.size().x; x += 2) {
            const ImVec2 low = box.low + ImVec2(static_cast<float>(x), static_cast<float>(y)) * side;
            draw_list().AddRectFilled(low, ImMin(low + ImVec2(side, side), box.high), colour::rgb(0x31333a));
        }
    }
}

void draw_progress(const Box& box, double share) {
    fill(box, colour::hover);
    const float width = std::max(box.size().y, box.size().x * std::clamp(static_cast<float>(share), 0.F, 1.F));
    fill({box.low, {box.low.x + width, box.high.y}}, colour::accent);
}

void draw_placeholder(const Box& box, std::string_view text, std::optional<double> share) {
    const float width = std::min(width_of(text), box.size().x - px(48));
    ImGui::SetCursorScreenPos(ImFloor(box.centre() - ImVec2(width / 2, px(20))));
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width + 2);
    paragraph(text, colour::dim);
    ImGui::PopTextWrapPos();
    if (share) draw_progress({box.centre() + ImVec2(-px(90), px(10)), box.centre() + ImVec2(px(90), px(15))}, *share);
}

void paragraph(std::string_view text, ImU32 colour, Face face) {
    request_glyphs(text);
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
    draw_text(Box::of_item().left(0), text, colour, face, width + 1);
}

void tooltip(std::string_view text) {
    static ImVec2 rest;
    static double since = 0;
    const ImVec2 mouse = ImGui::GetMousePos();
    if (ImLengthSqr(mouse - rest) > px(6) * px(6) || ImGui::IsAnyMouseDown()) {
        rest = mouse;
        since = ImGui::GetTime();
    }
    if (text.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled)) return;
    if (const double wait = since + 0.35 - ImGui::GetTime(); wait > 0) return redraw_in(wait);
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
    draw_centred(Box::of_item().centre(), label, is_main ? colour::background : colour::text,
                 is_main ? Face::bold : Face::plain);
    return is_clicked;
}

bool icon_button(const std::string& name, const char* symbol, std::string_view tip, bool is_on,
                 std::string_view shortcut) {
    const bool is_clicked = area(name, {ImGui::GetFrameHeight() + px(2), ImGui::GetFrameHeight()});
    const bool is_lit = ImGui::IsItemHovered();
    if (is_on || is_lit) fill(Box::of_item(), is_on ? colour::selected : colour::hover);
    draw_centred(Box::of_item().centre(), symbol, is_on ? colour::accent : is_lit ? colour::text : colour::soft);
    tooltip(shortcut.empty() ? tip : std::string(tip) + '\n' + std::string(shortcut));
    return is_clicked || is_shortcut(shortcut);
}

bool tab(const std::string& label, bool is_chosen, const char* group) {
    const bool is_clicked = area(group + label, {width_of(label, Face::bold) + px(18), ImGui::GetFrameHeight()});
    if (is_chosen || ImGui::IsItemHovered()) fill(Box::of_item(), is_chosen ? colour::selected : colour::field);
    draw_centred(Box::of_item().centre(), label, is_chosen ? colour::accent : colour::soft,
                 is_chosen ? Face::bold : Face::plain);
    return is_clicked;
}

bool toggle(const std::string& name, bool& value) {
    const bool is_clicked = area(name, {px(30), ImGui::GetFrameHeight()});
    value = value != is_clicked;
    const Box box = Box::of_item();
    const float middle = box.centre().y, radius = px(8);
    fill(Box::around(box.centre(), {box.size().x / 2, radius}), value ? colour::rgb(0xc96f30) : colour::hover, radius);
    draw_list().AddCircleFilled({value ? box.high.x - radius : box.low.x + radius, middle}, radius - px(2),
                                ImGui::GetColorU32(value || ImGui::IsItemHovered() ? colour::text : colour::dim));
    return is_clicked;
}

bool menu_item(const MenuItem& item) {
    const float width =
        px(26) + width_of(item.label) + (*item.shortcut != 0 ? px(30) : px(12)) + width_of(item.shortcut);
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float room = std::max(width, ImGui::GetContentRegionAvail().x);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(9)});
    const ScopedId id(item.label);
    const ImGuiSelectableFlags flags = (item.is_enabled ? 0 : ImGuiSelectableFlags_Disabled) |
                                       (item.stays_open ? ImGuiSelectableFlags_DontClosePopups : 0);
    const bool is_clicked = ImGui::Selectable("##item", false, flags | ImGuiSelectableFlags_SpanAvailWidth, {width, 0});
    ImGui::PopStyleVar();
    map_item("menu " + item.label);
    draw_menu_item(draw_list(), item, start, room);
    return is_clicked;
}

void submenu(const MenuItem& item, const std::function<void()>& items) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    ImDrawList& list = draw_list();  // an open menu is the present window
    // ImGui measures and draws the label itself, so it gets blanks as wide as ours.
    const auto blanks = static_cast<size_t>((px(30) + width_of(item.label)) / width_of(" "));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(8), px(9)});
    ImGui::PushStyleColor(ImGuiCol_Text, colour::dim);
    const bool is_open = ImGui::BeginMenu((std::string(blanks, ' ') + "##" + item.label).c_str(), item.is_enabled);
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    map_point("menu " + item.label, start + ImVec2(px(40), px(8)));
    draw_menu_item(list, item, start, 0);
    if (!is_open) return;
    items();
    ImGui::EndMenu();
}

void popup(const char* id, bool opens, const std::function<void()>& contents) {
    if (opens) ImGui::OpenPopup(id);
    if (!ImGui::BeginPopup(id)) return;
    contents();
    ImGui::EndPopup();
}

void popup_button(const std::string& label, const std::string& name, float width,
                  const std::function<void()>& contents) {
    const bool is_clicked = button(label, false, name);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + px(4)});
    const float room = ImGui::GetIO().DisplaySize.y - ImGui::GetItemRectMax().y - px(12);
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width > 0 ? width : FLT_MAX, std::max(room, px(100))});
    popup(name.c_str(), is_clicked, contents);
}

std::optional<size_t> choice(const std::string& name, std::string_view shown, std::span<const std::string> options,
                             float width) {
    std::optional<size_t> picked;
    drop_down(name, shown, options.size(), width, [&] { picked = menu_of(options, shown); });
    return picked;
}

std::optional<size_t> choices(const std::string& name, std::string_view shown, std::span<const std::string> options,
                              std::span<const std::string> ticked, float width) {
    std::optional<size_t> picked;
    drop_down(name, shown, options.size(), width, [&] { picked = menu_of(options, ticked, /*stays_open=*/true); });
    return picked;
}

float form_row(std::string_view label, std::string_view help) {
    const float width = px(110);
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    draw_text(Box::of_item().left(0), label, colour::soft, Face::plain, width);
    tooltip(help);
    ImGui::SameLine();
    return ImGui::GetContentRegionAvail().x;
}

}  // namespace brasa::studio
