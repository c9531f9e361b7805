#include "render/black_body.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::render {
namespace {

double lobe(double nanometres, double centre, double width_below, double width_above) {
    const double t = (nanometres - centre) / (nanometres < centre ? width_below : width_above);
    return std::exp(-0.5 * t * t);
}

// The multi-lobe fit of Wyman, Sloan and Shirley 2013.
glm::dvec3 colour_matching(double nm) {
    return {
        1.056 * lobe(nm, 599.8, 37.9, 31.0) + 0.362 * lobe(nm, 442.0, 16.0, 26.7) - 0.065 * lobe(nm, 501.1, 20.4, 26.2),
        0.821 * lobe(nm, 568.8, 46.9, 40.5) + 0.286 * lobe(nm, 530.9, 16.3, 31.1),
        1.217 * lobe(nm, 437.0, 11.8, 36.0) + 0.681 * lobe(nm, 459.0, 26.0, 13.8)};
}

// Below this a body gives no visible light, and its hue does not matter.
constexpr double coolest_glow = 650;

}  // namespace

glm::dvec2 black_body_xy(double kelvin) {
    constexpr double second_radiation_constant = 1.438777e7;  // nm K
    glm::dvec3 xyz{};
    for (int nm = 380; nm <= 780; nm += 5) {
        xyz += colour_matching(nm) / (std::pow(nm, 5) * std::expm1(second_radiation_constant / (nm * kelvin)));
    }
    return glm::dvec2(xyz) / (xyz.x + xyz.y + xyz.z);
}

glm::vec3 black_body_glow(double kelvin) {
    if (kelvin <= coolest_glow) return glm::vec3(0);
    const glm::dvec2 xy = black_body_xy(std::max(kelvin, 1000.0));
    const glm::dmat3 xyz_to_srgb{{3.2406, -0.9689, 0.0557}, {-1.5372, 1.8758, -0.2040}, {-0.4986, 0.0415, 1.0570}};
    const glm::dvec3 colour = glm::max(xyz_to_srgb * glm::dvec3(xy, 1 - xy.x - xy.y), 0.0);
    const double radiated = std::pow(kelvin / 1500, 4);
    const double brightness = glm::smoothstep(coolest_glow, 1200.0, kelvin) * radiated / (1 + radiated / 40);
    return {colour * (brightness / std::max({colour.r, colour.g, colour.b}))};
}

}  // namespace brasa::render
