#version 450
// Turns the white water's lists round. If the newborn did not all fit, none is kept, since a race decided which did.
#define PASS_ARGS FlightArgs
#include "liquid/liquid.glsl"

#include "liquid/flecks.glsl"

layout(local_size_x = 1) in;

void main() {
    uint all = white.survivors + white.born;
    white.flying = all <= args.capacity ? all : white.survivors;
    white.groups = uvec4((white.flying + PARTICLE_GROUP - 1) / PARTICLE_GROUP, 1, 1, 0);
    white.survivors = white.born = 0;
    white.side ^= 1;
    white.capacity = args.capacity;
}
