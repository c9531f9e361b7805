// Where a gas's voxels come from while the shutter is open, or between its steps: they are traced back along its
// velocity.
#include "grid/voxels.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool BLURS = false;

BUFFER(2) restrict readonly buffer MediaOfRegions {
    uint medium_of_region[MAX_REGIONS];
    vec2 shutter_of_region[];  // as it opens and closes: the velocity voxels that 1 m/s has gone
};
SAMPLED(2) sampler3D velocity;  // whose w holds a liquid's drops

bool is_carried(Brick brick) {
    return BLURS && shutter_of_region[brick.region] != vec2(0);
}

// In velocity voxels, like `point`. Both need gather_neighbours().
struct Streak {
    vec3 from, to;
};

Streak streak_through(Brick brick, vec3 point) {
    point = clamp(point, vec3(brick.low), vec3(brick.end));
    vec3 flow;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        Site site = locate(brick, COARSE, point + 0.5 * vec3(unit(axis)));
        flow[axis] = site.inside > 0 ? sample_at(velocity, site)[axis] : 0;
    }
    vec2 shutter = shutter_of_region[brick.region];
    flow /= max(largest(abs(flow)) * max(abs(shutter.x), abs(shutter.y)) / (REACH - 1), 1);
    return Streak(point - shutter.x * flow, point - shutter.y * flow);
}

// The mean along the streak of a point, in scalar voxels.
vec4 blurred_scalars(sampler3D scalars, Brick brick, vec3 point) {
    const float MOST_FETCHES = 8;
    Streak streak = streak_through(brick, point / FINE);
    float count = clamp(ceil(FINE * distance(streak.from, streak.to)), 1, MOST_FETCHES);
    vec4 total = vec4(0);
    for (float i = 0.5; i < count; ++i) {
        Site site = locate(brick, FINE, FINE * mix(streak.from, streak.to, i / count));
        total += min(2 * site.inside, 1) * sample_at(scalars, site);
    }
    return total / count;
}
