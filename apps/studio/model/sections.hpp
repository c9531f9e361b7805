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

/// Changes only an ASCII letter.
std::string capitalised(std::string text);

/// "burn_rate" gives "Burn rate".
std::string label_of(std::string_view key);

/// A node's name as it is, and "Camera" for [camera].
std::string label_of(const Entry& entry);

}  // namespace brasa::studio
