// Draws tongues into a fire that has none of its own at this size, whose bands would otherwise be plain rings.
#pragma once

#include "sprite/layer.hpp"

namespace brasa::sprite {

/// The tongues rise as `phase` goes from 0 to 1, and then repeat. They only take away, so the fire stays in its frame.
Layer with_licks(Layer layer, const Levels& levels, const VolumeLook& look, float phase);

}  // namespace brasa::sprite
