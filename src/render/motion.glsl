// For the kernels that write motion vectors, which is their `target`. Its z is how much gas gave a pixel its vector.
#include "render/pixels.glsl"

BUFFER(1) restrict readonly buffer Motion {
    MotionHeader header;
    Reprojection reprojections[];  // by region
};
SAMPLED(3) sampler2D gas_depth;

// False where no gas is seen.
bool find_point(ivec2 pixel, out vec3 point) {
    Ray ray = ray_through(vec2(pixel) + 0.5);
    float held = texelFetch(gas_depth, in_image(pixel), 0).x;
    point = ray.origin + distance_of(held, args.gas_depth, ray) * ray.direction;
    return abs(held - depth_without_gas(pixel, ray)) > 1e-7 * held;
}

// A macro, since SPIRV-Cross writes wrong HLSL for loading a whole array from a buffer.
#define TRANSFORM(rows, point) (vec4(point, 1) * mat3x4(rows[0], rows[1], rows[2]))

void store_motion(ivec2 pixel, vec3 previous, float strength) {
    vec2 now = (vec2(pixel) + 0.5) / vec2(args.lens.width, args.lens.height);
    imageStore(target, in_image(pixel), nearest_half(vec4(previous.xy / max(previous.z, 1e-9) - now, strength, 1)));
}
