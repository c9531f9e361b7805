#version 450
// Adds gravity, forces, friction and surface tension, and tells the pressure solve of the surface and of the density to
// restore.
#define PASS_ARGS AccelerateArgs
#include "liquid/liquid.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool HAS_TENSION = false;

#include "fluid/forces.glsl"
#include "grid/free_surface.glsl"

layout(local_size_x = 256) in;

SAMPLED(0) sampler3D gathered;
SAMPLED(2) sampler3D contents;
FIELD_OUT(0) accelerated;
FIELD_OUT(1) free_surface;  // w has a bit for each low face with liquid beside it

// Particles drift together or apart, and this share of that is undone in each substep.
const float RESTORED = 0.2;

// Smoothed, by sampling between voxels, since curvature magnifies the particles' grain.
vec3 outward_normal(vec3 place) {
    vec3 slope = vec3(0);
    for (uint i = 0; i < 8; ++i) {
        vec3 way = 2 * vec3(unflatten(i, 2)) - 1;
        slope -= way * min(filtered(contents, place + way).x, 1);
    }
    return slope / max(length(slope), 0.05);
}

// In one over a voxel; positive on a drop.
float curvature(vec3 place) {
    float total = 0;
    for (int face = 0; face < 6; ++face)
        total += 0.5 * dot(outward_normal(place + vec3(face_direction(face))), vec3(face_direction(face)));
    return clamp(total, -1, 1);
}

// In a box that turns: the Euler, Coriolis and centrifugal forces, on each of a voxel's low faces.
vec3 turned(ivec3 voxel, vec3 flow) {
    // The Coriolis force turns a velocity, and must not lengthen it.
    vec3 swerved = flow - 2 * cross(args.turn, flow), gain;
    [[unroll]] for (int axis = 0; axis < 3; ++axis) {
        vec3 arm = (vec3(voxel) + 0.5 - 0.5 * vec3(unit(axis) + box_end())) * voxel_size();
        gain[axis] = -(cross(args.spin_gain, arm) + cross(args.turn, cross(args.turn, arm)) / grid.dt)[axis];
    }
    return swerved * length(flow) / max(length(swerved), 1e-20) + gain;
}

// A wall's stress is `friction` times the square of the speed along it, and all the liquid in the voxel shares that.
vec3 rubbed(ivec3 voxel, uint faces, float density, vec3 flow) {
    const float THINNEST = 0.25;
    // Slow liquid is held by its viscosity, as if it had this speed too. Without that, a puddle would never stop.
    float creep = sqrt(length(args.fall) / grid.dt * voxel_size());
    for (uint rest = ~faces & ALL_FACES; rest != 0; rest &= rest - 1) {
        int face = findLSB(rest);
        ivec3 beyond = voxel + face_direction(face) - home.first;
        vec3 solid = vec3(closed_face_velocity(home, beyond, 0), closed_face_velocity(home, beyond, 1),
                          closed_face_velocity(home, beyond, 2));
        vec3 slip = (flow - solid) * vec3(1 - unit(face / 2));
        float grip = args.friction * (length(slip) + creep) * grid.dt / (voxel_size() * clamp(density, THINNEST, 1));
        flow -= slip * grip / (1 + grip);
    }
    return flow;
}

void main() {
    ivec3 voxel = begin_voxel();
    if (!in_liquid_box(voxel)) return;
    uint faces = current_faces(voxel);
    vec4 own = fetch(contents, voxel);
    vec3 flow = fetch(gathered, voxel).xyz, pulled = vec3(0);
    if (args.turn != vec3(0) || args.spin_gain != vec3(0)) flow = turned(voxel, flow);
    if (faces != 0 && own.x > 0) flow = rubbed(voxel, faces, own.x, flow);
    flow += args.fall;
    for (uint i = 0; i < args.force_count; ++i) {
        if (!meets(forces[i].shape.region, grid.region)) continue;
        flow = apply_force(i, grid.region, world_position(home, vec3(voxel - home.first) + 0.5), 1, flow);
    }

    float diagonal = 0;
    bool surrounded = true;
    uint wet_faces = own.y < 0 ? 7 : 0;
    [[unroll]] for (int face = 0; face < 6; ++face) {
        vec4 other = fetch(contents, voxel + face_direction(face));
        if (face % 2 == 0 && other.y < 0) wet_faces |= 1u << face / 2;
        if ((faces >> face & 1) == 0) continue;
        float share = wet_share(own.y, other.y);
        diagonal += 1 / share - 1;
        surrounded = surrounded && other.y < 0;
        // Tension is a pressure on the air's side of the surface. A voxel that only let go of a wall has no surface.
        if (face % 2 == 0 && (own.x > 0.5) != (other.x > 0.5)) pulled[face / 2] = (own.x > 0.5 ? 1 : -1) / share;
    }
    for (int axis = 0; HAS_TENSION && axis < 3; ++axis) {
        if (pulled[axis] != 0)
            flow[axis] += args.tension * pulled[axis] * curvature(vec3(voxel) + 0.5 - 0.5 * vec3(unit(axis)));
    }
    // Near the surface a low density is just the surface.
    float excess = clamp(own.x - 1, surrounded ? -0.3 : 0, 0.6);
    STORE(accelerated, voxel, rounded(vec4(flow, RESTORED * excess * voxel_size() / grid.dt), voxel, 1));
    STORE(free_surface, voxel, nearest_half(vec4(own.y, own.y < 0 ? diagonal : 0, own.z, wet_faces)));
}
