// How an emitter changes the gas at a point.
#ifndef BRASA_FLUID_EMITTERS_GLSL
#define BRASA_FLUID_EMITTERS_GLSL

#include "fluid/fluid.glsl"

BUFFER(SLOT_EMITTERS) restrict readonly buffer Emitters {
    Emitter emitters[];
};

// The live bricks that some emitter touches, in no order. Above an index's 16 bits, each axis has a bit for each of the
// brick's four slices that is touched.
BUFFER(SLOT_TOUCHED) restrict buffer Touched {
    uvec4 touched_groups[2];  // for the velocity and for the scalars
    uint touched[];
};

const int SLICE = BRICK_SIDE / 4;

Brick touched_brick(uint index) {
    return live_brick(touched[index] & 0xffffu);
}
Brick touched_brick() {
    return touched_brick(gl_WorkGroupID.y);
}

// False only if no emitter touches the workgroup's block. It is known after one load.
bool may_touch_block(int scale) {
    ivec3 first = block_corner(scale) / (SLICE * scale);
    uvec3 slices = uvec3(scale == 1 ? 3 : 1) << uvec3(first + ivec3(16, 20, 24));
    return all(notEqual(touched[gl_WorkGroupID.y] & slices, uvec3(0)));
}

// By its bits, because a compiler may assume that no float is NaN.
bvec4 is_finite(vec4 value) {
    return notEqual(floatBitsToUint(value) & 0x7f800000u, uvec4(0x7f800000u));
}

// How much of the emitter lies over a point in the step: at most, and on average.
struct Cover {
    float peak, mean;
};

float edge_cover(float away, float edge) {
    return 1 - smoothstep(-0.5 * edge, 0.5 * edge, away);
}

const int MOST_MOMENTS = 64;

// Averaging over the step gives a fast emitter an even trail: where two steps' trails meet, each adds its share.
Cover primitive_cover(uint index, vec3 world, float spacing) {
    Shape shape = emitters[index].shape;
    // A liquid reads its shape back from these voxels, and their blur shrinks a ball by its variance over the radius.
    if (LIQUID) {
        shape.radius += (shape.kind == SHAPE_SPHERE ? 0.22 : 0.11) * spacing * spacing / max(shape.radius, spacing);
    }
    float edge = max(emitters[index].softness, spacing), thinnest = 0.5 * spacing;
    vec3 now = to_local(shape, world);
    vec3 path = shape.travel > 0 ? to_old_local(shape, world) - now : vec3(0);
    float away = shape_distance(shape, now + 0.5 * path, thinnest), span = length(path);
    if (away > 0.5 * (span + edge)) return Cover(0, 0);
    if (span < 0.5 * edge) return Cover(edge_cover(away, edge), edge_cover(away, edge));

    int moments = min(int(2 * span / edge) + 1, MOST_MOMENTS);
    thinnest = max(thinnest, 0.5 * span / moments);
    Cover cover = Cover(0, 0);
    for (int i = 0; i < moments; ++i) {
        float part = edge_cover(shape_distance(shape, now + (i + 0.5) / moments * path, thinnest), edge);
        cover = Cover(max(cover.peak, part), cover.mean + part / moments);
    }
    return cover;
}

// Region::stretch. A kernel that emits sets it.
float dose_scale = 1;

float pull(uint index, Cover cover) {
    return 1 - exp(-dose_scale * emitters[index].dose * cover.mean);
}

// Gas that a moving emitter overtakes gets as much heat and smoke as gas that rises through a still one, or its trail
// would be faint and too cold to ignite. Fuel is only spread along the way, or a torch would become a bonfire.
vec3 scalar_pull(uint index, Cover cover, vec3 motion) {
    float haste = max(length(motion) / emitters[index].passing_speed, 1);
    return 1 - exp(-dose_scale * emitters[index].dose * cover.mean * vec3(haste, 1, haste));
}

float patchiness(uint index, vec3 world) {
    if (emitters[index].noise == 0) return 1;
    vec3 point = to_local(emitters[index].shape, world) * emitters[index].noise_frequency;
    return mix(1, smoothstep(-0.5, 0.5, churning_noise(point, emitters[index].noise_drift).w), emitters[index].noise);
}

// The edge fills to its share of the amounts, but does not erase gas that flows through it.
vec4 emit_scalars(uint index, Cover cover, vec3 world, vec3 motion, vec4 scalars) {
    if (cover.peak <= 0) return scalars;
    if (LIQUID) return max(scalars, vec4(cover.peak * emitters[index].liquid_marks, 0));
    float patches = patchiness(index, world);
    // Heat is broken up less, so that thin fuel still ignites.
    vec3 amounts = emitters[index].amounts * vec3(0.5 + 0.5 * patches, patches, patches);
    vec3 goal = clamp(scalars.xyz, min(amounts, amounts * cover.peak), max(amounts, amounts * cover.peak));
    return vec4(mix(scalars.xyz, goal, scalar_pull(index, cover, motion)), scalars.w);
}

// `flow` is a velocity and, in w, the divergence that is wanted. `motion` is the emitter's own velocity here.
vec4 emit_flow(uint index, Cover cover, vec3 world, vec3 motion, float voxel_size, vec4 flow) {
    if (cover.peak <= 0) return flow;
    float patches = patchiness(index, world);
    vec3 outward = world - emitters[index].shape.position;
    vec3 jet = emitters[index].velocity + emitters[index].outward_speed * outward / max(length(outward), voxel_size);
    vec3 carried = emitters[index].inherit_velocity * motion;
    // A liquid's particles take the velocity whole, and w says whether those already there do too.
    if (LIQUID) return vec4(jet + carried, jet != vec3(0));
    // A still emitter that asks for no velocity lets the gas pass. One that barely moves must not act as a brake, so
    // motion alone only ever speeds the gas up along its way.
    float strength = pull(index, cover) * cover.peak;
    if (emitters[index].velocity != vec3(0) || emitters[index].outward_speed != 0) {
        flow.xyz =
            mix(flow.xyz, jet * (1 - emitters[index].gusts + emitters[index].gusts * patches) + carried, strength);
    } else if (dot(carried, carried) > 1e-12) {
        flow.xyz += carried * strength * clamp(1 - dot(flow.xyz, carried) / dot(carried, carried), 0, 1);
    }
    return vec4(flow.xyz, flow.w + emitters[index].expansion * cover.mean * patches * voxel_size);
}

#endif
