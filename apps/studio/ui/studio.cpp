#include "ui/studio.hpp"

#include "platform/imports.hpp"

namespace brasa::studio {
namespace {

/// Dragging the line changes `length`, which is in unscaled pixels.
void splitter(const char* id, const Box& line, float sign, float& length, float least, float most) {
    const bool is_vertical = line.size().x < line.size().y;
    const ImVec2 margin = is_vertical ? ImVec2(px(3), 0) : ImVec2(0, px(3));
    ImGui::SetCursorScreenPos(line.low - margin);
    ImGui::InvisibleButton(id, line.size() + margin * 2);
    const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (is_lit) ImGui::SetMouseCursor(is_vertical ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    const ImVec2 moved = ImGui::GetIO().MouseDelta * (100 / px(100));
    if (ImGui::IsItemActive()) length = std::clamp(length + sign * (is_vertical ? moved.x : moved.y), least, most);
    fill(line, is_lit ? colour::accent : colour::line, 0);
}

}  // namespace

Studio::Studio(const std::string& device) : preview_(device, wake_window), exports_{.device = device} {
    const PreviewStatus& status = preview_.status();
    const Action add_menu = [this] { add_menu_items(editor_.outline(), session_); };
    menu_bar_ = make_menu_bar(editor_, preview_, session_, dialogs_, [this] { show_export(export_kind_in_view()); });
    outliner_ = make_outliner(editor_, add_menu);
    timeline_ = make_timeline(editor_, preview_, [this] { timeline_height_ = std::max(timeline_height_, 260.F); });
    scene_view_ = make_scene_view(editor_, status, viewport_);
    sprite_view_ = make_sprite_view(editor_, preview_, exports_, [this] { show_export(ExportKind::sprite); });
    flipbook_view_ = make_flipbook_view(editor_, preview_, exports_, [this] { show_export(ExportKind::flipbook); });
    graph_view_ = make_graph_view(editor_, status, viewport_, add_menu);
}

void Studio::show_export(ExportKind kind) {
    open_export_dialog(dialogs_, editor_, preview_.status(), exports_, kind);
}

/// A scene of models and effects alone can only make a sprite.
ExportKind Studio::export_kind_in_view() const {
    if (viewport_.view == View::sprite || editor_.outline().names_of({"gas", "liquid", "volume"}).empty())
        return ExportKind::sprite;
    return viewport_.view == View::flipbook ? ExportKind::flipbook : exports_.plan.kind;
}

std::string Studio::draw(const std::vector<std::filesystem::path>& dropped, bool wants_close) {
    const PreviewStatus& status = preview_.poll();
    viewport_.framing = {};
    for (const std::filesystem::path& path : without_later_frames(dropped)) session_.take_file(path);
    if (wants_close) leave_field();  // so that what was typed is among the unsaved changes
    lay_out();
    if (wants_close) session_.quit();
    editor_.end_frame(ImGui::IsAnyMouseDown());
    preview_.set_display(importing_display());
    preview_.show(editor_.scene(), viewport_.framing);

    const std::optional<Document>& document = editor_.document;
    const std::string name = document ? document->title() + (document->has_unsaved_changes() ? "*" : "") : "";
    map_value("title", name);
    map_value("selected", editor_.selection.node);
    map_value("frame", std::to_string(status.frame));
    map_value("keys", std::to_string(editor_.selection.keys.size()));
    map_value("preview", !status.latest ? "none" : status.is_settled ? "settled" : "shown");
    map_value("picture", status.picture() && status.picture()->pixels.rgba.empty() ? "on the card" : "copied");
    map_value("loading", editor_.loading());
    if (!write_map()) redraw_in(0);
    return name.empty() ? "Brasa Studio" : name + " - Brasa Studio";
}

void Studio::lay_out() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(size);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(10)});
    ImGui::Begin("studio", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
    const float top = ImGui::GetFrameHeight();
    ImGui::PopStyleVar();
    ImGui::PushClipRect({0, 0}, size, false);
    menu_bar_->draw();
    editor_.selection.hovered_key.reset();
    const Box bottom{{0, size.y - px(28)}, size};
    Box middle{{0, top}, {size.x, bottom.low.y}};
    for (const float y : {middle.low.y - px(1), middle.high.y}) fill({{0, y}, {size.x, y + px(1)}}, colour::line, 0);
    if (editor_.document) {
        middle = lay_out_editor(middle);
    } else {
        pane("start", middle, 0, [&] { draw_start_page(session_); });
    }
    if (!editor_.document || viewport_.view != View::sprite) sprite_view_->on_hidden();
    if (!editor_.document || viewport_.view != View::flipbook) flipbook_view_->on_hidden();
    draw_status_bar(editor_.document, preview_.status(), exports_, bottom);
    ImGui::PopClipRect();
    session_.offer_recovery();
    dialogs_.draw();
    ImGui::End();
    draw_banners(editor_, preview_.status(), notices_, middle);
    close_menu_on_escape();
}

/// Returns the view's area.
Box Studio::lay_out_editor(const Box& all) {
    const float left = std::min(px(outliner_width_), std::floor(0.22F * all.size().x));
    const float right = all.high.x - std::min(px(inspector_width_), std::floor(0.36F * all.size().x));
    const float low = all.high.y - std::min(px(timeline_height_), std::floor(0.45F * all.size().y));
    const Box strip{{left + px(1), all.low.y}, {right, all.low.y + px(38)}};
    const Box view{{strip.low.x, strip.high.y}, {right, low}};
    // The inspector is first, so that what was typed there is applied before a click changes the selection.
    pane("inspector", {{right + px(1), all.low.y}, all.high}, px(7), [&] { draw_inspector(editor_, dialogs_); });
    view_tabs(strip);
    pane("outliner", {all.low, {left, low}}, px(7), [&] { outliner_->draw(); });
    pane("timeline", {{0, low + px(1)}, {right, all.high.y}}, px(7), [&] { timeline_->draw(); });
    pane("view", view, 0, [&] { draw_view(); });
    splitter("left", {{left, all.low.y}, {left + px(1), low}}, 1, outliner_width_, 150, 420);
    splitter("right", {{right, all.low.y}, {right + px(1), all.high.y}}, -1, inspector_width_, 320, 620);
    splitter("low", {{0, low}, {right, low + px(1)}}, -1, timeline_height_, 76, 420);
    return view;
}

void Studio::draw_view() {
    const View view = viewport_.view;
    const Action export_picture = [this] { show_export(ExportKind::animation); };
    if (view == View::scene) scene_view_->draw();
    if (view == View::picture) draw_picture_view(editor_, preview_.status(), viewport_.framing, export_picture);
    if (view == View::slices) draw_slice_view(editor_, preview_.status(), viewport_.framing, slice_);
    if (view == View::sprite) sprite_view_->draw();
    if (view == View::flipbook) flipbook_view_->draw();
    if (view == View::graph) graph_view_->draw();
}

void Studio::pane(const char* id, const Box& box, float padding, const Action& contents) {
    if (box.size().x < 2 || box.size().y < 2) return;
    ImGui::SetCursorScreenPos(box.inset(padding).low);
    ImGui::BeginChild(id, box.inset(padding).size(), false,
                      ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (id != std::string_view("timeline") &&
        ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) &&
        (ImGui::IsMouseClicked(ImGuiMouseButton_Left) || ImGui::IsMouseClicked(ImGuiMouseButton_Right)))
        editor_.selection.keys.clear();  // the panel selects one again if the click is on a keyframe
    contents();
    ImGui::EndChild();
}

void Studio::view_tabs(const Box& strip) {
    static const std::vector<std::string> names{"Scene", "Picture", "Slices", "Sprite", "Flipbook", "Graph"};
    ImGui::SetCursorScreenPos(strip.left(8) - ImVec2(0, ImGui::GetFrameHeight() / 2));
    View& view = viewport_.view;
    const bool has_tabs = strip.size().x >= px(400);
    bool is_chosen = !has_tabs && enum_field("Views", view, names, px(104));
    if (!has_tabs) ImGui::SameLine();
    for (size_t i = 0; i < names.size(); ++i) {
        if ((has_tabs && tab(names[i], view == static_cast<View>(i))) || is_shortcut(std::to_string(i + 1))) {
            view = static_cast<View>(i);
            is_chosen = true;
        }
        if (has_tabs) ImGui::SameLine(0, px(2));
    }
    if (is_chosen && view == View::sprite && editor_.selected() == nullptr) editor_.selection.node = "sprite";
    const float width = px(92), room = strip.high.x - ImGui::GetCursorScreenPos().x - px(8);
    if (room < width) return;
    const ImVec2 start{strip.high.x - width - px(8), ImGui::GetCursorScreenPos().y};
    if (room > width + px(70))
        draw_text({start.x - width_of("Preview") - px(8), strip.centre().y}, "Preview", colour::dim);
    ImGui::SetCursorScreenPos(start);
    Quality quality = preview_.status().quality;
    if (enum_field("Quality", quality, {"Draft", "Medium", "Full"}, width)) preview_.set_quality(quality);
}

}  // namespace brasa::studio
