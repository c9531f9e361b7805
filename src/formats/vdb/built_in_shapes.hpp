// The shapes of the built-in volumes. Each fills the box from -1 to 1, and `age` runs from 0 to 1 over its frames.
#pragma once

#include <glm/glm.hpp>

namespace brasa::formats::shapes {

/// In a liquid, smoke is over 0.5 inside the surface, and flame is foam.
struct Sample {
    float smoke = 0, heat = 0, flame = 0;
};

/// From 0 to 1.
float random_at(const glm::ivec3& cell);

Sample puff(const glm::vec3& p, float age);
Sample cloud(const glm::vec3& p, float age);
Sample mist(const glm::vec3& p, float age);

// These move, as an animator would draw them: a few round forms that swell, drift and shrink.
Sample flame(const glm::vec3& p, float age);
Sample blast(const glm::vec3& p, float age);
Sample hit(const glm::vec3& p, float age);
Sample dust(const glm::vec3& p, float age);
Sample splash(const glm::vec3& p, float age);

}  // namespace brasa::formats::shapes
