// The window's frame: menus, shortcuts, the layout of the panels, and the status bar.
#include <algorithm>

#include "model/exports.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

constexpr std::array view_names{"Scene", "Picture", "Slices", "Sprite", "Flipbook", "Graph"};

struct Command {
    std::string_view menu;
    MenuItem item;
    int key = 0;
    Modifiers modifiers = Modifiers::control;
    std::function<void()> run;
    bool starts_group = false;
};

/// Models and effects by themselves make nothing but a sprite.
Product product_in_view(const Studio& studio) {
    if (studio.view == View::sprite || studio.outline().names_of({"gas", "liquid", "volume"}).empty())
        return Product::sprite;
    return studio.view == View::flipbook ? Product::flipbook : studio.plan->product;
}

std::vector<Command> commands_of(Studio& studio) {
    const bool is_open = studio.document.has_value();
    const std::string undone = is_open ? studio.document->undone_next() : "";
    const std::string redone = is_open ? studio.document->redone_next() : "";
    const bool has_node = is_open && studio.selection() != nullptr && !studio.selection()->table->stands_alone;
    const std::optional<KeyPlace> key = studio.pointed_key ? studio.pointed_key : studio.picked_key;
    const auto item = [](std::string label, const char* shortcut, bool is_enabled) {
        return MenuItem{std::move(label), "", colour::soft, shortcut, is_enabled};
    };
    const auto zoom = [&studio](float to) { return [&studio, to] { studio.zoom = std::clamp(to, 0.7F, 2.F); }; };
    const auto preview = [&](const char* label, Quality quality) {
        return MenuItem{label, studio.status.quality == quality ? icon::done : "", colour::accent};
    };
    const auto previews = [&studio](Quality quality) {
        return [&studio, quality] { studio.preview.set_quality(quality); };
    };
    constexpr Modifiers none = Modifiers::none, control = Modifiers::control, both = Modifiers::control_shift;
    return {
        {"File", item("Start page", "Ctrl+W", is_open), 'W', control,
         [&] { studio.when_safe([&] { studio.close(); }); }},
        {"File", item("New", "Ctrl+N", true), 'N', control,
         [&] { studio.when_safe([&] {
                   studio.start({"untitled", empty_scene()});
               }); }},
        {"File", item("Open…", "Ctrl+O", true), 'O', control, [&] { studio.ask_to_open(); }},
        {"File", item("Save", "Ctrl+S", is_open), 'S', control, [&] { studio.save(false); }, true},
        {"File", item("Save as…", "Ctrl+Shift+S", is_open), 'S', both, [&] { studio.save(true); }},
        {"File", item("Export…", "Ctrl+E", is_open), 'E', control,
         [&] { show_export(studio, product_in_view(studio)); }},
        {"File", item("Quit", "Ctrl+Q", true), 'Q', control, [&] { studio.quit(); }, true},
        {"Edit", item(undone.empty() ? "Undo" : "Undo: " + undone, "Ctrl+Z", !undone.empty()), 'Z', control,
         [&] { studio.document->undo(); }},
        {"Edit", item(redone.empty() ? "Redo" : "Redo: " + redone, "Ctrl+Shift+Z", !redone.empty()), 'Z', both,
         [&] { studio.document->redo(); }},
        {"", item("", "", !redone.empty()), 'Y', control, [&] { studio.document->redo(); }},
        {"Edit", item("Rename", "F2", has_node), key_f2, none, [&] { studio.renamed = studio.selected; }, true},
        {"Edit", item("Duplicate", "Ctrl+D", has_node), 'D', control, [&] { studio.duplicate(studio.selected); }},
        {"Edit", item(key ? "Delete keyframe" : "Delete", "Del", is_open && (key || has_node)),
         ImGui::GetKeyIndex(ImGuiKey_Delete), none,
         [&studio, key] { key ? studio.remove_key(*key) : studio.remove(studio.selected); }},
        {"View", item("Larger interface", "Ctrl++", true), '=', control, zoom(studio.zoom + 0.125F)},
        {"View", item("Smaller interface", "Ctrl+-", true), '-', control, zoom(studio.zoom - 0.125F)},
        {"View", item("Usual size", "Ctrl+0", true), '0', control, zoom(1)},
        {"View", preview("Draft preview", Quality::draft), 0, none, previews(Quality::draft), true},
        {"View", preview("Medium preview", Quality::medium), 0, none, previews(Quality::medium)},
        {"View", preview("Full preview", Quality::full), 0, none, previews(Quality::full)},
        {"Help", item("Mouse and keys", "", true), 0, none, [&] { studio.shows_keys = true; }},
    };
}

/// `waiting` is a command whose keys ended some typing. It runs a frame later, when what was typed is in the scene.
void menus(Studio& studio, std::optional<size_t>& waiting) {
    const std::vector<Command> commands = commands_of(studio);
    const Command* chosen = waiting ? &commands.at(*waiting) : nullptr;
    waiting.reset();
    const bool takes_keys = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && !ImGui::IsAnyMouseDown();
    for (const Command& command : commands) {
        if (!takes_keys || !command.item.is_enabled || command.key == 0) continue;
        if (is_pressed(command.key, command.modifiers)) chosen = &command;
        const bool has_its_shift = ImGui::GetIO().KeyShift == (command.modifiers == Modifiers::control_shift);
        if (command.menu == "File" && has_its_shift && leaves_field_for(command.key))
            waiting = &command - commands.data();
    }
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(12), px(6)});
    for (const char* name : {"File", "Edit", "View", "Help"}) {
        const ImVec2 start = ImGui::GetCursorScreenPos();
        map_point(name, start + ImVec2(px(16), px(14)));
        if (!ImGui::BeginMenu(name)) continue;
        for (const Command& command : commands) {
            if (command.menu != name) continue;
            if (command.starts_group) ImGui::Separator();
            if (menu_item(command.item)) chosen = &command;
        }
        ImGui::EndMenu();
    }
    ImGui::PopStyleVar();
    if (chosen != nullptr) chosen->run();
}

void title_and_actions(Studio& studio, const Box& bar) {
    const Document& document = *studio.document;
    const std::string title = document.title() + (document.has_unsaved_changes() ? "  •" : "");
    const float room = bar.size().x - px(560);
    put_text({bar.centre().x - std::min(width_of(title, Face::bold), room) / 2, bar.centre().y}, title, colour::soft,
             room, Face::bold);
    const float buttons = button_width("Save") + button_width("Export") + 2 * ImGui::GetFrameHeight() + px(32);
    ImGui::SetCursorScreenPos({bar.high.x - buttons, bar.centre().y - ImGui::GetFrameHeight() / 2});
    ImGui::PushClipRect(bar.low, bar.high, false);
    for (const bool undoes : {true, false}) {
        const std::string action = undoes ? document.undone_next() : document.redone_next();
        ImGui::BeginDisabled(action.empty());
        const char* name = undoes ? "Undo" : "Redo";
        if (icon_button(name, undoes ? icon::undo : icon::redo, name + (action.empty() ? "" : ": " + action)))
            undoes ? studio.document->undo() : studio.document->redo();
        ImGui::EndDisabled();
        ImGui::SameLine();
    }
    if (button("Save", false, "bar Save")) studio.save(false);
    ImGui::SameLine();
    if (button("Export", true, "bar Export")) show_export(studio, product_in_view(studio));
    ImGui::PopClipRect();
}

std::string amount(double value) {
    return value < 9.95 ? fmt::format("{:.1f}", value) : fmt::format("{:.0f}", value);
}

std::string measurements(const PreviewStatus& status) {
    if (!status.shot) return status.device;
    const Shot& shot = *status.shot;
    std::string text;
    const auto voxels = static_cast<double>(shot.voxels);
    if (voxels > 0) {
        text = fmt::format("Step {} ms   ·   ", amount(shot.step_ms));
        text += (voxels < 1e6 ? amount(voxels / 1e3) + "k" : amount(voxels / 1e6) + "M") + " voxels   ·   ";
    }
    if (!shot.slice)
        text += fmt::format("Draw {} ms at {}×{}   ·   ", amount(shot.draw_ms), shot.image.width, shot.image.height);
    return text + fmt::format("{} MiB   ·   {}", amount(static_cast<double>(shot.bytes) / (1 << 20)), status.device);
}

void status_bar(Studio& studio, const Box& bar) {
    ImGui::SetCursorScreenPos({bar.low.x + px(10), bar.centre().y - ImGui::GetFrameHeight() / 2});
    for (RunningExport& running : studio.exports) {
        ImGui::PushID(&running);
        const char* doing = running.task->is_cancelled() ? "Cancelling " : "Exporting ";
        caption(doing + running.output.filename().string(), colour::text, Face::small);
        ImGui::SameLine();
        ImGui::Dummy({px(120), ImGui::GetFrameHeight()});
        const Box place = Box::of_item();
        put_progress({{place.low.x, place.centre().y - px(3)}, {place.high.x, place.centre().y + px(3)}},
                     running.task->share());
        ImGui::SameLine();
        caption(fmt::format("{:.0f}%", std::floor(100 * running.task->share())), colour::soft, Face::small);
        ImGui::SameLine();
        if (icon_button("Cancel export", icon::close, "Cancel this export")) running.task->cancel();
        ImGui::SameLine(0, px(16));
        ImGui::PopID();
    }
    const float left = ImGui::GetCursorScreenPos().x, right = bar.high.x - px(10);
    const std::string figures = measurements(studio.status);
    const float start = std::max(left, right - width_of(figures, Face::small));
    put_text({start, bar.centre().y}, figures, colour::soft, right - start + 1, Face::small);
    if (studio.document)
        put_text({left, bar.centre().y},
                 studio.document->path().empty() ? "Not saved yet" : studio.document->path().string(), colour::dim,
                 std::max(start - left - px(24), 0.F), Face::small);
}

/// A card over the view. `buttons` draws whatever follows the text, and is `room` wide.
float banner(const char* id, ImVec2 place, float pivot, float width, std::string_view text, ImU32 tint, float room,
             const std::function<void()>& buttons) {
    ImGui::SetNextWindowPos(place, ImGuiCond_Always, {0.5F, pivot});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, px(1));
    ImGui::PushStyleColor(ImGuiCol_Border, colour::faded(tint, 150));
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
    caption(tint == colour::good ? icon::done : icon::warning, tint);
    ImGui::SameLine(0, px(8));
    ImGui::AlignTextToFramePadding();
    ImGui::PushTextWrapPos(width - room - px(20));
    paragraph(text.substr(0, 1200));
    ImGui::PopTextWrapPos();
    ImGui::SameLine(0, px(12));
    buttons();
    const float height = ImGui::GetWindowHeight();
    ImGui::End();
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
    return height + px(6);
}

void banners(Studio& studio, const Box& view) {
    const float width = std::min(view.size().x - px(24), px(760));
    ImVec2 place{view.centre().x, view.high.y - px(40)};
    const std::string fault = studio.document || studio.status.device.empty() ? studio.fault() : "";
    map_fact("fault", fault);
    if (!fault.empty()) {
        const bool can_undo = studio.document && !studio.document->undone_next().empty();
        const std::string text = fault + (studio.status.shot ? "\nThe last good state keeps running." : "");
        place.y -= banner("fault", place, 1, width, text, colour::fault, px(70), [&] {
            if (can_undo && button("Undo", false, "Undo fault")) studio.document->undo();
        });
    }
    if (studio.document && studio.document->has_conflict()) {
        const std::string text = studio.document->title() + " was changed by another program.";
        place.y -= banner("conflict", place, 1, width, text, colour::key, px(220), [&] {
            if (button("Keep mine")) studio.document->resolve_conflict(/*take_file=*/false);
            ImGui::SameLine();
            if (button("Load theirs")) studio.document->resolve_conflict(/*take_file=*/true);
        });
    }
    map_fact("notice", studio.notice ? studio.notice->text : "");
    if (!studio.notice) return;
    const Notice notice = *studio.notice;
    banner("notice", place, 1, width, notice.text, notice.is_fault ? colour::fault : colour::good, px(40), [&] {
        if (icon_button("Dismiss", icon::close, "")) studio.notice.reset();
    });
}

class Shell final : public Panel {
public:
    void draw(Studio& studio) override {
        const ImVec2 size = ImGui::GetIO().DisplaySize;
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(size);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {px(8), px(10)});
        ImGui::Begin("studio", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                         ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoBringToFrontOnFocus |
                         ImGuiWindowFlags_NoScrollWithMouse);
        const Box top{{0, 0}, {size.x, ImGui::GetFrameHeight()}}, bottom{{0, size.y - px(28)}, size};
        ImGui::BeginMenuBar();
        menus(studio, waiting_command_);
        studio.pointed_key.reset();
        ImGui::EndMenuBar();
        ImGui::PopStyleVar();
        ImGui::PushClipRect({0, 0}, size, false);
        Box middle{{0, top.high.y}, {size.x, bottom.low.y}};
        for (const float y : {middle.low.y - px(1), middle.high.y}) rule({{0, y}, {size.x, y + px(1)}});
        if (studio.document) {
            title_and_actions(studio, top);
            middle = lay_out_editor(studio, middle);
        } else {
            pane("start", middle, *start_page_, studio, 0);
        }
        for (size_t i = 0; i < views_.size(); ++i) {
            if (!studio.document || i != static_cast<size_t>(studio.view)) views_.at(i)->rest();
        }
        status_bar(studio, bottom);
        ImGui::PopClipRect();
        dialogs_->draw(studio);
        ImGui::End();
        banners(studio, middle);
        close_menu_on_escape();
        describe(studio);
    }

private:
    static void rule(const Box& box, ImU32 ink = colour::line) {
        ImGui::GetWindowDrawList()->AddRectFilled(box.low, box.high, ink);
    }

    static void pane(const char* id, const Box& box, Panel& panel, Studio& studio, float padding) {
        if (box.size().x < 2 || box.size().y < 2) return;
        ImGui::SetCursorScreenPos(box.low + ImVec2(padding, padding));
        const ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
        ImGui::BeginChild(id, box.inset(padding).size(), false, flags);
        const bool is_hovered =
            ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
        if (is_hovered &&
            (ImGui::IsMouseClicked(ImGuiMouseButton_Left) || ImGui::IsMouseClicked(ImGuiMouseButton_Right)))
            studio.picked_key.reset();  // the panel picks one again if the click is on it
        panel.draw(studio);
        ImGui::EndChild();
    }

    /// Dragging the line changes `length`, which is in units of the interface.
    static void splitter(const char* id, const Box& line, float way, float& length, float least, float most) {
        const bool is_upright = line.size().x < line.size().y;
        const ImVec2 reach = is_upright ? ImVec2(px(3), 0) : ImVec2(0, px(3));
        ImGui::SetCursorScreenPos(line.low - reach);
        ImGui::InvisibleButton(id, line.size() + reach * 2);
        const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
        if (is_lit) ImGui::SetMouseCursor(is_upright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
        const ImVec2 moved = ImGui::GetIO().MouseDelta * (100 / px(100));
        if (ImGui::IsItemActive()) length = std::clamp(length + way * (is_upright ? moved.x : moved.y), least, most);
        rule(line, is_lit ? colour::accent : colour::line);
    }

    static void describe(const Studio& studio) {
        map_fact("selected", studio.selected);
        map_fact("frame", std::to_string(studio.status.frame));
        map_fact("preview", !studio.status.shot ? "none" : studio.status.is_settled ? "settled" : "shown");
        map_fact("loading", studio.loading());
    }

    void view_tabs(Studio& studio, const Box& strip) {
        ImGui::SetCursorScreenPos({strip.low.x + px(8), strip.centre().y - ImGui::GetFrameHeight() / 2});
        const bool takes_keys = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
        const auto present = static_cast<size_t>(studio.view);
        const bool has_tabs = strip.size().x >= px(400);
        std::optional<size_t> chosen;
        if (!has_tabs) {
            static const std::vector<std::string> names(view_names.begin(), view_names.end());
            chosen = choice("Views", names[present], names, px(104));
            ImGui::SameLine();
        }
        for (size_t i = 0; i < view_names.size(); ++i) {
            if (takes_keys && is_pressed('1' + static_cast<int>(i))) chosen = i;
            if (!has_tabs) continue;
            if (tab(view_names[i], i == present)) chosen = i;
            ImGui::SameLine(0, px(2));
        }
        if (chosen) studio.view = static_cast<View>(*chosen);
        if (chosen && studio.view == View::sprite && studio.selection() == nullptr) studio.selected = "sprite";
        static const std::vector<std::string> qualities{"Draft", "Medium", "Full"};
        const float width = px(92), room = strip.high.x - ImGui::GetCursorScreenPos().x - px(8);
        if (room < width) return;
        const ImVec2 start{strip.high.x - width - px(8), ImGui::GetCursorScreenPos().y};
        if (room > width + px(70))
            put_text({start.x - width_of("Preview") - px(8), strip.centre().y}, "Preview", colour::dim);
        ImGui::SetCursorScreenPos(start);
        const std::string& shown = qualities.at(static_cast<size_t>(studio.status.quality));
        if (const auto picked = choice("Quality", shown, qualities, width))
            studio.preview.set_quality(static_cast<Quality>(*picked));
    }

    /// Returns the view's place.
    Box lay_out_editor(Studio& studio, const Box& all) {
        const float left = std::min(px(outliner_width_), std::floor(0.22F * all.size().x));
        const float right = all.high.x - std::min(px(inspector_width_), std::floor(0.36F * all.size().x));
        const float low = all.high.y - std::min(px(timeline_height_), std::floor(0.45F * all.size().y));
        const Box strip{{left + px(1), all.low.y}, {right, all.low.y + px(38)}};
        const Box view{{strip.low.x, strip.high.y}, {right, low}};
        // First, so that what is typed there counts before a click elsewhere changes the selection.
        pane("inspector", {{right + px(1), all.low.y}, all.high}, *inspector_, studio, px(7));
        view_tabs(studio, strip);
        pane("outliner", {all.low, {left, low}}, *outliner_, studio, px(7));

        pane("timeline", {{0, low + px(1)}, {right, all.high.y}}, *timeline_, studio, px(7));
        pane("view", view, *views_.at(static_cast<size_t>(studio.view)), studio, 0);
        splitter("left", {{left, all.low.y}, {left + px(1), low}}, 1, outliner_width_, 150, 420);
        splitter("right", {{right, all.low.y}, {right + px(1), all.high.y}}, -1, inspector_width_, 320, 620);
        splitter("low", {{0, low}, {right, low + px(1)}}, -1, timeline_height_, 76, 420);
        return view;
    }

    std::optional<size_t> waiting_command_;
    float outliner_width_ = 220, inspector_width_ = 384, timeline_height_ = 140;
    std::unique_ptr<Panel> start_page_ = make_start_page(), outliner_ = make_outliner(), inspector_ = make_inspector(),
                           timeline_ = make_timeline(), dialogs_ = make_dialogs();
    std::array<std::unique_ptr<Panel>, view_names.size()> views_{make_scene_view(),    make_picture_view(),
                                                                 make_slice_view(),    make_sprite_view(),
                                                                 make_flipbook_view(), make_graph_view()};
};

}  // namespace

std::unique_ptr<Panel> make_shell() {
    return std::make_unique<Shell>();
}

}  // namespace brasa::studio
