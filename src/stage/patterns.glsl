// Procedural patterns. Each is told how wide a sample is, and fades whatever is finer to its mean.

// 1 for a detail that samples of `width`, in its own units, can show.
float resolved(float width) {
    return 1 - smoothstep(0.35, 0.85, width);
}

// Value noise from -1 to 1 in w, and its slope.
vec4 value_noise(vec3 place, uint seed) {
    ivec3 cell = ivec3(floor(place));
    vec3 f = fract(place), blend = f * f * (3 - 2 * f), blend_slope = 6 * f * (1 - f);
    vec4 total = vec4(0);
    [[unroll]] for (int i = 0; i < 8; ++i) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 share = mix(1 - blend, blend, bvec3(corner)), slope = blend_slope * vec3(2 * corner - 1);
        float value = 2 * unit_random(hash(cell + corner, seed)) - 1;
        total += value * vec4(slope * share.yzx * share.zxy, share.x * share.y * share.z);
    }
    return total;
}

struct Mottle {
    float coarse, fine;  // each about -1 to 1
    vec3 slope;          // the same at every scale, as in rough stone
};

Mottle mottle(vec3 place, float width, int octaves, uint seed) {
    const float FINER = 2.3;
    // Turns each octave, so that their lattices do not line up.
    const mat3 TURN = mat3(2, 2, -1, -1, 2, 2, 2, -1, 2) / 3;
    Mottle total = Mottle(0, 0, vec3(0));
    mat3 turned = TURN;
    float frequency = 1;
    for (int i = 0; i < octaves && resolved(width * frequency) > 0; ++i, frequency *= FINER, turned = TURN * turned) {
        vec4 noise = resolved(width * frequency) * value_noise(frequency * (turned * place), seed + i);
        float fineness = (i + 0.5) / octaves;
        total = Mottle(total.coarse + (1 - fineness) * noise.w, total.fine + fineness * noise.w,
                       total.slope + noise.xyz * turned);
    }
    return total;
}

struct Plates {
    float inset;  // the distance to the nearest crack
    vec3 inward;  // its slope
    float shade;  // from 0 to 1, for each plate
};

// Voronoi cells of about unit size.
Plates plates(vec3 place, uint seed, bool wanted) {
    vec4 first = vec4(0, 0, 0, 9), second = vec4(1, 0, 0, 9);
    uint owner = 0;
    for (uint i = 0; i < (wanted ? 27 : 0); ++i) {
        ivec3 step = unflatten(i, 3) - 1;
        uint bits = hash(ivec3(floor(place)) + step, seed);
        vec3 offset = vec3(step) + split_random(bits) - fract(place);
        vec4 site = vec4(offset, dot(offset, offset));
        second = site.w < first.w ? first : (site.w < second.w ? site : second);
        owner = site.w < first.w ? bits : owner;
        first = site.w < first.w ? site : first;
    }
    float apart = max(distance(first.xyz, second.xyz), 1e-6);
    return Plates(0.5 * (second.w - first.w) / apart, (first.xyz - second.xyz) / apart, unit_random(scramble(owner)));
}

// 1 in a crack and 0 on a plate. A crack that is thinner than a sample is drawn wider and fainter.
float crack(Plates plate, float half_width, float width) {
    float drawn = max(half_width, width);
    return mix(min(2.6 * half_width, 1), (1 - smoothstep(0, drawn, plate.inset)) * half_width / drawn, resolved(width));
}

// The mean, over `width`, of lines that are `thickness` wide and lie on the integers.
vec2 lines(vec2 place, float thickness, vec2 width) {
    vec2 from = fract(place) + 0.5 * (thickness - width), to = from + width;
    return ((floor(to) - floor(from)) * thickness + min(fract(to), thickness) - min(fract(from), thickness)) / width;
}

struct Flagstone {
    float joint;  // the share of the sample
    float shade;  // from -1 to 1
    vec2 slope;
    uint seed;
};

// Unit squares, in rows that are each shifted by their own amount.
Flagstone flagstone(vec2 place, vec2 width) {
    const float JOINT = 0.022, BEVEL = 0.04, TILT = 0.012;
    width = max(width, 1e-4);
    int row = int(floor(place.y));
    place.x += 0.5 * row + 0.3 * unit_random(hash(ivec3(row), 1));
    uint bits = hash(ivec3(floor(place.x), row, 0), 2);
    vec3 own = (2 * split_random(bits) - 1) * resolved(max(width.x, width.y));
    vec2 joints = lines(place, JOINT, width), centred = fract(place) - 0.5;
    joints.x = mix(JOINT, joints.x, resolved(width.y));
    vec2 bevel =
        smoothstep(0.5 - BEVEL, 0.5, abs(centred)) * vec2(resolved(width.x / BEVEL), resolved(width.y / BEVEL));
    return Flagstone(1 - (1 - joints.x) * (1 - joints.y), own.z, TILT * own.xy - 0.35 * sign(centred) * bevel, bits);
}
