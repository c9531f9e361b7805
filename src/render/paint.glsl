// Writes the albedo of one tile of a dyed medium into the light atlas; see painted_at(). One workgroup.
// The kernel defines source_node(): the albedo and the weight of the smoke around every second corner of the voxels.

layout(local_size_x = 256) in;

FIELD_OUT(0) painted;

vec4 source_node(ivec3 node);

const int NODES = PAINT_SIDE * PAINT_SIDE * PAINT_SIDE;

shared vec4 nodes[NODES];  // weighted, and in w the weight
shared vec4 sheets[PAINT_SIDE];

// Rays take the light of thin smoke from a few voxels away, so clear air has the colour of the smoke nearest to it.
vec3 albedo_at(ivec3 node, vec4 whole_tile) {
    vec4 total = nodes[flatten(node, PAINT_SIDE)];
    if (total.w > 0) return total.rgb / total.w;
    [[dont_unroll]] for (uint i = 0; i < 27; ++i)
        total += nodes[flatten(clamp(node + unflatten(i, 3) - 1, 0, PAINT_SIDE - 1), PAINT_SIDE)];
    if (total.w <= 0) total = whole_tile;
    return total.rgb / total.w;
}

void paint(uint medium, uint slot) {
    uint thread = gl_LocalInvocationIndex;
    for (uint i = thread; i < NODES; i += 256) {
        vec4 node = source_node(unflatten(i, PAINT_SIDE));
        nodes[i] = vec4(mix(vec3(sum(node.rgb) / 3), node.rgb, BRASA_MEDIUM(medium).saturation), 1) * node.w;
    }
    barrier();
    if (thread < PAINT_SIDE) {
        vec4 total = vec4(0);
        for (uint i = thread; i < NODES; i += PAINT_SIDE) total += nodes[i];
        sheets[thread] = total;
    }
    barrier();
    vec4 whole_tile = 1e-20 * vec4(BRASA_MEDIUM(medium).albedo, 1);
    for (uint i = 0; i < PAINT_SIDE; ++i) whole_tile += sheets[i];

    int side = int(BRASA_SETTINGS.light_side);
    for (uint i = thread; i < (side + 1) * (side + 1) * (side + 1); i += 256) {
        // At full resolution, light has nodes half way between ours too.
        ivec3 texel = unflatten(i, side + 1), voxel = texel * (TILE_SIDE / side), between = voxel & 1;
        vec4 total = vec4(0);
        [[dont_unroll]] for (uint corner = 0; corner < 8; ++corner) {
            ivec3 beyond = unflatten(corner, 2);
            if (beyond * between == beyond) total += vec4(albedo_at(voxel / 2 + beyond, whole_tile), 1);
        }
        vec3 albedo = min(total.rgb / total.w, 1);
        imageStore(painted, (side + 1) * brasa_atlas_tile(slot << 13) + texel,
                   nearest_half(vec4(albedo, 1 - sum(albedo) / 3)));
    }
}
