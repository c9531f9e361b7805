#version 450
// Carries velocity along itself, semi-Lagrangian. Also writes the velocity at voxel centres, with the strength of its
// curl in w, and either carries the scalars too or leaves their paths. Unless HAS_SEMI_LAGRANGIAN, every gas goes on to
// MacCormack.
#include "gas/scalar_steps.glsl"
#include "gas/velocity_tile.glsl"
#include "gas/velocity_walls.glsl"

layout(constant_id = CONSTANT_SWITCH) const bool HAS_SEMI_LAGRANGIAN = false;

SAMPLED(0) sampler3D velocity;
SAMPLED(1) sampler3D scalars;
FIELD_OUT(0) predicted;
FIELD_OUT(1) centred;
FIELD_OUT(2) for_scalars;

vec3 centre_velocity(int index) {
    vec3 high =
        vec3(tile_at(index + TILE_STRIDE.x).x, tile_at(index + TILE_STRIDE.y).y, tile_at(index + TILE_STRIDE.z).z);
    return 0.5 * (tile_at(index).xyz + high);
}

// Euler's step is enough under MacCormack, whose backward trace cancels its error.
vec3 midpoint_velocity(Brick brick, int axis, vec3 point, vec3 flow) {
    vec3 middle = point - 0.5 * vec3(unit(axis)) - 0.5 * travel(brick, flow);
    for (int i = 0; i < 3; ++i) flow[i] = sample_component(velocity, brick, i, middle + 0.5 * vec3(unit(i)));
    return flow;
}

void main() {
    Brick brick = group_brick();
    if (block_is_idle(brick, COARSE, tile_corner())) return;
    gather_neighbours(brick);
    load_tile(velocity, brick, true);
    barrier();

    bool maccormack = gases[brick.region].maccormack != 0;
    int i = 0;
    do {
        ivec3 place = run_start() + i * unit(2), voxel = tile_corner() + place;
        int index = tile_index(place);
        vec3 own = tile_at(index).xyz, centre = centre_velocity(index), carried;
        mat3 slope, paths;
        [[unroll]] for (int axis = 0; axis < 3; ++axis) {
            vec3 below = centre_velocity(index - TILE_STRIDE[axis]);
            // Only the other two components are used, and those stay within the tile.
            int above = index + TILE_STRIDE[axis], u = (axis + 1) % 3, v = (axis + 2) % 3;
            slope[axis][u] = 0.25 * (tile_at(above)[u] + tile_at(above + TILE_STRIDE[u])[u]) - 0.5 * below[u];
            slope[axis][v] = 0.25 * (tile_at(above)[v] + tile_at(above + TILE_STRIDE[v])[v]) - 0.5 * below[v];

            vec3 flow = 0.5 * (centre + below);
            flow[axis] = own[axis];
            if (HAS_SEMI_LAGRANGIAN && !maccormack) flow = midpoint_velocity(brick, axis, voxel + 0.5, flow);
            paths[axis] = travel(brick, flow);
            carried[axis] = sample_component(velocity, brick, axis, voxel + 0.5 - paths[axis]);
        }
        uint wall_bits = 0;
        if (brick.near_solids && in_box(brick, COARSE, voxel)) {
            uint thin = thin_walls(brick, voxel);
            [[dont_unroll]] for (int axis = 0; axis < 3; ++axis) {
                float mended = carried[axis];
                if (carry_face_among_walls(velocity, brick, voxel, axis, paths[axis], mended))
                    wall_bits |= PATH_BLOCKED << axis;
                carried[axis] = mended;
                if ((thin | thin_walls(brick, voxel - unit(axis))) != 0) wall_bits |= BESIDE_THIN_WALL << axis;
                // The flows on a wall's two sides are no eddy.
                if ((thin >> 2 * axis & 3) != 0) slope[axis] = vec3(0);
            }
        }
        float curl = length(vec3(slope[1].z - slope[2].y, slope[2].x - slope[0].z, slope[0].y - slope[1].x));
        vec3 change = carried - own;
        if (!SCALARS_RIDE) {
            // The midpoint rule is worth its fetch here: it is shared by finer voxels, or the far end may be inside a
            // solid.
            Site middle = locate(brick, COARSE, voxel + 0.5 - 0.5 * travel(brick, centre));
            change = 2 * (sample_at(velocity, middle).xyz - own) * middle.inside;
        }
        vec3 behind = paths_through(brick, centre, change).behind;
        // The curl across one voxel is the speed of the eddies that the velocity grid is too coarse to hold.
        float eddies = curl * gases[brick.region].detail_noise * gases[brick.region].voxels_per_speed;
        vec3 trail =
            TRAILS_HOLD_EDDIES ? behind + eddies * eddy_at(brick, FINE * (voxel + 0.5), travel(brick, centre)) : behind;
        vec4 scalar = SCALARS_RIDE ? predict_scalars(scalars, brick, voxel, behind) : nearest_half(vec4(trail, eddies));
        vec4 prediction = vec4(nearest_half_in_range(carried), wall_bits), summary = nearest_half(vec4(centre, curl));
        STORE_VOXEL(predicted, brick, COARSE, voxel, prediction, prediction);
        STORE_VOXEL(centred, brick, COARSE, voxel, summary, summary);
        STORE_VOXEL(for_scalars, brick, COARSE, voxel, scalar, SCALARS_RIDE ? vec4(0) : scalar);
        if (BRICKS && largest(abs(behind)) > 0.5 * BRICK_SIDE) states[brick.slot].flags = BRICK_FAST;
    } while (++i < RUN);
}
