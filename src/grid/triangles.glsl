// Mesh triangles as place_mesh.comp leaves them: in the world, at the start of the step and at its end.
#ifndef BRASA_GRID_TRIANGLES_GLSL
#define BRASA_GRID_TRIANGLES_GLSL

#include "gpu/prelude.glsl"
#include "grid/grid_data.h"

struct TriangleRun {
    vec3 low;
    uint count;
    vec3 high;
    uint spare;
    float corners[18 * TRIANGLE_RUN];  // by time, corner and axis; then by triangle
};

#ifdef WRITES_TRIANGLES
BUFFER(1) restrict writeonly buffer Triangles {
    TriangleRun runs[];
};
#else
BUFFER(1) restrict readonly buffer Triangles {
    TriangleRun runs[];
};

// Its columns are the corners. `time` is 0 or 1.
mat3 load_triangle(uint run, uint index, int time) {
    mat3 triangle;
    [[unroll]] for (int i = 0; i < 9; ++i) {
        triangle[i / 3][i % 3] = runs[run].corners[(time * 9 + i) * TRIANGLE_RUN + index];
    }
    return triangle;
}
#endif

mat3 blend(mat3 before, mat3 after, float time) {
    return before + (after - before) * time;
}
vec3 low_corner(mat3 triangle) {
    return min(triangle[0], min(triangle[1], triangle[2]));
}
vec3 high_corner(mat3 triangle) {
    return max(triangle[0], max(triangle[1], triangle[2]));
}
vec3 area_normal(mat3 triangle) {
    return cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

// The barycentric weights of the point of the triangle's plane that is nearest to `point`.
vec3 projected_weights(mat3 triangle, vec3 point) {
    vec3 normal = area_normal(triangle);
    vec3 a = triangle[0] - point, b = triangle[1] - point, c = triangle[2] - point;
    vec3 areas = vec3(dot(cross(b, c), normal), dot(cross(c, a), normal), dot(cross(a, b), normal));
    return sum(areas) > 0 ? areas / sum(areas) : vec3(-1);
}

// The same for the nearest point of the triangle itself.
vec3 nearest_weights(mat3 triangle, vec3 point) {
    vec3 weights = projected_weights(triangle, point);
    if (smallest(weights) >= 0) return weights;
    float best = 1e30;
    [[unroll]] for (int from = 0; from < 3; ++from) {
        int to = (from + 1) % 3;
        vec3 edge = triangle[to] - triangle[from];
        float along = clamp(dot(point - triangle[from], edge) / max(dot(edge, edge), 1e-20), 0, 1);
        float away = distance(point, triangle[from] + along * edge);
        if (away < best) {
            best = away;
            weights = mix(vec3(unit(from)), vec3(unit(to)), along);
        }
    }
    return weights;
}

#endif
