#include "formats/gltf_appearance.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "formats/model_readers.hpp"

namespace brasa::formats {
namespace {

Material::Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Material::Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Material::Wrap::mirror : Material::Wrap::repeat;
}

float unit(double number) {
    return static_cast<float>(std::clamp(number, 0.0, 1.0));
}

// tinygltf's own Get() asserts that the value is an object.
const tinygltf::Value& member(const tinygltf::Value& object, const char* key) {
    static const tinygltf::Value none;
    return object.Has(key) ? object.Get(key) : none;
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
}

void GltfAppearance::read_material(const tinygltf::Material& source) {
    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    Material material{.roughness = unit(pbr.roughnessFactor)};
    for (size_t i = 0; i < std::min<size_t>(4, pbr.baseColorFactor.size()); ++i) {
        material.colour[static_cast<int>(i)] = unit(pbr.baseColorFactor[i]);
    }
    if (source.alphaMode != "OPAQUE")
        material.alpha_cutoff = source.alphaMode == "MASK" ? unit(source.alphaCutoff) : 0.5F;
    int texture = pbr.baseColorTexture.index;
    Mapping mapping{.set = pbr.baseColorTexture.texCoord};

    if (const auto old = source.extensions.find("KHR_materials_pbrSpecularGlossiness");
        old != source.extensions.end()) {
        for (int i = 0; i < 4; ++i) material.colour[i] = unit(item_of(member(old->second, "diffuseFactor"), i, 1));
        texture = static_cast<int>(number_of(member(member(old->second, "diffuseTexture"), "index"), -1));
    }
    const tinygltf::ExtensionMap& extensions = pbr.baseColorTexture.extensions;
    if (const auto moved = extensions.find("KHR_texture_transform"); moved != extensions.end()) {
        mapping.transform = texture_transform(moved->second);
        mapping.set = static_cast<int>(number_of(member(moved->second, "texCoord"), static_cast<float>(mapping.set)));
    }
    if (texture >= 0) read_texture(texture, material);
    model_.appearance.materials.push_back(material);
    mappings_.push_back(mapping);
}

void GltfAppearance::read_texture(int index, Material& material) {
    const tinygltf::Texture& texture = file_.at(file_.document().textures, index, "texture");
    if (texture.sampler >= 0) {
        const tinygltf::Sampler& sampler = file_.at(file_.document().samplers, texture.sampler, "sampler");
        material.wrap = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT)};
    }
    if (texture.source < 0) {  // only an extension has its picture
        model_.appearance.warnings.push_back(
            fmt::format("{}: texture {} is left out: it must be a PNG or JPEG", model_.path.string(), index));
        return;
    }
    if (!textures_.contains(texture.source)) textures_[texture.source] = read_image(texture.source);
    material.texture = textures_[texture.source];
}

int GltfAppearance::read_image(int index) {
    const tinygltf::Image& image = file_.at(file_.document().images, index, "image");
    const std::string label = fmt::format("image {} of {}", index, model_.path.string());
    if (image.bufferView >= 0) return add_texture(model_.appearance, label, file_.view_bytes(image.bufferView));
    if (image.image.empty()) return add_texture_file(model_.appearance, model_.path, percent_decoded(image.uri));
    return add_texture(model_.appearance, label,
                       {reinterpret_cast<const char*>(image.image.data()), image.image.size()});
}

std::vector<float> GltfAppearance::read_attribute(int accessor, size_t width, const ModelPart& part) {
    std::vector<float> numbers = file_.floats(accessor, width);
    if (numbers.size() != width * part.vertex_count) {
        file_.fail("accessor {} has {} elements, but its mesh has {} vertices", accessor, numbers.size() / width,
                   part.vertex_count);
    }
    return numbers;
}

void GltfAppearance::add_surface(const tinygltf::Primitive& primitive, const ModelPart& part) {
    Appearance& appearance = model_.appearance;
    const size_t first = appearance.uvs.size();
    const size_t end = model_.indices.size();
    appearance.surfaces.push_back({.name = model_.nodes[part.node].name,
                                   .node = part.node,
                                   .first_triangle = static_cast<uint32_t>(first / 3),
                                   .triangle_count = static_cast<uint32_t>((end - first) / 3),
                                   .material = std::max(primitive.material, -1)});
    const auto vertex_at = [&](size_t corner) { return size_t{model_.indices[corner] - part.first_vertex}; };

    appearance.uvs.resize(end);
    const Mapping mapping = primitive.material < 0 ? Mapping{} : file_.at(mappings_, primitive.material, "material");
    const auto uvs = primitive.attributes.find(fmt::format("TEXCOORD_{}", mapping.set));
    if (uvs != primitive.attributes.end()) {
        const std::vector<float> numbers = read_attribute(uvs->second, 2, part);
        for (size_t i = first; i < end; ++i) {
            appearance.uvs[i] =
                mapping.transform * glm::vec3(numbers[2 * vertex_at(i)], numbers[2 * vertex_at(i) + 1], 1);
        }
    }

    const auto colours = primitive.attributes.find("COLOR_0");
    if (colours != primitive.attributes.end() || !appearance.colours.empty())
        appearance.colours.resize(end, glm::vec3(1));
    if (colours == primitive.attributes.end()) return;
    const bool has_alpha = file_.at(file_.document().accessors, colours->second, "accessor").type == TINYGLTF_TYPE_VEC4;
    const size_t width = has_alpha ? 4 : 3;
    const std::vector<float> numbers = read_attribute(colours->second, width, part);
    for (size_t i = first; i < end; ++i) {
        const float* rgb = &numbers[width * vertex_at(i)];
        appearance.colours[i] = {unit(rgb[0]), unit(rgb[1]), unit(rgb[2])};
    }
}

}  // namespace brasa::formats
