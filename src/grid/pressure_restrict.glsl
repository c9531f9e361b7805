// Sums a brick's residual down to the first coarse level. The finest level smooths only on the way up, so this rides
// on the kernel that computes the residual. A workgroup takes LAYERS layers of the brick, with a thread for each
// column.
BUFFER(2) restrict writeonly buffer CoarseResiduals {
    float coarse_residuals[];
};

// Each thread sets layer_pairs[pair * LAYER + its index] to the sum of two voxels of its column.
shared float layer_pairs[8 * LAYER];

void restrict_residual(uint slot) {
    barrier();
    [[unroll]] for (uint i = 0; i < 2 * LAYER; i += LAYER) {
        if (i + gl_LocalInvocationIndex >= 32 * LAYERS) break;
        ivec3 cell = unflatten(i + gl_LocalInvocationIndex, 8);
        int corner = flatten(cell * ivec3(2, 2, 1), BRICK_SIDE);
        coarse_residuals[coarse_index(1, slot, cell + int(gl_WorkGroupID.x) * LAYERS / 2 * unit(2))] =
            RESTRICTION * (layer_pairs[corner] + layer_pairs[corner + 1] + layer_pairs[corner + BRICK_SIDE] +
                           layer_pairs[corner + BRICK_SIDE + 1]);
    }
}
