// The materials, textures and texture coordinates of a glTF file.
#pragma once

#include <map>

#include "formats/model/gltf_file.hpp"
#include "formats/model/model.hpp"

namespace brasa::formats {

class GltfAppearance {
public:
    GltfAppearance(GltfFile& file, Model& model);

    /// Covers the triangles that the model has gained since the last call.
    void add_surface(const tinygltf::Primitive& primitive, const ModelPart& part);

private:
    /// What a material says of the primitives that use it.
    struct Usage {
        int uv_set = 0;
        int emission_uv_set = -1;  ///< without an emission map
        bool double_sided = false;
    };

    void read_material(const tinygltf::Material& source);

    /// `moved` is its KHR_texture_transform, which may name another `uv_set`.
    TextureMap read_map(int index, const tinygltf::Value& moved, int& uv_set);
    int read_image(int index);

    /// Extends `corners` to the model's last one. Where the primitive lacks the attribute, they get `otherwise`.
    template <int Width>
    void read_corners(const tinygltf::Primitive& primitive, const ModelPart& part, const std::string& attribute,
                      std::vector<glm::vec<Width, float>>& corners, float otherwise);

    GltfFile& file_;
    Model& model_;
    std::vector<Usage> usages_;    ///< for each material
    std::map<int, int> textures_;  ///< from the file's images
};

}  // namespace brasa::formats
