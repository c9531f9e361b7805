#version 450
// The light that reaches each velocity voxel of smoke: suns through the smoke before them, the sky, and the fire.
// One workgroup for each octant.
#include "render/medium.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

BUFFER(1) restrict readonly buffer FireLights {
    uint light_count;
    FireLight fire_lights[];
};
BUFFER(2) restrict readonly buffer Censuses { Census census[]; };
FIELD_OUT(0) lighting;

// Firelight is smooth, so it is summed at the octant's corners only: 32 threads for each.
shared vec3 corner_light[256];

// Steps grow with distance, since far smoke casts a soft shadow.
const float FIRST_STEP = 1, GROWTH = 1.18;
const float OPAQUE = 7;

float optical_depth(Brick brick, vec3 point, vec3 toward, float jitter) {
    vec3 low = vec3(max(census[brick.region].low, regions[brick.region].box_min));
    vec3 high = vec3(min(census[brick.region].end, regions[brick.region].box_end));
    float reach = box_span(point, safe_inverse(toward), low, high).y;
    float per_voxel = looks[brick.region].extinction * regions[brick.region].voxel_size, depth = 0;
    Cursor cursor = Cursor(brick.region, brick.first, int(brick.slot));
    for (float gone = 0, step = FIRST_STEP; gone < reach && depth < OPAQUE; gone += step, step *= GROWTH) {
        float span = min(step, reach - gone);
        vec3 place = point + toward * (gone + jitter * span);
        if (move_cursor(cursor, place)) depth += per_voxel * span * sample_cursor(scalars, cursor, FINE, place).z;
    }
    return depth;
}

// Light that has scattered a few times gets further than the beam does (after Wrenninge et al. 2013).
float transmitted(float depth) { return 0.75 * exp(-depth) + 0.25 * exp(-0.3 * min(depth, OPAQUE)); }

void sum_fire_light(Brick brick, ivec3 corner) {
    uint thread = gl_LocalInvocationIndex;
    vec3 world = world_position(brick, vec3(corner + 8 * unflatten(thread / 32, 2))), total = vec3(0), toward;
    for (uint i = thread % 32; i < light_count; i += 32) total += fire_light_at(fire_lights[i], world, toward);
    corner_light[thread] = total / (4 * PI);
    barrier();
    if (thread % 32 == 0) {
        for (uint i = 1; i < 32; ++i) corner_light[thread] += corner_light[thread + i];
    }
    barrier();
}

vec3 fire_light(vec3 share) {
    vec3 total = vec3(0);
    [[unroll]] for (uint i = 0; i < 8; ++i) {
        vec3 parts = mix(1 - share, share, bvec3(unflatten(i, 2)));
        total += parts.x * parts.y * parts.z * corner_light[32 * i];
    }
    return total;
}

void main() {
    Brick brick = group_brick();
    ivec3 corner = 8 * unflatten(gl_WorkGroupID.x, 2);
    bool smoky = (surveys[8 * brick.slot + gl_WorkGroupID.x].contents & HOLDS_SMOKE) != 0;
    gather_neighbours(brick);
    if (smoky) sum_fire_light(brick, corner); else barrier();

    for (int z = 0; z < 8; z += 4) {
        ivec3 place = ivec3(gl_LocalInvocationID) + z * unit(2), voxel = corner + place;
        vec3 point = vec3(brick.first + voxel) + 0.5, light = view.ambient_light;
        if (smoky && in_box(brick, COARSE, voxel)) {
            float jitter = 0.25 + 0.5 * unit_random(hash(brick.first + voxel, view.lens.frame));
            light = fire_light((place + 0.5) / 8);
            // The sky is the last of the suns: overhead, and never shut out entirely.
            for (uint i = 0; i <= view.sun_count; ++i) {
                bool sky = i == view.sun_count;
                if (sky && view.ambient_light == vec3(0)) break;
                float depth = optical_depth(brick, point, sky ? vec3(0, 1, 0) : view.suns[i].toward.xyz, jitter);
                light += sky ? view.ambient_light * (0.4 + 0.6 * transmitted(0.5 * depth)) : view.suns[i].light.rgb * transmitted(depth);
            }
        }
        vec4 value = nearest_half(vec4(light, 0));
        STORE_VOXEL(lighting, brick, COARSE, voxel, value, value);
    }
}
