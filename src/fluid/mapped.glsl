// sample.glsl, in our own slots.
#include "gpu/shared.h"

#define BRASA_SAMPLE_BINDING SLOT_BUFFER
#define BRASA_SAMPLE_SCALARS_BINDING SLOT_SAMPLED
#define BRASA_SAMPLE_VELOCITY_BINDING (SLOT_SAMPLED + 1)
#include "brasa/sample.glsl"
