#version 450
// Gives the gas inside a liquid the liquid's velocity. The projection that follows turns the rest around it.
#include "gas/liquid_contact.glsl"

layout(binding = SLOT_IMAGE, rgba16f) uniform restrict image3D field;

void main() {
    Brick brick = group_brick();
    ivec3 corner = block_corner(COARSE);
    if (!may_meet(brick, COARSE, corner)) return;
    gather_neighbours(brick);
    barrier();
    for (int z = 0; z < 8; z += 4) {
        ivec3 voxel = corner + ivec3(gl_LocalInvocationID) + z * unit(2);
        // The voxel's three low faces lie around this point.
        BrasaMapSite site = brasa_map_site(args.liquid, in_liquid_space(world_position(brick, voxel + 1.0 / 3)));
        float share = smoothstep(0.02, 0.7, brasa_map_scalars_at(site).y);
        if (share == 0 || !in_box(brick, COARSE, voxel)) continue;
        vec4 flow = imageLoad(field, first_texel(brick, COARSE) + voxel);
        flow = nearest_half(mix(flow, vec4(args.scale * rotate(args.rotation, brasa_map_velocity_at(site)), 0), share));
        STORE_VOXEL(field, brick, COARSE, voxel, flow, flow);
    }
}
