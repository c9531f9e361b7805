#include "model/settings.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/param.hpp"
#include "scene/colour.hpp"
#include "scene/param_reader.hpp"

namespace brasa::studio {
namespace {

/// Keyframes closer than this count as one. It is under half a frame at the highest frame rate.
constexpr double same_time = 4e-5;

/// Rounded down, so that a switch that is keyed on a frame has switched by then.
double key_time(double time) {
    return std::floor(time * 1e5 + 0.05) / 1e5;
}

/// Fills in the setting's value and keyframes.
Setting read_from(const scene::Node& node, const scene::Value* written, Setting setting, double time) {
    const brasa_param& param = setting.param;
    const void* fields = scene::fields_of(node.record);
    for (size_t i = 0; i < param::components(param); ++i) setting.value[i] = param::read(param, fields, i);
    if (param.type == BRASA_PARAM_RAMP)
        std::memcpy(&setting.ramp, static_cast<const std::byte*>(fields) + param.offset, sizeof setting.ramp);
    for (const scene::Channel& channel : node.channels) {
        if (channel.param.offset != param.offset) continue;
        scene::Track track = channel.track;
        setting.wobbles = std::exchange(track.wobbles, {});
        setting.value = track.at(time);
        if (written != nullptr && written->find("keys") != nullptr) setting.track = std::move(track);
    }
    return setting;
}

Setting read_setting(const Entry& entry, const scene::Node* loaded, const brasa_param& param, double time) {
    scene::Node scratch{.record = loaded != nullptr ? loaded->record : entry.table->initial};
    const scene::Value* written = entry.written.find(param.name);
    try {
        if (written != nullptr) scene::read_param(param, *written, scratch);
    } catch (const Error&) {
        // A fault is reported when the scene is read. A shorthand, such as one number for a size, is in `loaded`.
    }
    return read_from(scratch, written, {entry.name, entry.path(param.name), param, written != nullptr}, time);
}

void add_shader_settings(const Entry& entry, const scene::Value& table, double time, std::vector<Setting>& settings) {
    scene::Node scratch{.record = entry.table->initial};
    try {
        for (const scene::ShaderParameter& parameter : scene::read_shader_parameters(table, scratch)) {
            const size_t offset = offsetof(brasa_emitter_def, parameters) + parameter.first * sizeof(float);
            const brasa_param param =
                param::make({"parameters", offset}, parameter.components == 3 ? BRASA_PARAM_VECTOR : BRASA_PARAM_FLOAT,
                            {}, {-1e30, 1e30}, "", "The shader reads it by this name.");
            scene::KeyPath path = entry.path("parameters");
            path.push_back(parameter.name);
            settings.push_back(
                read_from(scratch, table.find(parameter.name), {entry.name, path, param, /*is_written=*/true}, time));
        }
    } catch (const Error&) {
        // Likewise reported when the scene is read.
    }
}

std::string number_toml(double number) {
    return fmt::format("{}", static_cast<float>(number + 0.0));  // the sum turns -0 into 0
}

std::string triple_toml(const Triple& value) {
    return fmt::format("[{}, {}, {}]", number_toml(value[0]), number_toml(value[1]), number_toml(value[2]));
}

/// As "#rrggbb" where that loses nothing.
std::string colour_toml(const Triple& colour) {
    const std::string hex = scene::colour_text(colour);
    const auto is_same = [](double a, double b) { return std::abs(a - b) < 1e-6; };
    return std::ranges::equal(*scene::parse_colour(hex), colour, is_same) ? scene::toml_text(hex) : triple_toml(colour);
}

std::string value_toml(const brasa_param& param, const Triple& value) {
    const int64_t whole = std::llround(value[0]);
    std::vector<std::string> names;
    for (const brasa_choice& choice : std::span(param.choices, param.choice_count)) {
        if (param.type == BRASA_PARAM_FLAGS ? (whole & choice.value) != 0 : whole == choice.value)
            names.emplace_back(choice.name);
    }
    switch (param.type) {
        case BRASA_PARAM_VECTOR:
            return triple_toml(value);
        case BRASA_PARAM_COLOUR:
            return colour_toml(value);
        case BRASA_PARAM_BOOL:
            return whole != 0 ? "true" : "false";
        case BRASA_PARAM_INT:
            return std::to_string(whole);
        case BRASA_PARAM_CHOICE:
            return scene::toml_text(names.at(0));
        case BRASA_PARAM_FLAGS:
            return toml_of(names);
        default:
            return number_toml(value[0]);
    }
}

Triple clamped(const brasa_param& param, Triple value) {
    for (size_t i = 0; param.choice_count == 0 && i < param::components(param); ++i)
        value[i] = std::clamp(value[i], param.min, param.max);
    return value;
}

/// To follow the other keys of a table.
std::string wobbles_toml(const Setting& setting) {
    std::string toml;
    for (const auto& [wobble, name, shift] :
         {std::tuple(setting.wobbles.wave, "wave", "phase"), {setting.wobbles.noise, "noise", "seed"}}) {
        if (!wobble.is_on()) continue;
        const bool is_one =
            std::ranges::count(wobble.amount, wobble.amount[0]) == 3 || param::components(setting.param) == 1;
        toml +=
            fmt::format(", {} = {{ amount = {}, period = {}{} }}", name,
                        is_one ? number_toml(wobble.amount[0]) : triple_toml(wobble.amount), number_toml(wobble.period),
                        wobble.phase != 0 ? fmt::format(", {} = {}", shift, number_toml(wobble.phase)) : "");
    }
    return toml;
}

std::string ease_toml(scene::Ease ease) {
    return scene::toml_text(scene::ease_names.at(static_cast<size_t>(ease)));
}

/// Wraps a time into a looping track's first cycle, so that an edit in a later cycle does not stretch the loop.
double time_in(const scene::Track& track, double time) {
    const double first = track.keys.front().time, last = track.keys.back().time;
    if (!track.loop || last <= first || time < last + same_time) return time;
    return first + std::fmod(time - first + same_time / 2, last - first) - same_time / 2;
}

}  // namespace

scene::Track Setting::curve() const {
    scene::Track played =
        track.value_or(scene::Track{.keys = {{.value = value}}, .least = param.min, .most = param.max});
    played.wobbles = wobbles;
    return played;
}

std::optional<size_t> Setting::key_at(double time) const {
    for (size_t i = 0; track && i < track->keys.size(); ++i) {
        if (std::abs(track->keys[i].time - time) < same_time) return i;
    }
    return std::nullopt;
}

const scene::Node* find_node(const scene::Scene* scene, const Entry& entry) {
    if (scene == nullptr) return nullptr;
    const auto found = std::ranges::find_if(scene->nodes, [&](const scene::Node& node) {
        return node.name == entry.name && !node.is_default && &scene::table_of(node.record) == entry.table;
    });
    return found == scene->nodes.end() ? nullptr : &*found;
}

std::vector<Setting> settings_of(const Entry& entry, const scene::Scene* loaded, double time) {
    const scene::Node* node = find_node(loaded, entry);
    std::vector<Setting> settings;
    settings.reserve(entry.table->params.size());
    for (const brasa_param& param : entry.table->params) settings.push_back(read_setting(entry, node, param, time));
    const scene::Value* for_shader = entry.written.find("parameters");
    if (for_shader != nullptr && entry.can_link("parameters")) add_shader_settings(entry, *for_shader, time, settings);
    return settings;
}

const Setting* find_setting(std::span<const Setting> settings, std::string_view key) {
    const auto found = std::ranges::find(settings, key, &Setting::key);
    return found == settings.end() ? nullptr : &*found;
}

void put_key(scene::Track& track, const brasa_param& param, scene::Keyframe key) {
    key.time = key_time(key.time);
    key.value = clamped(param, key.value);
    std::erase_if(track.keys, [&](const scene::Keyframe& old) { return std::abs(old.time - key.time) < same_time; });
    track.keys.insert(std::ranges::upper_bound(track.keys, key.time, {}, &scene::Keyframe::time), key);
}

std::string with_constant(const std::string& text, const Setting& setting, const Triple& value) {
    const std::string toml = value_toml(setting.param, value);
    return scene::set_toml_value(
        text, setting.path,
        setting.wobbles.any() ? fmt::format("{{ value = {}{} }}", toml, wobbles_toml(setting)) : toml);
}

std::string with_track(const std::string& text, const Setting& setting, const scene::Track& track) {
    const bool eases = setting.param.type != BRASA_PARAM_BOOL;
    std::vector<std::string> keys;
    keys.reserve(track.keys.size());
    for (const scene::Keyframe& key : track.keys) {
        const scene::Ease own = key.ease.value_or(track.ease);
        keys.push_back(fmt::format("[{}, {}{}]", key.time, value_toml(setting.param, key.value),
                                   eases && own != track.ease ? ", " + ease_toml(own) : ""));
    }
    return scene::set_toml_value(
        text, setting.path,
        fmt::format("{{ keys = [{}]{}{}{} }}", fmt::join(keys, ", "),
                    eases && track.ease != scene::Ease::linear ? ", ease = " + ease_toml(track.ease) : "",
                    track.loop ? ", loop = true" : "", wobbles_toml(setting)));
}

std::string with_wobbles(const std::string& text, Setting setting, const scene::Wobbles& wobbles) {
    setting.wobbles = wobbles;
    return setting.track ? with_track(text, setting, *setting.track) : with_constant(text, setting, setting.value);
}

std::string with_value(const std::string& text, const Setting& setting, Triple value, double time) {
    if (!setting.track) return with_constant(text, setting, clamped(setting.param, value));
    scene::Track track = *setting.track;
    time = time_in(track, time);
    const std::optional<size_t> there = setting.key_at(time);
    put_key(track, setting.param, {time, value, there ? track.keys[*there].ease : std::nullopt});
    return with_track(text, setting, track);
}

std::string with_key_toggled(const std::string& text, const Setting& setting, double time) {
    scene::Track track = setting.track.value_or(scene::Track{});
    if (const std::optional<size_t> index = setting.key_at(time)) {
        track.keys.erase(track.keys.begin() + static_cast<std::ptrdiff_t>(*index));
    } else {
        put_key(track, setting.param, {time, setting.value});
    }
    return track.keys.empty() ? with_constant(text, setting, setting.value) : with_track(text, setting, track);
}

std::string with_ramp(const std::string& text, const Setting& setting, const brasa_ramp& ramp) {
    const std::span stops = std::span(ramp.stops).first(static_cast<size_t>(ramp.count));

    std::vector<std::string> items;
    for (const brasa_ramp_stop& stop : stops) {
        const double place = std::clamp<double>(stop.place, setting.param.min, setting.param.max);
        items.push_back(
            fmt::format("[{}, {}]", number_toml(place), colour_toml({stop.colour[0], stop.colour[1], stop.colour[2]})));
    }
    return scene::set_toml_value(text, setting.path, fmt::format("[{}]", fmt::join(items, ", ")));
}

std::string without_key(const std::string& text, const scene::KeyPath& path) {
    std::string changed = scene::erase_toml_key(text, path);
    // A node that was written as dotted keys would go with the last of them.
    const bool lost_node = path.size() > 2 && Outline::of(changed).find(path[1]) == nullptr;
    return lost_node ? scene::set_toml_value(changed, {path[0], path[1]}, "{}") : changed;
}

}  // namespace brasa::studio
