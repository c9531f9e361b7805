// A liquid's surface lies between voxel centres. The pressure is 0 there, so the air beyond acts as if it were nearer
// (the ghost fluid method of Gibou et al. 2002).
#ifndef BRASA_GRID_FREE_SURFACE_GLSL
#define BRASA_GRID_FREE_SURFACE_GLSL

// Nearer than this, the equations grow stiff for no gain.
const float NEAREST_SURFACE = 0.002;

// Of the way between two voxels with these levels, the share that is in the liquid; 1 if no surface is between them.
float wet_share(float a, float b) {
    return (a < 0) == (b < 0) ? 1 : max(-min(a, b) / abs(a - b), NEAREST_SURFACE);
}

#endif
