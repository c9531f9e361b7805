#pragma once

#include <array>

#include "brasa/brasa.h"
#include "scene/loader.hpp"

namespace brasa::scene {

/// A collider or a model that is drawn, as it stands now.
struct Prop {
    brasa_collider_def collider{};  ///< its shape and place
    std::array<float, 3> colour{};
    float roughness = 1;
    float metallic = 0;
    float grain = 0;
    float embers = 0;
    uint32_t seed = 0;                   ///< of its grain
    std::shared_ptr<const Model> model;  ///< of a mesh
    Pose pose;
};

}  // namespace brasa::scene
