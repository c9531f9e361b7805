#version 450
// Adds gravity, forces and surface tension, and tells the pressure solve of the surface and of the density to restore.
#include "liquid/liquid.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool HAS_TENSION = false;

#include "fluid/forces.glsl"
#include "grid/free_surface.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D gathered;
SAMPLED(2) sampler3D contents;
FIELD_OUT(0) accelerated;
FIELD_OUT(1) free_surface;

// Particles drift together or apart, and this share of that is undone in each substep.
const float RESTORED = 0.2;

// Smoothed, by sampling between voxels, since curvature magnifies the particles' grain.
vec3 outward_normal(vec3 place) {
    vec3 slope = vec3(0);
    for (uint i = 0; i < 8; ++i) {
        vec3 way = 2 * vec3(unflatten(i, 2)) - 1;
        slope -= way * min(filtered(contents, place + way).x, 1);
    }
    return slope / max(length(slope), 0.05);
}

// In one over a voxel; positive on a drop.
float curvature(vec3 place) {
    float total = 0;
    for (int face = 0; face < 6; ++face)
        total += 0.5 * dot(outward_normal(place + vec3(face_direction(face))), vec3(face_direction(face)));
    return clamp(total, -1, 1);
}

void main() {
    Brick brick = group_brick();
    ivec3 voxel = thread_voxel(brick);
    if (!in_liquid_box(voxel)) return;
    uint faces = current_faces(brick, voxel);
    vec4 own = fetch(contents, voxel);
    vec3 flow = fetch(gathered, voxel).xyz + args.fall, pulled = vec3(0);
    float voxel_size = regions[args.region].voxel_size, diagonal = 0;
    for (uint i = 0; i < args.force_count; ++i) {
        if (!meets(forces[i].shape.region, args.region)) continue;
        flow = apply_force(i, brick.region, world_position(brick, vec3(voxel - brick.first) + 0.5), 1, flow);
    }

    bool surrounded = true;
    [[unroll]] for (int face = 0; face < 6; ++face) {
        if ((faces >> face & 1) == 0) continue;
        vec4 other = fetch(contents, voxel + face_direction(face));
        float share = wet_share(own.y, other.y);
        diagonal += 1 / share - 1;
        surrounded = surrounded && other.y < 0;
        // Tension is a pressure on the air's side of the surface. A voxel that only let go of a wall has no surface.
        if (face % 2 == 0 && (own.x > 0.5) != (other.x > 0.5)) pulled[face / 2] = (own.x > 0.5 ? 1 : -1) / share;
    }
    for (int axis = 0; HAS_TENSION && axis < 3; ++axis) {
        if (pulled[axis] != 0)
            flow[axis] += args.tension * pulled[axis] * curvature(vec3(voxel) + 0.5 - 0.5 * vec3(unit(axis)));
    }
    // Near the surface a low density is just the surface.
    float excess = clamp(own.x - 1, surrounded ? -0.3 : 0, 0.6);
    imageStore(accelerated, voxel, rounded(vec4(flow, RESTORED * excess * voxel_size / grid.dt), voxel, 1));
    imageStore(free_surface, voxel, nearest_half(vec4(own.y, own.y < 0 ? diagonal : 0, own.z, 0)));
}
