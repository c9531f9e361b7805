// How the inspector groups a node's keys.
#pragma once

#include "model/settings.hpp"

namespace brasa::studio {

struct Section {
    std::string title;
    bool starts_open = true;
    std::vector<const Setting*> settings;
    std::vector<const scene::LinkKey*> links;
};

/// Leaves out what the node's shape or type does not use. It points into `settings`, which come from settings_of().
std::vector<Section> sections_of(const Entry& entry, std::span<const Setting> settings);

/// The name of a choice's present value, or "on" or "off" for a switch; empty if the node has no such key.
std::string_view choice_of(std::span<const Setting> settings, std::string_view key);

/// "burn_rate" gives "Burn rate".
std::string label_of(std::string_view key);

}  // namespace brasa::studio
