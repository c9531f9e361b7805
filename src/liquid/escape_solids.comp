#version 450
// A solid that has moved over a particle takes it along, to the side that it was on.
#include "liquid/walking.glsl"

#include "grid/touches.glsl"

layout(local_size_x = PARTICLE_GROUP) in;

BUFFER(5) restrict readonly buffer Colliders {
    Shape colliders[];
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= counts.sorted) return;
    vec3 place = sorted[index].place, origin = regions[grid.region].origin;
    if (!settle_at(place) || !home.near_solids) return;
    ivec3 voxel = voxel_holding(place);
    uint sweep = solid_word(home, voxel - home.first, SWEPT);
    vec3 behind = vec3(sweep_offset(sweep));
    if (cell_of(voxel) == 0) {
        for (uint i = 0; i < args.collider_count; ++i) {
            Shape shape = colliders[i];
            vec3 local = to_local(shape, origin + place * voxel_size());
            float away = shape_distance(shape, local, 0) / voxel_size();
            if (shape.kind == SHAPE_MESH || !meets(shape.region, grid.region) || away > 0.9) continue;
            vec3 normal = shape_normal(shape, local, 0.05 * voxel_size());
            // The nearest way out of a thin solid may lead through it. The voxel's centre knows the side that it was
            // on.
            vec3 centre = origin + (vec3(voxel) + 0.5) * voxel_size(), was = to_old_local(shape, centre);
            vec3 old_normal = shape_normal(shape, was, 0.05 * voxel_size());
            if (shape_distance(shape, was, 0) > 0 && dot(normal, old_normal) < 0) {
                vec3 now = to_local(shape, centre);
                normal = old_normal;
                away = (shape_distance(shape, now, 0) + dot(local - now, normal)) / voxel_size();
            }
            place += (0.9 - away) * rotate(shape.rotation, normal);
        }
    } else if (sweep != 0 && largest(abs(behind)) < 100) {
        place -= behind * step(0.7 * largest(abs(behind)), abs(behind));
    } else {
        return;
    }
    place = clamp(place, vec3(box_start()) + GAP, vec3(box_end()) - GAP);
    if (settle_at(place)) sorted[index].place = place;
}
