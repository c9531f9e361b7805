#pragma once

#include "scene/loader.hpp"

namespace brasa::bake {

/// Reads OBJ and glTF models, and compiles GLSL.
class FileLoader final : public scene::Loader {
public:
    std::shared_ptr<const scene::Model> load_model(const std::filesystem::path& path) override;
    std::vector<uint32_t> load_shader(const std::filesystem::path& path,
                                      std::span<const scene::ShaderParameter> parameters) override;
};

}  // namespace brasa::bake
