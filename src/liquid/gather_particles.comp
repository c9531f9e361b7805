#version 450
// From particles to the grid: velocity on each voxel's low faces, and at its centre density, level and foam. A
// workgroup takes 8^3 voxels, and adds up the particles in and around them, in integers.
#include "liquid/sorting.glsl"

layout(local_size_x = 512) in;

BUFFER(5) restrict readonly buffer Pressure {
    float pressure[];
};
SAMPLED(0) sampler3D last_velocity;
SAMPLED(1) sampler3D last_surface;  // z: the voxel had let go of its wall
FIELD_OUT(0) gathered;
FIELD_OUT(1) contents;  // density, level, whether it lets go of its wall, foam

// Fixed point: a voxel's worth of particles at their fastest still fits, eight times over.
const float WEIGHT_UNIT = 65536;

// A level that makes a voxel air for the pressure solve, with the surface at its very centre.
const float JUST_OUTSIDE = 1e-3;

// Density runs from 0 to 1 across a flat surface as the integral of the tent that gathers it. This is the inverse, in
// voxels.
float level_of(float density) {
    return density > 0.5 ? sqrt(2 * max(1 - density, 0)) - 1 : 1 - sqrt(2 * density);
}

// Walls can only push. Liquid that one would have to pull is let go, for as long as it is moving away.
bool lets_go(Brick brick, ivec3 voxel, uint faces) {
    if (faces == ALL_FACES || is_new(brick)) return false;
    if (fetch(last_surface, voxel).z == 0) {
        return pressure[brick.slot * BRICK_VOXELS + flatten(voxel - brick.first, BRICK_SIDE)] <
               -0.05 * length(args.fall) - 1e-4;
    }
    float outflow = 0;
    for (int face = 0; face < 6; ++face) {
        int axis = face / 2;
        if ((faces >> face & 1) != 0)
            outflow += (face % 2 * 2 - 1) * fetch(last_velocity, voxel + face % 2 * unit(axis))[axis];
    }
    return outflow > 0;
}

// For each voxel's three faces and its centre.
shared int weight_totals[4 * 512], value_totals[4 * 512];
shared uint block_faces[512];

// `home` is the particle's voxel, from the block's corner. Nothing comes through a closed face, and what lies on a
// voxel's own side of one is all its own.
void spread(Particle particle, ivec3 home) {
    vec4 values = vec4(clamp(particle.velocity, -FASTEST_PARTICLE, FASTEST_PARTICLE), particle.foam);
    vec3 part = fract(particle.place), off_centre = abs(part - 0.5);
    bvec3 is_high = greaterThanEqual(part, vec3(0.5));
    [[unroll]] for (int channel = 0; channel < 4; ++channel) {
        bvec3 on_face = bvec3(unit(channel));
        ivec3 is_up = ivec3(is_high) | ivec3(on_face), way = 2 * is_up - 1;
        uvec3 forward = uvec3(1, 4, 16) << is_up, back = uvec3(2, 8, 32) >> is_up;
        vec3 share = mix(off_centre, part, on_face);
        [[unroll]] for (uint corner = 0; corner < 8; ++corner) {
            ivec3 beyond = unflatten(corner, 2), voxel = home + beyond * way;
            if (any(greaterThan(uvec3(voxel), uvec3(7)))) continue;
            int index = flatten(voxel, 8);
            uint faces = block_faces[index], crossed = back.x * beyond.x | back.y * beyond.y | back.z * beyond.z;
            bvec3 is_shared = notEqual(faces & forward | uvec3(on_face), uvec3(0));
            vec3 parts = mix(mix(vec3(1), 1 - share, is_shared), share, bvec3(beyond));
            float weight = (faces & crossed) == crossed ? floor(WEIGHT_UNIT * parts.x * parts.y * parts.z + 0.5) : 0;
            atomicAdd(weight_totals[512 * channel + index], int(weight));
            atomicAdd(value_totals[512 * channel + index], int(round(weight * values[channel])));
        }
    }
}

void main() {
    Brick brick = group_brick();
    uint thread = gl_LocalInvocationIndex;
    ivec3 corner = brick.first + 8 * unflatten(gl_WorkGroupID.x, 2), voxel = corner + unflatten(thread, 8);
    uint faces = block_faces[thread] = in_liquid_box(voxel) ? current_faces(brick, voxel) : 0;
    [[unroll]] for (uint i = 0; i < 4; ++i)
        weight_totals[512 * i + thread] = value_totals[512 * i + thread] = 0;
    barrier();
    uint source = thread;
    do {
        ivec3 home = unflatten(source, 10) - 1;
        uvec2 range = in_liquid_box(corner + home) ? ranges[voxel_index(corner + home)] : uvec2(0);
        for (uint k = range.x; k < range.x + range.y; ++k) spread(sorted[k], home);
    } while ((source += 512) < 10 * 10 * 10);
    barrier();
    if (!in_liquid_box(voxel)) return;

    ivec4 weights, sums;
    [[unroll]] for (uint i = 0; i < 4; ++i) {
        weights[i] = weight_totals[512 * i + thread];
        sums[i] = value_totals[512 * i + thread];
    }
    // A face that particles barely reach would get a velocity of mostly rounding.
    bvec3 reached = greaterThan(weights.xyz, ivec3(64));
    vec4 means = vec4(sums) / vec4(max(weights, 1));
    imageStore(gathered, voxel,
               nearest_half(vec4(mix(vec3(0), means.xyz, reached), dot(vec3(reached), vec3(1, 2, 4)))));

    float density = weights.w / (WEIGHT_UNIT * PARTICLES_PER_VOXEL), level = level_of(density);
    bool let_go = level < 0 && lets_go(brick, voxel, faces);
    // As in a gas, the last voxels toward an open high face are held at the air's pressure.
    bool at_open_end = any(bvec3(uvec3(equal(voxel, box_size() - 1)) & uvec3(not(high_walls(brick)))));
    if (let_go || at_open_end) level = max(level, JUST_OUTSIDE);
    imageStore(contents, voxel, nearest_half(vec4(density, level, let_go, means.w)));
}
