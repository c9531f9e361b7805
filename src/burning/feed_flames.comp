#version 450
// Gives the gas over each burning patch its fuel, and the heat to light that. A workgroup takes 8^3 voxels.
#define PASS_ARGS SurfacePose
#include "burning/patches.glsl"
#include "fluid/empty_blocks.glsl"
#include "fluid/feeding.glsl"

layout(local_size_x = 8, local_size_y = 8, local_size_z = 4) in;

layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D field;

// The fuel goes into a layer this many velocity voxels thick, and thins evenly through it.
const float LAYER = 2;

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(FINE);
    float voxel_size = regions[brick.region].voxel_size, layer = LAYER * voxel_size;
    bool meets = args.region == brick.region || args.region == regions[brick.region].also_meets;
    if (!meets || regions[brick.region].rest != AWAKE || block_is_idle(brick, FINE, corner)) return;
    vec3 middle = to_surface(args, world_position(brick, vec3(corner + 4) / FINE));
    if (distance_to_lattice(args, middle) > layer + 7 * voxel_size / FINE) return;
    gather_neighbours(brick);
    barrier();

    vec4 most = vec4(0);
    for (int z = 0; z < 8; z += 4) {
        ivec3 voxel = corner + ivec3(gl_LocalInvocationID) + z * unit(2);
        vec3 world = world_position(brick, (voxel + 0.5) / FINE);
        uint index = patch_facing(to_surface(args, world));
        PatchFire fire = fires[index];
        if (fire.flame == 0 || fire.gas != brick.region || !in_box(brick, FINE, voxel)) continue;
        vec3 offset = world - patch_position(args, index), normal = patch_normal(args, index);
        float height = dot(offset, normal), aside = length(offset - height * normal);
        if (height < 0 || height > layer || aside > lattice.cell * largest(args.scale) + 0.25 * voxel_size) continue;

        vec4 value = fed(brick.region, imageLoad(field, first_texel(brick, FINE) + voxel), world,
                         2 * fire.flame * (1 - height / layer), args.fuel_rate / layer, grid.dt);
        value.w = value.y * ignited(brick.region, value);
        value = dithered_half(value, voxel_random(brick, FINE, voxel, 11));
        note_filled(brick);
        most = max(most, abs(value));
        STORE_VOXEL(field, brick, FINE, voxel, value, vec4(0));
    }
    if (BRICKS && most != vec4(0)) note_peak(brick, corner, peak_of(brick.region, most));
}
