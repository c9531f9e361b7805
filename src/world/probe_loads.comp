#version 450
// Sums a liquid's pressure over the faces that a probe's collider closes. Workgroups are dispatched as (share, probe).
#include "world/probe.glsl"
#include "grid/cells.glsl"
#include "grid/touches.glsl"

layout(local_size_x = 256) in;

#include "grid/group_sum.glsl"

BUFFER(3) restrict readonly buffer Colliders {
    Shape colliders[];
};
BUFFER(5) restrict readonly buffer Impulses {
    float impulses[];
};

vec3 force = vec3(0), torque = vec3(0);

// From a voxel's centre to the shape that closes its face at `face`; under 0 if something else closes it.
float gap_to(Shape shape, vec3 centre, vec3 face, float voxel_size) {
    const float NEAR = 0.55;
    if (shape.kind == SHAPE_MESH)
        return overlap(shape.low, shape.high, face - NEAR * voxel_size, face + NEAR * voxel_size) ? voxel_size / 2 : -1;
    if (shape_distance(shape, to_local(shape, face), 0) > NEAR * voxel_size) return -1;
    return clamp(shape_distance(shape, to_local(shape, centre), 0), 0, voxel_size);
}

void add_voxel(Shape shape, Brick brick, ivec3 voxel) {
    uint cell = cell_at(brick.slot, voxel);
    if ((cell & FLUID) == 0 || (cell & ALL_FACES) == ALL_FACES) return;
    float voxel_size = regions[brick.region].voxel_size;
    float pascals = args.pressure_unit * impulses[brick.slot * BRICK_VOXELS + flatten(voxel, BRICK_SIDE)];
    vec3 centre = world_position(brick, voxel + 0.5);
    for (int side = 0; side < 6; ++side) {
        ivec3 way = face_direction(side);
        if (is_open(cell, side / 2, side % 2 != 0) || !within(voxel + way, brick.low, brick.end)) continue;
        vec3 face = centre + 0.5 * voxel_size * vec3(way);
        float gap = gap_to(shape, centre, face, voxel_size);
        if (gap < 0) continue;
        // The liquid in the gap weighs too. Without that, buoyancy would go in steps of a voxel.
        vec3 push = vec3(way) * max(pascals + gap * dot(args.weight, vec3(way)), 0) * voxel_size * voxel_size;
        force += push;
        torque += cross(face - shape.position, push);
    }
}

void main() {
    uint probe = gl_WorkGroupID.y;
    ProbeShape probed = shapes[probe];
    uint index = probed.first_collider;
    while (index < probed.end_collider && !meets(colliders[index].region, grid.region)) ++index;
    if (index == probed.end_collider || grid.region < probed.first_region || grid.region >= probed.end_region) return;
    Shape shape = colliders[index];
    for (uint i = gl_WorkGroupID.x; i < live_header.count; i += PROBE_SHARES) {
        Brick brick = live_brick(i);
        vec3 low = world_position(brick, vec3(-1)), high = world_position(brick, vec3(BRICK_SIDE + 1));
        if (!overlap(shape.low, shape.high, low, high)) continue;
        for (uint j = gl_LocalInvocationIndex; j < BRICK_VOXELS; j += 256)
            add_voxel(shape, brick, unflatten(j, BRICK_SIDE));
    }
    ProbeSum total = NO_SUM;
    total.force = group_sum(vec4(rotate(args.rotation, force), 0));
    total.torque = group_sum(vec4(rotate(args.rotation, torque), 0));
    if (gl_LocalInvocationIndex != 0) return;
    uint share = probe * PROBE_SHARES + gl_WorkGroupID.x;
    shares[share] = join(shares[share], total);
}
