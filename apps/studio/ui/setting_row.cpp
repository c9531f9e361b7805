// One parameter's row in the inspector, made from its entry in the parameter table.
#include "base/param.hpp"
#include "model/sections.hpp"
#include "scene/colour.hpp"
#include "scene/text.hpp"
#include "ui/panels.hpp"

namespace brasa::studio {
namespace {

std::string unit_of(const brasa_param& param) {
    const std::string_view unit = param.unit;
    if (unit == "degrees") return "°";
    if (unit == "pixels") return "px";
    std::string shown(unit);
    if (const size_t square = shown.find("^2"); square != std::string::npos) shown.replace(square, 2, "²");
    return shown;
}

std::string default_text(const brasa_param& param) {
    const Triple value{param.initial[0], param.initial[1], param.initial[2]};
    for (const brasa_choice& option : std::span(param.choices, param.choice_count)) {
        if (param.type == BRASA_PARAM_CHOICE && option.value == value[0]) return option.name;
    }
    if (param.type == BRASA_PARAM_VECTOR) return fmt::format("{:g}, {:g}, {:g}", value[0], value[1], value[2]);
    if (param.type == BRASA_PARAM_COLOUR) return scene::colour_text(value);
    if (param.type == BRASA_PARAM_BOOL) return value[0] != 0 ? "on" : "off";
    const bool is_number = param.type == BRASA_PARAM_FLOAT || param.type == BRASA_PARAM_INT;
    return is_number ? fmt::format("{:g}", value[0]) : "";
}

std::string help_for(const Setting& setting) {
    const brasa_param& param = setting.param;
    if (setting.is_for_shader()) return fmt::format("{}\n{}.parameters.{}", param.help, setting.node, setting.key());
    std::string help = fmt::format("{}\n{}.{}", param.help, setting.node, setting.key());
    if (const std::string usual = default_text(param); !usual.empty()) help += "   ·   default " + usual;
    const bool has_range =
        param.choice_count == 0 && param.type != BRASA_PARAM_BOOL && param.type != BRASA_PARAM_COLOUR;
    if (has_range) help += fmt::format("   ·   {:g} to {:g} {}", param.min, param.max, unit_of(param));
    return help;
}

NumberStyle style_of(const Setting& setting, std::string_view unit) {
    const brasa_param& param = setting.param;
    double typical = std::max({std::abs(param.initial[0]), std::abs(param.initial[1]), std::abs(param.initial[2])}) / 2;
    if (typical == 0 || typical > 1e6) typical = std::min(1.0, (param.max - param.min) / 10);
    if (unit_of(param) == "°") typical = 75;
    if (param.type == BRASA_PARAM_VECTOR) {
        for (const double other : setting.value) typical = std::max(typical, std::abs(other) / 2);
    }
    return {param.min, param.max, typical, param.type == BRASA_PARAM_INT, unit};
}

/// Rounds a computed default or an interpolated value to four digits.
Triple shown_value(const Setting& setting, double time) {
    Triple value = setting.value;
    const bool is_between_keys = setting.track && !setting.key_at(time);
    if (setting.param.type != BRASA_PARAM_FLOAT && setting.param.type != BRASA_PARAM_VECTOR) return value;
    for (size_t i = 0; i < value.size(); ++i) {
        const bool is_chosen =
            !setting.is_written && static_cast<float>(value[i]) != static_cast<float>(setting.param.initial[i]);
        if (is_chosen || is_between_keys) value[i] = std::stod(fmt::format("{:.4g}", value[i]));
    }
    return value;
}

bool vector_field(const std::string& name, const Setting& setting, Triple& value, float width) {
    bool has_changed = false;
    for (int axis = 0; axis < 3; ++axis) {
        NumberStyle style = style_of(setting, "");
        style.stripe = colour::axis(axis);
        if (axis > 0) ImGui::SameLine(0, px(3));
        const float third = std::floor((width - 2 * px(3)) / 3);
        if (number_field(name + ' ' + "xyz"[axis], value[static_cast<size_t>(axis)], style,
                         axis < 2 ? third : width - 2 * (third + px(3))))
            has_changed = true;
    }
    return has_changed;
}

bool choice_field(const std::string& name, const brasa_param& param, double& value, float width) {
    std::vector<std::string> labels;
    std::string shown;
    for (const brasa_choice& option : std::span(param.choices, param.choice_count)) {
        labels.push_back(label_of(option.name));
        if (option.value == value) shown = labels.back();
    }
    const std::optional<size_t> picked = choice(name, shown, labels, width);
    if (picked) value = param.choices[*picked].value;
    return picked.has_value();
}

bool flags_field(const std::string& name, const brasa_param& param, double& value, float width) {
    const auto before = static_cast<int32_t>(value);
    const auto count = static_cast<float>(param.choice_count);
    for (const brasa_choice& option : std::span(param.choices, param.choice_count)) {
        if (&option != param.choices) ImGui::SameLine(0, px(2));
        if (area(name + ' ' + option.name, {(width + px(2)) / count - px(2), ImGui::GetFrameHeight()}))
            value = before ^ option.value;
        const bool is_on = (before & option.value) != 0;
        const Box box = Box::of_item();
        const ImU32 off = ImGui::IsItemHovered() ? colour::hover : colour::field;
        fill(box, is_on ? colour::selected : off);
        draw_centred(box.centre(), option.name, is_on ? colour::accent : colour::dim);
    }
    return value != before;
}

/// One of the two small buttons at a row's end.
bool row_button(const std::string& name, int place) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - px(20) * static_cast<float>(2 - place));
    return area(name, {px(20), ImGui::GetFrameHeight()});
}

bool wobble_rows(const std::string& name, const char* shift, const Setting& setting, scene::Wobble& wobble) {
    const ScopedId id(name);
    Setting amount = setting;
    amount.param.min = -(amount.param.max = std::min(setting.param.max - setting.param.min, 1e9));
    amount.param.type = param::components(setting.param) == 3 ? BRASA_PARAM_VECTOR : BRASA_PARAM_FLOAT;
    const bool has_changed =
        value_field(name, amount, wobble.amount, form_row(name, "The most that it adds or takes."));
    if (!wobble.is_on()) return has_changed;
    const bool has_period =
        number_field(name + " period", wobble.period, {1e-4, 1e6, 1, false, "s"}, form_row("Period"));
    return number_field(name + ' ' + shift, wobble.phase, {-1e4, 1e4}, form_row(label_of(shift))) || has_period ||
           has_changed;
}

void wobble_menu(Editor& editor, const Setting& setting) {
    ImGui::Dummy({px(320), 0});
    scene::Wobbles wobbles = setting.wobbles;
    const bool has_wave = wobble_rows("Wave", "phase", setting, wobbles.wave);
    if (wobble_rows("Noise", "seed", setting, wobbles.noise) || has_wave)
        editor.edit("Change waves and noise", with_wobbles, setting, wobbles);
}

void key_button(Editor& editor, const Setting& setting) {
    const bool is_here = setting.key_at(editor.time_for(setting)).has_value();
    if (row_button("keyframe " + setting.key(), 0)) {
        editor.pause();
        editor.edit(is_here ? "Remove a keyframe" : "Add a keyframe", with_key_toggled, setting,
                    editor.time_for(setting));
        editor.selection.keys = {{setting.node, setting.path, editor.time_for(setting)}};
    }
    if (is_here && ImGui::IsItemHovered())
        editor.selection.hovered_key = {setting.node, setting.path, editor.time_for(setting)};
    const ImU32 unkeyed = ImGui::IsItemHovered() ? colour::text : colour::rgb(0x50535d);
    draw_diamond(Box::of_item().centre(), px(5),
                 setting.track           ? colour::key
                 : setting.wobbles.any() ? colour::good
                                         : unkeyed,
                 is_here);
    const bool can_wobble = setting.param.type != BRASA_PARAM_BOOL;
    tooltip(std::string(is_here ? "Remove the keyframe on this frame" : "Add a keyframe on this frame") +
            (can_wobble ? "\nRight-click for waves and noise." : ""));
    popup("wobbles", can_wobble && ImGui::IsItemClicked(ImGuiMouseButton_Right), [&] { wobble_menu(editor, setting); });
}

}  // namespace

bool value_field(const std::string& name, const Setting& setting, Triple& value, float width) {
    const brasa_param& param = setting.param;
    if (param.type == BRASA_PARAM_FLAGS) return flags_field(name, param, value[0], width);
    if (param.choice_count > 0) return choice_field(name, param, value[0], width);
    if (param.type == BRASA_PARAM_VECTOR) return vector_field(name, setting, value, width);
    if (param.type == BRASA_PARAM_COLOUR) return colour_field(name, value, width);
    if (param.type != BRASA_PARAM_BOOL) return number_field(name, value[0], style_of(setting, unit_of(param)), width);
    bool is_on = value[0] != 0;
    const bool has_changed = toggle(name, is_on);
    value[0] = is_on ? 1 : 0;
    return has_changed;
}

float inspector_label(std::string_view label, std::string_view unit, bool is_written, std::string_view help) {
    const float all = ImGui::GetContentRegionAvail().x, width = std::floor(std::min(0.39F * all, px(170)));
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    const Box box = Box::of_item();
    const float unit_width = unit.empty() ? 0 : width_of(unit, Face::small) + px(2);
    draw_text(box.left(8), label, is_written ? colour::text : colour::soft, Face::plain, width - px(6) - unit_width);
    draw_text({box.high.x - unit_width, box.centre().y}, unit, colour::dim, Face::small);
    tooltip(help);
    ImGui::SameLine(0, px(4));
    return std::max(all - width - px(46), px(30));
}

void reset_button(Editor& editor, const scene::KeyPath& path, bool is_written, std::string_view tip) {
    if (!is_written) return;
    if (row_button("reset " + path.back(), 1)) {
        editor.edit("Reset " + scene::lower_case(label_of(path.back())), [&](const std::string& text) {
            if (path.back() == "attach") return with_attachment(text, path[path.size() - 2], "");
            return without_key(text, path);
        });
    }
    draw_centred(Box::of_item().centre(), icon::undo, ImGui::IsItemHovered() ? colour::text : colour::dim, Face::small);
    tooltip(tip);
}

bool colour_field(const std::string& name, Triple& value, float width) {
    const std::string hex = scene::colour_text(value);
    const ImU32 swatch = colour::from_linear(value);
    const ScopedId id(name);
    const bool is_clicked = area(name, {width, ImGui::GetFrameHeight()});
    const Box box = Box::of_item();
    ImVec4 shown = ImGui::ColorConvertU32ToFloat4(swatch);
    fill(box, swatch);
    stroke(box, ImGui::IsItemHovered() ? colour::soft : colour::hover, px(4));
    const bool is_light = 0.3F * shown.x + 0.6F * shown.y + 0.1F * shown.z > 0.5F;
    if (width > px(70)) draw_text(box.left(8), hex, is_light ? colour::background : colour::text);
    bool has_changed = false;
    popup("picker", is_clicked, [&] {
        ImGui::SetNextItemWidth(px(220));
        has_changed = ImGui::ColorPicker3("##colour", &shown.x,
                                          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex |
                                              ImGuiColorEditFlags_NoOptions | ImGuiColorEditFlags_NoSmallPreview);
        map_item("picker");
    });
    const auto level = [](float share) { return std::lround(255 * std::clamp(share, 0.F, 1.F)); };
    if (has_changed)
        value =
            *scene::parse_colour(fmt::format("#{:02x}{:02x}{:02x}", level(shown.x), level(shown.y), level(shown.z)));
    return has_changed;
}

void setting_row(Editor& editor, const Setting& setting) {
    const brasa_param& param = setting.param;
    const ScopedId id(setting.key());
    const float width = inspector_label(label_of(setting.key()), param.type == BRASA_PARAM_VECTOR ? unit_of(param) : "",
                                        setting.is_written, help_for(setting));
    if (param.type == BRASA_PARAM_RAMP) return ramp_editor(editor, setting, width);
    if (Triple value = shown_value(setting, editor.time_for(setting));
        value_field("key " + setting.key(), setting, value, width))
        editor.set(setting, value);
    if (scene::can_be_keyed(param)) key_button(editor, setting);
    reset_button(editor, setting.path, setting.is_written,
                 setting.is_for_shader() ? "Remove it" : "Reset to the default");
}

}  // namespace brasa::studio
