// The materials, textures and texture coordinates of a glTF file.
#pragma once

#include <map>

#include "formats/gltf_file.hpp"
#include "formats/model.hpp"

namespace brasa::formats {

class GltfAppearance {
public:
    GltfAppearance(GltfFile& file, Model& model);

    /// Covers the triangles that the model has gained since the last call.
    void add_surface(const tinygltf::Primitive& primitive, const ModelPart& part);

private:
    /// Which coordinates a material's texture uses, and how KHR_texture_transform moves them.
    struct Mapping {
        int set = 0;
        glm::mat3 transform{1};
    };

    void read_material(const tinygltf::Material& source);
    void read_texture(int index, Material& material);
    int read_image(int index);
    std::vector<float> read_attribute(int accessor, size_t width, const ModelPart& part);

    GltfFile& file_;
    Model& model_;
    std::vector<Mapping> mappings_;  ///< for each material
    std::map<int, int> textures_;    ///< from the file's images
};

}  // namespace brasa::formats
