#version 450
// The metres of liquid on each pixel's ray, taken as straight.
#include "export/flipbook/capture.glsl"

#include "brasa/trace.glsl"

const int MOST_BODIES = 16;

void main() {
    if (!is_in_picture()) return;
    Ray ray = own_ray();
    float thickness = 0;
    for (int i = 0; LIQUIDS && i < MOST_BODIES; ++i) {
        BrasaLiquid body = brasa_liquid_along(ray.origin, ray.direction, FAR);
        if (body.entry >= FAR) break;
        thickness += body.exit - body.entry;
        ray.origin += (body.exit + 0.1 * BRASA_MEDIUM(body.medium).voxel_size) * ray.direction;
    }
    store_layer(vec4(thickness, 0, 0, thickness > 0));
}
