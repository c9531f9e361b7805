// What a ray meets among the props, and what they shut out.
#include "stage/meshes.glsl"
#include "stage/primitives.glsl"

#include "stage/chips.glsl"

BUFFER(SLOT_PROPS) restrict readonly buffer Props {
    StageProp props[];
};
BUFFER(SLOT_PROP_TREE) restrict readonly buffer PropTree {
    TreeNode prop_nodes[];
};

const uint FLOOR = NOBODY;

struct Hit {
    float gone;  // FAR if there is none
    uint prop;
    uint triangle;
};

uint prop_node_count() {
    return PROPS && setting.prop_count > 0 ? 2 * setting.prop_count - 1 : 0;
}

// Distances along it stay in metres.
Ray mesh_ray(uint prop, Ray local) {
    return Ray(local.origin / props[prop].scale, local.direction / props[prop].scale);
}

// Walks on to the next leaf that a cone crosses, and returns its prop, or NOBODY at the end.
uint next_prop(inout uint at, Ray ray, float reach, float width) {
    vec3 inverse_direction = safe_inverse(ray.direction);
    uint found = NOBODY;
    for (uint end = prop_node_count(); at < end && found == NOBODY;) {
        TreeNode node = prop_nodes[at];
        float margin = width * min(length(max(abs(node.low - ray.origin), abs(node.high - ray.origin))), reach);
        bool enters = crosses_box(ray.origin, inverse_direction, node.low - margin, node.high + margin, reach);
        at = enters ? at + 1 : node.after;
        if (enters && node.items != 0) found = first_item(node);
    }
    return found;
}

void hit_props(Ray ray, inout Hit hit) {
    for (uint at = 0; PROPS;) {
        uint prop = next_prop(at, ray, hit.gone, 0);
        if (prop == NOBODY) break;
        Shape shape = props[prop].shape;
        Ray local = local_ray(shape, ray);
        float nearest = min(hit.gone, shape.kind == SHAPE_MESH ? FAR
                                                               : hit_chipped(shape, props[prop].finish, local,
                                                                             primitive_span(shape, local)));
        if (MESHES) {
            hit_mesh(props[prop].first_node, props[prop].node_count, props[prop].first_triangle, mesh_ray(prop, local),
                     false, nearest, hit.triangle);
        }
        if (nearest < hit.gone) hit = Hit(nearest, prop, hit.triangle);
    }
}

// The share of a source that the props leave in sight. Round ones are worked out; for the rest, one ray goes to a
// `random` part of the source. `own` is the prop that the ray leaves.
float unshadowed(Ray ray, float reach, float width, uint own, vec2 random, BrasaLamp lamp) {
    if (!PROPS) return 1;
    vec2 aside = width * sqrt(random.x) * heading(random.y);
    vec3 strayed = frame_about(ray.direction) * normalize(vec3(aside, 1));
    float visible = 1;
    for (uint at = setting.surface_shadows != 0 && reach > 0 ? 0 : NOBODY; visible > 0.002;) {
        uint prop = next_prop(at, ray, reach, width);
        if (prop == NOBODY) break;
        Shape shape = props[prop].shape;
        if (holds_lamp(shape, lamp)) continue;
        Ray local = local_ray(shape, ray);
        if (is_round(shape.kind)) {
            if (PATTERNS) shape = shrunk_by_chips(shape, props[prop].finish.grain);
            visible *= prop == own ? 1 : 1 - round_shadow(shape, local, reach, width);
            continue;
        }
        local.direction = unrotate(shape.rotation, strayed);
        float nearest = shape.kind == SHAPE_MESH
                            ? reach
                            : hit_chipped(shape, props[prop].finish, local, angular_span(shape, local));
        uint triangle = 0;
        if (MESHES) {
            hit_mesh(props[prop].first_node, props[prop].node_count, props[prop].first_triangle, mesh_ray(prop, local),
                     true, nearest, triangle);
        }
        if (nearest < reach) visible = 0;
    }
    return visible;
}

// The share of ambient light that gets to a surface, from the distances to the props at three heights above it.
float openness(vec3 point, vec3 normal, uint own) {
    float open = 1;
    for (uint at = 0, end = setting.surface_shadows != 0 ? prop_node_count() : 0; PROPS && at < end;) {
        TreeNode node = prop_nodes[at];
        bool near = distance_to_box(point, node.low, node.high) < 0.2 * distance(node.low, node.high);
        at = near ? at + 1 : node.after;
        if (!near || node.items == 0) continue;
        uint prop = first_item(node);
        Shape shape = props[prop].shape;
        if (prop == own && shape.kind != SHAPE_MESH) continue;
        Ray local = local_ray(shape, Ray(point, normal));
        float shut = 0, height = props[prop].reach;
        for (int i = 0; i < 3; ++i, height /= 2) {
            float away = shape_distance(shape, local.origin + height * local.direction, 0), scale = props[prop].scale;
            if (MESHES && shape.kind == SHAPE_MESH) {
                away = scale * clearance_in_mesh(props[prop].first_node, props[prop].node_count,
                                                 props[prop].first_triangle, Ray(local.origin / scale, local.direction),
                                                 height / scale);
            }
            shut += clamp(1 - away / height, 0, 1);
        }
        open *= 1 - 0.3 * shut;
    }
    return open;
}
