// Turns what a cut leaves of a liquid into a splash as it is drawn: one body with white tips, and flying drops.
#pragma once

#include "export/sheet/fluid_recording.hpp"

namespace brasa::sheet {

/// `cut` is the height under which the recording has nothing.
void shape_splash(FluidRecording& liquid, double cut, bool foams);

}  // namespace brasa::sheet
