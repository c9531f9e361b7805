// Plays the vertex animation textures of `brasa bake --vat` on the mesh that came with them, in Godot 4.4 or later. That
// command also writes a scene in which every uniform is set.
shader_type spatial;
render_mode depth_draw_always;

uniform sampler2D index_map : filter_nearest, repeat_disable;
uniform sampler2D position_map : filter_nearest, repeat_disable;
uniform sampler2D normal_map : filter_nearest, repeat_disable;
uniform sampler2D velocity_map : filter_nearest, repeat_disable;
uniform int frames = 1;
uniform float fps = 30.0;
uniform vec3 centre = vec3(0.0);
uniform vec3 half_size = vec3(1.0);

// Seconds since the first frame. Under 0, it plays over and over.
uniform float age = -1.0;
uniform vec3 colour = vec3(0.3, 0.6, 0.8);
uniform float opacity : hint_range(0.0, 1.0) = 0.5;
uniform float roughness : hint_range(0.0, 1.0) = 0.05;

varying float foam;

void vertex() {
    float now = age < 0.0 ? mod(TIME * fps, float(frames)) : age * fps;
    now = min(now, float(frames - 1));
    int frame = int(now + 0.5);
    ivec2 corners = textureSize(index_map, 0) / ivec2(1, frames);
    ivec2 texel = ivec2(texelFetch(index_map, ivec2(UV * vec2(corners)) + ivec2(0, frame * corners.y), 0).xy);
    texel.y += frame * (textureSize(position_map, 0).y / frames);

    // No two frames share their vertices, so between frames the nearest moves along its velocities.
    vec4 place = texelFetch(position_map, texel, 0);
    VERTEX = centre + half_size * place.xyz + texelFetch(velocity_map, texel, 0).xyz * ((now - float(frame)) / fps);
    NORMAL = texelFetch(normal_map, texel, 0).xyz;
    foam = place.w;
}

void fragment() {
    float white = smoothstep(0.1, 0.6, foam);
    float fresnel = pow(1.0 - clamp(dot(normalize(NORMAL), VIEW), 0.0, 1.0), 5.0);
    ALBEDO = mix(colour, vec3(0.9), white);
    ALPHA = mix(opacity, 1.0, max(white, fresnel));
    ROUGHNESS = mix(roughness, 0.7, white);
    // Water reflects 2% head on.
    SPECULAR = 0.35;
}
