// How much of a simulation an edit leaves as it is.
#pragma once

#include "scene/scene.hpp"

namespace brasa::studio {

/// The two scenes take the same steps up to this time, which may be infinite either way. It errs on the early side.
double agree_until(const scene::Scene& one, const scene::Scene& other);

}  // namespace brasa::studio
