// For kernels whose workgroup takes a block of PIXEL_GROUP^2 texels, and traces only the media that it can see.
#include "render/medium_set.glsl"

#include "render/pixels.glsl"

float tolerance() {
    return unpackUnorm4x8(args.shortcuts).x;
}
// The host's image is then the only coarse level, and only the outlines of solids are refined.
bool has_half_colour() {
    return tolerance() == 1;
}
float step_stretch() {
    return float(args.shortcuts >> 8 & 255u) / STRETCH_STEPS;
}

// Blocks lie on one grid whichever rows are drawn, so that a band is just as it is in the whole picture.
ivec2 first_in_block() {
    return PIXEL_GROUP * ivec2(gl_WorkGroupID.xy + uvec2(0, args.first_row / PIXEL_GROUP));
}

// Of a block of 16^2, in patches of 8 x 4, so that the rays of neighbouring threads stay close together.
ivec2 place_in_block(uint index) {
    return ivec2((index & 7) | (index >> 2 & 8), (index >> 3 & 3) | (index >> 4 & 12));
}

bool is_in_picture(ivec2 texel) {
    return all(lessThanEqual(texel * int(args.pixel_size), last_pixel()));
}

bool is_drawn(ivec2 texel) {
    return is_in_picture(texel) && texel.y >= args.first_row && texel.y < args.end_row;
}

// Whether a medium's box reaches the side of a plane that `normal` points to.
bool reaches_past(uint medium, vec3 point, vec3 normal) {
    vec4 along = normal.x * BRASA_MEDIUM(medium).to_world[0] + normal.y * BRASA_MEDIUM(medium).to_world[1] +
                 normal.z * BRASA_MEDIUM(medium).to_world[2];
    vec3 furthest = max(along.xyz * vec3(BRASA_MEDIUM(medium).low), along.xyz * vec3(BRASA_MEDIUM(medium).end));
    return sum(furthest) + along.w >= dot(point, normal);
}

// With a texel to spare on each side.
bool block_sees(uint medium) {
    vec2 half_size = 0.5 * vec2(args.lens.width, args.lens.height), jitter = vec2(args.offset_x, args.offset_y);
    vec2 low = (vec2(first_in_block() - 1) * args.pixel_size + jitter) / half_size - 1;
    vec2 high = low + (PIXEL_GROUP + 3) * args.pixel_size / half_size;
    bool is_flat = args.lens.orthographic != 0,
         sees = is_flat || reaches_past(medium, args.lens.origin, args.lens.forward);
    [[unroll]] for (int side = 0; side < 4; ++side) {
        vec3 across = side < 2 ? args.lens.right : -args.lens.up, along = side < 2 ? args.lens.up : args.lens.right;
        vec3 offset = ((side & 1) == 0 ? low : high)[side / 2] * across;
        vec3 normal = cross(along, is_flat ? args.lens.forward : args.lens.forward + offset);
        normal *= sign(dot(normal, across)) * (1 - 2 * (side & 1));
        sees = sees && reaches_past(medium, is_flat ? args.lens.origin + offset : args.lens.origin, normal);
    }
    return sees;
}

// It passes barriers, and returns whether any was chosen.
bool choose_seen_media(bool takes_all) {
    CHOOSE_MEDIA(takes_all || block_sees(index))
    barrier();
    uint any_chosen = 0;
    for (uint word = 0; 32 * word < BRASA_SETTINGS.medium_count; ++word) any_chosen |= chosen_media[word];
    return any_chosen != 0;
}
