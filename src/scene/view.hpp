#pragma once

#include "scene/evaluate.hpp"
#include "scene/prop.hpp"

namespace brasa::scene {

/// What a picture of one moment needs, beside the gas.
struct View {
    brasa_camera_def camera{};
    RenderSettings settings;
    std::vector<brasa_light_def> lights;                      ///< those that are enabled
    std::vector<std::shared_ptr<const EnvironmentMap>> maps;  ///< for each of those; mostly null
    std::vector<Prop> props;

    /// The first light that has a picture.
    [[nodiscard]] Surroundings surroundings() const;
};

View view_at(const Scene& scene, double time);

}  // namespace brasa::scene
