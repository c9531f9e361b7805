#include "scene/overrides.hpp"

#include <algorithm>

#include "scene/names.hpp"
#include "scene/scene.hpp"
#include "scene/text.hpp"
#include "scene/toml_reader.hpp"

namespace brasa::scene {
namespace {

Value& find_or_add(Value& table, std::string_view key, const Place& place) {
    if (Value* found = table.find(key)) return *found;
    return table.items.emplace_back(Value{.place = place, .key = std::string(key)});
}

struct Address {
    Value* node = nullptr;
    std::string_view key;
    std::vector<std::string> path;  ///< of the node
};

// A node's name may hold dots, so the longest name that fits wins.
Address locate(Value& document, std::string_view path, const Place& flag) {
    Address best;
    std::vector<std::string> names;
    for (Value& kind : document.items) {
        if (is_reserved_name(kind.key) || is_export_table(kind.key)) continue;
        for (Value& node : kind.items) {
            names.push_back(node.key);
            for (const std::string& prefix : {node.key + '.', '"' + node.key + "\"."}) {
                const bool longer = best.node == nullptr || node.key.size() > best.node->key.size();
                if (longer && path.starts_with(prefix))
                    best = {&node, path.substr(prefix.size()), {kind.key, node.key}};
            }
        }
    }
    if (best.node != nullptr) return best;

    const std::string_view first = path.substr(0, path.find('.'));
    if (is_reserved_name(first))
        return {&find_or_add(document, first, flag), path.substr(first.size() + 1), {std::string(first)}};
    names.insert(names.end(), {"scene", "camera", "render", "sprite"});
    const std::string_view wanted = path.substr(0, std::min(path.rfind('.'), path.rfind(".parameters.")));
    refuse(flag, "unknown node {}; {}", quote(wanted), suggest(wanted, names, "nodes"));
}

Value parse_value(std::string_view text, const Place& flag) {
    if (!is_written_as_toml(text)) return {.type = Value::Type::untyped, .place = flag, .text = std::string(text)};
    Value parsed = parse_toml(fmt::format("value = {}", text), flag);
    if (parsed.items.size() != 1) refuse(flag, "a flag sets one value");
    return std::move(parsed.items.front());
}

}  // namespace

bool is_written_as_toml(std::string_view value) {
    return value.starts_with('{') || (value.starts_with('[') && value.find('[', 1) != std::string_view::npos);
}

std::vector<std::string> apply_override(Value& document, const std::string& assignment) {
    const Place flag = Place::in("--set " + assignment);
    const size_t equals = assignment.find('=');
    const std::string_view path = trim(std::string_view(assignment).substr(0, equals));
    if (equals == std::string::npos || path.find('.') == std::string_view::npos) {
        refuse(flag, "expected NODE.KEY=VALUE, such as scene.frames=90");
    }

    auto [table, key, keys] = locate(document, path, flag);
    constexpr std::string_view shader_prefix = "parameters.";
    if (key.starts_with(shader_prefix)) {
        // Any name is a valid parameter, so a misspelt one would be added silently.
        key.remove_prefix(shader_prefix.size());
        table = &find_or_add(*table, "parameters", flag);
        keys.emplace_back("parameters");
        std::vector<std::string> names(table->items.size());
        std::ranges::transform(table->items, names.begin(), &Value::key);
        if (table->find(key) == nullptr) {
            refuse(flag, "unknown parameter {}; {}", quote(key), suggest(key, names, "shader parameters"));
        }
    }
    Value value = parse_value(trim(std::string_view(assignment).substr(equals + 1)), flag);
    value.key = key;
    find_or_add(*table, key, flag) = std::move(value);
    keys.emplace_back(key);
    return keys;
}

}  // namespace brasa::scene
