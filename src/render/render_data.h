// The renderer's own buffers and push constants, for C++ and GLSL.
#ifndef BRASA_RENDER_DATA_H
#define BRASA_RENDER_DATA_H

#include "grid/grid_data.h"

// brasa_lit_scene, in this order.
#define SLOT_SCENE 16
#define SLOT_TILE_TABLE 17
#define SAMPLED_FIELDS 4
#define SAMPLED_LIGHT 5
#define SAMPLED_SHADOW 6

#define SLOT_TILE_HISTORIES 6
#define SLOT_FOUND_LIGHTS 7
#define SLOT_TILE_LIST 18
#define SLOT_TILE_SURVEYS 19

#define CONSTANT_CUBIC 0
#define CONSTANT_MANY 1
#define CONSTANT_LIGHT_SIDE 3
#define CONSTANT_LIQUIDS 4
#define CONSTANT_OCCLUDERS 5

#define TILE_SIDE 16
#define TILE_TEXELS 5832  // 18^3, with the border
#define TILE_CELLS 64     // means of 4^3 voxels
#define PAINT_SIDE 9      // nodes of a dyed medium's colour, along a tile

// A solid's smoke passes 0.5 by a sixth in each voxel, so this makes it opaque within a third of one.
#define SOLID_EXTINCTION 600

// Lists of tiles are dispatched in rows of this many, since a dispatch is at most 65535 wide.
#define TILE_ROW 256

#define LEAF_COUNT_BITS 3

// A node of light that is near an occluder has, in place of its weight, a half float with these bits added to it:
// one for each edge that is cut (-x, -y, -z, +x, +y, +z), and from bit 6 its claim to the cells that the
// surface cuts. That is 0 inside a solid, grows by 4 as the smoke on its side doubles, and is far higher on the eye's
// side.
#define NEAR_OCCLUDER 0x8400u

#define LEVEL_ROW 1024    // a coarse level's texels are laid out in rows of this many
#define STRETCH_STEPS 32  // in a byte of `shortcuts`

#define DEPTH_NONE 0
#define DEPTH_DISTANCE 1
#define DEPTH_BUFFER 2

#define BEHIND_NOTHING 0
#define BEHIND_IMAGE 1
#define BEHIND_TARGET 2

SHARED_BEGIN

#ifndef BRASA_TRACE_DATA_GLSL
#include "brasa/trace_data.glsl"
#endif

// A pixel at (x, y), each from -1 to 1, has its ray start at origin + x * right + y * up when orthographic, and point
// along forward + x * right + y * up when not.
struct Lens {
    vec3 origin;
    uint orthographic;
    vec3 forward;
    uint width;
    vec3 right;
    uint height;
    vec3 up;
    uint frame;
};
SHARED_SIZE(Lens, 64)

struct TileListHeader {
    uvec4 groups;        // one workgroup for each tile
    uvec4 light_groups;  // one for each 8^3 of its light's nodes
    uint count;
    uint spare[3];
};
SHARED_SIZE(TileListHeader, 48)

// The light that a tile gives off.
struct TileSurvey {
    vec3 power;
    float spread;  // its variance about `centre`, in square metres
    vec3 centre;
    uint next;        // in a list of glowing tiles
    float log_total;  // of its unscaled shares in the balls of light
    uint spare[3];
};
SHARED_SIZE(TileSurvey, 48)

// What a tile was last lit for.
struct TileHistory {
    ivec4 owner;   // its place and its medium
    vec3 view;     // toward the eye, in that medium's axes
    uint seen_in;  // the latest lighting in which it held smoke
    float opacities[TILE_CELLS];
    float light;       // of the sky and the fires, at its centre
    uint keeps_light;  // in the latest lighting
    uint spare[2];
};
SHARED_SIZE(TileHistory, 304)

struct TurnArgs {
    uint lighting;  // counts them
    uint turns;     // a tile is lit in one lighting of this many; at 0, in each, and no history is kept
};

struct GatherArgs {
    uint first_slot;
    uint medium;  // of a volume
    uint keeps_empty;
};

struct MarchArgs {
    Lens lens;
    float offset_x, offset_y;
    // Depth along the view, or its inverse in perspective, is depth_base + depth_slope * what the buffer holds.
    float depth_base, depth_slope;
    uint depth;
    uint behind;
    uint pixel_size;  // of the image that is written: over 1 in a coarse level
    uint has_haze;
    uint has_reactive;
    float near_plane;
    uint first_row, end_row;  // of the image that is written
    uint corner_x, corner_y;  // of the viewport, in the host's images
    uint gas_depth;           // how that image holds depth, as `depth` says of the host's
    uint shortcuts;           // bytes: an adaptive march's tolerance, stretch and coarsest stride; or 0
};
SHARED_SIZE(MarchArgs, 128)

struct Fog {
    vec3 colour;
    float density;
    float height, falloff;
    uint spare[2];
};
SHARED_SIZE(Fog, 32)

// Matrices are rows. Those to a picture give x and y, and the w that divides them.
struct Cascade {
    vec4 to_image[4];
    vec4 part;
};

struct ShadowMap {
    Cascade cascades[4];
    uint cascade_count;
    uint lamp;
    float away;  // 1 if depth rises away from the light, and -1 if it falls
    uint spare;
};
SHARED_SIZE(ShadowMap, 336)

// Nodes lie in depth-first order, so a walk needs no stack: it goes on to the next node, or jumps to `after`.
struct TreeNode {
    vec3 low;
    uint after;
    vec3 high;
    uint items;  // of a leaf: the first, and in the low bits how many; otherwise 0
};
SHARED_SIZE(TreeNode, 32)

// A collider that casts shadows, in the world.
struct Occluder {
    Shape shape;
    // Of a mesh.
    float scale;
    uint first_node;
    uint node_count;
    uint first_triangle;
};
SHARED_SIZE(Occluder, 160)

struct Reprojection {
    vec4 to_own[3];       // from the world to a gas's own space
    vec4 to_previous[3];  // from there to the picture of the frame before, in shares of the viewport
    float flows;          // its speed, or 0 while it is paused
    uint spare[3];
};

struct MotionHeader {
    vec4 to_previous[3];  // from the world
    float seconds;
    uint spare[3];
};
SHARED_SIZE(MotionHeader, 64)

struct LightVolumeArgs {
    vec3 low;
    uint spare;
    vec3 high;
    uint spare_too;
    ivec3 size;
};

SHARED_END
#endif
