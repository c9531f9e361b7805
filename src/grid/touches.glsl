// Which shapes act on a region.
#ifndef BRASA_GRID_TOUCHES_GLSL
#define BRASA_GRID_TOUCHES_GLSL

#include "grid/bricks.glsl"
#include "grid/shapes.glsl"

bool meets(uint shape_region, uint region) {
    return shape_region == region || shape_region == regions[region].also_meets;
}

// Whether a shape may act within a box, given that soft edges and `thinnest` widen it by up to a voxel and a half.
bool touches(Shape shape, uint region, vec3 low, vec3 high, float voxel_size) {
    bool near = overlap(shape.low, shape.high, low - 1.5 * voxel_size, high + 1.5 * voxel_size);
    return near && meets(shape.region, region);
}

#endif
