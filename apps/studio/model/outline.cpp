#include "model/outline.hpp"

#include <fmt/ranges.h>

#include "scene/names.hpp"
#include "scene/toml_reader.hpp"

namespace brasa::studio {

using scene::Value;

bool Entry::can_link(std::string_view key) const {
    return std::ranges::any_of(table->links, [&](const scene::LinkKey& link) { return key == link.name; });
}

scene::KeyPath Entry::path(std::string_view key) const {
    scene::KeyPath keys{table->name};
    if (!table->stands_alone) keys.push_back(name);
    if (!key.empty()) keys.emplace_back(key);
    return keys;
}

std::string Entry::text_of(std::string_view key) const {
    const Value* value = written.find(key);
    return value != nullptr ? value->text : "";
}

std::vector<std::string> Entry::names_in(std::string_view key) const {
    std::vector<std::string> names;
    if (const Value* list = written.find(key)) {
        for (const Value& item : list->items) names.push_back(item.text);
    }
    return names;
}

Outline Outline::of(const std::string& text, const std::string& label) {
    const Value document = scene::parse_toml(text, {.source = scene::Place::in(label).source, .line = 1});
    Outline outline;
    for (const scene::Table& table : scene::tables()) {
        const Value* kind = document.find(table.name);
        if (table.stands_alone) {
            outline.entries.push_back({&table, table.name, kind != nullptr ? *kind : Value{}});
        } else if (kind != nullptr && kind->type == Value::Type::table) {
            for (const Value& node : kind->items) {
                if (node.type == Value::Type::table) outline.entries.push_back({&table, node.key, node});
            }
        }
    }
    return outline;
}

const Entry* Outline::find(std::string_view name) const {
    const auto found = std::ranges::find(entries, name, &Entry::name);
    return found == entries.end() ? nullptr : &*found;
}

const Entry& Outline::at(std::string_view name) const {
    const Entry* entry = find(name);
    if (entry == nullptr) fail(BRASA_ERROR_ARGUMENT, "there is no node {}", scene::quote(name));
    return *entry;
}

std::vector<std::string> Outline::names_of(std::initializer_list<std::string_view> kinds) const {
    std::vector<std::string> names;
    for (const Entry& entry : entries) {
        if (entry.is(kinds)) names.push_back(entry.name);
    }
    return names;
}

std::string Outline::free_name(const std::string& wanted) const {
    const std::string stem = wanted.substr(0, wanted.find_last_not_of("0123456789") + 1);
    std::string name = wanted;
    for (int count = 2; name.empty() || find(name) != nullptr; ++count) name = stem + std::to_string(count);
    return name;
}

std::string toml_of(const Value& value) {
    std::vector<std::string> items;
    for (const Value& item : value.items) {
        const bool is_bare = !item.key.empty() && std::ranges::all_of(item.key, [](char letter) {
            return letter == '_' || (letter >= 'a' && letter <= 'z');
        });
        const std::string key = is_bare ? item.key : scene::toml_text(item.key);
        items.push_back((value.type == Value::Type::table ? key + " = " : "") + toml_of(item));
    }
    switch (value.type) {
        case Value::Type::boolean:
            return value.number != 0 ? "true" : "false";
        case Value::Type::number:
            return fmt::format("{}", value.number);
        case Value::Type::list:
            return fmt::format("[{}]", fmt::join(items, ", "));
        case Value::Type::table:
            return fmt::format("{{ {} }}", fmt::join(items, ", "));
        default:
            return scene::toml_text(value.text);
    }
}

std::string toml_of(std::span<const std::string> names) {
    Value list{.type = Value::Type::list};
    for (const std::string& name : names) list.items.push_back({.type = Value::Type::text, .text = name});
    return toml_of(list);
}

}  // namespace brasa::studio
