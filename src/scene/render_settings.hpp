#pragma once

#include <array>
#include <cstdint>

#include "brasa/brasa.h"

namespace brasa::scene {

/// A scene's [render] table. Colours are linear.
struct RenderSettings {
    brasa_renderer_def renderer = brasa_default_renderer_def();
    int32_t width = 0;
    int32_t height = 0;
    std::array<float, 3> background{};
    int32_t transparent = 0;  ///< set by `background = "transparent"`
    int32_t floor = 0;
    std::array<float, 3> floor_colour{};
    float exposure = 0;   ///< stops
    float bloom = 0;      ///< the share of light that spreads
    int32_t samples = 0;  ///< pictures averaged in each frame, with rays jittered
    int32_t half_resolution = 0;
    float motion_blur = 0;  ///< the share of a frame for which the shutter is open
    float floor_roughness = 1;
    float floor_metallic = 0;
    float floor_grain = 0;
    float floor_tiles = 0;  ///< metres
    float sky = 0;
    int32_t backdrop = 0;  ///< whether an environment light's picture replaces the background
    int32_t surface_shadows = 1;
    int32_t reflections = 0;  ///< bounces
};

}  // namespace brasa::scene
