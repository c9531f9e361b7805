#include "formats/model/gltf_compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <nlohmann/json.hpp>

namespace brasa::formats {
namespace {

using Json = nlohmann::json;

constexpr const char* draco_extension = "KHR_draco_mesh_compression";
constexpr std::array meshopt_extensions{"EXT_meshopt_compression", "KHR_meshopt_compression"};

void add_placeholders(Json& document) {
    for (Json& buffer : document["buffers"]) {
        const Json extensions = buffer.value("extensions", Json::object());
        for (const char* name : meshopt_extensions) {
            if (extensions.contains(name) && extensions[name].value("fallback", false))
                buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
        }
    }
    for (const Json& mesh : document.value("meshes", Json::array())) {
        for (const Json& primitive : mesh.at("primitives")) {
            if (!primitive.value("extensions", Json::object()).contains(draco_extension)) continue;
            Json users = primitive.at("attributes");
            if (primitive.contains("indices")) users["indices"] = primitive["indices"];
            for (const size_t accessor : users) document.at("accessors").at(accessor).emplace("bufferView", 0);
        }
    }
}

/// Returns its index.
int add_buffer(tinygltf::Model& document, std::vector<unsigned char> bytes) {
    document.buffers.emplace_back().data = std::move(bytes);
    return static_cast<int>(document.buffers.size()) - 1;
}

size_t count_in(const tinygltf::Value& object, const char* key) {
    return static_cast<size_t>(std::max(index_in(member(object, key)), 0));
}

std::string text_in(const tinygltf::Value& object, const char* key) {
    return member(object, key).IsString() ? member(object, key).Get<std::string>() : "";
}

/// meshoptimizer only asserts what it needs of the count and the stride.
bool decode_meshopt(const std::string& mode, size_t count, size_t stride, std::span<const unsigned char> packed,
                    unsigned char* into) {
    if (mode == "ATTRIBUTES" && stride % 4 == 0)
        return meshopt_decodeVertexBuffer(into, count, stride, packed.data(), packed.size()) == 0;
    if (stride != 2 && stride != 4) return false;
    if (mode == "INDICES") return meshopt_decodeIndexSequence(into, count, stride, packed.data(), packed.size()) == 0;
    return mode == "TRIANGLES" && count % 3 == 0 &&
           meshopt_decodeIndexBuffer(into, count, stride, packed.data(), packed.size()) == 0;
}

bool undo_filter(const std::string& filter, size_t count, size_t stride, unsigned char* bytes) {
    if (filter == "OCTAHEDRAL" && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(bytes, count, stride);
    } else if (filter == "QUATERNION" && stride == 8) {
        meshopt_decodeFilterQuat(bytes, count, stride);
    } else if (filter == "EXPONENTIAL" && stride % 4 == 0) {
        meshopt_decodeFilterExp(bytes, count, stride);
    } else {
        return filter.empty() || filter == "NONE";
    }
    return true;
}

void unpack_view(GltfFile& file, tinygltf::Model& document, size_t index, const tinygltf::Value& packing) {
    constexpr size_t widest = 256;
    const auto& buffer = file.at(document.buffers, index_in(member(packing, "buffer")), "buffer").data;
    const size_t offset = count_in(packing, "byteOffset"), length = count_in(packing, "byteLength");
    const size_t count = count_in(packing, "count"), stride = count_in(packing, "byteStride");
    if (offset + length > buffer.size()) file.fail("buffer view {} reaches past the end of its buffer", index);
    if (stride == 0 || stride > widest) file.fail("buffer view {} has a stride of {}", index, stride);
    file.spend(count * stride / sizeof(float));
    std::vector<unsigned char> bytes(count * stride);
    if (!decode_meshopt(text_in(packing, "mode"), count, stride, std::span(buffer).subspan(offset, length),
                        bytes.data()))
        file.fail("buffer view {} is damaged, or needs a newer meshoptimizer than this build has", index);
    if (const std::string filter = text_in(packing, "filter"); !undo_filter(filter, count, stride, bytes.data()))
        file.fail("buffer view {} has the meshopt filter {:.40}, which cannot be read", index, filter);
    tinygltf::BufferView& view = document.bufferViews[index];
    view.byteOffset = 0;
    view.byteLength = bytes.size();
    view.buffer = add_buffer(document, std::move(bytes));
}

/// Gives an accessor these values, `width` for each element.
template <typename Number>
void refill(GltfFile& file, tinygltf::Model& document, int index, const std::vector<Number>& values, size_t width) {
    std::ignore = file.at(document.accessors, index, "accessor");
    tinygltf::BufferView view;
    const auto* bytes = reinterpret_cast<const unsigned char*>(values.data());
    view.byteLength = values.size() * sizeof(Number);
    view.buffer = add_buffer(document, {bytes, bytes + view.byteLength});
    tinygltf::Accessor& accessor = document.accessors[static_cast<size_t>(index)];
    accessor.bufferView = static_cast<int>(document.bufferViews.size());
    accessor.byteOffset = 0;
    accessor.count = values.size() / width;
    accessor.componentType =
        std::is_same_v<Number, float> ? TINYGLTF_COMPONENT_TYPE_FLOAT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.normalized = false;
    document.bufferViews.push_back(view);
}

void unpack_attribute(GltfFile& file, tinygltf::Model& document, const draco::Mesh& mesh, int id, int index) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(static_cast<uint32_t>(id));
    if (attribute == nullptr) file.fail("a Draco mesh lacks its attribute {}", id);
    const tinygltf::Accessor& accessor = file.at(document.accessors, index, "accessor");
    const auto width = static_cast<size_t>(tinygltf::GetNumComponentsInType(static_cast<uint32_t>(accessor.type)));
    if (width != attribute->num_components()) file.fail("accessor {} does not match its Draco attribute", index);
    file.spend(mesh.num_points() * width);
    // Draco divides by the largest level only if its own attribute says so, and writers often leave that to glTF.
    const bool is_level =
        accessor.normalized && !attribute->normalized() && attribute->data_type() != draco::DT_FLOAT32;
    const auto one = static_cast<float>(is_level ? largest_level(accessor.componentType) : 1);
    std::vector<float> values(mesh.num_points() * width);
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, &values[point.value() * width]))
            file.fail("a Draco mesh is damaged");
    }
    for (float& value : values) value /= one;
    refill(file, document, index, values, width);
}

void unpack_primitive(GltfFile& file, tinygltf::Model& document, tinygltf::Primitive& primitive,
                      const tinygltf::Value& packing) {
    const std::string_view packed = file.view_bytes(index_in(member(packing, "bufferView")));
    draco::DecoderBuffer buffer;
    buffer.Init(packed.data(), packed.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok()) file.fail("a Draco mesh is damaged: {}", decoded.status().error_msg_string());
    const draco::Mesh& mesh = *decoded.value();
    for (const auto& [name, accessor] : primitive.attributes) {
        const int id = index_in(member(member(packing, "attributes"), name.c_str()));
        if (id >= 0) unpack_attribute(file, document, mesh, id, accessor);
    }
    file.spend(size_t{3} * mesh.num_faces());
    std::vector<uint32_t> corners;
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) corners.push_back(corner.value());
    }
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.indices = static_cast<int>(document.accessors.size());
    document.accessors.emplace_back().type = TINYGLTF_TYPE_SCALAR;
    refill(file, document, primitive.indices, corners, 1);
}

}  // namespace

bool is_compression(std::string_view extension) {
    return extension == draco_extension || std::ranges::count(meshopt_extensions, extension) > 0;
}

std::optional<std::string> with_placeholders(std::string_view json) {
    if (json.find("_mesh_compression") == std::string::npos && json.find("_meshopt_compression") == std::string::npos)
        return std::nullopt;
    try {
        Json document = Json::parse(json);
        add_placeholders(document);
        return document.dump();
    } catch (const Json::exception&) {
        return std::nullopt;  // tinygltf names the fault
    }
}

void decompress(GltfFile& file, tinygltf::Model& document) {
    for (size_t view = 0; view < document.bufferViews.size(); ++view) {
        for (const char* name : meshopt_extensions) {
            const tinygltf::Value& packing = member(document.bufferViews[view].extensions, name);
            if (packing.IsObject()) unpack_view(file, document, view, packing);
        }
    }
    for (tinygltf::Mesh& mesh : document.meshes) {
        for (tinygltf::Primitive& primitive : mesh.primitives) {
            const tinygltf::Value& packing = member(primitive.extensions, draco_extension);
            if (packing.IsObject()) unpack_primitive(file, document, primitive, packing);
        }
    }
}

}  // namespace brasa::formats
