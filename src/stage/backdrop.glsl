// The sky, and the floor's fade into it.

// `rise` is the sine of the angle above the horizon. This is the light that the tone curve turns back into the colour
// asked for, whatever the exposure.
vec3 backdrop(float rise) {
    vec3 plain = setting.background * setting.background_alpha;
    vec3 horizon = 1 - pow(max(1 - mix(plain, vec3(largest(plain)), 0.3), 1e-6), vec3(1.7));
    vec3 zenith = 0.55 * plain * sqrt(plain / max(largest(plain), 1e-9));
    rise = max(rise, 0);
    vec3 colour = mix(plain, mix(zenith, horizon, exp(-5 * rise * rise / (rise + 0.04))), setting.sky);
    return -log(1 - min(colour, 0.98)) / setting.exposure;
}

// Parallel rays would all see one colour, so they get the sky of an ordinary lens.
vec3 way_seen(Ray ray) {
    vec3 aside = (ray.origin - setting.lens.origin) / length(setting.lens.up);
    return setting.lens.orthographic != 0 ? normalize(ray.direction + 0.3 * aside) : ray.direction;
}

vec3 mirrored_sky(vec3 way) {
    return PANORAMA ? mirrored_panorama(way) : backdrop(way.y);
}

// A plain background is added after tone mapping, so that it stays exact.
vec4 sky_seen(Ray ray) {
    if (PANORAMA && panorama.is_backdrop != 0) return vec4(panorama_toward(way_seen(ray)), 1);
    return setting.sky == 0 ? vec4(0) : vec4(backdrop(way_seen(ray).y), 1);
}

// 1 near the camera's target, and on the way to it. Under a sky the floor reaches the horizon.
float floor_cover(vec2 point) {
    float away = distance_to_segment(point, setting.floor_centre.xz, setting.lens.origin.xz);
    vec2 fade = mix(vec2(0.05, 0.72), vec2(0.45, 1), min(4 * setting.sky, 1));
    if (setting.lens.orthographic != 0) {
        // Measured in the picture, or a low camera would see a thin band with hard edges.
        away = length(cross(vec3(point - setting.floor_centre.xz, 0).xzy, setting.lens.forward));
        fade = vec2(0.3, 0.66);
    }
    // In perspective, this grows evenly up the picture.
    float far = away / (away + setting.floor_reach);
    return square(1 - smoothstep(fade.x, fade.y, far));
}

// An orthographic picture's lower rays may start under the floor, and meet it behind them.
float hit_floor(Ray ray, bool looks_back) {
    bool hits = setting.has_floor != 0 && (ray.origin.y > 0 || looks_back) && ray.direction.y < -1e-6;
    return hits ? -ray.origin.y / ray.direction.y : FAR;
}
