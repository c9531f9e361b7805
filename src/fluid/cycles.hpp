// How many multigrid cycles keep a gas's leak under 1%.
#pragma once

#include "fluid/objects.hpp"

namespace brasa::fluid {

/// Sets each gas's `cycles_for_emitters`, once its substeps are chosen.
void choose_cycles(Objects& objects, const Substep& step);

uint32_t cycles_needed(const Objects& objects, const Fluid& fluid);

}  // namespace brasa::fluid
