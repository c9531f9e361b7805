// Charring, and the glow from its cracks.

// In kelvin: the hottest gas just off a surface.
float heat_near(vec3 point, vec3 normal, bool wanted) {
    float hottest = 0;
    for (uint i = 0; i < (wanted ? 2 * BRASA_SETTINGS.medium_count : 0); ++i) {
        uint medium = i / 2;
        vec3 voxel =
            brasa_to_voxels(medium, vec4(point + (1.5 + 2 * (i % 2)) * BRASA_MEDIUM(medium).voxel_size * normal, 1));
        ivec3 tile = brasa_tile_of(voxel);
        uint entry = brasa_find_tile(medium, tile);
        float place = textureLod(brasa_fields, brasa_field_place(entry, voxel - vec3(16 * tile)), 0).x;
        hottest = max(hottest, entry != 0 ? place * BRASA_GLOW_KELVIN_STEP - BRASA_SETTINGS.ambient_temperature : 0);
    }
    return BRASA_SETTINGS.ambient_temperature + hottest;
}

// Firelight with no shadows and no `firelight` boost, weighted toward the flames that loom largest.
float firelight_near(vec3 point, vec3 normal, bool wanted) {
    float total = 0;
    for (uint medium = 0; medium < (wanted ? BRASA_SETTINGS.medium_count : 0); ++medium) {
        float boost = max(BRASA_MEDIUM(medium).firelight, 1e-9);
        for (uint i = 0; i < BRASA_MEDIUM(medium).light_count; ++i) {
            BrasaIncoming fire = brasa_fire_light_at(BRASA_MEDIUM(medium).first_light + i, point);
            total += largest(fire.light) / boost * fire.width * (0.3 + brasa_facing(fire, normal));
        }
    }
    return total;
}

struct Scorch {
    float charred;  // how much of the surface
    vec3 colour;    // of that part
    vec3 glow;
};

// `cracks` is from 0 to 1.
Scorch scorch(vec3 point, vec3 normal, float embers, float cracks, Mottle spots) {
    const vec3 CHARCOAL = vec3(0.012, 0.011, 0.011), ASH = vec3(0.11, 0.105, 0.1);
    float lit = firelight_near(point, normal, embers > 0),
          hot = smoothstep(450, 1700, heat_near(point, normal, embers > 0));
    // Firelight is the steadier of the two, so it leads.
    float warmth = 0.8 * lit / (lit + 0.38) + 0.25 * hot;
    float charred = smoothstep(0.14, 0.34, warmth * (1 + 0.4 * spots.coarse + 0.3 * spots.fine)) * min(4 * embers, 1);
    float alight = square(smoothstep(0.2, 0.95, warmth * (1 + 0.55 * spots.coarse)));
    float glow = alight * (cracks * exp(1.3 * spots.fine) + 0.07 * alight);
    vec3 colour = mix(CHARCOAL, ASH, smoothstep(0.1, 0.9, spots.fine - 0.5 * spots.coarse)) * (1 - cracks);
    return Scorch(charred, colour, embers * glow * vec3(2.5, 0.13 + 0.4 * min(glow, 1), 0.012));
}
