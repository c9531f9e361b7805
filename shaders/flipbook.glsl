// Plays a flipbook from `brasa flipbook`, with motion blending and six-way light. `brasa flipbook --preview` runs this
// very file, compiled as C++, so it keeps to what GLSL, Godot and glm all accept: no swizzles, and floats that end in f.
//
// Declare these before it, as uniforms or constants. The numbers are in the flipbook's JSON.
//
//     sampler2D colour_map, emission_map                // sRGB if their `srgb` is true
//     sampler2D motion_map, sixway_a_map, sixway_b_map  // linear
//     vec2 grid            // columns and rows
//     float frames
//     bool loops
//     bool premultiplied
//     vec2 motion_scale    // (motion_scale, motion_scale), with y negative if motion_y is "up"; zeros to cross-fade
//     bool relights        // false shows the colour as it was baked
//     vec3 sixway_colour
//
// flipbook_play() returns linear, premultiplied colour: blend it with ONE and ONE_MINUS_SRC_ALPHA.

// `uv` runs from 0 at a tile's top left to 1, and the result likewise over the sheet.
vec2 flipbook_place(vec2 uv, float index) {
    float row = floor((index + 0.5f) / grid.x);
    return (clamp(uv, vec2(0.0f), vec2(1.0f)) + vec2(index - row * grid.x, row)) / grid;
}

// In tiles a frame, right and down.
vec2 flipbook_motion(vec2 uv, float index) {
    vec4 texel = texture(motion_map, flipbook_place(uv, index));
    vec2 motion = vec2(texel.r, texel.g) * 2.0f - 1.0f;
    // Where an engine keeps only 8 bits, no motion comes out as 1/255.
    return motion * step(vec2(0.005f), abs(motion)) * motion_scale;
}

vec4 flipbook_texel(vec2 place, vec3 toward_light, vec3 light_colour, vec3 ambient) {
    if (!relights) {
        vec4 baked = texture(colour_map, place);
        return premultiplied ? baked : baked * vec4(vec3(baked.a), 1.0f);
    }
    vec4 a = texture(sixway_a_map, place);
    vec4 b = texture(sixway_b_map, place);
    vec4 fire = texture(emission_map, place);
    vec3 sides = vec3(toward_light.x > 0.0f ? a.r : b.r, toward_light.y > 0.0f ? a.g : b.g, toward_light.z > 0.0f ? b.b : a.b);
    // The squares of a unit vector add up to 1.
    vec3 lit = light_colour * dot(sides, toward_light * toward_light) + ambient * ((a.r + a.g + a.b + b.r + b.g + b.b) / 6.0f);
    return vec4(vec3(fire.r, fire.g, fire.b) + lit * sixway_colour * a.a, a.a);
}

// `frame` is the time in seconds, times fps. `toward_light` has length 1: right, up and toward the eye.
vec4 flipbook_play(vec2 uv, float frame, vec3 toward_light, vec3 light_colour, vec3 ambient) {
    float now = loops ? mod(frame, frames) : clamp(frame, 0.0f, frames - 1.0f);
    float first = min(floor(now), frames - 1.0f);
    float second = first + 1.0f < frames ? first + 1.0f : (loops ? 0.0f : first);
    float share = now - first;
    vec2 onward = flipbook_place(uv - flipbook_motion(uv, first) * share, first);
    vec2 back = flipbook_place(uv + flipbook_motion(uv, second) * (1.0f - share), second);
    return mix(flipbook_texel(onward, toward_light, light_colour, ambient), flipbook_texel(back, toward_light, light_colour, ambient), share);
}
