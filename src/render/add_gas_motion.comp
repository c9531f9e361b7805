#version 450
// Follows the flow of one grid's gases back to the frame before. Where several meet, the thickest decides.
#include "render/motion.glsl"

#define BRASA_SAMPLE_BINDING SLOT_BUFFER
#define BRASA_SAMPLE_SCALARS_BINDING (SLOT_SAMPLED + 1)
#define BRASA_SAMPLE_VELOCITY_BINDING (SLOT_SAMPLED + 2)
#include "brasa/sample.glsl"

void main() {
    ivec2 pixel;
    vec3 point;
    if (!find_texel(pixel) || !find_point(pixel, point)) return;
    float strongest = imageLoad(target, in_image(pixel)).z;
    for (uint gas = 0; gas < brasa_gas_count(); ++gas) {
        vec3 own = TRANSFORM(reprojections[gas].to_own, point);
        BrasaMapSite site = brasa_map_site(gas, own);
        if (site.tile < 0) continue;
        // The mean depth may lie in clear air between two wisps, which flows with them.
        float strength = 1e-3 + dot(abs(brasa_map_scalars_at(site)), vec4(1));
        if (strength <= strongest) continue;
        strongest = strength;
        own -= reprojections[gas].flows * header.seconds * brasa_map_velocity_at(site);
        store_motion(pixel, TRANSFORM(reprojections[gas].to_previous, own), strength);
    }
}
