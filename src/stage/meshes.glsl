// Rays and points against a mesh's tree of triangles, in the mesh's own space.
#include "render/rays.glsl"

BUFFER(SLOT_MESH_TREES) restrict readonly buffer MeshTrees {
    TreeNode mesh_nodes[];
};
BUFFER(SLOT_MESH_TRIANGLES) restrict readonly buffer MeshTriangles {
    MeshTriangle triangles[];
};

mat3 corners_of(uint triangle) {
    return mat3(triangles[triangle].corners[0].position, triangles[triangle].corners[1].position,
                triangles[triangle].corners[2].position);
}

vec3 corner_normal(uint triangle, int corner) {
    return (vec3(uvec3(triangles[triangle].corners[corner].normal) >> uvec3(0, 10, 20) & 1023u) - 511) / 511;
}

// Shortens `nearest` to the first triangle on the ray, or with `any_will_do` to some triangle.
void hit_mesh(uint first_node, uint node_count, uint first_triangle, Ray ray, bool any_will_do, inout float nearest,
              inout uint triangle) {
    vec3 inverse_direction = safe_inverse(ray.direction);
    for (uint at = 0; at < node_count;) {
        TreeNode node = mesh_nodes[first_node + at];
        bool enters = crosses_box(ray.origin, inverse_direction, node.low, node.high, nearest);
        at = enters ? at + 1 : node.after;
        uint first = first_triangle + first_item(node), end = first + (enters ? item_count(node) : 0);
        for (uint i = first; i < end; ++i) {
            vec3 met = meet_plane(ray, corners_of(i));
            if (pierces(met, TRIANGLE_OVERLAP, nearest)) {
                nearest = met.z;
                triangle = i;
                if (any_will_do) at = node_count;
            }
        }
    }
}

// From the point that is `limit` along a ray, and at most that. It is 0 if the ray has gone in and not come out.
float clearance_in_mesh(uint first_node, uint node_count, uint first_triangle, Ray ray, float limit) {
    vec3 point = ray.origin + limit * ray.direction, inverse_direction = safe_inverse(ray.direction);
    // Boxes that could bring it only a little nearer are passed over, or a fine mesh would cost thousands of them.
    float nearest = limit, slack = 0.03 * limit;
    bool inside = false;
    for (uint at = 0; at < node_count;) {
        TreeNode node = mesh_nodes[first_node + at];
        bool enters = distance_to_box(point, node.low, node.high) < nearest - slack ||
                      crosses_box(ray.origin, inverse_direction, node.low, node.high, limit);
        at = enters ? at + 1 : node.after;
        uint first = first_triangle + first_item(node), end = first + (enters ? item_count(node) : 0);
        for (uint i = first; i < end; ++i) {
            mat3 corners = corners_of(i);
            nearest = min(nearest, distance_to_triangle(point, corners));
            inside = inside != pierces(meet_plane(ray, corners), 0, limit);
        }
    }
    return inside ? 0 : nearest;
}
