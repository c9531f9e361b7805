// Notes each gas's top speed for SpeedMeter. Speeds are kept as the bits of floats, which order as the floats do.
#include "fluid/fluid.glsl"

// The host's memory is slow to reach, so only a speed that beats the frame's record on the device is sent there.
BUFFER(5) restrict buffer SpeedRecords {
    uint speed_records[];
};
BUFFER(6) restrict buffer SpeedReadings {
    uint speed_readings[];
};

// `speed` is along any one axis.
void note_speed(uint region, float speed) {
    if (!(speed > gases[region].notable_speed)) return;
    uint bits = floatBitsToUint(speed), reading = gases[region].reading;
    if (bits > speed_records[reading] && bits > atomicMax(speed_records[reading], bits))
        atomicMax(speed_readings[reading], bits);
}
