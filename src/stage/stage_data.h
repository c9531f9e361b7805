// The stage's buffers and push constants, for C++ and GLSL.
#ifndef BRASA_STAGE_DATA_H
#define BRASA_STAGE_DATA_H

#include "render/render_data.h"

#define MAX_PROPS 1024

#define SLOT_PROPS 1
#define SLOT_PROP_TREE 2
#define SLOT_MESH_TREES 3
#define SLOT_MESH_TRIANGLES 4
#define SLOT_PANORAMA 5

// Specialization constants.
#define STAGE_PROPS 0
#define STAGE_MESHES 1
#define STAGE_PATTERNS 2
#define STAGE_GLOSS 3
#define STAGE_REFLECTS 4
#define STAGE_CUBIC 5
#define STAGE_LIQUIDS 6
#define STAGE_PANORAMA 7

// A rougher surface sends no ray, and shows the fire as highlights alone.
#define ROUGHEST_TRACED 0.6F

SHARED_BEGIN

struct MeshCorner {
    vec3 position;
    uint normal;  // ten bits an axis, from -1 to 1
    vec3 rest;    // where it is with no clip playing
    uint spare;
};

struct MeshTriangle {
    MeshCorner corners[3];
};
SHARED_SIZE(MeshTriangle, 96)

struct Finish {
    vec3 colour;
    float roughness;
    float metallic;
    float grain;
    float embers;
    uint seed;
};
SHARED_SIZE(Finish, 32)

struct StageProp {
    Shape shape;
    Finish finish;
    float size;   // a sphere's radius, and the like for other shapes
    float reach;  // how far it shuts out ambient light
    // Of a mesh.
    float scale;
    uint first_node;
    uint node_count;
    uint first_triangle;
    uint spare[2];
};
SHARED_SIZE(StageProp, 208)

struct Setting {
    Lens lens;
    Finish floor;
    vec3 floor_centre;
    float floor_reach;  // the scale on which it fades into the background
    vec3 background;
    float background_alpha;
    uint has_floor;
    float floor_tiles;
    float sky;
    uint surface_shadows;
    uint prop_count;
    float exposure;  // a factor
    float bloom;
    float sample_spacing;  // in pixels
    uint bounces;
};
SHARED_SIZE(Setting, 164)

// An environment light's picture. Its texels follow, in RGB9E5.
struct PanoramaHeader {
    vec4 axes[3];  // its own, in the world
    vec3 tint;
    uint is_backdrop;
    uint width, height;
    uint spare[2];
};
SHARED_SIZE(PanoramaHeader, 80)

struct SampleArgs {
    float subpixel_x, subpixel_y;
    uint index;
    uint first_row, end_row;
};

SHARED_END
#endif
