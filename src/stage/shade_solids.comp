#version 450
// Lights the floor and the props.
#include "stage/setting.glsl"

#include "render/traced.glsl"

SAMPLED(0) sampler2D depth;
layout(binding = SLOT_IMAGE, rgba16f) uniform restrict writeonly image2D surfaces;

// From the distances to the props at a few heights above a surface.
float openness(vec3 point, vec3 normal) {
    float open = 1;
    for (uint i = 0; i < setting.prop_count; ++i) {
        float size = 0.1 * distance(props[i].shape.low, props[i].shape.high), shut = 0;
        for (float height = 0.25 * size; height < 1.5 * size; height *= 2) {
            shut += clamp(1 - prop_distance(i, point + height * normal) / height, 0, 1);
        }
        open *= 1 - 0.3 * shut;
    }
    return open;
}

bool in_shadow(Ray ray, float reach) {
    for (uint i = 0; i < setting.prop_count; ++i) {
        if (hit_prop(i, Ray(ray.origin + 8 * prop_tolerance(i) * ray.direction, ray.direction)) < min(reach, FAR)) return true;
    }
    return false;
}

vec3 incoming_light(vec3 point, vec3 normal, float lift) {
    float jitter = pixel_jitter(gl_GlobalInvocationID.xy, uint(1 / args.weight));
    vec3 light = (brasa_ambient_light() * (0.7 + 0.3 * normal.y) + brasa_firelight(point, normal, jitter)) * openness(point, normal);
    for (uint i = 0; i < brasa_lamp_count(); ++i) {
        BrasaIncoming lamp = brasa_lamp_at(i, point);
        float facing = dot(normal, lamp.toward);
        if (facing <= 0 || in_shadow(Ray(point + lift * normal, lamp.toward), lamp.reach)) continue;
        light += lamp.light * facing * brasa_transmittance(point, lamp.toward, lamp.reach, jitter);
    }
    return light;
}

vec4 shade(Ray ray, float gone) {
    vec3 point = ray.origin + gone * ray.direction;
    for (uint i = 0; i < setting.prop_count; ++i) {
        float tolerance = prop_tolerance(i);
        if (prop_distance(i, point) > 2 * tolerance) continue;
        vec3 normal = rotate(props[i].shape.rotation, shape_normal(props[i].shape, to_local(props[i].shape, point), 3 * tolerance));
        // A plane has no thickness, so its own slope cancels.
        if (props[i].shape.kind == SHAPE_PLANE) normal = rotate(props[i].shape.rotation, vec3(0, 1, 0));
        normal = faceforward(normal, ray.direction, normal);
        return vec4(props[i].colour.rgb * incoming_light(point, normal, 4 * tolerance), 1);
    }
    float fade = 1 - smoothstep(0, setting.floor_radius, distance(point.xz, setting.floor_centre.xz));
    return fade > 0 ? fade * fade * vec4(setting.floor_colour * incoming_light(point, vec3(0, 1, 0), 0), 1) : vec4(0);
}

void main() {
    ivec2 pixel;
    if (!find_pixel(pixel)) return;
    float gone = texelFetch(depth, pixel, 0).x;
    imageStore(surfaces, pixel, nearest_half(gone < FAR ? shade(sample_ray(pixel), gone) : vec4(0)));
}
