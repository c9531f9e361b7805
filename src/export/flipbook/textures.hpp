// From tiles of weighted floats to what an engine loads.
#pragma once

#include "export/flipbook/plan.hpp"

namespace brasa::flipbook {

/// Gives the book its textures, and the numbers that decode them. A tile's motion layer holds its flow by now.
void add_textures(const Plan& plan, std::vector<Tile> tiles, const host::Progress& progress, Flipbook& book);

}  // namespace brasa::flipbook
