// A pixel that shows a liquid: what its surface reflects, and what is seen through it. The ray bends for real, and then finds
// what it ends on in the host's own picture.
SAMPLED(1) sampler2D background;

const float WATER_INDEX = 1.333;

// The width of a lamp's glint, as the exponent of a Blinn lobe.
const float GLOSS = 900;

float fresnel(float cosine) { return 0.02 + 0.98 * pow(1 - clamp(cosine, 0, 1), 5); }

ivec2 pixel_showing(vec3 point) { return clamp(ivec2(pixel_place(args.lens, point) - vec2(args.offset_x, args.offset_y)), ivec2(0), last_pixel()); }

// How far behind a point the host's scene is, as the camera sees them; under 0 where it hides the point.
float room_behind(vec3 point) {
    ivec2 pixel = pixel_showing(point);
    Ray ray = ray_through(vec2(pixel) + 0.5);
    return distance_at(pixel, ray) - dot(point - ray.origin, ray.direction);
}

// The sky is the ambient light, paler toward the horizon, with a glint for each lamp.
vec3 mirrored(vec3 point, vec3 view, vec3 normal) {
    float rise = reflect(view, normal).y;
    vec3 light = brasa_ambient_light() * (rise > 0 ? mix(2.2, 1.0, sqrt(rise)) : mix(0.5, 2.2, exp(12 * rise)));
    for (uint i = 0; i < brasa_lamp_count(); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(i, point);
        light += lamp.light * (GLOSS / 8) * pow(max(dot(normal, normalize(lamp.toward - view + 1e-6)), 0), GLOSS);
    }
    return light;
}

// Light and opacity. With a background image it is whole; with none, the opacity is that of the liquid's mean absorption.
vec4 shade_liquid(ivec2 pixel, Ray ray, uint medium, float gone, float jitter) {
    float voxel = BRASA_MEDIUM(medium).voxel_size;
    vec3 entry = ray.origin + gone * ray.direction;
    bool submerged = gone == 0;
    vec3 normal = submerged ? -ray.direction : brasa_liquid_normal(medium, entry);
    normal = normalize(normal - ray.direction * max(dot(normal, ray.direction) + 0.02, 0));
    float reflected = submerged ? 0 : fresnel(-dot(normal, ray.direction));
    vec3 inward = refract(ray.direction, normal, 1 / WATER_INDEX);

    // Through the liquid, to its far side or to whatever stands in it.
    BrasaRay inner = brasa_ray_in(medium, entry, inward);
    float depth = brasa_cross_surface(medium, inner, vec2(0.3 * voxel, max(brasa_span(medium, inner, FAR).y, 0)), true);
    bool landed = false;
    for (float tried = voxel, stride = max(voxel, depth / 48); tried < depth + stride && !landed; tried += stride) {
        float room = room_behind(entry + min(tried, depth) * inward);
        landed = room < 0.5 * voxel && room > -4 * stride;
        if (landed) depth = min(max(tried + min(room, 0), 0), depth);
    }
    vec3 end = entry + depth * inward, outward = inward;
    float beyond = 0;
    if (!landed) {
        // Light that cannot leave would wander inside; going straight on is near enough.
        vec3 bent = refract(inward, -brasa_liquid_normal(medium, end), WATER_INDEX);
        outward = bent == vec3(0) ? inward : bent;
        beyond = clamp(room_behind(end), 0, 24 * voxel);
    }

    // One loop, so that the march is compiled once: before the surface, off it, under it, and beyond the far side.
    vec3 passed = (1 - reflected) * exp(-BRASA_MEDIUM(medium).absorption * depth), light = vec3(0);
    vec4 before = vec4(0);
    for (int leg = 0; leg < 4; ++leg) {
        vec3 from = leg == 0 ? ray.origin : leg == 3 ? end : entry;
        vec3 way = leg == 0 ? ray.direction : leg == 1 ? reflect(ray.direction, normal) : leg == 2 ? inward : outward;
        vec4 gas = brasa_trace(from, way, leg == 0 ? gone : leg == 1 ? FAR : leg == 2 ? depth : landed ? 0 : max(room_behind(end), 0), jitter);
        if (leg == 0) before = gas;
        if (leg == 1) light += reflected * (gas.rgb + (1 - gas.a) * mirrored(entry, ray.direction, normal));
        // Foam and cloud lie mostly near the surface, so they lose only part of the colour that the depth takes.
        if (leg >= 2) light += gas.rgb * (leg == 2 ? (1 - reflected) * exp(-BRASA_MEDIUM(medium).absorption * min(0.3 * depth, 4 * voxel)) : passed);
        if (leg >= 2) passed *= 1 - gas.a;
    }

    vec4 behind = vec4(0);
    if (args.behind == BEHIND_TARGET) behind = imageLoad(target, pixel);
    if (args.behind == BEHIND_IMAGE) {
        ivec2 source = pixel_showing(end + beyond * outward);
        bool in_front = distance_at(source, ray_through(vec2(source) + 0.5)) < 0.9 * gone;
        behind = texelFetch(background, in_front ? pixel : source, 0);
    }
    vec4 liquid = vec4(light + passed * behind.rgb, 1 - sum(passed) / 3 * (1 - behind.a));
    return before + (1 - before.a) * liquid;
}
