// The picture of an environment light.
#pragma once

#include <memory>
#include <vector>

#include "brasa/brasa_draw.h"

namespace brasa::scene {

/// Laid out as in a brasa_environment_map.
struct Panorama {
    uint32_t width = 0;
    uint32_t height = 0;
    std::vector<float> rgb;

    [[nodiscard]] brasa_environment_map as_map() const {
        return {.struct_size = sizeof(brasa_environment_map), .width = width, .height = height, .texels = rgb.data()};
    }
};

struct EnvironmentMap {
    /// Copies the texels, made smaller where they are more than are needed. Throws if the map is faulty.
    explicit EnvironmentMap(const brasa_environment_map& map);

    Panorama for_light;  ///< small, so that the library sums it up quickly
    Panorama for_show;   ///< as a backdrop, and in mirrors
};

/// An environment light that has a picture, at one moment.
struct Surroundings {
    std::shared_ptr<const EnvironmentMap> map;  ///< null if there is no such light
    brasa_light_def light{};
};

}  // namespace brasa::scene
