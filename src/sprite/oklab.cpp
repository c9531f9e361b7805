#include "sprite/oklab.hpp"

#include <cmath>

#include "base/srgb.hpp"

namespace brasa::sprite {
namespace {

// Written row by row, so they multiply from the right.
constexpr glm::mat3 linear_to_cones{0.4122214708F, 0.5363325363F, 0.0514459929F,  //
                                    0.2119034982F, 0.6806995451F, 0.1073969566F,  //
                                    0.0883024619F, 0.2817188376F, 0.6299787005F};
constexpr glm::mat3 cones_to_lab{0.2104542553F, 0.7936177850F,  -0.0040720468F,  //
                                 1.9779984951F, -2.4285922050F, 0.4505937099F,   //
                                 0.0259040371F, 0.7827717662F,  -0.8086757660F};

glm::vec3 lab_to_linear(const glm::vec3& lab) {
    static const glm::mat3 lab_to_cones = glm::inverse(cones_to_lab);
    static const glm::mat3 cones_to_linear = glm::inverse(linear_to_cones);
    const glm::vec3 cones = lab * lab_to_cones;
    return (cones * cones * cones) * cones_to_linear;
}

float decode(uint8_t level) {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> linear{};
        for (size_t i = 0; i < linear.size(); ++i) linear[i] = decode_srgb(static_cast<float>(i) / 255);
        return linear;
    }();
    return table[level];
}

uint8_t encode(float linear) {
    return static_cast<uint8_t>(std::lround(255 * encode_srgb(glm::clamp(linear, 0.F, 1.F))));
}

}  // namespace

glm::vec3 to_oklab(Rgb colour) {
    const glm::vec3 cones = glm::vec3(decode(colour[0]), decode(colour[1]), decode(colour[2])) * linear_to_cones;
    return glm::vec3(std::cbrt(cones.x), std::cbrt(cones.y), std::cbrt(cones.z)) * cones_to_lab;
}

Rgb from_oklab(glm::vec3 lab) {
    lab.x = glm::clamp(lab.x, 0.F, 1.F);
    for (int attempt = 0; attempt < 100; ++attempt) {
        const glm::vec3 linear = lab_to_linear(lab);
        if (glm::all(glm::lessThan(glm::abs(linear - 0.5F), glm::vec3(0.502F)))) break;
        lab *= glm::vec3(1, 0.96F, 0.96F);
    }
    return from_linear(lab_to_linear(lab));
}

Rgb from_linear(const glm::vec3& linear) {
    return {encode(linear.r), encode(linear.g), encode(linear.b)};
}

}  // namespace brasa::sprite
