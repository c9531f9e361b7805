// What a scene file or a --set flag says, before anything is known about its meaning.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

namespace brasa::scene {

/// Where something was written: a file and line, or a flag.
struct Place {
    std::shared_ptr<const std::string> source;
    uint32_t line = 0;  ///< 0 where there are no lines

    static Place in(std::string source);
    [[nodiscard]] std::string text() const;
};

[[noreturn]] void refuse_because(const Place& place, std::string_view cause);

/// Throws "place: cause".
template <typename... Args>
[[noreturn]] void refuse(const Place& place, fmt::format_string<Args...> format, Args&&... args) {
    refuse_because(place, fmt::format(format, std::forward<Args>(args)...));
}

struct Value {
    /// An `untyped` value is the text of a flag, which becomes whatever its key needs.
    enum class Type { boolean, number, text, list, table, date, untyped };

    Type type = Type::table;
    Place place;
    std::string key;  ///< its name, if it is in a table
    double number = 0;
    std::string text;
    std::vector<Value> items;  ///< of a list or a table, in the order in which they were written

    [[nodiscard]] const Value* find(std::string_view name) const;
    [[nodiscard]] Value* find(std::string_view name);
};

/// Throws that `what` must be `wanted`, and says what it is instead.
[[noreturn]] void refuse_type(const Value& value, std::string_view what, std::string_view wanted);

// Each of these throws an error that names `what`.
double to_number(const Value& value, std::string_view what);
double to_whole_number(const Value& value, std::string_view what);
bool to_boolean(const Value& value, std::string_view what);
std::string to_text(const Value& value, std::string_view what);
std::vector<Value> to_list(const Value& value, std::string_view what, std::string_view wanted);

}  // namespace brasa::scene
