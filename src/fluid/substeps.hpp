// How many substeps each gas and liquid takes, from what drives it and from how fast it was measured to flow.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::fluid {

/// What one step must keep up with. Speeds are in m/s.
struct Demand {
    float driven_speed = 0;    ///< that emitters, colliders, forces and wind give
    float measured_speed = 0;  ///< of the fastest voxel
    float object_speed = 0;    ///< of the emitters and colliders themselves
    bool switches = false;     ///< whether a liquid's emitter starts or stops part of the way through the step
    float jet_rate = 0;        ///< substeps in a second, for emitters that are thin beside their speed

    [[nodiscard]] float top_speed() const { return std::max({driven_speed, measured_speed, object_speed}); }
};

struct SubstepCounts {
    int outer = 1, inner = 1;  ///< as in Pace
    bool is_capped = false;
};

/// The whole number of substeps for a need that may be any size.
int whole_substeps(float wanted);

/// The speed under which the flow of a gas or liquid adds no substeps.
float notable_speed(const Fluid& fluid, float max_step);

/// Sets the pace of each gas in a whole step, and teleports objects that leap too far to be followed.
void choose_substeps(const gpu::Device& device, Objects& objects, const Substep& step);

}  // namespace brasa::fluid
