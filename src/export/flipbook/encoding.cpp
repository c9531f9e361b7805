#include "export/flipbook/encoding.hpp"

#include <glm/gtc/packing.hpp>
#include <vector>

namespace brasa::flipbook {

glm::vec3 tone_map(const glm::vec3& light) {
    const float peak = largest(light);
    if (peak <= 0) return glm::vec3(0);
    return 1.F - glm::exp(-(glm::max(light, 0.F) + std::max(peak - 1, 0.F) * glm::vec3(0.03F, 0.03F, 0.018F)));
}

float from_half(uint16_t bits) {
    static const std::vector<float> table = [] {
        std::vector<float> all(65536);
        for (size_t i = 0; i < all.size(); ++i) all[i] = glm::unpackHalf1x16(static_cast<uint16_t>(i));
        return all;
    }();
    return table[bits];
}

}  // namespace brasa::flipbook
