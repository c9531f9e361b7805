// Parallel rays through a grid, as many at once as the processor's vectors hold.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <limits>
#include <vector>

namespace brasa::sprite {

/// What rays sample. Its outer layer of voxels is empty, and samples lie at whole numbers.
struct Field {
    /// Small, so that one load fetches two neighbours: loads are what a vector of rays waits for.
    struct Voxel {
        uint16_t matter = 0;
        uint16_t heat = 0;
    };

    glm::ivec3 size{0};
    std::vector<Voxel> voxels;
    bool burns = false;
    float matter_unit = 0;  ///< what a stored 1 adds to a ray in a metre
};

constexpr float heat_unit = 2.F / UINT16_MAX;

/// How fast a ray's view is blocked: by all matter when it seeks the surface, and by cold matter when it seeks heat.
constexpr float surface_opacity = 12;
constexpr float smoke_opacity = 3;
constexpr float cold_below = 0.3F;

/// Ray i has its samples at (x[i], y[i], z[i]) + n * step, for whole n from `first_step`.
struct Rays {
    std::vector<float> x, y, z;
    glm::vec3 step{0, 0, 1};
    float step_metres = 1;
    float first_step = std::numeric_limits<float>::lowest();
    float threshold = 1;
    bool seek_heat = true;

    void add(const glm::vec3& start) {
        x.push_back(start.x);
        y.push_back(start.y);
        z.push_back(start.z);
    }
};

/// One value for each ray. Places are counted in steps.
struct RayResults {
    std::vector<float> amount;    ///< of matter
    std::vector<float> crossing;  ///< where that reached the threshold, if it did
    std::vector<float> surface;   ///< the mean place of the matter that is seen
    std::vector<float> peak;      ///< the greatest heat that shows through the smoke
    std::vector<float> glow;      ///< the square of that heat, summed over the metres
};

RayResults march(const Field& field, const Rays& rays);

/// The name of the instructions that march() uses on this processor.
const char* vector_instructions();

}  // namespace brasa::sprite
