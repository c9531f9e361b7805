// Finds the materials that a texture's colours stand for. Unlike a GIF's quantiser, it takes the shades of one hue
// for one material, and keeps a rare colour that is unlike the rest.
#pragma once

#include <glm/glm.hpp>
#include <span>
#include <vector>

namespace brasa::sprite {

struct WeightedColour {
    glm::vec3 lab{0};
    float weight = 0;
};

/// At least one, and no more than differ clearly.
std::vector<WeightedColour> cluster_colours(std::span<const WeightedColour> colours, int most);

size_t nearest_cluster(std::span<const WeightedColour> clusters, const glm::vec3& lab);

}  // namespace brasa::sprite
