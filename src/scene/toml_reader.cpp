#include "scene/toml_reader.hpp"

#include <toml++/toml.h>

#include <algorithm>

#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::scene {
namespace {

Place place_at(const Place& start, size_t line) {
    return {.source = start.source, .line = start.line == 0 ? 0 : start.line + static_cast<uint32_t>(line) - 1};
}

bool is_ascii(char letter) {
    return static_cast<unsigned char>(letter) < 0x80;
}

/// Readies text for toml++, which overflows the stack on very deep keys and wants quotes around non-ASCII ones.
class Preparer {
public:
    Preparer(std::string_view text, Place start) : rest_(text), start_(std::move(start)) {}

    std::string run() {
        while (!rest_.empty()) {
            if (const size_t length = quoted_or_comment_length(rest_); length > 0) {
                copy(length);
            } else if (rest_.starts_with(no_break_space)) {
                rest_.remove_prefix(no_break_space.size());
                prepared_ += ' ';
            } else if (const std::string_view word = bare_word(); !word.empty()) {
                copy_word(word);
            } else {
                count_nesting(rest_.front());
                copy(1);
            }
        }
        return prepared_;
    }

private:
    static constexpr std::string_view no_break_space = "\u00a0";

    [[nodiscard]] Place here() const { return place_at(start_, 1 + std::ranges::count(prepared_, '\n')); }

    void copy(size_t length) {
        prepared_ += rest_.substr(0, length);
        rest_.remove_prefix(length);
    }

    [[nodiscard]] std::string_view bare_word() const {
        constexpr std::string_view separators = " \t\n#\"'.,=[]{}\\";
        size_t length = 0;
        while (length < rest_.size() && separators.find(rest_[length]) == std::string_view::npos &&
               !rest_.substr(length).starts_with(no_break_space)) {
            ++length;
        }
        return rest_.substr(0, length);
    }

    void copy_word(std::string_view word) {
        if (std::ranges::all_of(word, is_ascii)) return copy(word.size());
        for (const std::string_view mark : {"“", "”", "„", "‘", "’", "−", "–", "—"}) {
            if (word.find(mark) == std::string_view::npos) continue;
            refuse(here(), "{} is a typographic mark; type a plain \", ' or - instead", mark);
        }
        // Quotes of ours beside the text's own would make another string of both.
        if (prepared_.ends_with('"') || rest_.substr(word.size()).starts_with('"')) return copy(word.size());
        prepared_ += '"';
        copy(word.size());
        prepared_ += '"';
    }

    void count_nesting(char letter) {
        if (letter == '[' || letter == '{') ++brackets_;
        if ((letter == ']' || letter == '}') && brackets_ > 0) --brackets_;
        if (letter == '.') ++key_parts_;
        if (letter == '\n' || letter == ',' || letter == '=') key_parts_ = 1;
        if (std::max(brackets_, key_parts_) > deepest_nesting) {
            refuse(here(), "nested deeper than the limit of {} levels", deepest_nesting);
        }
    }

    std::string_view rest_;
    Place start_;
    std::string prepared_;
    int brackets_ = 0;
    int key_parts_ = 1;
};

// Preparer has bounded the depth.
Value convert(const toml::node& node, const Place& start) {
    Value value{.place = place_at(start, node.source().begin.line)};
    if (const auto* table = node.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [key, child] : *table) entries.emplace_back(&key, &child);
        std::ranges::sort(
            entries, [](const auto& a, const auto& b) { return a.first->source().begin < b.first->source().begin; });
        for (const auto& [key, child] : entries) {
            value.items.push_back(convert(*child, start));
            value.items.back().key = key->str();
        }
    } else if (const auto* array = node.as_array()) {
        value.type = Value::Type::list;
        for (const toml::node& child : *array) value.items.push_back(convert(child, start));
    } else if (const auto* text = node.as_string()) {
        value.type = Value::Type::text;
        value.text = text->get();
    } else if (const auto* boolean = node.as_boolean()) {
        value.type = Value::Type::boolean;
        value.number = boolean->get() ? 1 : 0;
    } else if (const auto* integer = node.as_integer()) {
        value.type = Value::Type::number;
        value.number = static_cast<double>(integer->get());
    } else if (const auto* real = node.as_floating_point()) {
        value.type = Value::Type::number;
        value.number = real->get();
    } else {
        value.type = Value::Type::date;
    }
    return value;
}

std::string_view line_of(std::string_view text, size_t line) {
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line) text.remove_prefix(text.find('\n') + 1);
    return text.substr(0, text.find('\n'));
}

}  // namespace

size_t quoted_or_comment_length(std::string_view text) {
    const char first = text.empty() ? ' ' : text.front();
    if (first == '#') return std::min(text.size(), text.find('\n'));
    if (first != '"' && first != '\'') return 0;
    const std::string triple(3, first);
    const bool multi_line = text.starts_with(triple);
    for (size_t i = multi_line ? 3 : 1; i < text.size(); ++i) {
        if (first == '"' && text[i] == '\\') {
            ++i;
        } else if (!multi_line && (text[i] == first || text[i] == '\n')) {
            return i + 1;
        } else if (multi_line && text.substr(i, 3) == triple) {
            return std::min(text.size(), text.find_first_not_of(first, i));
        }
    }
    return text.size();
}

Value parse_toml(std::string_view text, const Place& start) {
    const std::string prepared = Preparer(text, start).run();
    try {
        return convert(toml::parse(prepared), start);
    } catch (const toml::parse_error& error) {
        const size_t line = std::max<size_t>(1, error.source().begin.line);
        const std::string_view written = trim(line_of(text, line));
        const std::string_view cause = error.description();
        const bool is_escape = cause.find("escape sequence") != std::string_view::npos ||
                               cause.find("unicode scalar") != std::string_view::npos;
        refuse(place_at(start, line), "not valid TOML: {}, in {}{}", cause, quote(written),
               is_escape ? backslash_hint : "");
    }
}

}  // namespace brasa::scene
