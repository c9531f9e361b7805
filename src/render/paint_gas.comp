#version 450
// Paints the dyed gases of a grid. One workgroup for each tile of each live brick.
#include "render/traced.glsl"

#define PASS_ARGS GatherArgs
#include "fluid/dye.glsl"
#include "render/paint.glsl"
#include "render/shutter.glsl"

SAMPLED(0) sampler3D scalars;
SAMPLED(1) sampler3D dye;

Brick brick;
ivec3 first;  // of the tile, in the brick's scalar voxels
uint medium;

vec4 source_node(ivec3 node) {
    vec3 point = vec3(first + 2 * node) / FINE;
    if (is_carried(brick)) {
        Streak streak = streak_through(brick, point);
        point = 0.5 * (streak.from + streak.to);
    }
    Mixture mixture = sample_dye(dye, scalars, brick, point, 0, 255);
    vec4 mean = max(dye_of(mixture), 0);
    return vec4(mean.rgb + (1 - mean.a) * BRASA_MEDIUM(medium).albedo, mixture.weight);
}

void main() {
    brick = group_brick();
    first = TILE_SIDE * unflatten(gl_WorkGroupID.x, FINE);
    medium = medium_of_region[brick.region];
    if (medium == NOBODY || BRASA_MEDIUM(medium).dyed == 0 || any(greaterThanEqual(first, brick.end * FINE))) return;
    gather_neighbours(brick);
    if (BRICKS) barrier();
    paint(medium, args.first_slot + brick.slot * FINE * FINE * FINE + gl_WorkGroupID.x);
}
