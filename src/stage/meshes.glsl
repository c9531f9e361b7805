// Rays and points against a mesh's tree of triangles, in the mesh's own space.

BUFFER(SLOT_MESH_TREES) restrict readonly buffer MeshTrees {
    TreeNode mesh_nodes[];
};
BUFFER(SLOT_MESH_TRIANGLES) restrict readonly buffer MeshTriangles {
    MeshTriangle triangles[];
};

uint first_item(TreeNode node) {
    return node.items >> LEAF_COUNT_BITS;
}
uint item_count(TreeNode node) {
    return node.items & ((1u << LEAF_COUNT_BITS) - 1);
}

bool crosses_box(vec3 origin, vec3 inverse_direction, vec3 low, vec3 high, float furthest) {
    vec2 span = box_span(origin, inverse_direction, low, high);
    return max(span.x, 0) <= min(1.000001 * span.y, furthest);
}

float distance_to_box(vec3 point, vec3 low, vec3 high) {
    return distance(point, clamp(point, low, high));
}

mat3 corners_of(uint triangle) {
    return mat3(triangles[triangle].corners[0].position, triangles[triangle].corners[1].position,
                triangles[triangle].corners[2].position);
}

vec3 corner_normal(uint triangle, int corner) {
    return (vec3(uvec3(triangles[triangle].corners[corner].normal) >> uvec3(0, 10, 20) & 1023u) - 511) / 511;
}

// Where a ray meets a triangle's plane: the weights of the second and third corners, and the distance.
vec3 meet_plane(Ray ray, mat3 corners) {
    vec3 first = corners[1] - corners[0], second = corners[2] - corners[0], offset = ray.origin - corners[0];
    vec3 normal = cross(first, second), swept = cross(offset, ray.direction);
    float approach = -dot(ray.direction, normal);
    return approach == 0 ? vec3(-1) : vec3(dot(second, swept), -dot(first, swept), dot(offset, normal)) / approach;
}

bool pierces(vec3 met, float overlap, float furthest) {
    return min(min(met.x, met.y), 1 - met.x - met.y) > -overlap && met.z > 0 && met.z < furthest;
}

// Shortens `nearest` to the first triangle on the ray, or with `any_will_do` to some triangle.
void hit_mesh(uint first_node, uint node_count, uint first_triangle, Ray ray, bool any_will_do, inout float nearest,
              inout uint triangle) {
    const float OVERLAP = 1e-4;  // closes the cracks that rounding leaves between neighbours
    vec3 inverse_direction = safe_inverse(ray.direction);
    for (uint at = 0; at < node_count;) {
        TreeNode node = mesh_nodes[first_node + at];
        bool enters = crosses_box(ray.origin, inverse_direction, node.low, node.high, nearest);
        at = enters ? at + 1 : node.after;
        uint first = first_triangle + first_item(node), end = first + (enters ? item_count(node) : 0);
        for (uint i = first; i < end; ++i) {
            vec3 met = meet_plane(ray, corners_of(i));
            if (pierces(met, OVERLAP, nearest)) {
                nearest = met.z;
                triangle = i;
                if (any_will_do) at = node_count;
            }
        }
    }
}

float distance_to_triangle(vec3 point, mat3 corners) {
    vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    float to_edge = FAR;
    bool over_face = true;
    [[unroll]] for (int i = 0; i < 3; ++i) {
        vec3 edge = corners[(i + 1) % 3] - corners[i], offset = point - corners[i];
        over_face = over_face && dot(cross(edge, offset), normal) > 0;
        to_edge = min(to_edge, distance(offset, edge * clamp(dot(offset, edge) / max(dot(edge, edge), 1e-30), 0, 1)));
    }
    return over_face ? abs(dot(point - corners[0], normalize(normal))) : to_edge;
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
