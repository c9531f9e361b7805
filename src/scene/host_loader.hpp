// A game's own assets, through the callbacks of brasa_scene.h.
#pragma once

#include "brasa/brasa_scene.h"
#include "scene/loader.hpp"

namespace brasa::scene {

/// What it loads keeps the callbacks, and may outlive it.
class HostLoader final : public Loader {
public:
    explicit HostLoader(const brasa_scene_def& host) : host_(host) {}

    std::shared_ptr<const Model> load_model(const std::filesystem::path& path) override;
    std::shared_ptr<const Volume> load_volume(const VolumeRequest& request) override;
    std::shared_ptr<const EnvironmentMap> load_environment(const std::filesystem::path& path) override;
    std::vector<uint32_t> load_shader(const std::filesystem::path& path,
                                      std::span<const ShaderParameter> parameters) override;

private:
    brasa_scene_def host_;
};

}  // namespace brasa::scene
