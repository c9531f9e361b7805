// Plays a flipbook from `brasa flipbook --engine godot` on a QuadMesh, in Godot 4.4 or later. That command also writes a
// scene in which every uniform is set. The functions are those of flipbook.glsl.
shader_type spatial;
render_mode unshaded, blend_premul_alpha, cull_disabled, depth_draw_never, fog_disabled;

uniform sampler2D colour_map : source_color, hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D emission_map : source_color, hint_default_black, filter_linear, repeat_disable;
uniform sampler2D motion_map : hint_default_black, filter_linear, repeat_disable;
uniform sampler2D sixway_a_map : hint_default_transparent, filter_linear, repeat_disable;
uniform sampler2D sixway_b_map : hint_default_transparent, filter_linear, repeat_disable;
uniform vec2 grid = vec2(8.0, 8.0);
uniform float frames = 64.0;
uniform float fps = 30.0;
uniform bool loops = false;
uniform bool premultiplied = true;
uniform vec2 motion_scale = vec2(0.0, 0.0);
uniform bool relights = false;
uniform vec3 sixway_colour = vec3(1.0, 1.0, 1.0);

// Seconds since the effect began. Under 0, it plays over and over.
uniform float age = -1.0;
uniform float opacity : hint_range(0.0, 1.0) = 1.0;
uniform bool faces_camera = true;
// In the world: for a DirectionalLight3D, its global_basis.z.
uniform vec3 toward_sun = vec3(0.6, 0.6, 0.53);
uniform vec3 sun_light = vec3(1.5, 1.5, 1.5);
uniform vec3 sky_light = vec3(0.15, 0.15, 0.15);

varying vec3 sun_on_quad;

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

void vertex() {
    mat4 placed = MODEL_MATRIX;
    if (faces_camera) {
        placed[0] = INV_VIEW_MATRIX[0] * length(MODEL_MATRIX[0]);
        placed[1] = INV_VIEW_MATRIX[1] * length(MODEL_MATRIX[1]);
        placed[2] = INV_VIEW_MATRIX[2] * length(MODEL_MATRIX[2]);
    }
    MODELVIEW_MATRIX = VIEW_MATRIX * placed;
    sun_on_quad = vec3(dot(toward_sun, normalize(placed[0].xyz)), dot(toward_sun, normalize(placed[1].xyz)), dot(toward_sun, normalize(placed[2].xyz)));
}

void fragment() {
    float frame = age < 0.0 ? mod(TIME * fps, frames) : age * fps;
    vec4 seen = opacity * flipbook_play(UV, frame, normalize(sun_on_quad), sun_light, sky_light);
    ALBEDO = seen.rgb;
    ALPHA = seen.a;
}
