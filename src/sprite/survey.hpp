// Measures a volume's range of values and its extent before it is drawn, so that one set of settings suits every file.
#pragma once

#include "sprite/drawing.hpp"
#include "sprite/march.hpp"

namespace brasa::sprite {

/// The resolution at which a volume is surveyed.
constexpr int survey_voxels = 48;

/// The values that count as full. They hold for a whole sequence, so a fire that dies down also looks weaker.
struct Levels {
    bool solid = false;
    float full_smoke = 0;  ///< what one of the fullest rays passes through; 0 if there is none
    float full_flame = 0;
    float top_heat = 0;  ///< of a voxel
    float top_flame = 0;
    float top_foam = 0;  ///< 0 unless it is a liquid with foam
    float top_peak = 1;  ///< of a ray
    float top_glow = 1;
    std::vector<float> heats;  ///< of drawn pixels, sorted

    [[nodiscard]] bool is_hot() const { return top_heat > 0 || top_flame > 0; }

    /// From 0 to about 1. A ray's peak alone would be flat across a flame, and its glow alone would hide thin tongues.
    [[nodiscard]] float pixel_heat(float peak, float glow) const {
        return 0.5F * (peak / top_peak + glm::sqrt(glow / top_glow));
    }
};

/// From a few frames, spread over the sequence.
Levels survey_levels(const Volume& volume);

/// The outermost points of all that shows in any frame, in the volume's own space. Looks do not change them.
std::vector<glm::vec3> survey_extent(const Volume& volume, const Levels& levels);

/// Voxel (i, j, k) is the field's sample (i + 1, j + 1, k + 1).
Field make_field(const VoxelFrame& frame, const Levels& levels);

}  // namespace brasa::sprite
