// Particles for the sprite renderer, which draws voxels. Each spark becomes a streak that is one pixel wide.
#pragma once

#include "brasa/brasa_particles.h"
#include "scene/scene.hpp"
#include "sprite/drawing.hpp"

namespace brasa::sheet {

class SparkRecording {
public:
    /// For the system in that node, on a sprite that is `pixels` across; 0 if that is unknown.
    SparkRecording(const scene::Scene& scene, size_t node, int frames, int pixels);

    /// A loop's first `fade` frames are stored twice, and the second time mixes them.
    void store(size_t index, std::span<const brasa_particle> particles, int fade);

    /// Only what lies within `view` shows, so that strays do not shrink the rest of the sprite.
    [[nodiscard]] sprite::Volume volume(const scene::Bounds& view) const;

private:
    struct Spark {
        glm::vec3 head, tail;
        float radius;
        float heat;  ///< in thousands of kelvin above ambient; 0 if it does not glow
        float lot;   ///< from 0 to 1, and the same in every frame
    };

    [[nodiscard]] voxels::VoxelFrame draw(size_t index, const scene::Bounds& bounds, double voxel_size) const;

    brasa_particles_def def_;
    float ambient_;
    int pixels_;
    std::vector<std::vector<Spark>> frames_;
    std::vector<bool> is_stored_;
};

}  // namespace brasa::sheet
