// Sums a brick's residual down to every coarse level. The cycle smooths only on its way up, so this needs no
// neighbours and rides on the kernel that computes the residual. One thread for each column.
BUFFER(2) restrict writeonly buffer CoarseResiduals { float coarse_residuals[]; };

// Each thread sets layer_pairs[pair * LAYER + its index] to the sum of two voxels of its column.
shared float layer_pairs[8 * LAYER];
shared float level_sums[COARSE_CELLS];

// Doubling the spacing scales the right-hand side by 4, and that is the mean of 8.
const float RESTRICTION = 0.5;

void restrict_residual(uint slot) {
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < 512; i += LAYER) {
        ivec3 cell = unflatten(i, 8);
        int corner = flatten(cell * ivec3(2, 2, 1), BRICK_SIDE);
        level_sums[i] = RESTRICTION * (layer_pairs[corner] + layer_pairs[corner + 1] + layer_pairs[corner + BRICK_SIDE] +
                                       layer_pairs[corner + BRICK_SIDE + 1]);
        coarse_residuals[coarse_index(1, slot, cell)] = level_sums[i];
    }
    int finer = 0;
    [[unroll]] for (uint level = 2; level <= 4; ++level) {
        barrier();
        int side = BRICK_SIDE >> level, start = finer + 8 * side * side * side;
        if (gl_LocalInvocationIndex < side * side * side) {
            ivec3 cell = unflatten(gl_LocalInvocationIndex, side);
            float total = 0;
            [[unroll]] for (uint i = 0; i < 8; ++i) total += level_sums[finer + flatten(2 * cell + unflatten(i, 2), 2 * side)];
            level_sums[start + gl_LocalInvocationIndex] = RESTRICTION * total;
            coarse_residuals[coarse_index(level, slot, cell)] = RESTRICTION * total;
        }
        finer = start;
    }
}
