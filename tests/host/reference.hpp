// A burning gas, and what sampling it should give, worked out on the host from its read-back voxels.
#pragma once

#include "gas/rig.hpp"

namespace brasa::test {

/// Blends the eight voxels whose centres surround a point.
template <typename Read>
auto blend_voxels(const Fields& fields, double spacing, vec3 point, const Read& read) {
    const glm::dvec3 place = (glm::dvec3(point) - fields.snapshot.origin) / spacing - 0.5;
    const vec3 share(glm::fract(place));
    decltype(read(point)) total(0);
    for (int corner = 0; corner < 8; ++corner) {
        const vec3 step(corner & 1, corner >> 1 & 1, corner >> 2);
        const vec3 weights = glm::mix(1.0F - share, share, step);
        const vec3 centre(fields.snapshot.origin + (glm::floor(place) + glm::dvec3(step) + 0.5) * spacing);
        total += weights.x * weights.y * weights.z * read(centre);
    }
    return total;
}

/// These two hold further than a voxel from the edge of what is simulated.
inline vec4 expected_scalars(const Fields& fields, vec3 point) {
    return blend_voxels(fields, static_cast<double>(fields.snapshot.voxel_size) / fields.snapshot.detail, point,
                        [&](vec3 centre) { return fields.scalars_at(centre); });
}

inline vec3 expected_velocity(const Fields& fields, vec3 point) {
    vec3 velocity(0);
    for (int axis = 0; axis < 3; ++axis) {
        vec3 shifted = point;
        shifted[axis] += fields.snapshot.voxel_size / 2;
        velocity[axis] = blend_voxels(fields, fields.snapshot.voxel_size, shifted,
                                      [&](vec3 centre) { return fields.velocity_at(centre)[axis]; });
    }
    return velocity;
}

/// Where eight bricks of the fire below meet.
inline const vec3 fire_centre(0, 0.8F, 0);

/// A box of 32 voxels a side, moved off its first place, with a few steps of fire around `fire_centre`.
inline brasa_gas add_burning_box(Rig& rig, brasa_storage storage) {
    brasa_gas_def def = box_gas({32, 32, 32}, 0.05F);
    def.storage = storage;
    def.detail = 2;
    def.faintest = 0;
    put(def.wind, {0.5, 0, -0.25});
    brasa_emitter_def source = burner(fire_centre, 0.3F);
    source.smoke = 1;
    source.outward_speed = 1;
    source.target = rig.add(def);
    rig.add(source);
    rig.step(2);
    def.position[0] += 0.1F;
    check(brasa_set_gas(rig.context(), source.target, &def));
    rig.step();
    return source.target;
}

/// Devices may blend texels with weights of 8 bits.
constexpr float filter_error = 0.01F;

}  // namespace brasa::test
