#version 450
// Emits from a thin shell around one mesh's triangles, as changes for apply_changes.comp.
// A workgroup takes 8^3 voxels, two a thread, and shares the search for the triangles near them.
#include "fluid/emitters.glsl"
#include "grid/triangles.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool ON_SCALARS = false;

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

SAMPLED(0) sampler3D field;
FIELD_OUT(0) changes;

shared uint near_triangles[SET_WORDS(TRIANGLE_RUN)];

const int MOST_MESH_MOMENTS = 32;

struct Nearest {
    float away;
    vec3 moved;
};

Nearest nearest[2];
vec3 points[2];

bool is_near(uint run, uint index, float time, vec3 low, vec3 high) {
    mat3 triangle = blend(load_triangle(run, index, 0), load_triangle(run, index, 1), time);
    return overlap(low_corner(triangle), high_corner(triangle), low, high);
}

void search_run(uint run, float time, vec3 low, vec3 high) {
    barrier();
    CLEAR_SET(near_triangles);
    barrier();
    FILL_SET(near_triangles, runs[run].count, is_near(run, index, time, low, high));
    barrier();
    FOR_EACH_IN_SET(near_triangles, TRIANGLE_RUN, index) {
        mat3 before = load_triangle(run, index, 0), after = load_triangle(run, index, 1);
        mat3 triangle = blend(before, after, time);
        [[unroll]] for (int i = 0; i < 2; ++i) {
            mat3 around = triangle - mat3(points[i], points[i], points[i]);
            vec3 weights = nearest_weights(around, vec3(0));
            float away = length(around * weights);
            if (away < nearest[i].away) nearest[i] = Nearest(away, (after - before) * weights);
        }
    }
}

void main() {
    Brick brick = touched_brick();
    dose_scale = regions[brick.region].stretch;
    Shape shape = emitters[args.chosen].shape;
    int scale = ON_SCALARS ? FINE : COARSE;
    ivec3 corner = block_corner(scale);
    if (!touches(shape, brick, vec3(corner) / scale, vec3(corner + 8) / scale)) return;

    float voxel_size = regions[brick.region].voxel_size;
    // Wide enough to reach past the voxels that the same mesh closes as a collider.
    float shell = voxel_size, edge = max(emitters[args.chosen].softness, voxel_size / scale);
    vec3 low = world_position(brick, vec3(corner) / scale) - (shell + 0.5 * edge);
    vec3 high = world_position(brick, vec3(corner + 8) / scale) + (shell + 0.5 * edge);
    Cover covers[2] = {Cover(0, 0), Cover(0, 0)};
    vec3 moved[2] = {vec3(0), vec3(0)};
    ivec3 voxel = corner + ivec3(gl_LocalInvocationID);
    for (int i = 0; i < 2; ++i) points[i] = world_position(brick, (voxel + 4 * i * unit(2) + 0.5) / scale);

    int moments = min(int(min(shape.travel / shell, 1e3)) + 1, MOST_MESH_MOMENTS);
    for (int moment = 0; moment < moments; ++moment) {
        nearest[0] = nearest[1] = Nearest(1e30, vec3(0));
        for (uint run = shape.first_run; run < shape.first_run + shape.run_count; ++run) {
            if (overlap(runs[run].low, runs[run].high, low, high)) search_run(run, (moment + 0.5) / moments, low, high);
        }
        [[unroll]] for (int i = 0; i < 2; ++i) {
            float part = edge_cover(nearest[i].away - shell, edge);
            if (part > covers[i].peak) moved[i] = nearest[i].moved;
            covers[i] = Cover(max(covers[i].peak, part), covers[i].mean + part / moments);
        }
    }

    [[unroll]] for (int i = 0; i < 2; ++i, voxel.z += 4) {
        if (!in_box(brick, scale, voxel)) continue;
        vec4 old = load_voxel(field, brick, scale, voxel);
        vec4 value = ON_SCALARS ? emit_scalars(args.chosen, covers[i], points[i], moved[i] / grid.dt, old)
                                : emit_flow(args.chosen, covers[i], points[i], moved[i] / grid.dt, voxel_size, old);
        if (ON_SCALARS && gases[brick.region].dye != DYE_NONE) {
            old.w = 0;
            value.w =
                dye_weight(brick.region, emit_scalars(args.chosen, covers[i], points[i], moved[i] / grid.dt, vec4(0)));
        }
        imageStore(changes, first_texel(brick, scale) + voxel, nearest_half(value - old));
    }
}
