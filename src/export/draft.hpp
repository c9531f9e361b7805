// A scene made cheaper, so that a slow device can play it.
#pragma once

#include "scene/scene.hpp"

namespace brasa::exports {

enum class Quality : uint8_t {
    draft,   ///< about 24 velocity voxels across the effect: what a CPU can play
    medium,  ///< about 64
    full,    ///< as it is exported
};

/// Nothing becomes finer. `extent` is the metres that a gas with no box is taken to span.
scene::Scene coarsened(scene::Scene scene, Quality quality, double extent);

/// For `--draft`: draft quality, with few enough pixels and frames that two cores take about a minute. It lasts as
/// long.
scene::Scene draft_of(scene::Scene scene);

/// The same without the change of pixels and frames, for a flipbook, which has its own.
scene::Scene draft_simulation_of(scene::Scene scene);

}  // namespace brasa::exports
