// A pixel that shows a liquid: what its surface reflects, and what is seen through it. The ray bends for real, and then
// finds what it ends on in the host's own picture.
#include "render/liquid_light.glsl"

SAMPLED(1) sampler2D background;

// The straight stretches of a ray after the first surface.
const int MOST_LEGS = 5;

// In voxels. Further in, bubbles show only as a cloud.
const float DEEPEST_BUBBLE = 40;

// Beyond the picture, that is the pixel at its edge, or if `mirrors` one as far inside, which leaves no streaks.
ivec2 pixel_showing(vec3 point, bool mirrors) {
    vec2 place = pixel_place(args.lens, point) - vec2(args.offset_x, args.offset_y), size = vec2(last_pixel() + 1);
    return clamp(ivec2(mirrors ? size - abs(size - abs(place)) : place), ivec2(0), last_pixel());
}

// How far behind a point the host's scene is, as the camera sees them; under 0 where it hides the point.
float room_behind(vec3 point) {
    ivec2 pixel = pixel_showing(point, false);
    Ray ray = ray_through(vec2(pixel) + 0.5);
    return distance_at(pixel, ray) - dot(point - ray.origin, ray.direction);
}

// How far a ray goes before it lands on the host's scene; FAR if it does not, within `furthest`.
float find_landing(Ray ray, float furthest, float voxel) {
    const float GROWTH = 0.12, LONGEST = 600;
    furthest = min(furthest, LONGEST * voxel);
    float near = 0, far = 0;
    bool landed = false;
    while (far < furthest && !landed) {
        float stride = max(voxel, GROWTH * far);
        near = far;
        far = min(far + stride, furthest);
        float room = room_behind(ray.origin + far * ray.direction);
        landed = room < 0.5 * voxel && room > -3 * stride - 2 * voxel;
    }
    for (int i = 0; i < (landed ? 5 : 0); ++i) {
        float middle = 0.5 * (near + far);
        bool under = room_behind(ray.origin + middle * ray.direction) < 0;
        near = under ? near : middle;
        far = under ? middle : far;
    }
    return landed ? far : FAR;
}

// What the host drew at a point; at our own pixel, if something nearer than `nearest` hides it.
vec4 drawn_at(vec3 point, ivec2 pixel, float nearest) {
    if (args.behind != BEHIND_IMAGE) return args.behind == BEHIND_TARGET ? imageLoad(target, in_image(pixel)) : vec4(0);
    ivec2 source = pixel_showing(point, true);
    bool hidden = distance_at(source, ray_through(vec2(source) + 0.5)) < nearest;
    return texelFetch(background, in_image(hidden ? pixel : source), 0);
}

// A ray on its way through liquids.
struct Path {
    Ray ray;
    uint medium;
    bool inside, ended;
    vec3 passed;  // the share of light from further on that reaches the eye
};

vec4 from_picture = vec4(0);  // the light that paths have taken from the host's picture, and its share of the pixel

// Adds what is at the end of a path that has `landing` to go. Where the picture is empty, that share stays in `clear`.
void end_path(Path path, float landing, ivec2 pixel, Ray view, float nearest, inout vec3 light, inout vec3 clear) {
    float voxel = BRASA_MEDIUM(path.medium).voxel_size;
    vec4 seen = drawn_at(path.ray.origin + (landing < FAR ? landing : 40 * voxel) * path.ray.direction, pixel, nearest);
    vec4 taken = vec4(path.passed, smallest(path.passed)) * seen;
    if (landing >= FAR) {
        // The picture is a fair guess only for rays that go nearly straight on, or down.
        float skyward = (1 - smoothstep(0.85, 0.98, dot(path.ray.direction, view.direction))) *
                        smoothstep(-0.15, 0, path.ray.direction.y);
        taken *= 1 - skyward;
        seen = mix(seen, vec4(sky_toward(path.ray.direction), 1), skyward);
        light += min(path.passed * lamps_toward(path.ray.origin, path.ray.direction), mix(2, 12, skyward)) *
                 mix(0.1, 1, skyward);
    }
    light += path.passed * seen.rgb;
    from_picture += taken;
    clear += path.passed * (1 - seen.a);
}

// Takes a path through the surface that it has reached, and returns the part that is mirrored there.
Path cross_surface(inout Path path, inout vec3 light) {
    vec3 point = path.ray.origin, way = path.ray.direction, outward = brasa_liquid_normal(path.medium, point);
    vec3 normal = path.inside ? -outward : outward;
    normal = normalize(normal - way * max(dot(normal, way) + 0.02, 0));
    float foam = foam_cover(path.medium, point) * (path.inside ? 0.6 : 1);
    if (foam > 0) light += path.passed * foam * BRASA_MEDIUM(path.medium).albedo * froth_light(point, outward);
    vec4 skin = hot_skin(path.medium, point, outward);
    light += path.passed * skin.rgb;
    path.passed *= 1 - foam;

    vec3 bent = refract(way, normal, path.inside ? WATER_INDEX : 1 / WATER_INDEX);
    Path mirror = path;
    mirror.ray.direction = reflect(way, normal);
    if (bent == vec3(0)) {
        path = mirror;
        mirror.passed = vec3(0);
        return mirror;
    }
    // The little that is mirrored back inside is sent on with the rest.
    float mirrored = path.inside ? 0 : brasa_fresnel(-dot(normal, way));
    mirror.passed *= mirrored * (1 - 0.85 * skin.a);
    path.passed *= (1 - mirrored) * (1 - skin.a);
    path.ray.direction = bent;
    path.inside = !path.inside;
    return mirror;
}

// At the ray's origin, and more for each metre.
vec2 pixel_widths(Ray ray) {
    return pixel_width() * (args.lens.orthographic != 0 ? vec2(1, 0) : vec2(eye_to_near_plane(ray), 1));
}

// Light and opacity, from a liquid that the view's ray meets after `gone`.
vec4 shade_liquid(ivec2 pixel, Ray view, uint medium, float gone, float jitter) {
    Path path = Path(view, medium, false, false, vec3(1)), mirror = path;
    vec3 light = vec3(0), clear = vec3(0);
    // One loop, so that the march is compiled once: up to the surface, on through it, and last off it.
    for (int leg = 0; leg <= MOST_LEGS + 1; ++leg) {
        if (path.ended && leg <= MOST_LEGS) continue;
        if (leg > MOST_LEGS) path = mirror;
        float voxel = BRASA_MEDIUM(path.medium).voxel_size, to_surface = leg == 0 ? gone : FAR, landing = FAR;
        float clearance = leg == 0 ? 0 : 0.3 * voxel;
        if (leg > 0) {
            path.ray.origin += clearance * path.ray.direction;
            if (path.inside) {
                BrasaRay inner = brasa_ray_in(path.medium, path.ray.origin, path.ray.direction);
                to_surface = brasa_cross_surface(path.medium, inner,
                                                 vec2(0, max(brasa_span(path.medium, inner, FAR).y, 0)), true);
            } else if (leg < MOST_LEGS) {
                to_surface = brasa_find_liquid(path.ray.origin, path.ray.direction, FAR, medium);
                if (to_surface < FAR) path.medium = medium;
            }
            landing = find_landing(path.ray, to_surface, voxel);
        }
        float span = min(to_surface, landing);
        // A hot liquid's skin stands for the blurred edge of its cloud.
        float margin = leg == 0 && BRASA_MEDIUM(path.medium).smoke_brightness > 0 ? 3 * voxel : 0;
        vec4 gas = brasa_trace(path.ray.origin, path.ray.direction, max(span - margin, 0), jitter);
        if (leg == 1 && path.inside) {
            vec2 widths = vec2(dot(pixel_widths(view), vec2(1, gone)), 0);
            vec4 bubbles = trace_drops(path.ray, min(span, DEEPEST_BUBBLE * voxel), widths, true);
            gas += (1 - gas.a) * bubbles;
        }
        vec3 absorption = path.inside ? BRASA_MEDIUM(path.medium).absorption : vec3(0);
        // Bubbles and cloud lie mostly near the surface, so they lose only part of the colour that the depth takes.
        light += path.passed * gas.rgb * exp(-absorption * min(0.3 * span, 8 * voxel));
        path.passed *= (1 - gas.a) * exp(-absorption * min(clearance + span, 1e6));

        // The bottom of a liquid's box stands on something, even where the camera cannot see what.
        float height = brasa_to_voxels(path.medium, vec4(path.ray.origin + min(span, 1e6) * path.ray.direction, 1)).y;
        bool grounded = path.inside && args.depth != DEPTH_NONE && height < BRASA_MEDIUM(path.medium).low.y + 0.01;
        if (grounded && room_behind(path.ray.origin + span * path.ray.direction) < voxel) landing = span;
        path.ended = landing < FAR || to_surface >= FAR || leg >= MOST_LEGS || largest(path.passed) < 0.004;
        if (leg == 0) mirror.passed = vec3(0);
        if (path.ended) {
            end_path(path, landing, pixel, view, 0.9 * gone, light, clear);
        } else if (leg == 0 && gone == 0) {
            path.inside = true;
        } else {
            path.ray.origin += span * path.ray.direction;
            Path off = cross_surface(path, light);
            if (leg == 0)
                mirror = off;
            else
                light += off.passed * sky_toward(off.ray.direction);
        }
    }
    // One opacity cannot tint what will be put behind, so the colours that pass best are lit from there instead.
    return vec4(
        light + (clear - smallest(clear)) * 0.5 * froth_light(view.origin + gone * view.direction, vec3(0, 1, 0)),
        1 - smallest(clear));
}
