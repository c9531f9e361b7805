#include "scene/toml_editor.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "scene/toml_reader.hpp"

namespace brasa::scene {
namespace {

/// A header, or a key and its value. Places are offsets in the text.
struct Entry {
    KeyPath path;      ///< from the document's root
    size_t known = 0;  ///< how much of that its header or inline table gives
    bool is_header = false;
    bool is_inline = false;  ///< it is inside braces
    size_t begin = 0, value = 0, end = 0;
    std::string comments;  ///< those inside its value, a line each
};

bool starts_with(const KeyPath& path, std::span<const std::string> start) {
    return path.size() >= start.size() && std::equal(start.begin(), start.end(), path.begin());
}

/// Finds where things are. It relies on the text being valid, and its depth limited.
class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    std::vector<Entry> scan() {
        KeyPath table;
        while (skip_blanks(), at_ < text_.size()) {
            if (next() != '[') {
                read_pair(table, /*is_inline=*/false);
                continue;
            }
            Entry header{.is_header = true, .begin = at_};
            while (next() == '[') ++at_;
            header.path = table = read_key();
            while (next() == ']') ++at_;
            header.value = header.end = at_;
            entries_.push_back(header);
        }
        return std::move(entries_);
    }

private:
    [[nodiscard]] char next() const { return at_ < text_.size() ? text_[at_] : '\0'; }

    void skip_blanks() {
        constexpr std::string_view no_break_space = "\u00a0";
        while (at_ < text_.size()) {
            if (next() == '#') {
                const size_t length = quoted_or_comment_length(text_.substr(at_));
                comments_ += std::string(text_.substr(at_, length)) + '\n';
                at_ += length;
            } else if (next() == ' ' || next() == '\t' || next() == '\n') {
                ++at_;
            } else if (text_.substr(at_).starts_with(no_break_space)) {
                at_ += no_break_space.size();
            } else {
                return;
            }
        }
    }

    /// A string, or at least one character up to one of `ends`.
    void skip_word(std::string_view ends) {
        const size_t quoted = quoted_or_comment_length(text_.substr(std::min(at_, text_.size())));
        at_ = std::min(text_.size(), quoted > 0 ? at_ + quoted : text_.find_first_of(ends, at_ + 1));
    }

    /// The parser decodes it, so that quotes and escapes mean what they do when the file is read.
    KeyPath read_key() {
        const size_t begin = at_;
        while (at_ < text_.size() && next() != '=' && next() != ']') skip_word("=]\"'");
        const Value parsed = parse_toml(std::string(text_.substr(begin, at_ - begin)) + "= 0", Place::in("a key"));
        KeyPath path;
        for (const Value* table = &parsed; !table->items.empty(); table = &table->items.front()) {
            path.push_back(table->items.front().key);
        }
        return path;
    }

    void read_pair(const KeyPath& table, bool is_inline) {
        Entry entry{.path = table, .known = table.size(), .is_inline = is_inline, .begin = at_};
        std::ranges::copy(read_key(), std::back_inserter(entry.path));
        ++at_;
        skip_blanks();
        entry.value = at_;
        const size_t earlier_comments = comments_.size();
        const size_t place = entries_.size();
        entries_.push_back(entry);
        skip_value(entry.path);
        entries_[place].end = at_;
        entries_[place].comments = comments_.substr(earlier_comments);
    }

    void skip_value(const KeyPath& path) {
        if (next() != '[' && next() != '{') {
            const size_t begin = at_;
            skip_word(",]}#\n");  // a date may hold a space
            while (at_ > begin + 1 && (text_[at_ - 1] == ' ' || text_[at_ - 1] == '\t')) --at_;
            return;
        }
        const char close = text_[at_++] == '[' ? ']' : '}';
        const size_t outside = entries_.size();
        while (skip_blanks(), at_ < text_.size() && next() != close) {
            if (next() == ',') {
                ++at_;
            } else if (close == '}') {
                read_pair(path, /*is_inline=*/true);
            } else {
                skip_value(path);
            }
        }
        at_ = std::min(at_ + 1, text_.size());
        if (close == ']') entries_.resize(outside);  // no path leads into a list
    }

    std::string_view text_;
    size_t at_ = 0;
    std::vector<Entry> entries_;
    std::string comments_;
};

std::string key_text(std::span<const std::string> path) {
    constexpr std::string_view bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    std::string text;
    for (const std::string& key : path) {
        if (!text.empty()) text += '.';
        text += !key.empty() && key.find_first_not_of(bare) == std::string::npos ? key : toml_text(key);
    }
    return text;
}

size_t line_start(std::string_view text, size_t place) {
    return place == 0 ? 0 : text.rfind('\n', place - 1) + 1;
}

size_t line_end(std::string_view text, size_t place) {
    return std::min(text.find('\n', place), text.size());
}

/// The start of the line on which the statement that holds a place starts.
size_t statement_start(std::string_view text, std::span<const Entry> entries, size_t place) {
    size_t begin = 0;
    for (const Entry& entry : entries) {
        if (!entry.is_inline && entry.begin <= place) begin = entry.begin;
    }
    return line_start(text, begin);
}

void replace_value(std::string& text, std::span<const Entry> entries, const Entry& entry, std::string_view value) {
    const size_t start = statement_start(text, entries, entry.begin);
    size_t end = entry.end;
    std::string written(value);
    // A comment that was lined up with others stays in its column.
    const size_t comment = text.find_first_not_of(' ', end);
    if (comment != std::string::npos && text[comment] == '#' && comment > end + 1 &&
        line_end(text, entry.value) > end) {
        written.resize(std::max(written.size() + 1, comment - entry.value), ' ');
        end = comment;
    }
    text.replace(entry.value, end - entry.value, written);
    text.insert(start, entry.comments);
}

void remove(std::string& text, std::span<const Entry> entries, const Entry& entry) {
    const size_t start = statement_start(text, entries, entry.begin);
    size_t begin = entry.begin;
    size_t end = std::min(text.find_first_not_of(" \t", entry.end), text.size());
    if (!entry.is_inline) {
        if (end == text.size() || text[end] == '\n') {
            begin = start;
            end = std::min(end + 1, text.size());
        }
    } else if (const size_t mark = text.find_first_of(",}", entry.end); text[mark] == ',') {
        end = mark + 1;
    } else if (const size_t before = text.find_last_of(",{", begin); text[before] == ',') {
        begin = before;
        end = entry.end;
    }
    text.erase(begin, end - begin);
    text.insert(start, entry.comments);
}

void insert(std::string& text, std::span<const Entry> entries, const KeyPath& path, std::string_view value) {
    const std::span table = std::span(path).first(path.size() - 1);
    const auto pair_from = [&](size_t known) {
        return key_text(std::span(path).subspan(known)) + " = " + std::string(value);
    };
    const Entry* braces = nullptr;
    const Entry* last = nullptr;
    for (const Entry& entry : entries) {
        const size_t known = entry.is_header ? entry.path.size() : entry.known;
        if (!entry.is_header && starts_with(path, entry.path) && text[entry.value] == '{') braces = &entry;
        if (!entry.is_inline && known <= table.size() && starts_with(entry.path, table)) last = &entry;
    }
    if (braces != nullptr) {
        const size_t end = text.find_last_not_of(" \t", braces->end - 2) + 1;
        const bool is_empty = std::ranges::none_of(
            entries, [&](const Entry& entry) { return entry.begin > braces->value && entry.begin < braces->end; });
        text.insert(end, (is_empty ? " " : ", ") + pair_from(braces->path.size()));
    } else if (last != nullptr) {
        const size_t start = line_start(text, last->begin);
        const std::string indent = text.substr(start, last->begin - start);
        text.insert(line_end(text, last->end),
                    '\n' + indent + pair_from(last->is_header ? last->path.size() : last->known));
    } else if (table.empty()) {
        text.insert(0, pair_from(0) + '\n');
    } else {
        while (!text.empty() && !text.ends_with("\n\n")) text += '\n';
        text += '[' + key_text(table) + "]\n" + pair_from(table.size()) + '\n';
    }
}

/// The start of the comment lines that lead to the line at `start`. The file's opening comment is no table's own.
size_t start_of_comments_above(std::string_view text, size_t start, size_t earliest) {
    while (start > earliest) {
        const size_t above = line_start(text, start - 1);
        if (above < earliest || text[text.find_first_not_of(" \t", above)] != '#') break;
        start = above;
    }
    return start;
}

/// Removes the header at `index` with its keys, and the blank lines that follow.
void remove_section(std::string& text, std::span<const Entry> entries, size_t index) {
    size_t earlier_end = 0, end = entries[index].end;
    for (const Entry& entry : entries.first(index)) earlier_end = std::max(earlier_end, entry.end);
    for (size_t i = index + 1; i < entries.size() && !entries[i].is_header; ++i) end = std::max(end, entries[i].end);
    const size_t start = line_start(text, entries[index].begin);
    const size_t begin = index == 0 ? start : start_of_comments_above(text, start, earlier_end);
    end = std::min(text.find_first_not_of('\n', line_end(text, end)), text.size());
    const bool was_last = end == text.size();
    text.erase(begin, end - begin);
    while (was_last && text.ends_with("\n\n")) text.pop_back();
}

}  // namespace

std::string erase_toml_key(std::string text, const KeyPath& path) {
    for (;;) {
        const std::vector<Entry> entries = Scanner(text).scan();
        const auto part = std::find_if(entries.rbegin(), entries.rend(), [&](const Entry& entry) {
            return starts_with(entry.path, path) && (!entry.is_inline || entry.known < path.size());
        });
        if (part == entries.rend()) return text;
        remove(text, entries, *part);
    }
}

std::string erase_toml_table(std::string text, const KeyPath& path) {
    for (;;) {
        const std::vector<Entry> entries = Scanner(text).scan();
        const auto header = std::ranges::find_if(
            entries, [&](const Entry& entry) { return entry.is_header && starts_with(entry.path, path); });
        if (header == entries.end()) return erase_toml_key(std::move(text), path);
        remove_section(text, entries, static_cast<size_t>(header - entries.begin()));
    }
}

std::string rename_toml_key(std::string text, const KeyPath& path, const std::string& name) {
    std::vector<Entry> entries = Scanner(text).scan();
    std::for_each(entries.rbegin(), entries.rend(), [&](Entry& entry) {
        if (!starts_with(entry.path, path) || entry.known >= path.size()) return;
        entry.path[path.size() - 1] = name;
        const std::string key = key_text(std::span(entry.path).subspan(entry.known));
        text.replace(entry.begin, entry.value - entry.begin, entry.is_header ? '[' + key + ']' : key + " = ");
    });
    return text;
}

std::string set_toml_value(std::string text, const KeyPath& path, std::string_view value) {
    const std::vector<Entry> entries = Scanner(text).scan();
    const auto whole =
        std::ranges::find_if(entries, [&](const Entry& entry) { return !entry.is_header && entry.path == path; });
    if (whole != entries.end()) {
        replace_value(text, entries, *whole, value);
        return text;
    }
    // A value may be spread over dotted keys or a table of its own.
    text = erase_toml_key(std::move(text), path);
    insert(text, Scanner(text).scan(), path, value);
    return text;
}

std::string toml_text(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') quoted += '\\';
        const bool is_control = (letter >= 0 && letter < ' ') || letter == '\x7f';
        quoted += is_control ? fmt::format("\\u{:04x}", static_cast<int>(letter)) : std::string(1, letter);
    }
    return quoted + '"';
}

}  // namespace brasa::scene
