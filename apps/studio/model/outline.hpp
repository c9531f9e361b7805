// The tables of a scene's text, as they are written. A faulty scene has an outline too, so it can be fixed.
#pragma once

#include <algorithm>

#include "scene/tables.hpp"
#include "scene/toml_editor.hpp"
#include "scene/value.hpp"

namespace brasa::studio {

template <typename Range, typename Item>
bool contains(const Range& range, const Item& item) {
    return std::ranges::find(range, item) != std::ranges::end(range);
}

/// One table of the text: a node, or one of [scene], [render], [camera] and [sprite].
struct Entry {
    const scene::Table* table = nullptr;
    std::string name;
    scene::Value written;

    [[nodiscard]] std::string_view kind() const { return table->name; }
    [[nodiscard]] bool is(std::initializer_list<std::string_view> kinds) const { return contains(kinds, kind()); }
    [[nodiscard]] bool gives(std::string_view key) const { return written.find(key) != nullptr; }
    [[nodiscard]] bool can_link(std::string_view key) const;

    /// The TOML path of its table, or of one of its keys.
    [[nodiscard]] scene::KeyPath path(std::string_view key = {}) const;

    /// Empty if the key is left out, or holds something else.
    [[nodiscard]] std::string text_of(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> names_in(std::string_view key) const;
};

struct Outline {
    std::vector<Entry> entries;  ///< in the order of scene::tables(). The single tables are always there

    /// Throws if the text is not TOML.
    static Outline of(const std::string& text, const std::string& label = "the scene");

    [[nodiscard]] const Entry* find(std::string_view name) const;

    /// Throws if there is none.
    [[nodiscard]] const Entry& at(std::string_view name) const;

    [[nodiscard]] std::vector<std::string> names_of(std::initializer_list<std::string_view> kinds) const;

    /// `wanted`, with a number after it if that is taken.
    [[nodiscard]] std::string free_name(const std::string& wanted) const;
};

std::string toml_of(const scene::Value& value);
std::string toml_of(std::span<const std::string> names);

}  // namespace brasa::studio
