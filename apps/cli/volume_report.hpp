// Tells the user what was chosen for a scene's volumes.
#pragma once

#include "scene/scene.hpp"

namespace brasa::cli {

/// Indented lines: its size, grids, up axis and look.
std::string describe_volume(const scene::Node& node);

/// Prints that for each volume from a file, and how to choose otherwise.
void report_volumes(const scene::Scene& scene);

/// Prints only which grids and which up axis were chosen.
void report_grid_choices(const scene::Scene& scene);

}  // namespace brasa::cli
