#version 450
// Puts out and soaks the patches that a liquid touches.
#define FIRES_ACCESS
#include "burning/patches.glsl"
#include "fluid/mapped.glsl"

layout(local_size_x = PATCH_GROUP) in;

layout(push_constant) uniform Push {
    SurfacePose pose;
};

// Of a voxel. A film or a spray is enough.
const float LEAST_FULLNESS = 0.1;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= lattice.patch_count) return;
    vec3 place = patch_position(pose, index) + brasa_gas_voxel_size(pose.region) * patch_normal(pose, index);
    if (brasa_gas_at(pose.region, place).smoke < LEAST_FULLNESS) return;
    fires[index].heat = fires[index].flame = 0;
    fires[index].wet = 1;
}
