// The frame of a shader emitter. Include it after `#version 450`, define emit(), compile as a compute shader for
// Vulkan 1.1, and give the SPIR-V to brasa_create_shader():
//
//     void emit(inout Voxel voxel, float time, float dt) {
//         if (length(voxel.local) < brasa_parameter(0)) voxel.smoke += 4.0 * dt;
//     }
//
// emit() runs in each step for the points in the emitter's box: at the centre of each scalar voxel, where its changes
// to temperature, fuel and smoke count, and on each velocity face, where its change to velocity does. A change that is
// not a finite number is dropped. `time` counts from the emitter's start. An emitter that moves fast runs
// several times in a step, along its way, with `dt` divided among them. Declare no resources of your own.
#ifndef BRASA_EMITTER_GLSL
#define BRASA_EMITTER_GLSL

struct Voxel {
    vec3 position;      // metres, in the world
    vec3 local;         // metres, from the emitter's position and along its axes
    vec3 velocity;      // m/s, in the world
    float temperature;  // kelvin
    float fuel;
    float smoke;
};

void emit(inout Voxel voxel, float time, float dt);

// brasa_emitter_def::parameters[index]
float brasa_parameter(int index);

// ---- What follows is the contract with the library. It is kept in every release; do not use it directly. ----

layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;

struct BrasaJob {
    ivec4 velocity_texel, scalar_texel;
    vec4 corner;
    ivec4 low, end;
};

layout(push_constant) uniform BrasaPush {
    vec4 position_time;
    vec4 rotation;
    vec4 half_size_dt;
    float ambient_temperature;
    uint on_scalars;
    layout(offset = 64) vec4 parameters[4];
}
brasa_push;

layout(std430, binding = 0) restrict readonly buffer BrasaJobs {
    BrasaJob brasa_jobs[];
};
layout(binding = 20) uniform sampler3D brasa_velocity;
layout(binding = 21) uniform sampler3D brasa_scalars;
layout(binding = 28, rgba16f) uniform restrict writeonly image3D brasa_changes;

float brasa_parameter(int index) {
    return brasa_push.parameters[(index >> 2) & 3][index & 3];
}

vec4 brasa_sample(sampler3D field, ivec3 first_texel, vec3 point) {
    return textureLod(field, (vec3(first_texel) + point) / vec3(textureSize(field, 0)), 0);
}

// What emit() changes at a point, given in velocity voxels from the job's corner.
void brasa_run(BrasaJob job, vec3 point, out vec3 velocity_change, out vec3 scalar_change) {
    velocity_change = scalar_change = vec3(0);
    Voxel before;
    before.position = job.corner.xyz + point * job.corner.w;
    vec3 offset = before.position - brasa_push.position_time.xyz, axis = -brasa_push.rotation.xyz;
    before.local = offset + 2 * cross(axis, cross(axis, offset) + brasa_push.rotation.w * offset);
    if (any(greaterThan(abs(before.local), brasa_push.half_size_dt.xyz))) return;

    before.velocity = vec3(brasa_sample(brasa_velocity, job.velocity_texel.xyz, point + vec3(0.5, 0, 0)).x,
                           brasa_sample(brasa_velocity, job.velocity_texel.xyz, point + vec3(0, 0.5, 0)).y,
                           brasa_sample(brasa_velocity, job.velocity_texel.xyz, point + vec3(0, 0, 0.5)).z);
    vec4 scalars = brasa_sample(brasa_scalars, job.scalar_texel.xyz, point * job.scalar_texel.w);
    before.temperature = brasa_push.ambient_temperature + 1000 * scalars.x;
    before.fuel = scalars.y;
    before.smoke = scalars.z;

    Voxel after = before;
    emit(after, brasa_push.position_time.w, brasa_push.half_size_dt.w);
    velocity_change = after.velocity - before.velocity;
    scalar_change =
        vec3((after.temperature - before.temperature) / 1000, after.fuel - before.fuel, after.smoke - before.smoke);
}

// Rounds to the nearest half float, since some devices' stores truncate. What is not finite becomes 0.
vec4 brasa_half(vec3 change) {
    bvec3 broken = equal(floatBitsToUint(change) & 0x7f800000u, uvec3(0x7f800000u));
    vec3 sane = clamp(mix(change, vec3(0), broken), -6e4, 6e4);
    return vec4(uintBitsToFloat((floatBitsToUint(sane) + 0x1000u) & 0xffffe000u), 0);
}

void main() {
    BrasaJob job = brasa_jobs[gl_WorkGroupID.y];
    if (job.velocity_texel.w == 0) return;
    bool on_scalars = brasa_push.on_scalars != 0;
    int scale = on_scalars ? job.scalar_texel.w : 1, blocks = 2 * scale, block = int(gl_WorkGroupID.x);
    ivec3 voxel =
        8 * ivec3(block % blocks, block / blocks % blocks, block / (blocks * blocks)) + ivec3(gl_LocalInvocationID);
    for (int i = 0; i < 4; ++i, voxel.z += 2) {
        if (any(lessThan(voxel, job.low.xyz * scale)) || any(greaterThanEqual(voxel, job.end.xyz * scale))) continue;
        vec3 change = vec3(0);
        for (int face = 0; face < (on_scalars ? 1 : 3); ++face) {
            bvec3 along = equal(ivec3(face), ivec3(0, 1, 2));
            vec3 velocity_change, scalar_change;
            brasa_run(job, on_scalars ? (voxel + 0.5) / scale : voxel + 0.5 - 0.5 * vec3(along), velocity_change,
                      scalar_change);
            change = on_scalars ? scalar_change : mix(change, velocity_change, along);
        }
        imageStore(brasa_changes, (on_scalars ? job.scalar_texel : job.velocity_texel).xyz + voxel, brasa_half(change));
    }
}

#endif
