// Much of a grid is clear air, and stores cost more than fetches. So each block of 8^3 scalars keeps the last step in
// which it held anything, and zeros are not stored over zeros. Not at detail 1, where the velocity's passes may store
// them.
#ifndef BRASA_FLUID_EMPTY_BLOCKS_GLSL
#define BRASA_FLUID_EMPTY_BLOCKS_GLSL

#include "fluid/fluid.glsl"

BUFFER(SLOT_FILLED) restrict buffer Filled {
    uint filled_at[];
};

uint block_index(Brick brick) {
    return brick.slot * 8 * FINE * FINE * FINE + gl_WorkGroupID.x;
}

// For whatever writes anything but zeros to the workgroup's block, in any of the scalars' images.
void note_filled(Brick brick) {
    if (FINE > 1) filled_at[block_index(brick)] = grid.step;
}

// Steps since then. An image that has been stored in full after that step is clear here, and so are the borders that
// repeat it. New neighbours have other borders, and a dense box that moves has other voxels.
uint steps_empty(Brick brick) {
    if (FINE == 1) return 0;
    uint rearranged_at = BRICKS ? states[brick.slot].relinked_at : regions[brick.region].moved_at;
    return min(grid.step - filled_at[block_index(brick)], grid.step - max(rearranged_at, states[brick.slot].born_at));
}

#endif
