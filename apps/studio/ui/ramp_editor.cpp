// Colours along a scale of temperature: click the bar to add a stop, and drag a stop to move it.
#include "api/for_tools.hpp"
#include "scene/colour.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

constexpr float coolest_shown = 600, hottest_shown = 2600;

/// One ramp is edited at a time.
struct Editing {
    int stop = 0;
    float low = 0, high = 1;  ///< the scale, which holds still during a drag
};

std::span<brasa_ramp_stop> stops_of(brasa_ramp& ramp) {
    return std::span(ramp.stops).first(static_cast<size_t>(ramp.count));
}

Triple colour_at(const brasa_ramp& ramp, float place) {
    if (ramp.count == 0) {
        const glm::dvec3 glow = glm::max(glm::dvec3(render::black_body_glow(place)), 0.0);
        const double brightest = std::max({glow.x, glow.y, glow.z, 1e-30});
        return {glow.x / brightest, glow.y / brightest, glow.z / brightest};
    }
    int above = 0;
    while (above + 1 < ramp.count && ramp.stops[above].place < place) ++above;
    const brasa_ramp_stop& from = ramp.stops[std::max(above - 1, 0)];
    const brasa_ramp_stop& to = ramp.stops[above];
    const float share = std::clamp((place - from.place) / std::max(to.place - from.place, 1e-3F), 0.F, 1.F);
    Triple blend{};
    for (size_t i = 0; i < blend.size(); ++i) blend[i] = std::lerp(from.colour[i], to.colour[i], share);
    return blend;
}

/// Adds a stop with the colour that `colours` has at that place, and returns its index.
int add_stop(brasa_ramp& ramp, const brasa_ramp& colours, float place) {
    const Triple colour = *scene::parse_colour(scene::colour_text(colour_at(colours, place)));
    int index = ramp.count++;
    for (; index > 0 && ramp.stops[index - 1].place > place; --index) ramp.stops[index] = ramp.stops[index - 1];
    ramp.stops[index].place = place;
    std::ranges::transform(colour, ramp.stops[index].colour, [](double part) { return static_cast<float>(part); });
    return index;
}

/// A stop stays between its neighbours.
void move_stop(brasa_ramp& ramp, int index, float place) {
    if (index > 0) place = std::max(place, ramp.stops[index - 1].place);
    if (index + 1 < ramp.count) place = std::min(place, ramp.stops[index + 1].place);
    ramp.stops[index].place = place;
}

void draw_bar(const brasa_ramp& ramp, const Editing& state, const Box& bar) {
    constexpr int bands = 48;
    for (int band = 0; band < bands; ++band) {
        const float from = static_cast<float>(band) / bands, to = static_cast<float>(band + 1) / bands;
        const ImU32 left = colour::from_linear(colour_at(ramp, std::lerp(state.low, state.high, from)));
        const ImU32 right = colour::from_linear(colour_at(ramp, std::lerp(state.low, state.high, to)));
        draw_list().AddRectFilledMultiColor({std::lerp(bar.low.x, bar.high.x, from), bar.low.y},
                                            {std::lerp(bar.low.x, bar.high.x, to), bar.high.y}, left, right, right,
                                            left);
    }
}

/// Returns whether it changed the ramp.
bool edit_on_bar(brasa_ramp& ramp, Editing& state) {
    ImGui::SetCursorPosX(px(14));
    area("ramp", {ImGui::GetContentRegionAvail().x - px(14), px(38)});
    const Box all = Box::of_item(), bar{all.low, {all.high.x, all.low.y + px(22)}};
    if (!ImGui::IsItemActive()) {
        state.low = std::min(coolest_shown, ramp.stops[0].place);
        state.high = std::max(hottest_shown, ramp.stops[ramp.count - 1].place);
    }
    const auto x_of = [&](float place) {
        return std::lerp(bar.low.x, bar.high.x, (place - state.low) / (state.high - state.low));
    };
    const float mouse = ImGui::GetMousePos().x;
    const float share = std::clamp((mouse - bar.low.x) / bar.size().x, 0.F, 1.F);
    const float pointed = 10 * std::round(std::lerp(state.low, state.high, share) / 10);
    bool has_changed = false;
    if (ImGui::IsItemActivated()) {
        const std::span stops = stops_of(ramp);
        const auto nearest =
            std::ranges::min_element(stops, {}, [&](const auto& stop) { return std::abs(x_of(stop.place) - mouse); });
        has_changed = std::abs(x_of(nearest->place) - mouse) > px(8) && ramp.count < BRASA_MAX_RAMP_STOPS;
        state.stop =
            has_changed ? add_stop(ramp, brasa_ramp(ramp), pointed) : static_cast<int>(nearest - stops.begin());
    } else if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) {
        move_stop(ramp, state.stop, pointed);
        has_changed = true;
    }
    tooltip("Click to add a stop, and drag one to move it");
    draw_bar(ramp, state, bar);
    for (int i = 0; i < ramp.count; ++i) {
        const ImVec2 tip{std::round(x_of(ramp.stops[i].place)), bar.high.y};
        const ImU32 rim = i == state.stop ? colour::text : colour::dim;
        draw_list().AddTriangleFilled(tip - ImVec2(0, px(3)), tip + ImVec2(px(5), px(4)), tip + ImVec2(-px(5), px(4)),
                                      rim);
        draw_list().AddCircleFilled(tip + ImVec2(0, px(8)), px(7), rim);
        draw_list().AddCircleFilled(tip + ImVec2(0, px(8)), px(5),
                                    colour::from_linear(colour_at(ramp, ramp.stops[i].place)));
    }
    return has_changed;
}

bool edit_stop(brasa_ramp& ramp, int index, const brasa_param& param) {
    brasa_ramp_stop& stop = ramp.stops[index];
    const float width = inspector_label(fmt::format("Stop {} of {}", index + 1, ramp.count), "", false, "");
    const float half = std::floor((width - px(3)) / 2);
    double place = stop.place;
    Triple colour{stop.colour[0], stop.colour[1], stop.colour[2]};
    const bool has_moved = number_field("stop place", place, {param.min, param.max, 500, false, param.unit}, half);
    ImGui::SameLine(0, px(3));
    const bool is_repainted = colour_field("stop colour", colour, width - half - px(3));
    std::ranges::transform(colour, stop.colour, [](double part) { return static_cast<float>(part); });
    move_stop(ramp, index, static_cast<float>(place));
    ImGui::SameLine();
    if (!icon_button("remove stop", icon::remove, "Remove this stop")) return has_moved || is_repainted;
    std::shift_left(&ramp.stops[index], &ramp.stops[ramp.count--], 1);
    return true;
}

}  // namespace

void ramp_editor(Editor& editor, const Setting& setting, float width) {
    static Editing state;
    brasa_ramp ramp = setting.ramp;
    bool is_custom = ramp.count > 0;
    enum_field("key " + setting.key(), is_custom, {"Natural fire", "Own colours"}, width);
    reset_button(editor, setting.path, setting.is_written, "Reset to the default");
    bool has_changed = is_custom != (ramp.count > 0);
    if (has_changed && ramp.count > 0) {
        ramp = {};
    } else if (has_changed) {
        for (const float place : {900.F, 1500.F, 2100.F}) add_stop(ramp, {}, place);
    }
    if (ramp.count > 0) {
        state.stop = std::min(state.stop, ramp.count - 1);
        has_changed = edit_on_bar(ramp, state) || has_changed;
        has_changed = edit_stop(ramp, state.stop, setting.param) || has_changed;
    }
    if (has_changed) editor.edit("Change the ramp", with_ramp, setting, ramp);
}

}  // namespace brasa::studio
