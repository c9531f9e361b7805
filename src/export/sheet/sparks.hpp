// Keeps as many of a system's particles as a sprite has room for.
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

    /// Only those within `view` are kept, so that strays do not shrink the rest of the sprite.
    /// If it dissolves, ever fewer show, and none in the last frame.
    [[nodiscard]] sprite::Spray spray(const scene::Bounds& view, bool dissolves) const;

private:
    struct Kept {
        sprite::Spark spark;
        float lot;  ///< from 0 to 1, and the same in every frame
    };

    brasa_particles_def def_;
    int pixels_;
    std::vector<std::vector<Kept>> frames_;
    std::vector<bool> is_stored_;
};

/// A liquid's spray. Its drops are far smaller than a pixel, so the largest are drawn as one.
class DropRecording {
public:
    void store(size_t index, const voxels::VoxelFrame& liquid, std::optional<double> clip_below);

    /// Drops that were pieces of the liquid, the largest first. They go before its spray.
    void add_large(size_t index, std::span<const glm::vec3> drops);

    /// Of those in `view`, in a pale shade of the liquid's linear `colour`.
    [[nodiscard]] sprite::Spray spray(glm::vec3 colour, const scene::Bounds& view, int pixels, bool dissolves) const;

private:
    std::vector<std::vector<glm::vec3>> frames_;  ///< the largest first
};

}  // namespace brasa::sheet
