// Lines, words and numbers of the plain text formats.
#pragma once

#include <algorithm>
#include <charconv>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/text.hpp"

namespace brasa::formats {

using scene::lower_case;

/// Removes the first line from `text`, whichever system ended it.
inline std::string_view take_line(std::string_view& text) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    return line;
}

/// Appends to `words`.
inline void split_words(std::string_view line, std::vector<std::string_view>& words) {
    for (size_t start = line.find_first_not_of(" \t"); start != std::string_view::npos;) {
        const size_t end = line.find_first_of(" \t", start);
        words.push_back(line.substr(start, end - start));
        start = line.find_first_not_of(" \t", end);
    }
}

/// Cuts the words off at the first #.
inline void remove_comment(std::vector<std::string_view>& words) {
    auto word = std::ranges::find_if(words, [](std::string_view text) { return text.find('#') != text.npos; });
    if (word == words.end()) return;
    *word = word->substr(0, word->find('#'));
    words.erase(word->empty() ? word : word + 1, words.end());
}

/// Words of one line with the blanks between them, for a name that holds spaces.
inline std::string_view whole_of(std::span<const std::string_view> words) {
    if (words.empty()) return {};
    return {words.front().data(), words.back().data() + words.back().size()};
}

/// The parts between the marks, trimmed. There is always at least one.
inline std::vector<std::string_view> split(std::string_view text, char mark) {
    std::vector<std::string_view> parts;
    for (size_t end = 0; end != std::string_view::npos; text.remove_prefix(std::min(end + 1, text.size()))) {
        end = text.find(mark);
        parts.push_back(scene::trim(text.substr(0, end)));
    }
    return parts;
}

template <typename Number>
bool parse_number(std::string_view word, Number& number) {
    if (word.starts_with('+')) word.remove_prefix(1);
    const char* end = word.data() + word.size();
    const std::from_chars_result result = std::from_chars(word.data(), end, number);
    return result.ec == std::errc() && result.ptr == end;
}

}  // namespace brasa::formats
