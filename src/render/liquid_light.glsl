// What lights a liquid's surface, its foam and its drops.

const float WATER_INDEX = 1.333;

// The widths of a lamp's glint and of the bright sky around it, as exponents of the cosine.
const float GLINT = 700, AUREOLE = 12;

// The sky is the ambient light. Its even part is paler toward the horizon.
vec3 sky_toward(vec3 way) {
    return BRASA_SETTINGS.even_light * (way.y > 0 ? mix(2.4, 0.9, sqrt(way.y)) : mix(0.5, 2.4, exp(12 * way.y))) +
           brasa_sky_lobes_on(way);
}

vec3 lamps_toward(vec3 point, vec3 way) {
    vec3 light = vec3(0);
    for (uint i = 0; i < brasa_lamp_count(); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(i, point);
        float cosine = max(dot(way, lamp.toward), 0);
        light += lamp.light * (0.3 * GLINT * pow(cosine, GLINT) + 0.2 * AUREOLE * pow(cosine, AUREOLE));
    }
    return light;
}

// What a froth shows. Light soaks through it, so its far side is not black.
vec3 froth_light(vec3 point, vec3 normal) {
    vec3 light = BRASA_SETTINGS.even_light * (0.8 + 0.2 * normal.y) + brasa_sky_lobes_on(normal);
    uint lamps = brasa_lamp_count();
    for (uint i = 0; i < lamps + brasa_fire_light_count(); ++i) {
        BrasaIncoming source = i < lamps ? brasa_lamp_at(i, point) : brasa_fire_light_at(i - lamps, point);
        light += source.light * (0.2 + 0.8 * max(dot(normal, source.toward), 0));
    }
    return light;
}

// From 0 at the middle of a bubble to about 1 on the walls between them. Bubbles are 1 apart.
float bubble_walls(vec3 place) {
    float nearest = 1;
    for (uint i = 0; i < 8; ++i) {
        ivec3 cell = ivec3(floor(place - 0.5)) + unflatten(i, 2);
        vec3 centre = vec3(cell) + 0.15 + 0.7 / 1024 * vec3(uvec3(hash(cell, 0)) >> uvec3(0, 10, 20) & 1023u);
        nearest = min(nearest, distance(place, centre));
    }
    return 1.2 * nearest;
}

// The share of the surface that foam hides. Thin foam keeps to the walls between bubbles, which makes it lacy.
float foam_cover(uint medium, vec3 point) {
    vec3 voxel = brasa_to_voxels(medium, vec4(point, 1));
    float foam = brasa_liquid_fields(medium, voxel, true).x;
    if (foam < 0.05 || BRASA_MEDIUM(medium).smoke_brightness > 0) return 0;
    float lace = 0.6 * bubble_walls(0.7 * voxel) + 0.4 * bubble_walls(1.9 * voxel);
    return 0.92 * smoothstep(0.06, 0.55, foam * (0.15 + 1.6 * lace * lace));
}

// The light and opacity of a hot liquid's skin. Its temperature changes within a voxel of the surface, which a march
// would show as noise.
vec4 hot_skin(uint medium, vec3 point, vec3 normal) {
    BrasaLook look = brasa_look_of(medium);
    if (look.smoke_brightness <= 0) return vec4(0);
    vec3 voxel = brasa_to_voxels(medium, vec4(point, 1));
    float heat = brasa_liquid_fields(medium, voxel, true).x;
    // The hotter seams lie lower than the crust. This many kelvin make one voxel of that.
    const float RELIEF = 90;
    vec3 slope = vec3(0);
    for (int axis = 0; axis < 3; ++axis) {
        slope += (brasa_liquid_fields(medium, voxel + 0.5 * vec3(unit(axis)), true).x - heat) *
                 normalize(BRASA_MEDIUM(medium).to_voxels[axis].xyz);
    }
    slope *= 2 * BRASA_GLOW_KELVIN_STEP / RELIEF;
    normal = normalize(normal + slope - normal * dot(slope, normal));
    // Its own fire lights lie under it, so only the lamps and the sky shine on it.
    vec3 light = BRASA_SETTINGS.even_light * (0.7 + 0.3 * normal.y) + brasa_sky_lobes_on(normal);
    for (uint i = 0; i < brasa_lamp_count(); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(i, point);
        light += lamp.light * max(dot(normal, lamp.toward), 0);
    }
    float cover = min(BRASA_MEDIUM(medium).cloud * BRASA_MEDIUM(medium).extinction, 1);
    return cover * vec4(look.smoke_brightness * brasa_glow(look, heat) + BRASA_MEDIUM(medium).albedo * light, 1);
}

// A drop is a lens that shows its surroundings upside down. `across` is where the ray meets it, in radii.
vec3 drop_light(vec3 point, vec3 view, vec3 across) {
    float sine = min(length(across), 0.98);
    vec3 normal = across - sqrt(1 - sine * sine) * view;
    float turn = 2 * (asin(sine) - asin(sine / WATER_INDEX));
    vec3 through = cos(turn) * view - sin(turn) * across / max(length(across), 1e-6), off = reflect(view, normal);
    float mirrored = brasa_fresnel(-dot(normal, view));
    // A glint on so small a thing is mostly missed between pixels, so part of it is spread over the drop.
    vec3 glints = min(mix(lamps_toward(point, through), lamps_toward(point, off), mirrored), 3);
    return 0.5 * (mix(sky_toward(through), sky_toward(off), mirrored) + glints) + 0.7 * froth_light(point, normal);
}

// A bubble mirrors all that meets it near its rim, and is clear in the middle.
vec4 bubble_light(vec3 point, vec3 view, vec3 across) {
    vec3 normal = across - sqrt(max(1 - dot(across, across), 0)) * view;
    return mix(0.15, 0.8, smoothstep(0.4, 0.8, length(across))) * vec4(1.2 * froth_light(point, normal), 1);
}

// The spray before `furthest`, or under water the bubbles: light and opacity. A pixel is width.x + width.y * its
// distance wide.
vec4 trace_drops(Ray ray, float furthest, vec2 width, bool is_under) {
    vec4 seen = vec4(0);
    for (uint medium = 0; medium < BRASA_SETTINGS.medium_count; ++medium) {
        BrasaRay own = brasa_ray_in(medium, ray.origin, ray.direction);
        vec2 span = brasa_span(medium, own, BRASA_MEDIUM(medium).cloud < 0 ? 0 : furthest);
        float size = BRASA_MEDIUM(medium).voxel_size;
        for (float gone = span.x + 1e-3 * size; gone < span.y && seen.a < 0.98;) {
            vec3 voxel = own.origin + gone * own.direction;
            uint entry = brasa_find_tile(medium, brasa_tile_of(voxel));
            bool wet = (entry & BRASA_HOLDS_LIQUID) != 0;
            float drop =
                wet ? texelFetch(brasa_fields, 18 * brasa_atlas_tile(entry) + 1 + (ivec3(floor(voxel)) & 15), 0).y : 0;
            gone = max(gone, brasa_cube_exit(own, voxel, wet ? 1 : 16)) + max(1e-3 * size, 1e-6 * gone);
            if (drop == 0) continue;
            vec4 ball = brasa_unpack_drop(drop);
            vec3 centre = medium_to_world(medium, vec4(floor(voxel) + ball.xyz, 1));
            float along = dot(centre - ray.origin, ray.direction), radius = ball.w * size;
            float blur = 0.35 * (width.x + width.y * along), shown = max(radius, blur);
            vec3 across = ray.origin + along * ray.direction - centre;
            float cover =
                0.85 * clamp((shown - length(across)) / (2 * blur) + 0.5, 0, 1) * radius * radius / (shown * shown);
            if (cover <= 0 || along >= span.y) continue;
            across /= shown + 0.5 * blur;
            seen += (1 - seen.a) * cover *
                    (is_under ? bubble_light(centre, ray.direction, across)
                              : vec4(drop_light(centre, ray.direction, across), 1));
        }
    }
    return seen;
}
