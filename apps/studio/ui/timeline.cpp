// The transport, the ruler, a bar for each emitter that starts or stops, and then the tracks.
#include "model/key_times.hpp"
#include "ui/panels.hpp"
#include "ui/track_rows.hpp"

namespace brasa::studio {
namespace {

std::vector<Setting> keyed_settings(const Editor& editor) {
    std::vector<Setting> keyed;
    const auto is_table = [](const scene::Value& value) { return value.type == scene::Value::Type::table; };
    for (const Entry& entry : editor.outline().entries) {
        if (std::ranges::none_of(entry.written.items, is_table)) continue;
        for (Setting& setting : settings_of(entry, nullptr, editor.time())) {
            if (setting.track || setting.wobbles.any()) keyed.push_back(std::move(setting));
        }
    }
    return keyed;
}

std::vector<std::string> timed_emitters(const Outline& outline) {
    std::vector<std::string> names = outline.names_of({"emitter"});
    std::erase_if(names, [&](const std::string& name) {
        const scene::Value& written = outline.at(name).written;
        return written.find("start") == nullptr && written.find("stop") == nullptr;
    });
    return names;
}

void transport(Editor& editor, Preview& preview) {
    const PreviewStatus& status = preview.status();
    const auto control = [](const char* name, const char* symbol, const char* tip, const char* key,
                            bool is_on = false) {
        const bool is_used = icon_button(name, symbol, tip, is_on, key);
        ImGui::SameLine(0, px(2));
        return is_used;
    };
    if (control("Restart", icon::restart, "Restart", "Home")) preview.restart();
    if (control("Step back", icon::previous, "One frame back", "Left arrow")) go_to(preview, status.frame - 1);
    const bool plays = status.is_playing;
    if (control(plays ? "Pause" : "Play", plays ? icon::pause : icon::play, "Play or pause", "Space", /*is_on=*/true))
        preview.set_playing(!plays);
    if (control("Step", icon::next, "One frame on", "Right arrow")) go_to(preview, status.frame + 1);
    const char* loop_tip = "Start again after the last frame\nWithout it, the effect keeps burning.";
    if (icon_button("Loop", icon::loop, loop_tip, status.loops)) preview.set_looping(!status.loops);
    ImGui::SameLine(0, px(14));
    caption("Frame");
    ImGui::SameLine();
    double frame = status.frame;
    if (number_field("Frame", frame, {0, last_frame, 30, true}, px(58))) go_to(preview, frame);
    ImGui::SameLine();
    caption("of");
    ImGui::SameLine();
    const std::vector<Setting> own = editor.settings("scene");
    const Setting& length = *find_setting(own, "frames");
    double frames = length.value[0];
    if (number_field("Frames", frames, {length.param.min, length.param.max, 30, true}, px(58)))
        editor.set(length, {frames});
    ImGui::SameLine(0, px(14));
}

class Timeline final : public Panel {
public:
    Timeline(Editor& editor, Preview& preview, Action make_room_for_curve)
        : editor_(editor), preview_(preview), make_room_for_curve_(std::move(make_room_for_curve)) {}

    void draw() override {
        if (!editor_.scene()) return;
        const scene::SceneSettings& settings = editor_.scene()->settings();
        transport(editor_, preview_);
        if (!tracks_.draw_key_fields())
            caption(fmt::format("{:.2f} s   ·   {:g} frames a second", editor_.time(), settings.fps), colour::dim);
        const std::vector<Setting> keyed = keyed_settings(editor_);
        const std::vector<std::string> timed = timed_emitters(editor_.outline());
        const bool has_rows = !keyed.empty() || !timed.empty();
        const Box all = Box::remaining();
        if (!ImGui::IsAnyMouseDown()) fit_scale(settings, keyed);
        scale_.left = all.low.x + (has_rows ? px(214) : px(12));
        scale_.right = std::max(all.high.x - px(22), scale_.left + 1);
        const Box ruler{{scale_.left - px(10), all.low.y + px(2)}, {scale_.right + px(10), all.low.y + px(26)}};
        draw_ruler({ruler.low, {ruler.high.x, std::max(all.high.y, ruler.high.y)}}, settings.frames);

        ImGui::SetCursorScreenPos(ruler.low);
        area("ruler", {ruler.size().x, (has_rows ? ruler.high.y : all.high.y) - ruler.low.y});
        if (ImGui::IsItemActive()) go_to(preview_, scale_.frame_at(ImGui::GetMousePos().x));
        if (!has_rows) {
            if (all.high.y - ruler.high.y > px(24))
                draw_centred({all.centre().x, (ruler.high.y + all.high.y) / 2},
                             "To animate a value, click the diamond beside it in the inspector.", colour::dim,
                             Face::small);
            return;
        }
        ImGui::SetCursorScreenPos({all.low.x, ruler.high.y});
        ImGui::BeginChild("tracks");
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {px(6), 0});
        for (const std::string& name : timed) emitter_row(name);
        if (tracks_.draw(keyed)) make_room_for_curve_();
        ImGui::PopStyleVar();
        ImGui::EndChild();
    }

private:
    [[nodiscard]] double frame_of(const Setting& setting, double time) const {
        return frame_of_time(*editor_.scene(), setting, time);
    }

    [[nodiscard]] double time_of(const Setting& setting, double frame) const {
        return time_of_frame(*editor_.scene(), setting, frame);
    }

    void fit_scale(const scene::SceneSettings& settings, std::span<const Setting> keyed) {
        scale_ = {.last = static_cast<double>(settings.frames)};
        for (const Setting& setting : keyed) {
            const std::vector<scene::Keyframe> keys = setting.curve().keys;
            scale_.first = std::min(scale_.first, frame_of(setting, std::min(keys.front().time, 0.0)));
            scale_.last = std::max(scale_.last, frame_of(setting, keys.back().time));
        }
    }

    void draw_ruler(const Box& box, int frames) const {
        fill(box, colour::background);
        fill({{scale_.x_of(0), box.low.y}, {scale_.x_of(std::min<double>(frames, scale_.last)), box.high.y}},
             colour::rgb(0x17181c), 0);
        const float middle = box.low.y + px(12);
        if (scale_.x_of(0) - box.low.x > px(84))
            draw_text({box.low.x + px(8), middle}, "Warm-up", colour::dim, Face::small);
        const double least_step = std::max((scale_.last - scale_.first) * px(56) / (scale_.right - scale_.left), 1.0);
        const double power = std::pow(10.0, std::floor(std::log10(least_step)));
        double step = 10 * power;
        for (const int factor : {5, 2, 1}) step = least_step <= factor * power ? factor * power : step;
        const float x = scale_.x_of(std::min<double>(preview_.status().frame, scale_.last));
        for (const int frame : preview_.status().drawn_frames) {
            fill({{scale_.x_of(std::max(frame - 1, 0)), box.low.y}, {scale_.x_of(frame), box.low.y + px(3)}},
                 colour::faded(colour::good, 140), 0);
        }
        if (const PreviewStatus& status = preview_.status(); status.is_stale) {
            const float redone = std::lerp(scale_.x_of(0), x, static_cast<float>(status.catching_up.value_or(0)));
            fill({{redone, box.low.y}, {x, box.low.y + px(3)}}, colour::key, 0);
        }
        for (int i = 0; i * step <= scale_.last; ++i) {
            const float tick = scale_.x_of(i * step);
            fill({{tick, box.low.y + px(21)}, {tick + px(1), box.high.y}}, colour::raised, 0);
            if (std::abs(tick - x) > px(20))
                draw_centred({tick, middle}, fmt::format("{:.0f}", i * step), colour::dim, Face::small);
        }
        const std::string number = std::to_string(preview_.status().frame);
        const float half = std::max(width_of(number, Face::small) / 2 + px(5), px(9));
        fill({{x - px(1), middle}, {x + px(1), box.high.y}}, colour::accent, 0);
        fill({{x - half, middle - px(9)}, {x + half, middle + px(9)}}, colour::accent);
        draw_centred({x, middle}, number, colour::background, Face::small);
    }

    /// A drag moves the nearer end.
    void emitter_row(const std::string& name) {
        const ScopedId id(name);
        area("bar " + name, {ImGui::GetContentRegionAvail().x, px(22)});
        const Box box = Box::of_item();
        const std::vector<Setting> settings = editor_.settings(name);
        const Setting &start = *find_setting(settings, "start"), &stop = *find_setting(settings, "stop");
        const double latest = time_of(stop, scale_.last);
        const auto x_of = [&](const Setting& end) {
            return scale_.x_of(std::max(frame_of(end, std::min(end.value[0], latest)), scale_.first));
        };
        const ImVec2 left{x_of(start), box.centre().y}, right{x_of(stop), box.centre().y};
        const float mouse = ImGui::GetMousePos().x;
        if (ImGui::IsItemActivated()) {
            editor_.selection = {.node = name};
            drags_stop_ = mouse >= (left.x + right.x) / 2;
        }
        if (ImGui::IsItemActive() && scale_.was_clicked() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(4))) {
            const double time = time_of(start, scale_.frame_at(mouse));
            if (drags_stop_ ? time > start.value[0] : time < stop.value[0])
                editor_.set(drags_stop_ ? stop : start, {time});
        }
        row_label(editor_, box, name, name + "  ·  Emits", scale_.left);
        fill({left - ImVec2(px(2), px(6)), right + ImVec2(px(2), px(6))}, colour::faded(icon_of("emitter").colour, 170),
             px(3));
        map_point("start of " + name, left);
        map_point("stop of " + name, right);
    }

    Editor& editor_;
    Preview& preview_;
    Action make_room_for_curve_;
    FrameScale scale_;
    TrackRows tracks_{editor_, preview_, scale_};
    bool drags_stop_ = false;
};

}  // namespace

std::unique_ptr<Panel> make_timeline(Editor& editor, Preview& preview, Action make_room_for_curve) {
    return std::make_unique<Timeline>(editor, preview, std::move(make_room_for_curve));
}

}  // namespace brasa::studio
