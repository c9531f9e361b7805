#version 450
// Bears particles evenly through a primitive.
#include "particles/births.glsl"

vec3 random_in_shape(Shape shape) {
    if (shape.kind == SHAPE_SPHERE) return shape.radius * random_in_ball();
    if (shape.kind == SHAPE_BOX || shape.kind == SHAPE_PLANE) return (2 * random_in_cube() - 1) * shape.half_size;
    vec2 across = shape.radius * sqrt(random()) * random_on_circle();
    if (shape.kind == SHAPE_CONE) return pow(max(random(), 1e-9), 1.0 / 3) * vec3(across.x, shape.height, across.y);
    // A capsule's two ends have the volume of this much of its middle.
    float along = random() * (shape.height + 4 * shape.radius / 3);
    if (along < shape.height) return vec3(across.x, along - 0.5 * shape.height, across.y);
    vec3 in_end = shape.radius * random_in_ball();
    return in_end + vec3(0, 0.5 * shape.height * sign(in_end.y), 0);
}

void main() {
    if (!begin_birth()) return;
    Shape shape = system.shape;
    vec3 local = random_in_shape(shape), outward = rotate(shape_rotation(), local);
    // Of a shape that is half sunk in the floor, the lower half is folded up.
    float floor_height = system.box_low.y - shape_position().y;
    if ((system.walls & 4u) != 0 && shape.high.y > system.box_low.y && outward.y < floor_height)
        outward.y = 2 * floor_height - outward.y;
    vec3 moved =
        shape.position - shape.old_position + rotate(shape.rotation, local) - rotate(shape.old_rotation, local);
    store_newborn(newborn(shape_position() + outward, outward, shape.travel > 0 ? moved / system.dt : vec3(0)));
}
