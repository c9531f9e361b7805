#include <fmt/format.h>
#include <tiny_gltf.h>

#include <bit>
#include <sstream>

#include "formats/frame_name.hpp"
#include "formats/model/surface_mesh.hpp"
#include "os/atomic_file.hpp"

namespace brasa::formats {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(SurfaceVertex) == 10 * sizeof(float));

template <typename Bytes, typename Item>
void append(Bytes& bytes, std::span<const Item> items) {
    const auto* first = reinterpret_cast<const typename Bytes::value_type*>(items.data());
    bytes.insert(bytes.end(), first, first + items.size_bytes());
}

std::string encode_obj(const SurfaceMesh& mesh) {
    std::string text = "# Brasa\n";
    for (const SurfaceVertex& one : mesh.vertices)
        text += fmt::format("v {} {} {}\n", one.position.x, one.position.y, one.position.z);
    for (const SurfaceVertex& one : mesh.vertices)
        text += fmt::format("vn {:.4f} {:.4f} {:.4f}\n", one.normal.x, one.normal.y, one.normal.z);
    for (size_t first = 0; first < mesh.indices.size(); first += mesh.face_corners) {
        text += 'f';
        for (size_t i = 0; i < mesh.face_corners; ++i) text += fmt::format(" {0}//{0}", mesh.indices[first + i] + 1);
        text += '\n';
    }
    return text;
}

std::string encode_ply(const SurfaceMesh& mesh) {
    std::string bytes =
        fmt::format("ply\nformat binary_little_endian 1.0\ncomment Brasa\nelement vertex {}\n", mesh.vertices.size());
    for (const char* name : {"x", "y", "z", "nx", "ny", "nz", "vx", "vy", "vz", "foam"})
        bytes += fmt::format("property float {}\n", name);
    bytes += fmt::format("element face {}\nproperty list uchar uint vertex_indices\nend_header\n",
                         mesh.indices.size() / mesh.face_corners);
    append(bytes, std::span(mesh.vertices));
    for (size_t first = 0; first < mesh.indices.size(); first += mesh.face_corners) {
        bytes += static_cast<char>(mesh.face_corners);
        append(bytes, std::span(mesh.indices).subspan(first, mesh.face_corners));
    }
    return bytes;
}

/// Returns the index of the view.
template <typename Item>
int add_view(tinygltf::Model& model, std::span<const Item> items, int target) {
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = model.buffers[0].data.size();
    view.byteLength = items.size_bytes();
    view.byteStride = target == TINYGLTF_TARGET_ARRAY_BUFFER ? sizeof(Item) : 0;
    view.target = target;
    append(model.buffers[0].data, items);
    return static_cast<int>(model.bufferViews.size()) - 1;
}

/// Of floats. Returns its index.
int add_accessor(tinygltf::Model& model, int view, size_t offset, int type, size_t count) {
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = view;
    accessor.byteOffset = offset;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.type = type;
    accessor.count = count;
    return static_cast<int>(model.accessors.size()) - 1;
}

void add_mesh(tinygltf::Model& model, const SurfaceMesh& mesh, std::span<const glm::vec2> coordinates) {
    model.buffers.emplace_back();
    tinygltf::Primitive& primitive = model.meshes.emplace_back().primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    const int view = add_view(model, std::span(mesh.vertices), TINYGLTF_TARGET_ARRAY_BUFFER);
    const auto add_attribute = [&](const char* name, size_t offset, int type) {
        primitive.attributes[name] = add_accessor(model, view, offset, type, mesh.vertices.size());
    };
    add_attribute("POSITION", offsetof(SurfaceVertex, position), TINYGLTF_TYPE_VEC3);
    glm::vec3 low = mesh.vertices[0].position, high = low;
    for (const SurfaceVertex& one : mesh.vertices) {
        low = glm::min(low, one.position);
        high = glm::max(high, one.position);
    }
    model.accessors.back().minValues = {low.x, low.y, low.z};
    model.accessors.back().maxValues = {high.x, high.y, high.z};
    add_attribute("NORMAL", offsetof(SurfaceVertex, normal), TINYGLTF_TYPE_VEC3);
    add_attribute("_VELOCITY", offsetof(SurfaceVertex, velocity), TINYGLTF_TYPE_VEC3);
    add_attribute("_FOAM", offsetof(SurfaceVertex, foam), TINYGLTF_TYPE_SCALAR);
    if (!coordinates.empty()) {
        const int own = add_view(model, coordinates, TINYGLTF_TARGET_ARRAY_BUFFER);
        primitive.attributes["TEXCOORD_0"] = add_accessor(model, own, 0, TINYGLTF_TYPE_VEC2, coordinates.size());
    }
    const std::vector<uint32_t> triangles = mesh.triangles();
    const int own = add_view(model, std::span(triangles), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    primitive.indices = add_accessor(model, own, 0, TINYGLTF_TYPE_SCALAR, triangles.size());
    model.accessors.back().componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    model.nodes[0].mesh = 0;
}

}  // namespace

std::string encode_glb(const SurfaceMesh& mesh, std::span<const glm::vec2> coordinates) {
    tinygltf::Model model;
    model.asset.version = "2.0";
    model.asset.generator = "Brasa";
    model.nodes.emplace_back().name = "Liquid";
    model.scenes.emplace_back().nodes = {0};
    model.defaultScene = 0;
    // glTF allows no empty mesh.
    if (!mesh.indices.empty()) add_mesh(model, mesh, coordinates);
    std::ostringstream bytes;
    tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, bytes, /*prettyPrint=*/false, /*writeBinary=*/true);
    return std::move(bytes).str();
}

void write_mesh(const std::filesystem::path& path, const SurfaceMesh& mesh) {
    const std::string type = extension_of(path);
    if (type == ".glb") return os::write_file(path, encode_glb(mesh));
    os::write_file(path, type == ".obj" ? encode_obj(mesh) : encode_ply(mesh));
}

}  // namespace brasa::formats
