#pragma once

#include "sprite/drawing.hpp"

namespace brasa::sprite {

/// The same sequence, whose smoke gathers into round puffs that shrink to nothing by its end. A simulation's smoke only
/// grows fainter, which pixels that are opaque or clear cannot show.
Volume dissolving(Volume volume);

}  // namespace brasa::sprite
