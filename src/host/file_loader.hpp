#pragma once

#include "formats/model/model.hpp"
#include "scene/loader.hpp"

namespace brasa::host {

/// Reads OBJ and glTF models, VDB files and environment maps, and compiles GLSL.
class FileLoader : public scene::Loader {
public:
    explicit FileLoader(formats::ModelContent content = formats::ModelContent::shape) : content_(content) {}

    std::shared_ptr<const scene::Model> load_model(const std::filesystem::path& path) override;
    std::shared_ptr<const scene::Volume> load_volume(const scene::VolumeRequest& request) override;
    std::shared_ptr<const scene::EnvironmentMap> load_environment(const std::filesystem::path& path) override;
    std::vector<uint32_t> load_shader(const std::filesystem::path& path,
                                      std::span<const scene::ShaderParameter> parameters) override;

private:
    formats::ModelContent content_;
};

/// The parsed file behind a model that a FileLoader loaded.
const formats::Model& file_of(const scene::Model& model);

}  // namespace brasa::host
