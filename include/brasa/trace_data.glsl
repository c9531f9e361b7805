// The layout of the buffers that trace.glsl reads. The library compiles it as C++ too. It may change in any release, so
// take these files from the library that you run with.
#ifndef BRASA_TRACE_DATA_GLSL
#define BRASA_TRACE_DATA_GLSL

#define BRASA_SCENE_MEDIA 512
#define BRASA_SCENE_LAMPS 16
#define BRASA_SCENE_SKY_LOBES (14 * BRASA_SCENE_LAMPS)
#define BRASA_SCENE_FIRE_LIGHTS (32 * BRASA_SCENE_MEDIA)

// A table of fire's colour starts at 0 K. The first is the black body's.
#define BRASA_GLOW_ENTRIES 256
#define BRASA_GLOW_KELVIN_STEP 32

// One bit says whether any tile lies in a cube of 8^3 tiles. Cubes share bits.
#define BRASA_CUBE_WORDS 2048

// A tile's entry has its slot from bit 13, its medium from bit 4, and these.
#define BRASA_HOLDS_LIGHT 1u
#define BRASA_HOLDS_SMOKE 2u
#define BRASA_HOLDS_HEAT 4u
#define BRASA_HOLDS_SHAPES 8u                // bright light or thick smoke, whose shape long steps would spoil
#define BRASA_HOLDS_LIQUID BRASA_HOLDS_HEAT  // a liquid has no heat

struct BrasaLamp {
    vec3 position;
    float radius;  // 0 if it is directional
    vec3 direction;
    float cos_outer;
    vec3 light;
    float cos_inner;
};

// A wide part of an environment map.
struct BrasaSkyLobe {
    vec3 light;   // its part of the mean radiance over the sphere
    float focus;  // the mean cosine of its light's angle from `toward`
    vec3 toward;
    uint spare;
};

// A gas, a copy of one, or a volume.
struct BrasaMedium {
    vec4 to_voxels[3];  // the rows of an affine map from the world
    vec4 to_world[3];
    ivec3 low;  // the voxels that hold anything
    float voxel_size;
    ivec3 end;
    float extinction;  // over one voxel's length, like flame_brightness
    vec3 albedo;
    float threshold;  // smoke under it is clear; over 0 in a solid
    float flame_brightness;
    float flame_scale;       // 1 / its edge, or 0
    float smoke_brightness;  // for each unit of optical depth
    float kelvin_per_heat;
    uint glow_table;  // its first entry
    float anisotropy;
    float multiple_scattering;
    float haze;
    uint first_light;
    uint light_count;
    uint first_slot;  // the slots among which its tiles are
    uint end_slot;
    float firelight;
    float edge_fade;
    uint dyed;         // its colour varies; `smoke_brightness` then leaves out the share that smoke absorbs
    float saturation;  // of that colour
    vec3 absorption;   // in a metre of a liquid
    float cloud;       // a liquid's own smoke; under 0 in anything else
    uint tiles_of;     // the medium whose tiles it shows: itself, unless it is a copy
    uint is_hidden;    // it has no tiles, and keeps the fire lights that it had
    uint spare[2];
};

struct BrasaSettings {
    vec3 ambient_light;
    float ambient_temperature;
    vec3 eye;
    float ray_step;
    vec3 field_texel;  // 1 / each atlas's size
    uint medium_count;
    vec3 light_texel;
    uint lamp_count;
    vec3 shadow_texel;
    uint light_side;  // intervals along a tile of the light atlas
    uint atlas_bits;  // an atlas is 2^this tiles wide and high
    uint table_bits;
    uint cubic;
    uint shadows;
    vec3 even_light;  // the part of `ambient_light` that is in no lobe
    uint sky_lobe_count;
    float near_radii;  // beyond this many of its radii, a medium hides no sky from a tile, and lights it evenly
    uint is_exact;
    uint spare[2];
};

struct BrasaScene {
    uint fire_light_count;
    uint spare[3];
    // Each light's position and radius, then its intensity. OpenGL lists every member of an array of structs, and for
    // so many Mesa takes 15 s to link a shader.
    vec4 fire_lights[2 * BRASA_SCENE_FIRE_LIGHTS];
    BrasaSettings settings;
    BrasaLamp lamps[BRASA_SCENE_LAMPS];
    BrasaSkyLobe sky_lobes[BRASA_SCENE_SKY_LOBES];
    BrasaMedium media[BRASA_SCENE_MEDIA];
};

#endif
