// The transport, the ruler, and a row of keyframes for each parameter that has some.
#include <algorithm>
#include <cmath>

#include "model/sections.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

constexpr double last_frame = 1e6;

/// Frames along the screen. Frame 0 is the end of the warm-up, and those before it have no picture.
struct Scale {
    double first = 0, last = 1;
    float left = 0, right = 1;
    double fps = 30, warm_up = 0;

    [[nodiscard]] float x_of(double frame) const {
        return std::round(std::lerp(left, right, static_cast<float>((frame - first) / (last - first))));
    }

    [[nodiscard]] double frame_at(float x) const {
        return std::round(std::lerp(first, last, std::clamp<double>((x - left) / (right - left), 0, 1)));
    }

    [[nodiscard]] double frame_of(double time) const { return (time - warm_up) * fps; }
    [[nodiscard]] double time_of(double frame) const { return warm_up + frame / fps; }
};

std::vector<Setting> keyed_settings(const Studio& studio) {
    std::vector<Setting> keyed;
    const auto is_table = [](const scene::Value& value) { return value.type == scene::Value::Type::table; };
    for (const Entry& entry : studio.outline().entries) {
        if (std::ranges::none_of(entry.written.items, is_table)) continue;
        for (Setting& setting : settings_of(entry, nullptr, studio.time())) {
            if (setting.track) keyed.push_back(std::move(setting));
        }
    }
    return keyed;
}

bool is_at(const std::optional<KeyPlace>& place, const Setting& setting, size_t key) {
    return place && place->path == setting.path && setting.key_at(place->time) == key;
}

void go_to(Studio& studio, double frame) {
    studio.preview.set_playing(false);
    studio.preview.seek(static_cast<int>(std::clamp(frame, 0.0, last_frame)));
    studio.redraw_in(0);
}

void transport(Studio& studio, const scene::SceneSettings& settings) {
    const PreviewStatus& status = studio.status;
    const bool takes_keys = !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    const auto control = [&](const char* name, const char* symbol, const char* tip, ImGuiKey key, bool is_on = false) {
        const bool is_clicked = icon_button(name, symbol, tip, is_on);
        ImGui::SameLine(0, px(2));
        return is_clicked || (takes_keys && is_editing_key_pressed(key));
    };
    if (control("Restart", icon::restart, "Restart\nHome", ImGuiKey_Home)) studio.preview.restart();
    if (control("Step back", icon::previous, "One frame back\nLeft arrow", ImGuiKey_LeftArrow))
        go_to(studio, status.frame - 1);
    if (control(status.is_playing ? "Pause" : "Play", status.is_playing ? icon::pause : icon::play,
                "Play or pause\nSpace", ImGuiKey_Space, /*is_on=*/true))
        studio.preview.set_playing(!status.is_playing);
    if (control("Step", icon::next, "One frame on\nRight arrow", ImGuiKey_RightArrow)) go_to(studio, status.frame + 1);
    if (icon_button("Loop", icon::loop, "Start again after the last frame\nWithout it, the effect keeps burning.",
                    studio.loops))
        studio.loops = !studio.loops;
    ImGui::SameLine(0, px(14));
    caption("Frame");
    ImGui::SameLine();
    double frame = status.frame;
    if (number_field("Frame", frame, {0, last_frame, 30, true}, px(58))) go_to(studio, frame);
    ImGui::SameLine();
    caption("of");
    ImGui::SameLine();
    const std::vector<Setting> own = settings_of(studio.outline().at("scene"), studio.scene().get(), 0);
    const Setting& length = *find_setting(own, "frames");
    double frames = length.value[0];
    if (number_field("Frames", frames, {length.param.min, length.param.max, 30, true}, px(58)))
        studio.set(length, {frames});
    ImGui::SameLine(0, px(14));
    caption(fmt::format("{:.2f} s   ·   {:g} frames a second", studio.time(), settings.fps), colour::dim);
}

class Timeline final : public Panel {
public:
    void draw(Studio& studio) override {
        if (!studio.scene()) return;
        const scene::SceneSettings& settings = studio.scene()->settings();
        transport(studio, settings);
        const std::vector<Setting> keyed = keyed_settings(studio);
        const Box all = Box::remaining();
        if (!ImGui::IsAnyMouseDown()) fit_scale(settings, keyed);
        scale_.left = all.low.x + (keyed.empty() ? px(12) : px(214));
        scale_.right = std::max(all.high.x - px(22), scale_.left + 1);
        const Box ruler{{scale_.left - px(10), all.low.y + px(2)}, {scale_.right + px(10), all.low.y + px(26)}};
        draw_ruler(studio, {ruler.low, {ruler.high.x, std::max(all.high.y, ruler.high.y)}}, settings.frames);

        ImGui::SetCursorScreenPos(ruler.low);
        ImGui::InvisibleButton(
            "ruler", keyed.empty() ? ImVec2(ruler.size().x, std::max(all.high.y - ruler.low.y, 1.F)) : ruler.size());
        map_item("ruler");
        if (ImGui::IsItemActive()) go_to(studio, scale_.frame_at(ImGui::GetMousePos().x));
        if (keyed.empty()) {
            if (all.high.y - ruler.high.y > px(24))
                put_centred({all.centre().x, (ruler.high.y + all.high.y) / 2},
                            "To animate a value, click the diamond beside it in the inspector.", colour::dim,
                            Face::small);
            return;
        }
        ImGui::SetCursorScreenPos({all.low.x, ruler.high.y});
        ImGui::BeginChild("tracks");
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), 0});
        for (const Setting& setting : keyed) track_row(studio, setting);
        ImGui::PopStyleVar();
        ImGui::EndChild();
    }

private:
    struct Drag {
        Setting setting;
        std::string text;  ///< before the drag, so that passing over another keyframe does not lose that
        size_t key = 0;
    };

    void fit_scale(const scene::SceneSettings& settings, std::span<const Setting> keyed) {
        scale_ = {.last = static_cast<double>(settings.frames), .fps = settings.fps, .warm_up = settings.warm_up};
        for (const Setting& setting : keyed) {
            scale_.first = std::min(scale_.first, scale_.frame_of(std::min(setting.track->keys.front().time, 0.0)));
            scale_.last = std::max(scale_.last, scale_.frame_of(setting.track->keys.back().time));
        }
        drag_.reset();
    }

    void draw_ruler(const Studio& studio, const Box& box, int frames) const {
        ImDrawList& ink = *ImGui::GetWindowDrawList();
        ink.AddRectFilled(box.low, box.high, colour::well, px(4));
        ink.AddRectFilled({scale_.x_of(0), box.low.y}, {scale_.x_of(std::min<double>(frames, scale_.last)), box.high.y},
                          colour::rgb(0x17181c));
        const float middle = box.low.y + px(12);
        if (scale_.x_of(0) - box.low.x > px(84))
            put_text({box.low.x + px(8), middle}, "Warm-up", colour::dim, FLT_MAX, Face::small);
        const double least_step = std::max((scale_.last - scale_.first) * px(56) / (scale_.right - scale_.left), 1.0);
        const double power = std::pow(10.0, std::floor(std::log10(least_step)));
        const double step = power * (least_step <= power       ? 1
                                     : least_step <= 2 * power ? 2
                                     : least_step <= 5 * power ? 5
                                                               : 10);
        const float x = scale_.x_of(std::min<double>(studio.status.frame, scale_.last));
        for (int i = 0; i * step <= scale_.last; ++i) {
            const float tick = scale_.x_of(i * step);
            ink.AddRectFilled({tick, box.low.y + px(21)}, {tick + px(1), box.high.y}, colour::raised);
            if (std::abs(tick - x) > px(20))
                put_centred({tick, middle}, fmt::format("{:.0f}", i * step), colour::dim, Face::small);
        }
        const std::string number = std::to_string(studio.status.frame);
        const float half = std::max(width_of(number, Face::small) / 2 + px(5), px(9));
        ink.AddRectFilled({x - px(1), middle}, {x + px(1), box.high.y}, colour::accent);
        ink.AddRectFilled({x - half, middle - px(9)}, {x + half, middle + px(9)}, colour::accent, px(4));
        put_centred({x, middle}, number, colour::well, Face::small);
    }

    void track_row(Studio& studio, const Setting& setting) {
        ImGui::PushID((setting.node + '.' + setting.key()).c_str());
        ImGui::InvisibleButton("row", {std::max(ImGui::GetContentRegionAvail().x, 1.F), px(22)});
        const Box box = Box::of_item();
        const float middle = box.centre().y, mouse = ImGui::GetMousePos().x;
        const std::vector<scene::Keyframe>& keys = setting.track->keys;
        const auto x_of = [&](const scene::Keyframe& key) { return scale_.x_of(scale_.frame_of(key.time)); };
        const auto nearest =
            std::ranges::min_element(keys, {}, [&](const auto& key) { return std::abs(x_of(key) - mouse); });
        const bool on_key = ImGui::IsItemHovered() && std::abs(x_of(*nearest) - mouse) <= px(7);
        const KeyPlace place{setting.node, setting.path,
                             on_key ? nearest->time : scale_.time_of(scale_.frame_at(mouse))};
        if (on_key) studio.pointed_key = place;
        if (ImGui::IsItemActivated()) {
            studio.selected = setting.node;
            studio.picked_key = place;
            if (on_key) drag_ = {setting, studio.document->text(), static_cast<size_t>(nearest - keys.begin())};
        }
        if (ImGui::IsItemActive()) follow_mouse(studio);
        if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
            menu_time_ = place.time;
            ImGui::OpenPopup("menu");
        }

        const KindLook look = look_of(studio.outline().at(setting.node).kind());
        put_centred({box.low.x + px(14), middle}, look.icon, look.colour, Face::small);
        put_text({box.low.x + px(30), middle}, setting.node + "  ·  " + label_of(setting.key()),
                 studio.selected == setting.node ? colour::text : colour::soft, scale_.left - box.low.x - px(44),
                 Face::small);
        ImGui::GetWindowDrawList()->AddRectFilled(
            {x_of(keys.front()), middle - px(1)},
            {setting.track->loop ? scale_.right : x_of(keys.back()), middle + px(1)}, colour::faded(colour::key, 70));
        for (size_t i = 0; i < keys.size(); ++i) {
            const ImVec2 centre{x_of(keys[i]), middle};
            put_diamond(centre, px(6),
                        is_at(studio.picked_key, setting, i) || is_at(studio.pointed_key, setting, i) ? colour::text
                                                                                                      : colour::key,
                        true);
            map_point(fmt::format("keyframe {}.{} {}", setting.node, setting.key(), i + 1), centre);
        }
        if (ImGui::BeginPopup("menu")) {
            track_menu(studio, setting);
            ImGui::EndPopup();
        }
        ImGui::PopID();
    }

    void follow_mouse(Studio& studio) const {
        const float mouse = ImGui::GetMousePos().x;
        double frame = scale_.frame_at(mouse);
        if (drag_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(4))) {
            studio.edit("Move a keyframe", [&](const std::string& /*text*/) {
                return with_key_moved(drag_->text, drag_->setting, drag_->key, scale_.time_of(frame));
            });
            if (studio.picked_key) studio.picked_key->time = scale_.time_of(frame);
        } else if (drag_) {
            frame = std::round(scale_.frame_of(drag_->setting.track->keys[drag_->key].time));
            go_to(studio, frame);
        } else if (ImGui::GetIO().MouseClickedPos[0].x > scale_.left - px(10)) {
            go_to(studio, frame);
        }
    }

    void track_menu(Studio& studio, Setting setting) const {
        scene::Track track = *setting.track;
        const Triple now = std::exchange(setting.value, track.at(menu_time_));
        const auto change = [&](const char* action) {
            studio.edit(action, [&](const std::string& text) { return with_track(text, setting, track); });
        };
        const char* toggling = setting.key_at(menu_time_) ? "Remove this keyframe" : "Add a keyframe here";
        if (menu_item({toggling}))
            studio.edit(toggling, [&](const std::string& text) { return with_key_toggled(text, setting, menu_time_); });
        for (const auto& [label, ease] :
             {std::pair("Linear", scene::Ease::linear), {"Smooth", scene::Ease::smooth}, {"Step", scene::Ease::step}}) {
            const bool can_ease = setting.param.type != BRASA_PARAM_BOOL;
            if (!menu_item({label, track.ease == ease ? icon::done : "", colour::accent, "", can_ease})) continue;
            track.ease = ease;
            change("Change the easing");
        }
        if (menu_item({"Repeat", track.loop ? icon::done : "", colour::accent})) {
            track.loop = !track.loop;
            change("Change the repeat");
        }
        if (menu_item({"Remove all keyframes", icon::remove}))
            studio.edit("Remove keyframes", [&](const std::string& text) { return with_constant(text, setting, now); });
    }

    Scale scale_;
    std::optional<Drag> drag_;
    double menu_time_ = 0;
};

}  // namespace

std::unique_ptr<Panel> make_timeline() {
    return std::make_unique<Timeline>();
}

}  // namespace brasa::studio
