// A scene made cheaper, so that a slow device can play it.
#pragma once

#include "scene/scene.hpp"

namespace brasa::studio {

enum class Quality : uint8_t {
    draft,   ///< about 24 velocity voxels across the effect: what a CPU can play
    medium,  ///< about 64
    full,    ///< as it is exported
};

/// Nothing becomes finer. `extent` is the metres that a gas with no box is taken to span.
scene::Scene coarsened(scene::Scene scene, Quality quality, double extent);

}  // namespace brasa::studio
