// The simulation's own fields for a host's shaders, in any stage, whether a gas is dense or in bricks. Record
// brasa_cmd_share_fields() first, and bind what it gives: a storage buffer, then two combined image samplers.
//
//     #define BRASA_SAMPLE_SET 1      // 0 if not defined
//     #define BRASA_SAMPLE_BINDING 4  // the first of three; 0 if not defined
//     #include <brasa/sample.glsl>
//
// BRASA_SAMPLE_SCALARS_BINDING and BRASA_SAMPLE_VELOCITY_BINDING put the two samplers elsewhere. It needs GLSL 4.50,
// and no feature, push constant or specialization constant. On OpenGL, put this file's text in place of the #include.
//
// `gas` is its `gas_index`. One that these resources do not hold is clear, still air. Positions are
// in metres, in Brasa's world or the gas's own space.
#ifndef BRASA_SAMPLE_GLSL
#define BRASA_SAMPLE_GLSL

struct BrasaGasSample {
    float temperature;  // kelvin
    float fuel;
    float smoke;
    float flame;  // the fuel that is burning
};

// Blended from the nearest voxels. Where nothing is simulated, the air is clear and at the ambient temperature.
BrasaGasSample brasa_gas_at(uint gas, vec3 position);

// In m/s. Where nothing is simulated, it is the gas's wind.
vec3 brasa_velocity_at(uint gas, vec3 position);

// Whether the place is in the gas's box and, in brick storage, has a brick.
bool brasa_is_simulated(uint gas, vec3 position);

// A box around all that is simulated, for a ray to march through. False if nothing is.
bool brasa_gas_bounds(uint gas, out vec3 low, out vec3 high);

// The side of a voxel of temperature, fuel, smoke and flame; 0 if there is no such gas.
float brasa_gas_voxel_size(uint gas);

// Every gas of these resources has an index under this.
uint brasa_gas_count();

// ---- What follows is the contract with the library. It is kept in every release; do not use it directly. ----

#ifndef BRASA_SAMPLE_SET
#define BRASA_SAMPLE_SET 0
#endif
#ifndef BRASA_SAMPLE_BINDING
#define BRASA_SAMPLE_BINDING 0
#endif
#ifndef BRASA_SAMPLE_SCALARS_BINDING
#define BRASA_SAMPLE_SCALARS_BINDING (BRASA_SAMPLE_BINDING + 1)
#endif
#ifndef BRASA_SAMPLE_VELOCITY_BINDING
#define BRASA_SAMPLE_VELOCITY_BINDING (BRASA_SAMPLE_BINDING + 2)
#endif
#ifndef BRASA_MAP_ACCESS
#define BRASA_MAP_ACCESS readonly
#endif
#ifdef VULKAN
#define BRASA_SAMPLE_AT(slot) set = BRASA_SAMPLE_SET, binding = slot
#else
#define BRASA_SAMPLE_AT(slot) binding = slot
#endif

// Voxels are those of the velocity lattice.
struct BrasaMappedGas {
    vec3 origin;
    float voxel_size;  // 0 if there is no such gas
    ivec3 box_min;
    uint walls;
    ivec4 box_end;
    vec4 wind;
    ivec4 low, end;  // around its bricks
};

layout(std430, BRASA_SAMPLE_AT(BRASA_SAMPLE_BINDING)) restrict BRASA_MAP_ACCESS buffer BrasaMap {
    ivec3 atlas;  // tiles; powers of two along x and y
    int detail;
    uint in_bricks;
    uint table_mask;
    uint gas_count;
    float ambient_temperature;
    BrasaMappedGas gases[256];
    // Open addressing. Each is a brick's first voxel, and tile | gas << 16; or -1 there if the entry is free.
    ivec4 table[];
}
brasa_map;

layout(BRASA_SAMPLE_AT(BRASA_SAMPLE_SCALARS_BINDING)) uniform sampler3D brasa_map_scalars;
layout(BRASA_SAMPLE_AT(BRASA_SAMPLE_VELOCITY_BINDING)) uniform sampler3D brasa_map_velocity;

// A place in one brick of a gas, or in its dense box, whose first voxel and tile are 0.
struct BrasaMapSite {
    uint gas;
    ivec3 first;
    int tile;    // -1 if nothing is simulated here
    vec3 point;  // in voxels from `first`
};

bool brasa_map_holds(uint gas) {
    return gas < brasa_map.gas_count && brasa_map.gases[gas & 255u].voxel_size > 0;
}

uint brasa_map_hash(uint gas, ivec3 first) {
    uvec3 brick = uvec3(first >> 4);
    uint x = brick.x * 0x8da6b343u + brick.y * 0xd8163841u + brick.z * 0xcb1ab31fu + gas;
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

int brasa_map_tile(uint gas, ivec3 first) {
    uint probe = brasa_map_hash(gas, first);
    ivec4 entry = brasa_map.table[probe & brasa_map.table_mask];
    while (entry.w >= 0 && (entry.xyz != first || entry.w >> 16 != int(gas))) {
        entry = brasa_map.table[++probe & brasa_map.table_mask];
    }
    return entry.w < 0 ? -1 : entry.w & 0xffff;
}

BrasaMapSite brasa_map_site(uint gas, vec3 position) {
    BrasaMapSite site = BrasaMapSite(gas, ivec3(0), -1, vec3(0));
    if (!brasa_map_holds(gas)) return site;
    vec3 voxel = (position - brasa_map.gases[gas].origin) / brasa_map.gases[gas].voxel_size;
    bool in_box = all(greaterThanEqual(voxel, vec3(brasa_map.gases[gas].box_min))) &&
                  all(lessThan(voxel, vec3(brasa_map.gases[gas].box_end.xyz)));
    if (!in_box) return site;
    site.tile = 0;
    if (brasa_map.in_bricks != 0u) {
        site.first = ivec3(floor(voxel)) & ~15;
        site.tile = brasa_map_tile(gas, site.first);
    }
    site.point = voxel - vec3(site.first);
    return site;
}

// Of a field with `scale` texels along a voxel.
ivec3 brasa_map_first_texel(int tile, int scale) {
    int rows = tile >> findLSB(brasa_map.atlas.x);
    ivec3 place =
        ivec3(tile & (brasa_map.atlas.x - 1), rows & (brasa_map.atlas.y - 1), rows >> findLSB(brasa_map.atlas.y));
    return brasa_map.in_bricks != 0u ? place * (16 * scale + 2) + 2 : ivec3(0);
}

// `point` may lie half a voxel beyond the brick, in its border.
vec4 brasa_map_fetch(sampler3D field, int scale, BrasaMapSite site, vec3 point) {
    vec3 low = vec3(brasa_map.gases[site.gas].box_min - site.first) * scale + 0.5;
    vec3 high = vec3(brasa_map.gases[site.gas].box_end.xyz - site.first) * scale - 0.5;
    vec3 texel = vec3(brasa_map_first_texel(site.tile, scale)) + clamp(point * scale, low, high);
    return textureLod(field, texel / vec3(textureSize(field, 0)), 0);
}

// Thousands of kelvin above ambient, fuel, smoke and flame.
vec4 brasa_map_scalars_at(BrasaMapSite site) {
    if (site.tile < 0) return vec4(0);
    return brasa_map_fetch(brasa_map_scalars, brasa_map.detail, site, site.point);
}

// A voxel holds the flow through its three low faces. A wall on the box's high side has no voxel, and no flow.
vec3 brasa_map_velocity_at(BrasaMapSite site) {
    vec3 flow = vec3(brasa_map_fetch(brasa_map_velocity, 1, site, site.point + vec3(0.5, 0, 0)).x,
                     brasa_map_fetch(brasa_map_velocity, 1, site, site.point + vec3(0, 0.5, 0)).y,
                     brasa_map_fetch(brasa_map_velocity, 1, site, site.point + vec3(0, 0, 0.5)).z);
    vec3 to_end = vec3(brasa_map.gases[site.gas].box_end.xyz - site.first) - site.point;
    bvec3 walled = notEqual(uvec3(brasa_map.gases[site.gas].walls) & uvec3(2, 8, 32), uvec3(0));
    return mix(flow, flow * min(to_end, 1.0), walled);
}

BrasaGasSample brasa_gas_at(uint gas, vec3 position) {
    vec4 scalars = brasa_map_scalars_at(brasa_map_site(gas, position));
    return BrasaGasSample(brasa_map.ambient_temperature + 1000 * scalars.x, scalars.y, scalars.z, scalars.w);
}

vec3 brasa_velocity_at(uint gas, vec3 position) {
    BrasaMapSite site = brasa_map_site(gas, position);
    if (site.tile >= 0) return brasa_map_velocity_at(site);
    return brasa_map_holds(gas) ? brasa_map.gases[gas].wind.xyz : vec3(0);
}

bool brasa_is_simulated(uint gas, vec3 position) {
    return brasa_map_site(gas, position).tile >= 0;
}

bool brasa_gas_bounds(uint gas, out vec3 low, out vec3 high) {
    low = high = vec3(0);
    if (!brasa_map_holds(gas)) return false;
    BrasaMappedGas mapped = brasa_map.gases[gas];
    ivec3 first = max(mapped.low.xyz, mapped.box_min), end = min(mapped.end.xyz, mapped.box_end.xyz);
    if (any(greaterThanEqual(first, end))) return false;
    low = mapped.origin + vec3(first) * mapped.voxel_size;
    high = mapped.origin + vec3(end) * mapped.voxel_size;
    return true;
}

float brasa_gas_voxel_size(uint gas) {
    return brasa_map_holds(gas) ? brasa_map.gases[gas].voxel_size / brasa_map.detail : 0.0;
}

uint brasa_gas_count() {
    return brasa_map.gas_count;
}

#endif
