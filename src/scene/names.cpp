#include "scene/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "scene/text.hpp"

namespace brasa::scene {
namespace {

constexpr size_t longest_shown = 200;
constexpr size_t most_listed = 100;

// Levenshtein's distance, with a swap of neighbours as one edit.
size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<size_t> older(to.size() + 1);
    std::vector<size_t> old(to.size() + 1);
    std::vector<size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    for (size_t i = 1; i <= from.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (size_t j = 1; j <= to.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
            if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

// From 0 for equal names to 1 for names that share nothing. A part of a name, such as "temp", counts as close.
double unlikeness(std::string_view wrong, std::string_view name) {
    const std::string typed = lower_case(wrong.substr(0, longest_shown));
    const std::string known = lower_case(name.substr(0, longest_shown));
    const auto longer = static_cast<double>(std::max({typed.size(), known.size(), size_t{1}}));
    const bool part = std::min(typed.size(), known.size()) >= 3 &&
                      (known.find(typed) != std::string::npos || typed.find(known) != std::string::npos);
    return static_cast<double>(edit_distance(typed, known)) / longer * (part ? 0.5 : 1);
}

}  // namespace

std::string quote(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool inside_character = (byte & 0xc0U) == 0x80U;
        if (quoted.size() > longest_shown && !inside_character) return quoted + "...\"";
        quoted += byte < 0x20 || byte == 0x7f ? fmt::format("\\u{:04x}", byte) : std::string(1, letter);
    }
    return quoted + '"';
}

std::string nearest_name(std::string_view wrong, std::span<const std::string> names) {
    return std::ranges::min(names, {}, [&](const std::string& name) { return unlikeness(wrong, name); });
}

std::string suggest(std::string_view wrong, std::span<const std::string> names, std::string_view plural) {
    if (names.empty()) return fmt::format("there are no {}", plural);
    const std::string nearest = nearest_name(wrong, names);
    std::string text = unlikeness(wrong, nearest) <= 0.5 ? fmt::format("did you mean {}? The", quote(nearest)) : "the";
    text += fmt::format(" {} are ", plural);
    for (size_t i = 0; i < std::min(names.size(), most_listed); ++i) text += (i == 0 ? "" : ", ") + quote(names[i]);
    if (names.size() > most_listed) text += fmt::format(" and {} more", names.size() - most_listed);
    return text;
}

}  // namespace brasa::scene
