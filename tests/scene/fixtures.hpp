// Scenes from text, with a model whose poses are known on paper.
#pragma once

#include <gmock/gmock.h>

#include "scene/evaluate.hpp"

namespace brasa::test {

/// "rig.glb" is one triangle with a corner at the origin. Its clip "walk" lasts 2 s and moves it along X at one unit
/// a second. Its bone "hand.r" is one unit above that corner, a quarter turn about Z, and scaled by 100.
/// Any volume is 2 x 4 x 1 m around (10, 2, 0), with five frames. Frame N has one tile of smoke (N + 1) / 5, and its
/// densities were ten times that. Its look has extinction 3 and brightness 8. Only "bad.vdb" cannot be read.
/// Any environment map is white.
class PaperLoader final : public scene::Loader {
public:
    std::shared_ptr<const scene::Model> load_model(const std::filesystem::path& path) override;
    std::shared_ptr<const scene::Volume> load_volume(const scene::VolumeRequest& request) override;
    std::shared_ptr<const scene::EnvironmentMap> load_environment(const std::filesystem::path& path) override;
    std::vector<uint32_t> load_shader(const std::filesystem::path& path,
                                      std::span<const scene::ShaderParameter> parameters) override;

    std::vector<std::filesystem::path> paths;
    std::vector<scene::ShaderParameter> shader_parameters;
    std::vector<scene::VolumeRequest> requests;
    std::shared_ptr<std::vector<int>> frames_read = std::make_shared<std::vector<int>>();
};

/// Reads "s.toml" in the folder "scenes". `format = 1` is put before the body, whose lines so count from 2.
scene::Scene read(std::string_view body, const std::vector<std::string>& overrides = {});

/// What that throws.
std::string refusal(std::string_view body, const std::vector<std::string>& overrides = {});

size_t index_of(const scene::Scene& scene, std::string_view name);

template <typename Fields>
Fields state_of(const scene::Scene& scene, std::string_view name, double time = 0) {
    return std::get<Fields>(scene::evaluate(scene, time).at(index_of(scene, name)).record);
}

/// Every value of every node, to compare two scenes by.
std::vector<double> all_values(const scene::Scene& scene, double time = 0);

inline auto is_near(float x, float y, float z, float tolerance = 1e-5F) {
    using testing::FloatNear;
    return testing::ElementsAre(FloatNear(x, tolerance), FloatNear(y, tolerance), FloatNear(z, tolerance));
}

}  // namespace brasa::test
