#include "formats/model/fbx_appearance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/srgb.hpp"
#include "formats/model/model_readers.hpp"

namespace brasa::formats {
namespace {

/// Also turns a NaN into 0.
float unit(float number) {
    return number > 0 ? std::min(number, 1.F) : 0;
}

template <typename Value>
Value property(const aiMaterial& source, const char* key, unsigned type, unsigned index, Value otherwise) {
    source.Get(key, type, index, otherwise);
    return otherwise;
}

glm::vec3 colour_of(const aiColor3D& colour) {
    return {unit(colour.r), unit(colour.g), unit(colour.b)};
}

/// FBX counts v from the bottom.
glm::vec2 uv_of(const aiMesh& mesh, unsigned set, uint32_t vertex) {
    if (!mesh.HasTextureCoords(set)) return {0, 0};
    const glm::vec2 uv(mesh.mTextureCoords[set][vertex].x, 1 - mesh.mTextureCoords[set][vertex].y);
    return std::isfinite(uv.x + uv.y) ? uv : glm::vec2(0);
}

}  // namespace

FbxAppearance::FbxAppearance(const aiScene& scene, Model& model) : scene_(scene), model_(model) {
    for (unsigned i = 0; i < scene.mNumMaterials; ++i) read_material(*scene.mMaterials[i]);
}

TextureMap FbxAppearance::read_map(const aiMaterial& source, aiTextureType type, unsigned& uv_set) {
    aiString name;
    if (source.GetTexture(type, 0, &name, nullptr, &uv_set) != aiReturn_SUCCESS) return {};
    const auto [known, is_new] = textures_.try_emplace(name.C_Str());
    if (const aiTexture* held = scene_.GetEmbeddedTexture(name.C_Str()); is_new && held != nullptr) {
        known->second = add_texture(model_.appearance, fmt::format("{} in {}", name.C_Str(), model_.path.string()),
                                    {reinterpret_cast<const char*>(held->pcData), held->mWidth});
    } else if (is_new) {
        known->second = add_texture_file(model_.appearance, model_.path, name.C_Str());
    }
    const auto moved = property(source, AI_MATKEY_UVTRANSFORM(type, 0), aiUVTransform());
    const glm::vec2 scale(moved.mScaling.x, moved.mScaling.y), offset(moved.mTranslation.x, moved.mTranslation.y);
    if (!std::isfinite(scale.x + scale.y + offset.x + offset.y)) return {.texture = known->second};
    return {.texture = known->second, .transform = {scale.x, 0, 0, 0, scale.y, 0, offset.x, 1 - scale.y - offset.y, 1}};
}

void FbxAppearance::read_material(const aiMaterial& source) {
    UvSets sets;
    Material material{.colour_map = read_map(source, aiTextureType_DIFFUSE, sets.colour),
                      .emission = colour_of(property(source, AI_MATKEY_COLOR_EMISSIVE, aiColor3D(0))),
                      .roughness = unit(property(source, AI_MATKEY_ROUGHNESS_FACTOR, 1.F))};
    if (material.colour_map.texture < 0) material.colour_map = read_map(source, aiTextureType_BASE_COLOR, sets.colour);
    // A texture replaces the colour, which exporters leave grey.
    if (material.colour_map.texture < 0)
        material.colour = {colour_of(property(source, AI_MATKEY_COLOR_DIFFUSE, aiColor3D(1))), 1};
    material.emission_map = read_map(source, aiTextureType_EMISSIVE, sets.emission);
    if (material.emission_map.texture >= 0) material.emission = glm::vec3(1);

    unsigned alpha_set = 0;
    material.alpha_map = read_map(source, aiTextureType_OPACITY, alpha_set);
    if (material.alpha_map.texture >= 0) {
        material.alpha = Material::Alpha::mask;
        material.alpha_channel = alpha_channel_of(material, model_.appearance);
    } else if (const float opacity = unit(property(source, AI_MATKEY_OPACITY, 1.F)); opacity > 0 && opacity < 1) {
        material.alpha = Material::Alpha::blend;  // some exporters write 0 for a solid
        material.colour.a = opacity;
    }
    model_.appearance.materials.push_back(material);
    uv_sets_.push_back(sets);
}

void FbxAppearance::add_surface(const aiMesh& mesh, const ModelPart& part, const std::string& name) {
    Appearance& appearance = model_.appearance;
    const size_t first = appearance.uvs.size();
    appearance.surfaces.push_back({.name = name,
                                   .node = part.node,
                                   .first_triangle = static_cast<uint32_t>(first / 3),
                                   .triangle_count = static_cast<uint32_t>((model_.indices.size() - first) / 3),
                                   .material = static_cast<int>(mesh.mMaterialIndex)});
    const UvSets sets = uv_sets_.at(mesh.mMaterialIndex);
    const bool glows = std::ranges::any_of(appearance.materials,
                                           [](const Material& material) { return material.emission_map.texture >= 0; });
    if (mesh.HasVertexColors(0) || !appearance.colours.empty())
        appearance.colours.resize(model_.indices.size(), glm::vec4(1));
    for (size_t corner = first; corner < model_.indices.size(); ++corner) {
        const uint32_t vertex = model_.indices[corner] - part.first_vertex;
        const glm::vec3 normal = mesh.HasNormals() ? vector_of(mesh.mNormals[vertex]) : glm::vec3(0);
        appearance.normals.push_back(std::isfinite(normal.x + normal.y + normal.z) ? normal : glm::vec3(0));
        appearance.uvs.push_back(uv_of(mesh, sets.colour, vertex));
        if (glows) appearance.emission_uvs.push_back(uv_of(mesh, sets.emission, vertex));
        for (int c = 0; mesh.HasVertexColors(0) && c < 3; ++c)
            appearance.colours[corner][c] = decode_srgb(unit(mesh.mColors[0][vertex][c]));
    }
}

}  // namespace brasa::formats
