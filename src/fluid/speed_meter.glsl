// Notes each gas's top speed for SpeedMeter. Speeds are kept as the bits of floats, which order as the floats do.
#include "fluid/fluid.glsl"

// The host's memory is slow to reach, so only a speed that beats the substep's record on the device is sent there.
BUFFER(5) buffer SpeedRecords {
    GasStep records[];
};  // the same buffer as `gases`
BUFFER(6) restrict buffer SpeedReadings {
    uint speed_readings[];
};

// `speed` is along any one axis.
void note_speed(uint region, float speed) {
    if (!(speed > gases[region].notable_speed)) return;
    uint bits = floatBitsToUint(speed);
    if (bits > records[region].top_speed && bits > atomicMax(records[region].top_speed, bits)) {
        atomicMax(speed_readings[gases[region].reading], bits);
    }
}
