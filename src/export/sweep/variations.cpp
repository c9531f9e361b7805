#include "export/sweep/variations.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "formats/checksum.hpp"
#include "formats/words.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::sweep {
namespace {

[[noreturn]] void refuse(const std::string& text, std::string_view cause) {
    fail(BRASA_ERROR_ARGUMENT, "--vary {}: {}", scene::quote(text), cause);
}

/// At the commas that are in no brackets or quotes.
std::vector<std::string_view> split_values(const std::string& text, std::string_view list) {
    std::vector<std::string_view> values;
    int depth = 0;
    bool quoted = false;
    size_t start = 0;
    for (size_t i = 0; i <= list.size(); ++i) {
        const char letter = i < list.size() ? list[i] : ',';
        if (letter == '"') quoted = !quoted;
        if (!quoted && (letter == '[' || letter == '{')) ++depth;
        if (!quoted && (letter == ']' || letter == '}')) --depth;
        if (letter != ',' || quoted || depth != 0) continue;
        values.push_back(scene::trim(list.substr(start, i - start)));
        if (values.back().empty()) refuse(text, "one of its values is empty");
        start = i + 1;
    }
    if (quoted || depth != 0) refuse(text, "its brackets or quotes do not match");
    return values;
}

/// Each as NODE.KEY=VALUE.
std::vector<std::string> choices_of(const std::string& text, int64_t most) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || text.find('.') > equals)
        refuse(text, "expected NODE.KEY=A,B,C, such as fire.cooling=1,2,4");
    const std::string_view key = scene::trim(std::string_view(text).substr(0, equals));
    std::vector<std::string> choices;
    for (const std::string_view value : split_values(text, std::string_view(text).substr(equals + 1))) {
        const size_t dots = value.find("..");
        int first = 0, last = 0;
        if (dots == std::string_view::npos || !formats::parse_number(value.substr(0, dots), first) ||
            !formats::parse_number(value.substr(dots + 2), last)) {
            choices.push_back(fmt::format("{}={}", key, value));
            continue;
        }
        if (last < first) refuse(text, "a range runs backward");
        for (int64_t i = first; i <= std::min<int64_t>(last, first + most); ++i)
            choices.push_back(fmt::format("{}={}", key, i));
    }
    return choices;
}

}  // namespace

std::vector<Variation> variations_of(std::span<const std::string> texts, int most) {
    std::vector<Variation> all(1);
    std::vector<std::string> keys;
    for (const std::string& text : texts) {
        const std::vector<std::string> choices = choices_of(text, most);
        keys.push_back(choices.front().substr(0, choices.front().find('=')));
        if (std::ranges::count(keys, keys.back()) > 1) refuse(text, "that key is varied already");
        if (std::ssize(all) * std::ssize(choices) > most)
            refuse(text, fmt::format("that makes more than {} variations", most));
        std::vector<Variation> wider;
        for (const Variation& variation : all) {
            for (const std::string& choice : choices) wider.emplace_back(variation).push_back(choice);
        }
        all = std::move(wider);
    }
    return all;
}

std::string name_of(const Variation& variation) {
    constexpr size_t longest = 80;
    const auto is_plain = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
               std::string_view("._-+=,").find(letter) != std::string_view::npos;
    };
    const std::string whole = fmt::format("{}", fmt::join(variation, ","));
    std::string name = scene::lower_case(whole).substr(0, longest);
    std::erase_if(name, std::not_fn(is_plain));
    name.erase(0, name.find_first_not_of(".-"));
    if (name == whole && !name.ends_with('.')) return name;
    return fmt::format("{}~{:08x}", name, formats::checksum(std::as_bytes(std::span(whole))));
}

}  // namespace brasa::sweep
