// A burning collider's patches, and the way from a place to the one beside it.
#ifndef BRASA_BURNING_PATCHES_GLSL
#define BRASA_BURNING_PATCHES_GLSL

#include "burning/burning_data.h"
#include "grid/shapes.glsl"

#ifndef FIRES_ACCESS
#define FIRES_ACCESS readonly
#endif

BUFFER(SLOT_PATCHES) restrict readonly buffer Patches {
    Patch patches[];
};
BUFFER(SLOT_LATTICE) restrict readonly buffer Cells {
    Lattice lattice;
    uint nearest_patches[];
};
BUFFER(SLOT_PATCH_FIRES) restrict FIRES_ACCESS buffer Fires {
    PatchFire fires[];
};

vec3 to_surface(SurfacePose pose, vec3 world) {
    return unrotate(pose.rotation, world - pose.position) / pose.scale;
}

vec3 patch_position(SurfacePose pose, uint index) {
    return pose.position + rotate(pose.rotation, patches[index].position * pose.scale);
}

vec3 patch_normal(SurfacePose pose, uint index) {
    return rotate(pose.rotation, normalize(patches[index].normal / pose.scale));
}

uint patch_in(ivec3 cell) {
    cell = clamp(cell, ivec3(0), lattice.size - 1);
    return nearest_patches[cell.x + lattice.size.x * (cell.y + lattice.size.y * cell.z)];
}

// A cell may hold both faces of a thin board. So a place behind its patch looks once more, further that way.
uint patch_facing(vec3 local) {
    vec3 place = (local - lattice.low) / lattice.cell;
    uint index = patch_in(ivec3(floor(place)));
    if (dot(local - patches[index].position, patches[index].normal) >= 0) return index;
    uint other = patch_in(ivec3(floor(place - patches[index].normal)));
    return dot(local - patches[other].position, patches[other].normal) >= 0 ? other : index;
}

// How far a place is from the box that holds all patches.
float distance_to_lattice(SurfacePose pose, vec3 local) {
    return length((local - clamp(local, lattice.low, lattice.low + lattice.cell * vec3(lattice.size))) * pose.scale);
}

#endif
