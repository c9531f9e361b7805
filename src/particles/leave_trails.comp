#version 450
// Raises a gas's scalars along the way that each trailing particle went in the step. A workgroup takes 8^3 voxels.
// Taking the largest amount makes a trail the same at any speed, step or order.
#define PASS_ARGS TrailArgs
#include "particles/particle_data.h"
#include "fluid/empty_blocks.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D field;
BUFFER(SLOT_SPARKS) restrict readonly buffer Particles {
    Spark particles[];
};

shared uint near_trails[SET_WORDS(MOST_TRAILS)];

float distance_to_way(Spark particle, vec3 point) {
    vec3 back = -particle.velocity * min(particle.flight, grid.dt), offset = point - particle.position;
    return distance(offset, back * clamp(dot(offset, back) / max(dot(back, back), 1e-20), 0, 1));
}

bool comes_within(uint index, vec3 point, float reach) {
    Spark particle = particles[index * args.stride];
    return particle.age < particle.life && distance_to_way(particle, point) < reach;
}

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(FINE);
    if (brick.region != args.region || block_is_idle(brick, FINE, corner)) return;
    float spacing = regions[brick.region].voxel_size / FINE;
    CLEAR_SET(near_trails);
    gather_neighbours(brick);
    barrier();
    FILL_SET(near_trails, args.count,
             comes_within(index, world_position(brick, vec3(corner + 4) / FINE), args.radius + 7 * spacing));
    barrier();

    vec4 most = vec4(0);
    for (int z = 0; z < 8; z += 4) {
        ivec3 voxel = corner + ivec3(gl_LocalInvocationID) + z * unit(2);
        vec3 world = world_position(brick, (voxel + 0.5) / FINE), left = vec3(0);
        FOR_EACH_IN_SET(near_trails, args.count, index) {
            Spark particle = particles[index * args.stride];
            float cover = 1 - smoothstep(-0.5 * spacing, 0.5 * spacing, distance_to_way(particle, world) - args.radius);
            float fresh = 1 - particle.age / particle.life;
            left =
                max(left, cover * args.amounts * vec3(particle.temperature - args.ambient_temperature, fresh, fresh));
        }
        if (left == vec3(0) || !in_box(brick, FINE, voxel)) continue;
        vec4 value = imageLoad(field, first_texel(brick, FINE) + voxel);
        value.xyz = mix(value.xyz, max(value.xyz, left), greaterThan(left, vec3(0)));
        value.w = value.y * ignited(brick.region, value);
        value = nearest_half(value);
        note_filled(brick);
        most = max(most, abs(value));
        STORE_VOXEL(field, brick, FINE, voxel, value, vec4(0));
    }
    if (BRICKS && most != vec4(0)) note_peak(brick, corner, peak_of(brick.region, most));
}
