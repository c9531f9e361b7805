#include "scene/scene_editor.hpp"

#include <fmt/ranges.h>

#include "scene/overrides.hpp"
#include "scene/tables.hpp"
#include "scene/text.hpp"
#include "scene/toml_editor.hpp"
#include "scene/toml_reader.hpp"

namespace brasa::scene {
namespace {

template <typename Write>
std::string list_of(const Value& value, const Write& write) {
    std::vector<std::string> items;
    for (const Value& item : to_list(value, value.key, "a list")) items.push_back(write(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
}

// Written anew, since a flag takes forms such as .5 that TOML does not.
std::string as_number(const Value& value) {
    const double number = to_number(value, value.key);
    const std::string text = fmt::format("{}", number);
    const bool keeps_point = value.text.find('.') != std::string::npos && text.find_first_of(".e") == std::string::npos;
    return keeps_point ? text + ".0" : text;
}

std::string as_text(const Value& value) {
    return toml_text(to_text(value, value.key));
}

std::string as_numbers(const Value& value) {
    return value.text.find(',') == std::string::npos ? as_number(value) : list_of(value, as_number);
}

std::string as_colour(const Value& value) {
    return value.text.find(',') == std::string::npos ? as_text(value) : list_of(value, as_number);
}

/// In the form that the key takes in a file.
std::string as_toml(const Table& table, const KeyPath& path, const Value& value) {
    if (is_written_as_toml(value.text)) return value.text;
    if (path.size() > 3) return as_numbers(value);  // a shader's parameter
    for (const LinkKey& link : table.links) {
        if (path.back() == link.name)
            return link.type == std::string_view("names") ? list_of(value, as_text) : as_text(value);
    }
    const brasa_param* param = table.find_param(path.back());
    if (param == nullptr) refuse(value.place, "{} has no key {}", table.name, path.back());
    switch (param->type) {
        case BRASA_PARAM_BOOL:
            return to_boolean(value, value.key) ? "true" : "false";
        case BRASA_PARAM_CHOICE:
            return as_text(value);
        case BRASA_PARAM_FLAGS:
            return list_of(value, as_text);
        case BRASA_PARAM_COLOUR:
            return as_colour(value);
        case BRASA_PARAM_RAMP:
            return list_of(value, as_text);
        default:
            return as_numbers(value);
    }
}

}  // namespace

std::string with_override(const std::string& text, const std::string& assignment) {
    Value document = parse_toml(text, Place::in("the scene"));
    const KeyPath path = apply_override(document, assignment);
    const Value typed{.type = Value::Type::untyped,
                      .place = Place::in("--set " + assignment),
                      .key = path.back(),
                      .text = std::string(trim(std::string_view(assignment).substr(assignment.find('=') + 1)))};
    return set_toml_value(text, path, as_toml(*find_table(path.front()), path, typed));
}

std::string in_the_manner_of(std::string_view original, std::string_view text) {
    const bool marked =
        original.starts_with("\xEF\xBB\xBF") || original.starts_with("\xFF\xFE") || original.starts_with("\xFE\xFF");
    const bool has_returns = original.find('\r') != std::string_view::npos;
    std::string bytes = marked ? "\xEF\xBB\xBF" : "";
    for (const char letter : text) {
        if (letter == '\n' && has_returns) bytes += '\r';
        bytes += letter;
    }
    return bytes;
}

}  // namespace brasa::scene
