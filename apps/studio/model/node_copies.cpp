#include "model/node_copies.hpp"

#include "model/settings.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"
#include "scene/toml_editor.hpp"

namespace brasa::studio {
namespace {

std::vector<std::string> nodes_in(const Outline& outline) {
    std::vector<std::string> names;
    for (const Entry& entry : outline.entries) {
        if (!entry.table->stands_alone) names.push_back(entry.name);
    }
    return names;
}

Outline outline_of_copy(const std::string& copied) {
    try {
        Outline outline = Outline::of(copied);
        if (!nodes_in(outline).empty()) return outline;
    } catch (const Error&) {
        // Text that is no TOML has no nodes either.
    }
    fail(BRASA_ERROR_ARGUMENT, "the clipboard holds no nodes");
}

}  // namespace

std::string copy_of_node(const std::string& text, const std::string& name, const std::filesystem::path& folder) {
    const Outline outline = Outline::of(text);
    std::vector<std::string> names{name};
    std::string copied;
    for (size_t i = 0; i < names.size(); ++i) {
        copied = with_copy_of(copied, outline.at(names[i]), names[i]);
        for (const Entry& entry : outline.entries) {
            const bool follows = entry.text_of("attach") == names[i] && !entry.table->stands_alone;
            if (follows && !contains(names, entry.name)) names.push_back(entry.name);
        }
    }
    return with_paths_from(copied, folder, {});
}

Added with_pasted(const std::string& text, const std::string& copied, const std::filesystem::path& folder) {
    const Outline host = Outline::of(text);
    Outline both = host;
    const Outline given = outline_of_copy(copied);
    both.entries.insert(both.entries.end(), given.entries.begin(), given.entries.end());
    // Text from an editor may have relative paths, which mean files beside this scene.
    std::string renamed = with_paths_from(with_paths_from(copied, folder, {}), {}, folder);
    for (const std::string& name : nodes_in(given)) {
        if (host.find(name) == nullptr) continue;
        both.entries.push_back({.table = given.at(name).table, .name = both.free_name(name)});
        renamed = with_name(renamed, name, both.entries.back().name);
    }

    const Outline guests = Outline::of(renamed);
    const std::vector<std::string> simulations = host.names_of({"gas", "liquid"});
    Added added{.text = text};
    for (const std::string& name : nodes_in(guests)) {
        const Entry& entry = guests.at(name);
        added.text = with_copy_of(added.text, entry, name);
        if (added.name.empty() || guests.find(entry.text_of("attach")) == nullptr) added.name = name;
        for (const char* key : {"attach", "target", "from", "model", "input"}) {
            const std::string other = entry.text_of(key);
            if (other.empty() || host.find(other) != nullptr || guests.find(other) != nullptr) continue;
            if (key == std::string_view("model") || key == std::string_view("input"))
                fail(BRASA_ERROR_ARGUMENT, "{} needs {}: paste that first", scene::quote(name), scene::quote(other));
            // With no target, it would act on all of them.
            const bool picks_one =
                key == std::string_view("target") && simulations.size() > 1 && !entry.is({"particles"});
            added.text = picks_one
                             ? scene::set_toml_value(added.text, entry.path(key), scene::toml_text(simulations.front()))
                             : without_key(added.text, entry.path(key));
            if (key == std::string_view("attach")) added.text = without_key(added.text, entry.path("bone"));
        }
    }
    return added;
}

}  // namespace brasa::studio
