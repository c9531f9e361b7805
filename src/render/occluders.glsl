// Rays and points against the colliders that cast shadows. Results are carried round the loops, and never returned from
// inside one: see find_brick().
const float FAR = 1e20;

#include "render/rays.glsl"

BUFFER(3) restrict readonly buffer Occluders {
    Occluder occluders[];
};
// The occluders' own tree is first, and then each mesh's.
BUFFER(4) restrict readonly buffer Trees {
    TreeNode tree_nodes[];
};
BUFFER(5) restrict readonly buffer Triangles {
    float triangle_corners[];
};

mat3 corners_of(uint triangle) {
    mat3 corners;
    [[unroll]] for (uint i = 0; i < 9; ++i)
        corners[i / 3][i % 3] = triangle_corners[9 * triangle + i];
    return corners;
}

// The ray is in the mesh's own space.
bool mesh_blocks(uint occluder, Ray ray, float reach) {
    vec3 inverse_direction = safe_inverse(ray.direction);
    uint first_node = occluders[occluder].first_node, end = occluders[occluder].node_count;
    bool blocked = false;
    for (uint at = 0; at < end && !blocked;) {
        TreeNode node = tree_nodes[first_node + at];
        bool enters = crosses_box(ray.origin, inverse_direction, node.low, node.high, reach);
        at = enters ? at + 1 : node.after;
        uint first = occluders[occluder].first_triangle + first_item(node);
        for (uint i = 0; i < (enters ? item_count(node) : 0); ++i)
            blocked = blocked || pierces(meet_plane(ray, corners_of(first + i)), TRIANGLE_OVERLAP, reach);
    }
    return blocked;
}

// A ray that starts inside a primitive is blocked too. `lamp` is where it is going, or NO_LAMP.
bool is_blocked(Ray ray, float reach, BrasaLamp lamp) {
    vec3 inverse_direction = safe_inverse(ray.direction);
    bool blocked = false;
    for (uint at = 0, end = reach > 0 ? tree_nodes[0].after : 0; at < end && !blocked;) {
        TreeNode node = tree_nodes[at];
        bool enters = crosses_box(ray.origin, inverse_direction, node.low, node.high, reach);
        at = enters ? at + 1 : node.after;
        if (!enters || node.items == 0) continue;
        Shape shape = occluders[first_item(node)].shape;
        Ray local = local_ray(shape, ray);
        if (shape.kind == SHAPE_MESH) {
            float scale = occluders[first_item(node)].scale;
            blocked = mesh_blocks(first_item(node), Ray(local.origin / scale, local.direction / scale), reach);
        } else {
            vec2 span = primitive_span(shape, local);
            blocked = max(span.x, 0) <= min(span.y, reach);
            if (blocked) blocked = !holds_lamp(shape, lamp);
        }
    }
    return blocked;
}

// Whether some occluder's box is in a beam that starts with that radius, and widens by `spread` in each metre.
bool may_meet_beam(Ray ray, float reach, float radius, float spread) {
    vec3 inverse_direction = safe_inverse(ray.direction);
    bool meets = false;
    for (uint at = 0, end = tree_nodes[0].after; at < end && !meets;) {
        TreeNode node = tree_nodes[at];
        float furthest = min(length(max(abs(node.low - ray.origin), abs(node.high - ray.origin))), reach);
        float margin = radius + spread * furthest;
        bool enters = crosses_box(ray.origin, inverse_direction, node.low - margin, node.high + margin, reach);
        at = enters ? at + 1 : node.after;
        meets = enters && node.items != 0;
    }
    return meets;
}

bool is_near_mesh(uint occluder, vec3 point, float radius) {
    uint first_node = occluders[occluder].first_node, end = occluders[occluder].node_count;
    bool near = false;
    for (uint at = 0; at < end && !near;) {
        TreeNode node = tree_nodes[first_node + at];
        bool enters = distance_to_box(point, node.low, node.high) < radius;
        at = enters ? at + 1 : node.after;
        uint first = occluders[occluder].first_triangle + first_item(node);
        for (uint i = 0; i < (enters ? item_count(node) : 0); ++i)
            near = near || distance_to_triangle(point, corners_of(first + i)) < radius;
    }
    return near;
}

bool is_near_occluder(vec3 point, float radius) {
    bool near = false;
    for (uint at = 0, end = tree_nodes[0].after; at < end && !near;) {
        TreeNode node = tree_nodes[at];
        bool enters = distance_to_box(point, node.low, node.high) < radius;
        at = enters ? at + 1 : node.after;
        if (!enters || node.items == 0) continue;
        Shape shape = occluders[first_item(node)].shape;
        float scale = occluders[first_item(node)].scale;
        vec3 local = to_local(shape, point);
        near = shape.kind == SHAPE_MESH ? is_near_mesh(first_item(node), local / scale, radius / scale)
                                        : shape_distance(shape, local, 0) < radius;
    }
    return near;
}
