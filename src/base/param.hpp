// How a parameter is declared, defaulted and checked. Header-only, so that the tools declare theirs the same way.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <string>

#include "base/error.hpp"

namespace brasa::param {

struct Range {
    double min, max;
};

/// A field's name and place, from BRASA_FIELD.
struct Field {
    const char* name;
    size_t offset;
};
#define BRASA_FIELD(Def, member) (::brasa::param::Field{#member, offsetof(Def, member)})

using Triple = std::array<double, 3>;

constexpr brasa_param make(Field field, brasa_param_type type, Triple initial, Range range, const char* unit,
                           const char* help, std::span<const brasa_choice> choices = {}) {
    return {.name = field.name,
            .unit = unit,
            .help = help,
            .type = type,
            .offset = static_cast<uint32_t>(field.offset),
            .initial = {initial[0], initial[1], initial[2]},
            .min = range.min,
            .max = range.max,
            .choices = choices.data(),
            .choice_count = static_cast<uint32_t>(choices.size()),
            .fixed = 0};
}

constexpr brasa_param number(Field field, double initial, Range range, const char* unit, const char* help) {
    return make(field, BRASA_PARAM_FLOAT, {initial}, range, unit, help);
}

constexpr brasa_param vector(Field field, Triple initial, Range range, const char* unit, const char* help) {
    return make(field, BRASA_PARAM_VECTOR, initial, range, unit, help);
}

constexpr brasa_param colour(Field field, Triple initial, const char* help) {
    return make(field, BRASA_PARAM_COLOUR, initial, {0, 1}, "", help);
}

constexpr brasa_param integer(Field field, double initial, Range range, const char* unit, const char* help,
                              std::span<const brasa_choice> allowed = {}) {
    return make(field, BRASA_PARAM_INT, {initial}, range, unit, help, allowed);
}

constexpr brasa_param toggle(Field field, bool initial, const char* help) {
    return make(field, BRASA_PARAM_BOOL, {initial ? 1.0 : 0.0}, {0, 1}, "", help);
}

constexpr brasa_param choice(Field field, int initial, std::span<const brasa_choice> choices, const char* help) {
    return make(field, BRASA_PARAM_CHOICE, {static_cast<double>(initial)}, {0, 0}, "", help, choices);
}

constexpr brasa_param flags(Field field, int initial, std::span<const brasa_choice> choices, const char* help) {
    return make(field, BRASA_PARAM_FLAGS, {static_cast<double>(initial)}, {0, 0}, "", help, choices);
}

/// read() and write() reach only a ramp's count.
constexpr brasa_param ramp(Field field, Range places, const char* unit, const char* help) {
    return make(field, BRASA_PARAM_RAMP, {}, places, unit, help);
}

constexpr brasa_param fixed(brasa_param param) {
    param.fixed = 1;
    return param;
}

constexpr size_t components(const brasa_param& param) {
    return param.type == BRASA_PARAM_VECTOR || param.type == BRASA_PARAM_COLOUR ? 3 : 1;
}

constexpr bool holds_floats(const brasa_param& param) {
    return param.type == BRASA_PARAM_FLOAT || components(param) == 3;
}

inline double read(const brasa_param& param, const void* def, size_t component = 0) {
    const std::byte* place = static_cast<const std::byte*>(def) + param.offset + component * sizeof(float);
    if (holds_floats(param)) {
        float value = 0;
        std::memcpy(&value, place, sizeof value);
        return value;
    }
    int32_t value = 0;
    std::memcpy(&value, place, sizeof value);
    return value;
}

/// `value` must fit the field's type.
inline void write(const brasa_param& param, void* def, size_t component, double value) {
    std::byte* place = static_cast<std::byte*>(def) + param.offset + component * sizeof(float);
    if (holds_floats(param)) {
        const auto narrow = static_cast<float>(value);
        std::memcpy(place, &narrow, sizeof narrow);
    } else {
        const auto narrow = static_cast<int32_t>(value);
        std::memcpy(place, &narrow, sizeof narrow);
    }
}

inline void write_defaults(std::span<const brasa_param> table, void* def) {
    for (const brasa_param& param : table) {
        for (size_t i = 0; i < components(param); ++i) write(param, def, i, param.initial[i]);
    }
}

inline std::string choice_names(const brasa_param& param) {
    std::string names;
    for (const brasa_choice& option : std::span(param.choices, param.choice_count)) {
        names += names.empty() ? "" : ", ";
        names += option.name;
    }
    return names;
}

inline void check_choice(const brasa_param& param, int32_t value) {
    int32_t all_bits = 0;
    for (const brasa_choice& option : std::span(param.choices, param.choice_count)) {
        if (option.value == value) return;
        all_bits |= option.value;
    }
    if (param.type == BRASA_PARAM_FLAGS && (value & ~all_bits) == 0) return;
    fail(BRASA_ERROR_ARGUMENT, "{} is {}, which is not one of {}", param.name, value, choice_names(param));
}

inline void check_ramp(const brasa_param& param, const void* def) {
    brasa_ramp ramp;
    std::memcpy(&ramp, static_cast<const std::byte*>(def) + param.offset, sizeof ramp);
    if (ramp.count < 0 || ramp.count > BRASA_MAX_RAMP_STOPS) {
        fail(BRASA_ERROR_ARGUMENT, "{} has {} stops, and holds 0 to {}", param.name, ramp.count, BRASA_MAX_RAMP_STOPS);
    }
    double lowest = param.min;
    for (const brasa_ramp_stop& stop : std::span(ramp.stops).first(static_cast<size_t>(ramp.count))) {
        const bool in_order = stop.place >= lowest && stop.place <= param.max;
        if (!in_order) {
            fail(BRASA_ERROR_ARGUMENT, "{} has a stop at {}, but its stops must rise from {} to {} {}", param.name,
                 stop.place, param.min, param.max, param.unit);
        }
        lowest = stop.place;
        for (const float channel : stop.colour) {
            if (channel >= 0 && channel <= 1) continue;
            fail(BRASA_ERROR_ARGUMENT, "{} has a colour that holds {}, outside 0 to 1", param.name, channel);
        }
    }
}

/// Throws a message that starts with the parameter's name.
inline void check_value(const brasa_param& param, const void* def) {
    if (param.type == BRASA_PARAM_RAMP) return check_ramp(param, def);
    if (param.choice_count > 0) return check_choice(param, static_cast<int32_t>(read(param, def)));
    // A bound such as 0.001 must admit the float nearest to it.
    const bool floats = holds_floats(param);
    const double min = floats ? static_cast<float>(param.min) : param.min;
    const double max = floats ? static_cast<float>(param.max) : param.max;
    for (size_t i = 0; i < components(param); ++i) {
        const double value = read(param, def, i);
        if (value >= min && value <= max) continue;
        const std::string shown = floats ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
        fail(BRASA_ERROR_ARGUMENT, "{} {} {}, outside its range of {} to {}{}{}", param.name,
             components(param) > 1 ? "holds" : "is", shown, param.min, param.max, *param.unit != 0 ? " " : "",
             param.unit);
    }
}

}  // namespace brasa::param
