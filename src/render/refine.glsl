// A level of the adaptive march. Its texels are every `pixel_size`-th pixel. Each is interpolated from the level
// before where that is smooth, and is marched where it is not.
#include "render/march_options.glsl"

#define PIXEL_GROUP 16
#include "render/adaptive_ray.glsl"

#include "render/coarser_level.glsl"
#include "render/finish_pixel.glsl"

// A pass takes as long as its longest ray, so idle threads take parts of the rays.
const uint MOST_PARTS = 8;

shared uint marched[SET_WORDS(256)];
shared uint marched_texels[256];
shared vec4 part_gas[256];
shared vec2 part_depths[256];

// Returns how many of the block's texels are marched, and in `rank` how many of those come before the thread's own. It
// passes barriers.
uint list_marched(bool marches, out uint rank) {
    uint thread = gl_LocalInvocationIndex, count = 0;
    if (marches) atomicOr(marched[thread >> 5], 1u << (thread & 31));
    barrier();
    rank = 0;
    [[unroll]] for (uint word = 0; word < 8; ++word) {
        if (word == thread >> 5) rank = count + bitCount(marched[word] & ((1u << (thread & 31)) - 1));
        count += bitCount(marched[word]);
    }
    if (marches) marched_texels[rank] = thread;
    barrier();
    return count;
}

// What the thread's own texel shows. It passes barriers.
vec4 find_gas(ivec2 place) {
    load_coarser_level();
    bool marches = is_in_picture(first_in_block() + place) && !can_interpolate(place);
    uint thread = gl_LocalInvocationIndex, rank, count = list_marched(marches, rank);
    uint parts = min(256 / max(count, 1), MOST_PARTS);
    if (count == 0) return interpolate(place);
    if (thread < count * parts) {
        ivec2 texel = first_in_block() + place_in_block(marched_texels[thread % count]);
        part_gas[thread] = is_drawn(texel) ? march_part(texel, thread / count, parts) : vec4(0);
#ifdef FINDS_DEPTH
        part_depths[thread] = depth_sum;
#endif
    }
    barrier();
    depth_sum = vec2(0);
    if (!marches) return interpolate(place);
    vec4 gas = vec4(0);
    for (uint i = rank; i < count * parts; i += count) {
#ifdef FINDS_DEPTH
        depth_sum += (1 - gas.a) * part_depths[i];
#endif
        gas += (1 - gas.a) * part_gas[i];
    }
    return gas;
}

void main() {
    uint thread = gl_LocalInvocationIndex;
    ivec2 place = place_in_block(thread), texel = first_in_block() + place;
    CLEAR_SET(marched);
    vec4 gas = vec4(0);
    // A liquid bends rays out of the block.
    if (choose_seen_media(LIQUIDS && args.pixel_size == 1)) gas = find_gas(place);
    if (!is_drawn(texel)) return;
    if (args.pixel_size > 1) {
        store_in_level(texel, gas);
        return;
    }
    Ray ray = ray_through(vec2(texel) + 0.5);
    float reach = LIQUIDS ? distance_at(texel, ray) : 0;
    vec4 through_liquid;
    bool is_wet = see_liquid(texel, ray, reach, through_liquid);
    finish_pixel(texel, ray, reach, is_wet, is_wet ? through_liquid : gas);
}
