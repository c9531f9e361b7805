// Simulates a scene's gases at sprite resolution, and keeps their frames.
#pragma once

#include "host/runner.hpp"
#include "sprite/drawing.hpp"

namespace brasa::sheet {

struct RecordingOptions {
    int frames = 1;
    double seconds = 1;     ///< that those frames span; frame i, from 0, is (i + 1) / frames of the way
    int fade = 0;           ///< more frames, which fade into the first ones
    int pixels = 0;         ///< across the sprite; 0 leaves the voxels as they are
    double voxel_size = 0;  ///< in place of one that suits the pixels
    std::optional<double> clip_below;
    bool trims_smoke = false;  ///< that is far from the flames
    bool dissolves = false;    ///< its particles are gone by the last frame
};

/// The longer side of what the scene's own camera shows, in metres.
double picture_size(const scene::Scene& scene);

/// The size of the smallest emitter, which a voxel must not outgrow.
double smallest_source(const scene::Scene& scene);

struct Recorded {
    std::vector<sprite::Volume> gases;
    std::vector<sprite::Spray> sprays;
};

/// A volume for each gas and a spray for each particle system, in the scene's space, and in colours that come from the
/// gas's look. The simulation's warnings are appended to `warnings`.
Recorded record_scene(const scene::Scene& scene, const RecordingOptions& options, host::Device& device,
                      const host::Progress& progress, std::vector<std::string>& warnings);

}  // namespace brasa::sheet
