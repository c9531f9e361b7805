// The first level of the adaptive march, in which every texel has a ray.
#include "render/march_options.glsl"

#define PIXEL_GROUP 8
#include "render/adaptive_ray.glsl"

void main() {
    ivec2 texel = first_in_block() + ivec2(gl_LocalInvocationID.xy);
    bool sees_any = choose_seen_media(false);
    if (is_drawn(texel)) store_in_level(texel, sees_any ? march_part(texel, 0, 1) : vec4(0));
}
