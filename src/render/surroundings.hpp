// What the host's own scene does to the gas: its fog and its shadow map, checked and put as kernels read them.
#pragma once

#include "render/view.hpp"

namespace brasa::render {

struct HostShadow {
    brasa_light light;
    brasa_resource image;
    uint32_t layout;
    ShadowMap map;  ///< without its lamp
};

Fog describe_fog(const brasa_fog& fog);
HostShadow describe_shadow(const brasa_shadow_map& map, const glm::dmat4& to_host);

/// Keeps the shadow on its objects, when those move by that much.
void move_shadow(HostShadow& shadow, const glm::dvec3& by);

}  // namespace brasa::render
