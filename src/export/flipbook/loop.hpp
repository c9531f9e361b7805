// Seamless loops.
#pragma once

#include <functional>

#include "export/flipbook/plane.hpp"

namespace brasa::flipbook {

/// Fades the last `fade` tiles into the first ones, and drops them.
void close_loop(std::vector<Tile>& tiles, size_t fade, const std::function<void(double)>& progress);

}  // namespace brasa::flipbook
