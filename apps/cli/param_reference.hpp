// The keys of scene files, for people to read.
#pragma once

#include "scene/tables.hpp"

namespace brasa::cli {

std::string reference_text(std::span<const scene::Table> tables);

/// docs/parameters.md.
std::string reference_page(std::span<const scene::Table> tables);

/// As a scene file would write it.
std::string default_text(const brasa_param& param);

/// The choices that a CHOICE's or FLAGS' default holds.
std::vector<std::string> default_choices(const brasa_param& param);

}  // namespace brasa::cli
