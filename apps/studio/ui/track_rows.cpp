#include "ui/track_rows.hpp"

#include "base/param.hpp"
#include "model/key_times.hpp"
#include "model/sections.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

const std::vector<std::string> ease_labels{"Linear", "Smooth", "Step", "Ease in", "Ease out"};

bool can_ease(const TrackKey& one) {
    return one.setting.param.type != BRASA_PARAM_BOOL;
}

std::optional<scene::Ease> common_ease(std::span<const TrackKey> keys) {
    std::set<scene::Ease> eases;
    for (const TrackKey& one : keys) eases.insert(one.key.ease.value_or(one.setting.track.value().ease));
    return eases.size() == 1 ? std::optional(*eases.begin()) : std::nullopt;
}

void set_ease(Editor& editor, std::span<const TrackKey> keys, size_t ease) {
    std::vector<TrackKey> eased(keys.begin(), keys.end());
    for (TrackKey& one : eased) one.key.ease = static_cast<scene::Ease>(ease);
    editor.replace_keys("Change the easing", keys, eased);
}

ImU32 colour_of(const Setting& setting, size_t component) {
    return param::components(setting.param) == 1 ? colour::key : colour::axis(static_cast<int>(component));
}

bool adds_to_selection() {
    return ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl;
}

}  // namespace

float TrackRows::Plot::y_of(double value) const {
    return std::lerp(bottom, top, static_cast<float>((value - least) / (most - least)));
}

/// With no more digits than a pixel stands for.
double TrackRows::Plot::value_at(float y) const {
    const double step = std::pow(10.0, std::floor(std::log10((most - least) / 50)));
    return std::round(std::lerp(least, most, double{(y - bottom) / (top - bottom)}) / step) * step;
}

double TrackRows::time_at(const Setting& setting, float x) const {
    return time_of_frame(*editor_.scene(), setting, scale_.frame_at(x));
}

bool TrackRows::is_selected(const Setting& setting, size_t key) const {
    return std::ranges::any_of(editor_.selection.keys,
                               [&](const KeyframeRef& place) { return place.is(setting, key); });
}

bool TrackRows::draw(std::span<const Setting> settings) {
    if (band_from_) editor_.selection.keys.clear();  // each row adds those of its own that lie in the band
    bool has_opened = false;
    for (const Setting& setting : settings) has_opened = draw_row(setting) || has_opened;
    if (band_from_) {
        const ImVec2 mouse = ImGui::GetMousePos();
        fill({ImMin(*band_from_, mouse), ImMax(*band_from_, mouse)}, colour::faded(colour::accent, 50), 0);
    }
    if (!ImGui::IsAnyMouseDown()) {
        drag_.reset();
        band_from_.reset();
    }
    return has_opened;
}

bool TrackRows::draw_row(const Setting& setting) {
    const std::string name = setting.node + '.' + setting.key();
    const ScopedId id(name);
    const bool is_open = opened_.contains(setting.path);
    const bool toggles = area("curve " + name, {px(18), px(22)});
    if (toggles && opened_.erase(setting.path) == 0) opened_.insert(setting.path);
    const Box arrow = Box::of_item();
    draw_centred(arrow.centre(), is_open ? icon::open : icon::closed,
                 ImGui::IsItemHovered() ? colour::text : colour::dim);
    tooltip("Show or hide its curve");
    ImGui::SameLine(0, 0);
    area("track " + name, {ImGui::GetContentRegionAvail().x, px(is_open ? 140 : 22)});
    const Box box = Box::of_item();
    row_label(editor_, {arrow.low, {box.high.x, arrow.high.y}}, setting.node,
              setting.node + "  ·  " + label_of(setting.key()), scale_.left);

    const std::optional<Plot> plot = is_open ? std::optional(draw_curve(setting, box)) : std::nullopt;
    const std::vector<Handle> handles = handles_of(setting, box, plot);
    const auto away = [](const Handle& handle) { return ImLengthSqr(handle.centre - ImGui::GetMousePos()); };
    const auto nearest = std::ranges::min_element(handles, {}, away);
    const Handle* hovered =
        ImGui::IsItemHovered() && !handles.empty() && away(*nearest) <= px(10) * px(10) ? &*nearest : nullptr;
    const double time =
        hovered != nullptr ? setting.curve().keys[hovered->key].time : time_at(setting, ImGui::GetMousePos().x);
    if (hovered != nullptr) editor_.selection.hovered_key = {setting.node, setting.path, time};
    if (ImGui::IsItemActivated()) press(setting, hovered, plot);
    if (ImGui::IsItemActive()) follow_mouse();
    const bool opens_menu = ImGui::IsItemClicked(ImGuiMouseButton_Right);
    if (opens_menu) {
        menu_time_ = time;
        if (hovered == nullptr || !is_selected(setting, hovered->key))
            editor_.selection.keys = {{setting.node, setting.path, time}};
    }
    if (!is_open) {
        const bool goes_on = !setting.track || setting.track->loop || setting.wobbles.any();
        fill(
            {{setting.track && !setting.wobbles.any() ? handles.front().centre.x : scale_.left, box.centre().y - px(1)},
             {goes_on ? scale_.right : handles.back().centre.x, box.centre().y + px(1)}},
            colour::faded(colour::key, 70), 0);
    }
    draw_handles(setting, handles, is_open);
    popup("menu", opens_menu, [&] { menu(setting); });
    return toggles && !is_open;
}

TrackRows::Plot TrackRows::draw_curve(const Setting& setting, const Box& box) const {
    const scene::Track curve = setting.curve();
    const size_t components = param::components(setting.param);
    const auto count = static_cast<size_t>((scale_.right - scale_.left) / px(2)) + 2;
    const auto x_of = [&](size_t i) {
        return std::lerp(scale_.left, scale_.right, static_cast<float>(i) / static_cast<float>(count - 1));
    };
    std::vector<Triple> values(count);
    for (size_t i = 0; i < count; ++i)
        values[i] = curve.at(time_of_frame(*editor_.scene(), setting, scale_.place_at(x_of(i))));
    for (const scene::Keyframe& key : curve.keys) values.push_back(key.value);

    Plot plot{HUGE_VAL, -HUGE_VAL, box.high.y - px(12), box.low.y + px(30)};
    for (const Triple& value : values) {
        const auto [least, most] = std::ranges::minmax(std::span(value).first(components));
        plot.least = std::min(plot.least, least);
        plot.most = std::max(plot.most, most);
    }
    if (plot.least == plot.most) {
        const double room = plot.most != 0 ? std::abs(plot.most) / 2 : 1;
        plot.least -= room;
        plot.most += room;
    }
    // A scale that followed the drag would run away from the mouse.
    if (drag_ && drag_->plot && drag_->held.setting.path == setting.path) plot = *drag_->plot;

    for (const double end : {plot.least, plot.most}) {
        const std::string text = fmt::format("{:.4g}", end);
        const float y = plot.y_of(end);
        fill({{scale_.left, y}, {scale_.right, y + px(1)}}, colour::raised, 0);
        draw_text({scale_.left - px(14) - width_of(text, Face::small), y}, text, colour::dim, Face::small);
    }
    ImGui::PushClipRect(box.low, box.high, true);
    for (size_t component = 0; component < components; ++component) {
        for (size_t i = 0; i < count; ++i) draw_list().PathLineTo({x_of(i), plot.y_of(values[i][component])});
        draw_list().PathStroke(colour_of(setting, component), 0, px(1.5F));
    }
    ImGui::PopClipRect();
    return plot;
}

std::vector<TrackRows::Handle> TrackRows::handles_of(const Setting& setting, const Box& box,
                                                     const std::optional<Plot>& plot) const {
    std::vector<Handle> handles;
    for (size_t key = 0; setting.track && key < setting.track->keys.size(); ++key) {
        const scene::Keyframe& own = setting.track->keys[key];
        const float x = scale_.x_of(frame_of_time(*editor_.scene(), setting, own.time));
        for (size_t i = 0; i < (plot ? param::components(setting.param) : 1); ++i)
            handles.push_back({key, i, {x, plot ? plot->y_of(own.value[i]) : box.centre().y}});
    }
    return handles;
}

void TrackRows::draw_handles(const Setting& setting, std::span<const Handle> handles, bool is_curve) {
    Selection& selection = editor_.selection;
    const ImVec2 mouse = ImGui::GetMousePos();
    for (const auto& [key, component, centre] : handles) {
        const bool is_in_band =
            band_from_ && ImRect(ImMin(*band_from_, mouse), ImMax(*band_from_, mouse)).Contains(centre);
        if (is_in_band && !is_selected(setting, key))
            selection.keys.push_back({setting.node, setting.path, setting.curve().keys[key].time});
        const bool is_hovered = selection.hovered_key && selection.hovered_key->is(setting, key);
        const ImU32 own = is_curve ? colour_of(setting, component) : colour::key;
        draw_diamond(centre, px(is_hovered ? 7 : 6), is_selected(setting, key) ? colour::text : own, true);
        if (component == 0) map_point(fmt::format("keyframe {}.{} {}", setting.node, setting.key(), key + 1), centre);
    }
}

void TrackRows::press(const Setting& setting, const Handle* handle, const std::optional<Plot>& plot) {
    Selection& selection = editor_.selection;
    selection.node = setting.node;
    const ImVec2 mouse = ImGui::GetMousePos();
    if (!scale_.was_clicked()) {
        if (!adds_to_selection()) selection.keys.clear();
        for (size_t key = 0; setting.track && key < setting.track->keys.size(); ++key) {
            if (!is_selected(setting, key))
                selection.keys.push_back({setting.node, setting.path, setting.track->keys[key].time});
        }
    } else if (handle == nullptr) {
        TrackKey added{setting, {.time = time_at(setting, mouse.x)}};
        added.key.value = setting.track ? setting.track->at(added.key.time) : setting.value;
        selection.keys = {added.place()};  // so that Delete spares the node
        if (adds_to_selection()) band_from_ = mouse;
        if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
            editor_.replace_keys("Add a keyframe", {}, std::array{added});
    } else if (adds_to_selection() && is_selected(setting, handle->key)) {
        std::erase_if(selection.keys, [&](const KeyframeRef& place) { return place.is(setting, handle->key); });
    } else {
        const TrackKey held{setting, setting.curve().keys[handle->key]};
        if (!is_selected(setting, handle->key)) {
            if (!adds_to_selection()) selection.keys.clear();
            selection.keys.push_back(held.place());
        }
        drag_ = {editor_.document->text(), keys_at(editor_.outline(), selection.keys), held, handle->component, plot};
    }
}

void TrackRows::follow_mouse() {
    if (drag_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(4))) return drag_keys(*drag_);
    if (adds_to_selection() || band_from_ || !scale_.was_clicked()) return;
    go_to(preview_,
          drag_ ? first_frame_of(*editor_.scene(), std::array{drag_->held}) : scale_.frame_at(ImGui::GetMousePos().x));
}

void TrackRows::drag_keys(const Drag& drag) {
    const scene::Scene& scene = *editor_.scene();
    const ImVec2 mouse = ImGui::GetMousePos();
    std::vector<TrackKey> keys = drag.keys;
    if (drag.plot && std::abs(ImGui::GetMouseDragDelta().y) > px(4)) {
        for (TrackKey& one : keys) {
            if (one.setting.path == drag.held.setting.path && one.key == drag.held.key)
                one.key.value[drag.component] = drag.plot->value_at(mouse.y);
        }
    }
    const double frames = std::max(scale_.frame_at(mouse.x) - first_frame_of(scene, std::array{drag.held}),
                                   std::round(scale_.first) - first_frame_of(scene, keys));
    editor_.replace_keys("Move keyframes", drag.keys, shifted(keys, scene, scene, frames), drag.text);
}

void TrackRows::menu(Setting setting) {
    const Triple now = setting.value;
    if (setting.track) setting.value = setting.track->at(menu_time_);
    const char* toggling = setting.key_at(menu_time_) ? "Remove this keyframe" : "Add a keyframe here";
    if (menu_item({toggling})) editor_.edit(toggling, with_key_toggled, setting, menu_time_);
    if (!setting.track) return;
    scene::Track track = *setting.track;
    const std::vector<TrackKey> keys = keys_at(editor_.outline(), editor_.selection.keys);
    for (size_t ease = 0; ease < ease_labels.size(); ++ease) {
        const bool is_ticked = (keys.empty() ? track.ease : common_ease(keys)) == static_cast<scene::Ease>(ease);
        if (!menu_item({ease_labels[ease], tick(is_ticked), can_ease({setting})})) continue;
        if (!keys.empty()) return set_ease(editor_, keys, ease);
        track.ease = static_cast<scene::Ease>(ease);
        for (scene::Keyframe& key : track.keys) key.ease.reset();
        editor_.edit("Change the easing", with_track, setting, track);
    }
    if (menu_item({"Repeat", tick(track.loop)})) {
        track.loop = !track.loop;
        editor_.edit("Change the repeat", with_track, setting, track);
    }
    if (menu_item({"Remove all keyframes", {icon::remove}}))
        editor_.edit("Remove keyframes", with_constant, setting, now);
}

void TrackRows::key_frame_field(const std::vector<TrackKey>& keys) {
    const scene::Scene& scene = *editor_.scene();
    double frame = first_frame_of(scene, keys);
    const double earliest = std::min(std::round(frame_of_time(scene, keys.front().setting, 0)), frame);
    const bool has_changed = number_field("Key frame", frame, {earliest, last_frame, 30, true}, px(52));
    const bool is_held = ImGui::IsItemActive() && ImGui::IsAnyMouseDown();
    if (!field_drag_ && (is_held || has_changed)) field_drag_ = {editor_.document->text(), keys, keys.front()};
    if (field_drag_ && has_changed) {
        const Drag& start = *field_drag_;
        editor_.replace_keys("Move keyframes", start.keys,
                             shifted(start.keys, scene, scene, frame - first_frame_of(scene, start.keys)), start.text);
    }
    if (!is_held) field_drag_.reset();
}

bool TrackRows::draw_key_fields() {
    const std::vector<TrackKey> keys = keys_at(editor_.outline(), editor_.selection.keys);
    if (keys.empty()) {
        field_drag_.reset();
        return false;
    }
    caption(keys.size() == 1 ? "Key" : fmt::format("{} keys", keys.size()), colour::key);
    ImGui::SameLine();
    key_frame_field(keys);
    if (std::ranges::all_of(keys, can_ease)) {
        ImGui::SameLine();
        const std::optional<scene::Ease> ease = common_ease(keys);
        const auto picked =
            choice("Key ease", ease ? ease_labels[static_cast<size_t>(*ease)] : "Mixed", ease_labels, px(92));
        if (picked) set_ease(editor_, keys, *picked);
    }
    const auto is_of_one_track = [&](const TrackKey& one) { return one.setting.path == keys.front().setting.path; };
    if (!std::ranges::all_of(keys, is_of_one_track)) return true;
    ImGui::SameLine();
    const Setting& setting = keys.front().setting;
    const float width =
        std::min(px(setting.param.type == BRASA_PARAM_VECTOR ? 200 : 96), ImGui::GetContentRegionAvail().x);
    Triple value = keys.front().key.value;
    if (width < px(40) || !value_field("Key value", setting, value, width)) return true;
    std::vector<TrackKey> changed = keys;
    for (TrackKey& one : changed) {
        for (size_t i = 0; i < value.size(); ++i) {
            if (value[i] != keys.front().key.value[i]) one.key.value[i] = value[i];
        }
    }
    editor_.replace_keys("Change keyframes", keys, changed);
    return true;
}

}  // namespace brasa::studio
