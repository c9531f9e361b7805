#version 450
// Adds how far one gas moves in a frame, in pixels right and up, where march_surface.comp chose to look.
#include "export/flipbook/capture.glsl"
#include "gpu/quaternion.glsl"

#define BRASA_SAMPLE_BINDING SLOT_GAS_MAP
#define BRASA_SAMPLE_SCALARS_BINDING (SLOT_SAMPLED + 0)
#define BRASA_SAMPLE_VELOCITY_BINDING (SLOT_SAMPLED + 1)
#include "brasa/sample.glsl"

void main() {
    if (!is_in_picture()) return;
    vec4 total = args.lens.frame == 0 ? vec4(0) : load_layer();
    float gone = numbers[pixel_index()];
    Ray ray = own_ray();
    vec3 point = ray.origin + gone * ray.direction;
    vec3 own = unrotate(args.box_turn, point - args.box_move);
    if (gone >= 0 && brasa_is_simulated(args.gas, own)) {
        // Among gases that overlap, one that is clear there has no say.
        BrasaGasSample gas = brasa_gas_at(args.gas, own);
        float weight = clamp(20 * (gas.smoke + gas.flame), 0, 1);
        vec3 moved = point + (rotate(args.box_turn, brasa_velocity_at(args.gas, own)) - args.drift) * args.seconds;
        vec2 pixels = pixel_place(args.lens, moved) - pixel_place(args.lens, point);
        total += weight * vec4(clamp(pixels, -1e3, 1e3) * vec2(1, -1), 0, 1);
    }
    store_layer(total);
}
