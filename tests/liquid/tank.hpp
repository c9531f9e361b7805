// A liquid on the test device, and ways to measure it.
#pragma once

#include <functional>

#include "brasa/brasa.hpp"
#include "gas/rig.hpp"

namespace brasa::test {

using glm::ivec3;

/// A closed box with its low corner at the origin.
brasa_liquid_def closed_box(ivec3 voxels, float voxel_size);

/// With a floor at height 0.
brasa_liquid_def no_box(float voxel_size);

/// Fills the space between two corners, once.
brasa_emitter_def block_between(vec3 low, vec3 high);

/// The surface that is drawn and baked, at one moment.
class Surface {
public:
    explicit Surface(voxels::VoxelFrame taken) : snapshot(std::move(taken)) {}

    /// Over 0.5 inside; blended from the voxels around the point.
    [[nodiscard]] float at(vec3 point) const;

    /// Of what is inside the surface, within the space that `where` picks.
    [[nodiscard]] double volume(const std::function<bool(vec3)>& where = {}) const;

    /// Of the level set that a bake writes.
    [[nodiscard]] double level_set_volume() const;

    /// How far from `from` the last liquid along that way is.
    [[nodiscard]] float reach(vec3 from, vec3 way) const;

    /// On the faces of the voxels inside.
    [[nodiscard]] float top_speed() const;

    voxels::VoxelFrame snapshot;
};

class Tank {
public:
    explicit Tank(const brasa_liquid_def& def, vec3 gravity = {0, -9.81F, 0}, Rig host = Rig());

    [[nodiscard]] brasa_context* context() const { return rig.context(); }
    [[nodiscard]] brasa_liquid liquid() const { return liquid_; }

    void set(const brasa_liquid_def& def) const;
    void set_gravity(vec3 gravity) const;
    brasa_emitter add(const brasa_emitter_def& def) const;
    brasa_collider add(const brasa_collider_def& def) const;

    /// Steps of 1/60 s.
    void step(int count = 1) const;
    [[nodiscard]] Surface read() const;
    [[nodiscard]] brasa_liquid_status status() const;

    /// Of all its particles, spray too.
    [[nodiscard]] double volume() const;
    [[nodiscard]] brasa_reading probe(vec3 position, vec3 size = vec3(0)) const;

    mutable Rig rig;

private:
    brasa_liquid liquid_{};
};

}  // namespace brasa::test
