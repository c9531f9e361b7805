#include "formats/model/gltf_appearance.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "formats/model/model_readers.hpp"

namespace brasa::formats {
namespace {

TextureMap::Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return TextureMap::Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? TextureMap::Wrap::mirror : TextureMap::Wrap::repeat;
}

float unit(double number) {
    return static_cast<float>(std::clamp(number, 0.0, 1.0));
}

float number_of(const tinygltf::Value& value, float otherwise) {
    return value.IsNumber() ? static_cast<float>(std::clamp(value.GetNumberAsDouble(), -1e6, 1e6)) : otherwise;
}

float item_of(const tinygltf::Value& list, int index, float otherwise) {
    return static_cast<size_t>(index) < list.ArrayLen() ? number_of(list.Get(index), otherwise) : otherwise;
}

glm::mat3 texture_transform(const tinygltf::Value& extension) {
    const float angle = number_of(member(extension, "rotation"), 0);
    const tinygltf::Value& scale = member(extension, "scale");
    const tinygltf::Value& offset = member(extension, "offset");
    return {glm::vec3(std::cos(angle), -std::sin(angle), 0) * item_of(scale, 0, 1),
            glm::vec3(std::sin(angle), std::cos(angle), 0) * item_of(scale, 1, 1),
            {item_of(offset, 0, 0), item_of(offset, 1, 0), 1}};
}

void read_alpha(const tinygltf::Material& source, Material& material) {
    if (source.alphaMode == "MASK" || source.alphaMode == "BLEND") {
        material.alpha = source.alphaMode == "MASK" ? Material::Alpha::mask : Material::Alpha::blend;
        material.alpha_cutoff = static_cast<float>(std::clamp(source.alphaCutoff, 0.0, 2.0));
        material.alpha_map = material.colour_map;
        return;
    }
    // Glass that is clear all over is drawn as a faint blend.
    const tinygltf::Value& glass = member(source.extensions, "KHR_materials_transmission");
    const float clear = glass.Has("transmissionTexture") ? 0 : unit(number_of(member(glass, "transmissionFactor"), 0));
    material.colour.a = 1 - 0.75F * clear;
    if (clear > 0) material.alpha = Material::Alpha::blend;
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (size_t i = 0; i < uri.size(); ++i) {
        uint8_t code = 0;
        const char* digits = uri.data() + i + 1;
        const bool escaped =
            uri[i] == '%' && i + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += escaped ? static_cast<char>(code) : uri[i];
        if (escaped) i += 2;
    }
    return text;
}

}  // namespace

GltfAppearance::GltfAppearance(GltfFile& file, Model& model) : file_(file), model_(model) {
    for (const tinygltf::Material& material : file.document().materials) read_material(material);
    if (std::ranges::count(file.document().extensionsUsed, "KHR_animation_pointer") > 0) {
        model.appearance.warnings.push_back(
            fmt::format("{}: what KHR_animation_pointer animates stays still", model.path.string()));
    }
}

void GltfAppearance::read_material(const tinygltf::Material& source) {
    constexpr const char* transform = "KHR_texture_transform";
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    Material material{.roughness = unit(pbr.roughnessFactor)};
    Usage usage{.double_sided = source.doubleSided};
    if (source.extensions.contains("KHR_materials_pbrSpecularGlossiness")) {
        const tinygltf::Value& old = member(source.extensions, "KHR_materials_pbrSpecularGlossiness");
        for (int i = 0; i < 4; ++i) material.colour[i] = unit(item_of(member(old, "diffuseFactor"), i, 1));
        material.roughness = 1 - unit(number_of(member(old, "glossinessFactor"), 1));
        const tinygltf::Value& diffuse = member(old, "diffuseTexture");
        usage.uv_set = std::max(index_in(member(diffuse, "texCoord")), 0);
        material.colour_map = read_map(index_in(member(diffuse, "index")),
                                       member(member(diffuse, "extensions"), transform), usage.uv_set);
    } else {
        for (size_t i = 0; i < std::min<size_t>(4, pbr.baseColorFactor.size()); ++i) {
            material.colour[static_cast<int>(i)] = unit(pbr.baseColorFactor[i]);
        }
        const tinygltf::TextureInfo& base = pbr.baseColorTexture;
        usage.uv_set = base.texCoord;
        material.colour_map = read_map(base.index, member(base.extensions, transform), usage.uv_set);
    }
    read_alpha(source, material);

    const float strength =
        number_of(member(member(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength"), 1);
    for (size_t i = 0; i < std::min<size_t>(3, source.emissiveFactor.size()); ++i) {
        material.emission[static_cast<int>(i)] = unit(source.emissiveFactor[i]) * std::max(strength, 0.F);
    }
    if (const tinygltf::TextureInfo& glow = source.emissiveTexture;
        glow.index >= 0 && material.emission != glm::vec3(0)) {
        usage.emission_uv_set = std::max(glow.texCoord, 0);
        material.emission_map = read_map(glow.index, member(glow.extensions, transform), usage.emission_uv_set);
        if (material.emission_map.texture < 0) material.emission = glm::vec3(0);  // or all of it would glow
    }
    model_.appearance.materials.push_back(material);
    usages_.push_back(usage);
}

TextureMap GltfAppearance::read_map(int index, const tinygltf::Value& moved, int& uv_set) {
    if (index < 0) return {};
    TextureMap map{.transform = texture_transform(moved)};
    if (const int set = index_in(member(moved, "texCoord")); set >= 0) uv_set = set;
    const tinygltf::Texture& texture = file_.at(file_.document().textures, index, "texture");
    if (texture.sampler >= 0) {
        const tinygltf::Sampler& sampler = file_.at(file_.document().samplers, texture.sampler, "sampler");
        map.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    }
    if (texture.source < 0) {  // only an extension has its picture
        model_.appearance.warnings.push_back(
            fmt::format("{}: texture {} is left out: it must be a PNG or JPEG", model_.path.string(), index));
        return map;
    }
    if (!textures_.contains(texture.source)) textures_[texture.source] = read_image(texture.source);
    map.texture = textures_[texture.source];
    return map;
}

int GltfAppearance::read_image(int index) {
    const tinygltf::Image& image = file_.at(file_.document().images, index, "image");
    const std::string label = fmt::format("image {} of {}", index, model_.path.string());
    if (image.bufferView >= 0) return add_texture(model_.appearance, label, file_.view_bytes(image.bufferView));
    if (image.image.empty()) return add_texture_file(model_.appearance, model_.path, percent_decoded(image.uri));
    return add_texture(model_.appearance, label,
                       {reinterpret_cast<const char*>(image.image.data()), image.image.size()});
}

template <int Width>
void GltfAppearance::read_corners(const tinygltf::Primitive& primitive, const ModelPart& part,
                                  const std::string& attribute, std::vector<glm::vec<Width, float>>& corners,
                                  float otherwise) {
    corners.resize(model_.indices.size(), glm::vec<Width, float>(otherwise));
    const auto found = primitive.attributes.find(attribute);
    if (found == primitive.attributes.end()) return;
    const bool is_rgb =
        Width == 4 && file_.at(file_.document().accessors, found->second, "accessor").type == TINYGLTF_TYPE_VEC3;
    const size_t width = is_rgb ? 3 : Width;
    const std::vector<float> numbers = file_.floats(found->second, width);
    if (numbers.size() != width * part.vertex_count) {
        file_.fail("accessor {} has {} elements, but its mesh has {} vertices", found->second, numbers.size() / width,
                   part.vertex_count);
    }
    for (size_t i = 3 * size_t{model_.appearance.surfaces.back().first_triangle}; i < corners.size(); ++i) {
        std::copy_n(&numbers[width * (model_.indices[i] - part.first_vertex)], width, glm::value_ptr(corners[i]));
    }
}

void GltfAppearance::add_surface(const tinygltf::Primitive& primitive, const ModelPart& part) {
    Appearance& appearance = model_.appearance;
    const size_t first = appearance.uvs.size();
    const Usage usage = primitive.material < 0 ? Usage{} : file_.at(usages_, primitive.material, "material");
    appearance.surfaces.push_back({.name = model_.nodes[part.node].name,
                                   .node = part.node,
                                   .first_triangle = static_cast<uint32_t>(first / 3),
                                   .triangle_count = static_cast<uint32_t>((model_.indices.size() - first) / 3),
                                   .material = std::max(primitive.material, -1),
                                   .double_sided = usage.double_sided});
    read_corners(primitive, part, fmt::format("TEXCOORD_{}", usage.uv_set), appearance.uvs, 0);
    read_corners(primitive, part, "NORMAL", appearance.normals, 0);
    if (usage.emission_uv_set >= 0 || !appearance.emission_uvs.empty()) {
        read_corners(primitive, part, fmt::format("TEXCOORD_{}", usage.emission_uv_set), appearance.emission_uvs, 0);
    }
    if (primitive.attributes.contains("COLOR_0") || !appearance.colours.empty()) {
        read_corners(primitive, part, "COLOR_0", appearance.colours, 1);
    }
}

}  // namespace brasa::formats
