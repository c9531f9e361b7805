#version 450
// Applies the primitive emitters to a field, in place. A workgroup takes 8^3 voxels.
#include "fluid/emitters.glsl"
#include "fluid/empty_blocks.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool ON_SCALARS = false;

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D field;

shared uint near_emitters[32];

// The first near emitter from that index on, or the count if there is none.
uint next_emitter(uint from) {
    uint word = from / 32, rest = from < args.emitter_count ? near_emitters[word] >> from % 32 << from % 32 : 0;
    while (rest == 0 && 32 * ++word < args.emitter_count) rest = near_emitters[word];
    return rest != 0 ? 32 * word + findLSB(rest) : args.emitter_count;
}

void main() {
    int scale = ON_SCALARS ? FINE : COARSE;
    if (!may_touch_block(scale)) return;
    Brick brick = touched_brick();
    dose_scale = regions[brick.region].stretch;
    ivec3 corner = block_corner(scale);
    CLEAR_SET(near_emitters);
    gather_neighbours(brick);
    barrier();
    FILL_SET(near_emitters, args.emitter_count,
             touches(emitters[index].shape, brick, vec3(corner) / scale, vec3(corner + 8) / scale));
    barrier();

    uint first = next_emitter(0);
    if (first == args.emitter_count) return;

    float voxel_size = regions[brick.region].voxel_size;
    vec4 most = vec4(0);
    int z = 0;
    do {
        ivec3 voxel = corner + ivec3(gl_LocalInvocationID) + z * unit(2);
        if (!in_box(brick, scale, voxel)) continue;
        vec3 world = world_position(brick, (voxel + 0.5) / scale);
        vec4 old = imageLoad(field, first_texel(brick, scale) + voxel), value = old;
        uint index = first;
        do {
            Cover cover = primitive_cover(index, world, voxel_size / scale);
            vec3 motion = displacement(emitters[index].shape, world) / grid.dt;
            value = ON_SCALARS ? emit_scalars(index, cover, world, motion, value)
                               : emit_flow(index, cover, world, motion, voxel_size, value);
        } while ((index = next_emitter(index + 1)) < args.emitter_count);
        if (value == old) continue;
        if (ON_SCALARS) value.w = value.y * ignited(brick.region, value);
        value = dithered_half(value, voxel_random(brick, scale, voxel, 3));
        if (ON_SCALARS) note_filled(brick);
        most = max(most, abs(value));
        STORE_VOXEL(field, brick, scale, voxel, value, ON_SCALARS ? vec4(0) : value);
    } while ((z += 4) < 8);
    if (BRICKS && ON_SCALARS) note_peak(brick, corner, peak_of(brick.region, most));
}
