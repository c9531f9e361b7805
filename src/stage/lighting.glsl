// How a surface answers lamps, fires and ambient light: Lambert's law under a GGX coat with Schlick's Fresnel term.

struct Coat {
    vec3 matt;       // the albedo of what is scattered evenly
    vec3 head_on;    // the coat's reflectance, seen straight on
    float gloss;     // 0 if there is no coat
    float spread;    // GGX's alpha
    float blur;      // more of it, for highlights alone
    vec3 reflected;  // the share that the coat sends to the viewer
};

vec3 fresnel(vec3 head_on, vec3 grazing, float cosine) {
    float away = 1 - clamp(cosine, 0, 1);
    return mix(head_on, grazing, square(square(away)) * away);
}

Coat coat_of(Surface surface, vec3 view, float blur) {
    Finish finish = surface.finish;
    if (!GLOSS) return Coat(finish.colour, vec3(0), 0, 1, 0, vec3(0));
    float gloss = 1 - smoothstep(0.5, 1, finish.roughness);
    vec3 head_on = mix(vec3(0.04), finish.colour, finish.metallic);
    vec3 reflected = gloss * fresnel(head_on, max(head_on, 1 - finish.roughness), dot(surface.normal, view));
    vec3 matt = finish.colour * (1 - gloss * finish.metallic) * (1 - reflected * (1 - finish.metallic));
    return Coat(matt, head_on, gloss, square(finish.roughness), blur, reflected);
}

// What the coat shows of a source, in the units of a white matt surface that faces it. The source's width widens it.
vec3 highlight(Coat coat, vec3 normal, vec3 view, BrasaIncoming source) {
    vec3 halfway = normalize(view + source.toward + 1e-6 * normal), tilt = cross(normal, halfway);
    float alpha2 = min(square(coat.spread) + square(coat.blur) + square(0.35 * source.width) + 1e-6, 1);
    float lit = max(dot(normal, source.toward), 0), seen = max(dot(normal, view), 1e-3);
    float facets = alpha2 / square(mix(alpha2, 1, dot(tilt, tilt)));
    float unmasked = 0.5 / (lit * sqrt(mix(seen * seen, 1, alpha2)) + seen * sqrt(mix(lit * lit, 1, alpha2)));
    return coat.gloss * facets * unmasked * lit * fresnel(coat.head_on, vec3(1), dot(halfway, view));
}

// Off a facet that is picked among those in sight (Dupuy and Benyoub 2023). The steepest tenth are left out, since
// they would show as stray sparks.
vec3 bounce_off(Surface surface, Coat coat, vec3 view, vec2 random) {
    mat3 frame = frame_about(surface.normal);
    vec3 stretch = vec3(vec2(max(coat.spread, 1e-5)), 1), seen = view * frame;
    seen = normalize(vec3(seen.xy, max(seen.z, 1e-4)) * stretch);
    float z = 1 - 0.9 * random.x * (1 + seen.z);
    vec3 facet = frame * normalize((vec3(sqrt(max(1 - z * z, 0)) * heading(random.y), z) + seen) * stretch);
    vec3 direction = reflect(-view, facet);
    return direction - 2 * min(dot(direction, surface.face), 0) * surface.face;
}

// The lamps, and then the fires' lights.
BrasaIncoming source_at(uint index, vec3 point) {
    uint lamps = brasa_lamp_count();
    return index < lamps ? brasa_lamp_at(index, point) : brasa_fire_light_at(index - lamps, point);
}

// Before shadows. A reflected ray sees the fire itself, so the `traced` share of its highlight is left out.
vec3 response(uint index, BrasaIncoming source, Surface surface, Coat coat, vec3 view, float traced) {
    vec3 shown = coat.matt * brasa_facing(source, surface.normal);
    if (GLOSS) shown += (index < brasa_lamp_count() ? 1 : 1 - traced) * highlight(coat, surface.normal, view, source);
    return shown * source.light;
}

// About `most_rays` shadow rays are shared among the sources by their strength, so that many fires cost little more
// than one. `surround` is what the untraced part of the coat mirrors.
vec3 shade(Surface surface, Coat coat, vec3 view, float traced, vec3 surround, float most_rays, vec3 random) {
    uint count = brasa_lamp_count() + brasa_fire_light_count();
    vec3 direct = vec3(0), on_floor = vec3(0);
    for (uint i = 0; i < count; ++i) {
        BrasaIncoming source = source_at(i, surface.point);
        direct += response(i, source, surface, coat, view, traced);
        on_floor += source.light * brasa_facing(source, vec3(0, 1, 0));
    }

    vec3 tried = vec3(1e-20), arrived = tried;
    float due = random.z, rays_per_light = most_rays / max(sum(direct), 1e-20);
    for (uint i = 0; i < (sum(direct) > 0 ? count : 0); ++i) {
        BrasaIncoming source = source_at(i, surface.point);
        vec3 light = response(i, source, surface, coat, view, traced);
        float chance = min(sum(light) * rays_per_light, 1);
        due += chance;
        // Rounding can leave a whole ray due, which a source with no chance must not take.
        if (due < 1 || chance <= 0) continue;
        due -= 1;
        // A fire's `reach` ends outside its ball, so the logs within do not put it out.
        vec3 own = fract(random + i * vec3(0.8191725, 0.6710436, 0.5497005));
        BrasaLamp lamp = NO_LAMP;
        if (i < brasa_lamp_count()) lamp = brasa_scene.lamps[i];
        float visible = unshadowed(Ray(surface.point, source.toward), min(source.reach, FAR), source.width,
                                   surface.prop, own.xy, lamp);
        visible *= brasa_transmittance(surface.point, source.toward, visible > 0.002 ? source.reach : 0, own.z);
        tried += light / chance;
        if (LIQUIDS && i < brasa_lamp_count() && visible > 0.002)
            light *= brasa_liquid_shadow(surface.point, source.toward, min(source.reach, FAR));
        arrived += visible * light / chance;
    }

    // Half of the floor around a prop is taken to be in its shadow.
    float floor_seen = setting.has_floor != 0 && surface.prop != FLOOR ? 0.25 * (1 - surface.normal.y) : 0;
    vec3 ambient = brasa_ambient_light_on(surface.normal) + floor_seen * setting.floor.colour * on_floor;
    ambient *= openness(surface.point, surface.face, surface.prop);
    vec3 mirrored = mix(surround, ambient, smoothstep(0, 0.5, coat.spread));
    return direct * (arrived / tried) + coat.matt * ambient + (1 - traced) * coat.reflected * mirrored + surface.glow;
}
