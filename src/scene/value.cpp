#include "scene/value.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::scene {
namespace {

std::string_view without_pair(std::string_view text, char open, char close) {
    const bool enclosed = text.size() >= 2 && text.front() == open && text.back() == close;
    return enclosed ? text.substr(1, text.size() - 2) : text;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return number;
}

std::string describe(const Value& value) {
    switch (value.type) {
        case Value::Type::boolean:
            return value.number != 0 ? "true" : "false";
        case Value::Type::number:
            return fmt::format("the number {}", value.number);
        case Value::Type::text:
            return "the text " + quote(value.text);
        case Value::Type::list:
            return fmt::format("a list of {}", value.items.size());
        case Value::Type::table:
            return "a table";
        case Value::Type::date:
            return "a date or time";
        case Value::Type::untyped:
            break;
    }
    return quote(value.text);
}

}  // namespace

Place Place::in(std::string source) {
    return {.source = std::make_shared<const std::string>(std::move(source))};
}

std::string Place::text() const {
    return line == 0 ? *source : fmt::format("{}:{}", *source, line);
}

void refuse_because(const Place& place, std::string_view cause) {
    fail(BRASA_ERROR_ARGUMENT, "{}: {}", place.text(), cause);
}

const Value* Value::find(std::string_view name) const {
    const auto found = std::ranges::find(items, name, &Value::key);
    return found == items.end() ? nullptr : &*found;
}

Value* Value::find(std::string_view name) {
    const auto found = std::ranges::find(items, name, &Value::key);
    return found == items.end() ? nullptr : &*found;
}

void refuse_type(const Value& value, std::string_view what, std::string_view wanted) {
    refuse(value.place, "{} must be {}, not {}", what, wanted, describe(value));
}

double to_number(const Value& value, std::string_view what) {
    std::optional<double> number;
    if (value.type == Value::Type::number) number = value.number;
    if (value.type == Value::Type::untyped) number = parse_number(value.text);
    if (!number) refuse_type(value, what, "a number");
    if (!std::isfinite(*number)) refuse(value.place, "{} must be a finite number, not {}", what, *number);
    return *number;
}

double to_whole_number(const Value& value, std::string_view what) {
    const double number = to_number(value, what);
    if (number != std::floor(number)) refuse_type(value, what, "a whole number");
    return number;
}

bool to_boolean(const Value& value, std::string_view what) {
    if (value.type == Value::Type::boolean) return value.number != 0;
    if (value.type == Value::Type::untyped) {
        const std::string word = lower_case(value.text);
        if (word == "true" || word == "1") return true;
        if (word == "false" || word == "0") return false;
    }
    refuse_type(value, what, "true or false");
}

std::string to_text(const Value& value, std::string_view what) {
    if (value.type == Value::Type::text) return value.text;
    if (value.type != Value::Type::untyped) refuse_type(value, what, "text in quotes");
    return std::string(without_pair(without_pair(value.text, '"', '"'), '\'', '\''));
}

std::vector<Value> to_list(const Value& value, std::string_view what, std::string_view wanted) {
    if (value.type == Value::Type::list) return value.items;
    if (value.type != Value::Type::untyped) refuse_type(value, what, wanted);
    std::vector<Value> items;
    std::string_view rest = trim(without_pair(value.text, '[', ']'));
    while (!rest.empty()) {
        const std::string_view item = rest.substr(0, rest.find(','));
        items.push_back({.type = Value::Type::untyped, .place = value.place, .text = std::string(trim(item))});
        rest = trim(rest.substr(std::min(rest.size(), item.size() + 1)));
    }
    return items;
}

}  // namespace brasa::scene
