// Where on the timeline a keyframe lies. Frame 0 is the end of the warm-up, and frames need not be whole.
#pragma once

#include "model/settings.hpp"

namespace brasa::studio {

double time_of_frame(const scene::Scene& scene, const Setting& setting, double frame);

/// The first frame that shows that time.
double frame_of_time(const scene::Scene& scene, const Setting& setting, double time);

}  // namespace brasa::studio
