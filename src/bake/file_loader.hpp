#pragma once

#include "scene/loader.hpp"

namespace brasa::bake {

/// Reads OBJ and glTF models and VDB files, and compiles GLSL.
class FileLoader final : public scene::Loader {
public:
    std::shared_ptr<const scene::Model> load_model(const std::filesystem::path& path) override;
    std::shared_ptr<const scene::Volume> load_volume(const scene::VolumeRequest& request) override;
    std::vector<uint32_t> load_shader(const std::filesystem::path& path,
                                      std::span<const scene::ShaderParameter> parameters) override;
};

}  // namespace brasa::bake
