#include "render/black_body.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::render {
namespace {

// Below this a body gives no visible light.
constexpr double coolest_glow = 650;

}  // namespace

// Krystek's 1985 rational fit to the Planckian locus in CIE 1960 (u, v), which holds from 1000 to 15000 K.
glm::dvec2 black_body_xy(double kelvin) {
    const double t = std::clamp(kelvin, 1000.0, 15000.0);
    const double u =
        (0.860117757 + t * (1.54118254e-4 + t * 1.28641212e-7)) / (1 + t * (8.42420235e-4 + t * 7.08145163e-7));
    const double v =
        (0.317398726 + t * (4.22806245e-5 + t * 4.20481691e-8)) / (1 + t * (-2.89741816e-5 + t * 1.61456053e-7));
    return glm::dvec2(3 * u, 2 * v) / (2 * u - 8 * v + 4);
}

double glow_brightness(double kelvin) {
    const double radiated = std::pow(kelvin / 1500, 4);
    return glm::smoothstep(coolest_glow, 1200.0, kelvin) * radiated / (1 + radiated / 40);
}

glm::vec3 black_body_glow(double kelvin) {
    const glm::dvec2 xy = black_body_xy(kelvin);
    const glm::dmat3 xyz_to_srgb{{3.2406, -0.9689, 0.0557}, {-1.5372, 1.8758, -0.2040}, {-0.4986, 0.0415, 1.0570}};
    const glm::dvec3 colour = glm::max(xyz_to_srgb * glm::dvec3(xy, 1 - xy.x - xy.y), 0.0);
    return {colour * (glow_brightness(kelvin) / std::max({colour.r, colour.g, colour.b}))};
}

}  // namespace brasa::render
