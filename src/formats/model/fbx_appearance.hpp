// The materials, textures and texture coordinates of an FBX file.
#pragma once

#include <assimp/scene.h>

#include <map>

#include "formats/model/model.hpp"

namespace brasa::formats {

inline glm::vec3 vector_of(const aiVector3D& vector) {
    return {vector.x, vector.y, vector.z};
}

class FbxAppearance {
public:
    FbxAppearance(const aiScene& scene, Model& model);

    /// Covers the triangles that the model has gained since the last call.
    void add_surface(const aiMesh& mesh, const ModelPart& part, const std::string& name);

private:
    /// Which of a mesh's texture coordinates a material reads.
    struct UvSets {
        unsigned colour = 0, emission = 0;
    };

    void read_material(const aiMaterial& source);
    TextureMap read_map(const aiMaterial& source, aiTextureType type, unsigned& uv_set);

    const aiScene& scene_;
    Model& model_;
    std::vector<UvSets> uv_sets_;          ///< for each material
    std::map<std::string, int> textures_;  ///< by the file's names for them
};

}  // namespace brasa::formats
