#version 450
// Adds to a field what one mesh or shader emitter asked for. A user's shader reaches the
// simulation only through here, where whatever is not a sane number is dropped.
#include "fluid/emitters.glsl"
#include "fluid/empty_blocks.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool ON_SCALARS = false;

layout(local_size_x = 8, local_size_y = 8, local_size_z = 2) in;

SAMPLED(0) sampler3D changes;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D field;

const vec4 LEAST_SCALARS = vec4(-1, 0, 0, 0), MOST_SCALARS = vec4(20, 100, 100, 100);
const float FASTEST = 1000;

void main() {
    Brick brick = touched_brick();
    int scale = ON_SCALARS ? FINE : COARSE;
    ivec3 corner = block_corner(scale);
    // The changes lie where the next prediction goes.
    if (ON_SCALARS && gl_LocalInvocationIndex == 0) note_filled(brick);
    if (!touches(emitters[args.chosen].shape, brick, vec3(corner) / scale, vec3(corner + 8) / scale)) return;
    gather_neighbours(brick);
    if (BRICKS) barrier();

    vec4 most = vec4(0);
    for (int z = 0; z < 8; z += 2) {
        ivec3 voxel = corner + ivec3(gl_LocalInvocationID) + z * unit(2);
        if (!in_box(brick, scale, voxel)) continue;
        vec4 change = load_voxel(changes, brick, scale, voxel);
        change = mix(vec4(0), change, is_finite(change));
        if (ON_SCALARS) change.w = 0;  // it is for apply_dye.comp
        if (change == vec4(0)) continue;
        vec4 value = imageLoad(field, first_texel(brick, scale) + voxel) + change;
        value = ON_SCALARS ? clamp(value, LEAST_SCALARS, MOST_SCALARS) : clamp(value, -FASTEST, FASTEST);
        if (ON_SCALARS) value.w = value.y * ignited(brick.region, value);
        value = dithered_half(value, voxel_random(brick, scale, voxel, 4 + args.stream));
        most = max(most, abs(value));
        STORE_VOXEL(field, brick, scale, voxel, value, ON_SCALARS ? vec4(0) : value);
    }
    if (BRICKS && ON_SCALARS) note_peak(brick, corner, peak_of(brick.region, most));
}
