#include "scene/param_reader.hpp"

#include <algorithm>
#include <cmath>

#include "base/param.hpp"
#include "scene/colour.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::scene {
namespace {

using param::Triple;

constexpr double latest_key = 1e9;

double read_in_range(const brasa_param& param, const Value& value, std::string_view what) {
    const bool whole = param.type == BRASA_PARAM_INT;
    const double number = whole ? to_whole_number(value, what) : to_number(value, what);
    if (param.choice_count > 0) {
        const std::span allowed(param.choices, param.choice_count);
        if (std::ranges::find(allowed, number, &brasa_choice::value) != allowed.end()) return number;
        refuse(value.place, "{} is {}, which is not one of {}", what, number, param::choice_names(param));
    }
    if (number >= param.min && number <= param.max) return number;
    refuse(value.place, "{} {} {}, outside its range of {} to {}{}{}", what,
           param::components(param) > 1 ? "holds" : "is", number, param.min, param.max, *param.unit != 0 ? " " : "",
           param.unit);
}

Triple read_triple(const brasa_param& param, const Value& value, std::string_view what, std::string_view wanted) {
    const std::vector<Value> items = to_list(value, what, wanted);
    if (items.size() != 3) refuse_type(value, what, wanted);
    return {read_in_range(param, items[0], what), read_in_range(param, items[1], what),
            read_in_range(param, items[2], what)};
}

Triple read_colour(const brasa_param& param, const Value& value, std::string_view what) {
    if (value.type == Value::Type::text || value.type == Value::Type::untyped) {
        if (const auto colour = parse_colour(trim(to_text(value, what)))) return *colour;
    }
    return read_triple(param, value, what, "a colour, \"#rrggbb\" or three linear numbers");
}

int32_t read_choice(std::span<const brasa_choice> choices, const Value& value, std::string_view what) {
    const std::string text = to_text(value, what);
    std::vector<std::string> names;
    for (const brasa_choice& choice : choices) {
        if (lower_case(trim(text)) == choice.name) return choice.value;
        names.emplace_back(choice.name);
    }
    refuse(value.place, "{} cannot be {}; {}", what, quote(text), suggest(text, names, "choices"));
}

uint32_t read_flags(std::span<const brasa_choice> choices, const Value& value, std::string_view what) {
    uint32_t bits = 0;
    const std::string wanted = fmt::format("a list, such as [\"{}\"]", choices.front().name);
    for (const Value& item : to_list(value, what, wanted)) {
        bits |= static_cast<uint32_t>(read_choice(choices, item, what));
    }
    return bits;
}

Triple read_constant(const brasa_param& param, const Value& value, std::string_view what) {
    switch (param.type) {
        case BRASA_PARAM_VECTOR:
            return read_triple(param, value, what, "three numbers");
        case BRASA_PARAM_COLOUR:
            return read_colour(param, value, what);
        case BRASA_PARAM_BOOL:
            return {to_boolean(value, what) ? 1.0 : 0.0};
        case BRASA_PARAM_CHOICE:
            return {static_cast<double>(read_choice({param.choices, param.choice_count}, value, what))};
        case BRASA_PARAM_FLAGS:
            return {static_cast<double>(read_flags({param.choices, param.choice_count}, value, what))};
        default:
            return {read_in_range(param, value, what)};
    }
}

// Colours alone are spread evenly over the temperatures of an ordinary flame.
brasa_ramp read_ramp(const brasa_param& param, const Value& value, std::string_view what) {
    constexpr double first_place = 900, last_place = 2100;
    const std::vector<Value> items = to_list(value, what, "a list of colours, or of [kelvin, colour]");
    if (items.size() > BRASA_MAX_RAMP_STOPS) {
        refuse(value.place, "{} has {} stops, more than the limit of {}", what, items.size(), BRASA_MAX_RAMP_STOPS);
    }
    const brasa_param any_colour = param::colour({param.name, 0}, {}, "");
    brasa_ramp ramp{};
    for (const Value& item : items) {
        const bool placed = item.type == Value::Type::list && item.items.size() == 2;
        const double share = ramp.count / std::max(static_cast<double>(items.size()) - 1, 1.0);
        const double place =
            placed ? read_in_range(param, item.items[0], what) : std::lerp(first_place, last_place, share);
        const Triple colour = read_colour(any_colour, placed ? item.items[1] : item, what);
        ramp.stops[ramp.count++] = {
            static_cast<float>(place),
            {static_cast<float>(colour[0]), static_cast<float>(colour[1]), static_cast<float>(colour[2])}};
    }
    return ramp;
}

Ease read_ease(const Value& value) {
    std::array<brasa_choice, ease_names.size()> eases{};
    for (size_t i = 0; i < eases.size(); ++i) eases[i] = {ease_names[i], static_cast<int32_t>(i)};
    return static_cast<Ease>(read_choice(eases, value, "ease"));
}

Keyframe read_keyframe(const brasa_param& param, const Value& written, std::string_view what) {
    const std::vector<Value>& items = written.items;
    if (written.type != Value::Type::list || items.size() < 2 || items.size() > 3) {
        refuse_type(written, fmt::format("each key of {}", what), "[time, value]");
    }
    const double time = to_number(items[0], "a key's time");
    if (std::abs(time) > latest_key) refuse(written.place, "a key's time is {} s, beyond {} s", time, latest_key);
    Keyframe key{.time = time, .value = read_constant(param, items[1], what)};
    if (items.size() == 3) key.ease = read_ease(items[2]);
    if (param.type == BRASA_PARAM_BOOL) key.ease.reset();
    return key;
}

std::vector<Keyframe> read_keyframes(const brasa_param& param, const Value& table, std::string_view what) {
    constexpr double shortest_span = 1e-6;
    const Value *list = table.find("keys"), *constant = table.find("value");
    if (list != nullptr && constant != nullptr) refuse(table.place, "{} takes keys or a value, but not both", what);
    if (constant != nullptr) return {{.value = read_constant(param, *constant, what)}};
    if (list == nullptr || list->type != Value::Type::list || list->items.empty()) {
        refuse(table.place, "the keyframes of {} need keys = [[time, value], ...], or a value to wobble", what);
    }
    std::vector<Keyframe> keys;
    for (const Value& written : list->items) {
        const Keyframe key = read_keyframe(param, written, what);
        if (!keys.empty() && key.time < keys.back().time + shortest_span) {
            refuse(written.place, "the keys of {} must rise in time, but {} s follows {} s", what, key.time,
                   keys.back().time);
        }
        keys.push_back(key);
    }
    return keys;
}

/// `shift` is its key for Wobble::phase.
Wobble read_wobble(const brasa_param& param, const Value* table, const char* shift, std::string_view owner) {
    if (table == nullptr) return {};
    const std::string what = fmt::format("the {} of {}", table->key, owner);
    if (param.type == BRASA_PARAM_BOOL) refuse(table->place, "{} is a switch, and takes no {}", owner, table->key);
    if (table->type != Value::Type::table || table->find("amount") == nullptr)
        refuse_type(*table, what, "a table, such as { amount = 0.2, period = 0.5 }");
    check_keys(*table, std::vector<std::string>{"amount", "period", shift}, what);
    const auto within = [](double least, double most, const char* unit = "") {
        return param::make({"", 0}, BRASA_PARAM_FLOAT, {}, {least, most}, unit, "");
    };
    const brasa_param any = within(-latest_key, latest_key);
    const Value& amount = *table->find("amount");
    Wobble wobble;
    if (amount.type == Value::Type::list && param::components(param) == 3) {
        wobble.amount = read_triple(any, amount, "amount", "one number or three");
    } else {
        std::fill_n(wobble.amount.begin(), param::components(param), read_in_range(any, amount, "amount"));
    }
    if (const Value* period = table->find("period"))
        wobble.period = read_in_range(within(1e-4, 1e6, "s"), *period, "period");
    if (const Value* phase = table->find(shift)) wobble.phase = read_in_range(within(-1e4, 1e4), *phase, shift);
    return wobble;
}

Track read_track(const brasa_param& param, const Value& table, std::string_view what) {
    check_keys(table, std::vector<std::string>{"keys", "ease", "loop", "value", "wave", "noise"},
               fmt::format("the keyframes of {}", what));
    Track track{.keys = read_keyframes(param, table, what),
                .wobbles = {read_wobble(param, table.find("wave"), "phase", what),
                            read_wobble(param, table.find("noise"), "seed", what)},
                .least = param.min,
                .most = param.max};
    if (const Value* ease = table.find("ease")) track.ease = read_ease(*ease);
    if (const Value* loop = table.find("loop")) track.loop = to_boolean(*loop, "loop");
    if (param.type == BRASA_PARAM_BOOL) track.ease = Ease::step;
    // A speed is summed over time, which cannot allow for a wobble that its range cuts off.
    const double reach = track.wobbles.reach(0);
    for (const Keyframe& key : track.keys) {
        if (what == "speed" && (key.value[0] - reach < param.min || key.value[0] + reach > param.max))
            refuse(table.place, "speed wobbles out of its range of {} to {}", param.min, param.max);
    }
    return track;
}

bool holds_vectors(const Value& value) {
    if (value.type == Value::Type::untyped) return value.text.find(',') != std::string::npos;
    if (value.type != Value::Type::table) return value.type == Value::Type::list;
    if (const Value* constant = value.find("value")) return constant->type == Value::Type::list;
    const Value* keys = value.find("keys");
    if (keys == nullptr || keys->items.empty() || keys->items.front().items.size() < 2) return false;
    return keys->items.front().items[1].type == Value::Type::list;
}

bool is_identifier(std::string_view name) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    const auto fits = [&](char letter) {
        return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z');
    };
    return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(lower_case(name), fits);
}

}  // namespace

void read_param(const brasa_param& param, const Value& value, Node& node) {
    Triple first{};
    if (value.type == Value::Type::table) {
        if (!can_be_keyed(param)) refuse(value.place, "{} cannot have keyframes: it is set once", value.key);
        node.channels.push_back({.param = param, .track = read_track(param, value, value.key)});
        first = node.channels.back().track.keys.front().value;
    } else if (param.type == BRASA_PARAM_RAMP) {
        const brasa_ramp ramp = read_ramp(param, value, value.key);
        std::memcpy(static_cast<std::byte*>(fields_of(node.record)) + param.offset, &ramp, sizeof ramp);
        return;
    } else {
        first = read_constant(param, value, value.key);
    }
    for (size_t i = 0; i < param::components(param); ++i) param::write(param, fields_of(node.record), i, first[i]);
}

std::vector<ShaderParameter> read_shader_parameters(const Value& table, Node& emitter) {
    if (table.type != Value::Type::table) refuse_type(table, "parameters", "a table, such as { speed = 2.0 }");
    constexpr param::Range any_float{-1e30, 1e30};
    std::vector<ShaderParameter> parameters;
    uint32_t used = 0;
    for (const Value& value : table.items) {
        if (!is_identifier(value.key)) {
            refuse(value.place, "{} cannot name a shader parameter: GLSL takes ASCII letters, digits and _",
                   quote(value.key));
        }
        const uint32_t components = holds_vectors(value) ? 3 : 1;
        if (used + components > BRASA_MAX_SHADER_PARAMETERS) {
            refuse(value.place, "parameters holds more than the limit of {} numbers", BRASA_MAX_SHADER_PARAMETERS);
        }
        const param::Field field{"parameters", offsetof(brasa_emitter_def, parameters) + used * sizeof(float)};
        const brasa_param_type type = components == 3 ? BRASA_PARAM_VECTOR : BRASA_PARAM_FLOAT;
        read_param(param::make(field, type, {}, any_float, "", ""), value, emitter);
        parameters.push_back({.name = value.key, .first = used, .components = components});
        used += components;
    }
    return parameters;
}

void check_keys(const Value& table, std::span<const std::string> known, std::string_view owner) {
    for (const Value& value : table.items) {
        if (std::ranges::find(known, value.key) != known.end()) continue;
        refuse(value.place, "unknown key {} in {}; did you mean {}?", quote(value.key), owner,
               quote(nearest_name(value.key, known)));
    }
}

}  // namespace brasa::scene
