#include "formats/model/gltf_file.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "formats/model/gltf_compression.hpp"
#include "formats/model/model_readers.hpp"
#include "os/paths.hpp"

namespace brasa::formats {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_values = size_t{1} << 28U;
constexpr int max_nesting = 64;
constexpr size_t glb_header = 20;  // up to its JSON

template <typename Number>
Number load(const void* bytes) {
    Number number{};
    std::memcpy(&number, bytes, sizeof number);
    return number;
}

/// tinygltf copies `extras` recursively, so deep nesting would overflow the stack.
bool nests_too_deeply(std::string_view json) {
    int depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < json.size() && depth <= max_nesting; ++i) {
        if (json[i] == '"') in_string = !in_string;
        if (in_string && json[i] == '\\') ++i;
        if (in_string) continue;
        if (json[i] == '[' || json[i] == '{') ++depth;
        if (json[i] == ']' || json[i] == '}') --depth;
    }
    return depth > max_nesting;
}

std::string_view json_of_glb(const fs::path& path, std::string_view bytes) {
    if (bytes.size() < glb_header) os::fail_to_read(path, "it is cut short");
    const auto version = load<uint32_t>(&bytes[4]);
    if (version != 2) os::fail_to_read(path, fmt::format("it is glTF version {}, not 2", version));
    const auto length = load<uint32_t>(&bytes[8]);
    if (length > bytes.size())
        os::fail_to_read(path, fmt::format("it is cut short: {} of {} bytes", bytes.size(), length));
    return bytes.substr(glb_header, load<uint32_t>(&bytes[12]));
}

std::string with_json(const std::string& glb, size_t old_length, std::string json) {
    json.append(-json.size() % 4, ' ');
    const auto length = static_cast<uint32_t>(json.size());
    const auto whole = static_cast<uint32_t>(load<uint32_t>(&glb[8]) + length - old_length);
    std::string bytes = std::string(glb).replace(glb_header, old_length, json);
    std::memcpy(&bytes[8], &whole, sizeof whole);
    std::memcpy(&bytes[12], &length, sizeof length);
    return bytes;
}

/// Plain files beside the model only: no search of the working folder, no shell expansion, no pipes, and no textures.
template <typename Callbacks>
Callbacks file_callbacks() {
    Callbacks callbacks{};
    callbacks.FileExists = [](const std::string& name, void*) {
        const fs::path file = name;
        std::error_code missing;
        return file.has_root_directory() && file.extension() != ".png" && file.extension() != ".jpg" &&
               fs::is_regular_file(file, missing) && fs::file_size(file, missing) <= os::max_input_bytes;
    };
    callbacks.ExpandFilePath = [](const std::string& name, void*) {
        return fs::path(name).has_root_directory() ? find_in_any_case(name).string() : name;
    };
    callbacks.ReadWholeFile = [](std::vector<unsigned char>* into, std::string*, const std::string& name, void*) {
        const std::string bytes = os::read_file(name);
        into->assign(bytes.begin(), bytes.end());
        return true;
    };
    callbacks.WriteWholeFile = tinygltf::WriteWholeFile;
    if constexpr (requires { callbacks.GetFileSizeInBytes; }) {  // in newer versions
        callbacks.GetFileSizeInBytes = [](size_t* size, std::string*, const std::string& name, void*) {
            std::error_code error;
            *size = fs::file_size(name, error);
            return !error;
        };
    }
    return callbacks;
}

/// Keeps an image as it is stored. tinygltf has not checked the bounds of one in a buffer view.
bool keep_image(tinygltf::Image* image, int /*index*/, std::string* /*error*/, std::string* /*warning*/, int /*width*/,
                int /*height*/, const unsigned char* bytes, int size, void* /*user*/) {
    if (image->bufferView < 0) image->image.assign(bytes, bytes + size);
    return true;
}

bool can_read_with(std::string_view extension, ModelContent content) {
    constexpr auto known =
        std::to_array<std::string_view>({"KHR_mesh_quantization", "KHR_texture_transform", "KHR_node_visibility",
                                         "EXT_mesh_gpu_instancing", "KHR_lights_punctual"});
    if (is_compression(extension)) return true;
    // These only refine how light meets a base colour, and sprites have their own shading.
    if (extension.starts_with("KHR_materials_") || std::ranges::find(known, extension) != known.end()) return true;
    return content == ModelContent::shape && extension.find("_texture_") != std::string_view::npos;
}

std::string first_line(const std::string& text) {
    constexpr size_t longest = 300;  // a message may quote a whole embedded buffer
    return text.empty() ? "it is not valid glTF" : text.substr(0, std::min(text.find('\n'), longest));
}

struct Component {
    size_t bytes = 0;
    double one = 1;  ///< what a normalized 1 is stored as
    double (*read)(const void*) = nullptr;
};

template <typename Number>
Component component_of() {
    return {sizeof(Number), std::is_integral_v<Number> ? static_cast<double>(std::numeric_limits<Number>::max()) : 1,
            [](const void* bytes) { return static_cast<double>(load<Number>(bytes)); }};
}

Component component(int type) {
    static const std::map<int, Component> known{{TINYGLTF_COMPONENT_TYPE_BYTE, component_of<int8_t>()},
                                                {TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE, component_of<uint8_t>()},
                                                {TINYGLTF_COMPONENT_TYPE_SHORT, component_of<int16_t>()},
                                                {TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, component_of<uint16_t>()},
                                                {TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, component_of<uint32_t>()},
                                                {TINYGLTF_COMPONENT_TYPE_FLOAT, component_of<float>()}};
    return known.contains(type) ? known.at(type) : Component();
}

}  // namespace

double largest_level(int component_type) {
    return component(component_type).one;
}

const tinygltf::Value& member(const tinygltf::Value& object, const char* key) {
    static const tinygltf::Value none;
    return object.Has(key) ? object.Get(key) : none;
}

const tinygltf::Value& member(const tinygltf::ExtensionMap& extensions, const char* name) {
    static const tinygltf::Value none;
    const auto found = extensions.find(name);
    return found == extensions.end() ? none : found->second;
}

GltfFile::GltfFile(fs::path path, std::string bytes, ModelContent content) : path_(std::move(path)) {
    const bool binary = bytes.starts_with("glTF");
    const std::string_view json = binary ? json_of_glb(path_, bytes) : bytes;
    if (nests_too_deeply(json)) fail("its JSON nests more than {} deep", max_nesting);
    if (const auto changed = with_placeholders(json))
        bytes = binary ? with_json(bytes, json.size(), *changed) : *changed;
    const auto size = static_cast<unsigned>(bytes.size());
    bytes.append(8, '\0');  // tinygltf's check of the binary chunk's length forgets the chunk's header

    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(keep_image, nullptr);
    loader.SetFsCallbacks(file_callbacks<tinygltf::FsCallbacks>());
    const std::string folder = os::absolute(path_).parent_path().string();
    std::string error;
    std::string warning;
    bool loaded = false;
    try {
        loaded = binary
                     ? loader.LoadBinaryFromMemory(&document_, &error, &warning,
                                                   reinterpret_cast<const unsigned char*>(bytes.data()), size, folder)
                     : loader.LoadASCIIFromString(&document_, &error, &warning, bytes.data(), size, folder);
    } catch (const std::exception& thrown) {
        error = std::string("it is not valid glTF: ") + thrown.what();
    }

    // First, because a missing extension makes the rest of a good file look broken.
    for (const std::string& extension : document_.extensionsRequired) {
        if (!can_read_with(extension, content)) fail("it needs {:.100}; export it without that", extension);
    }
    if (document_.asset.version.starts_with('1')) fail("it is glTF version 1, not 2");
    if (!loaded) fail("{}", first_line(error));
    decompress(*this, document_);
}

void GltfFile::spend(size_t values) {
    if (values > max_values - spent_) fail("its meshes, skins and clips hold more than {} numbers", max_values);
    spent_ += values;
}

std::string_view GltfFile::view_bytes(int index) const {
    const tinygltf::BufferView& view = at(document_.bufferViews, index, "buffer view");
    const std::vector<unsigned char>& buffer = at(document_.buffers, view.buffer, "buffer").data;
    if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset) {
        fail("buffer view {} reaches past the end of its buffer", index);
    }
    return {reinterpret_cast<const char*>(buffer.data()) + view.byteOffset, view.byteLength};
}

std::vector<double> GltfFile::decode(int accessor, const Layout& layout) const {
    const Component type = component(layout.component_type);
    if (type.read == nullptr) fail("accessor {} has the unknown component type {}", accessor, layout.component_type);
    const tinygltf::BufferView& view = at(document_.bufferViews, layout.view, "buffer view");
    const std::string_view bytes = view_bytes(layout.view);
    if (layout.count == 0) return {};
    const size_t element = type.bytes * layout.width;
    const size_t stride = view.byteStride != 0 ? view.byteStride : element;
    const size_t room = view.byteLength - std::min(layout.offset, view.byteLength);
    if (room < element || layout.count - 1 > (room - element) / stride) {
        fail("accessor {} reaches past the end of its buffer view", accessor);
    }

    std::vector<double> numbers(layout.count * layout.width);
    const char* first = &bytes[layout.offset];
    for (size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = type.read(first + i / layout.width * stride + i % layout.width * type.bytes);
    }
    return numbers;
}

std::vector<double> GltfFile::values(int index, size_t width) {
    const tinygltf::Accessor& accessor = at(document_.accessors, index, "accessor");
    const int found = tinygltf::GetNumComponentsInType(static_cast<uint32_t>(accessor.type));
    if (found != static_cast<int>(width))
        fail("accessor {} has {} components where {} are needed", index, found, width);
    spend(std::min(accessor.count, max_values + 1) * width);
    std::vector<double> numbers =
        accessor.bufferView < 0
            ? std::vector<double>(accessor.count * width)
            : decode(index, {accessor.bufferView, accessor.byteOffset, accessor.componentType, width, accessor.count});
    if (!accessor.sparse.isSparse) return numbers;

    const auto& sparse = accessor.sparse;
    const auto count = static_cast<size_t>(sparse.count);
    if (count > accessor.count) fail("accessor {} replaces more elements than it has", index);
    const std::vector<double> places =
        decode(index, {sparse.indices.bufferView, static_cast<size_t>(sparse.indices.byteOffset),
                       sparse.indices.componentType, 1, count});
    const std::vector<double> replacements =
        decode(index, {sparse.values.bufferView, static_cast<size_t>(sparse.values.byteOffset), accessor.componentType,
                       width, count});
    for (size_t i = 0; i < count; ++i) {
        const bool inside = places[i] >= 0 && places[i] < static_cast<double>(accessor.count);
        if (!inside) fail("accessor {} replaces element {}, but has {}", index, places[i], accessor.count);
        std::copy_n(&replacements[i * width], width, &numbers[static_cast<size_t>(places[i]) * width]);
    }
    return numbers;
}

std::vector<float> GltfFile::floats(int accessor, size_t width) {
    const std::vector<double> numbers = values(accessor, width);
    const tinygltf::Accessor& source = at(document_.accessors, accessor, "accessor");
    const double one = source.normalized ? largest_level(source.componentType) : 1;
    std::vector<float> result(numbers.size());
    for (size_t i = 0; i < numbers.size(); ++i) {
        if (!std::isfinite(numbers[i])) fail("accessor {} holds a number that is not finite", accessor);
        result[i] = static_cast<float>(one == 1 ? numbers[i] : std::max(numbers[i] / one, -1.0));
    }
    return result;
}

std::vector<uint32_t> GltfFile::integers(int accessor, size_t width) {
    const std::vector<double> numbers = values(accessor, width);
    std::vector<uint32_t> result(numbers.size());
    for (size_t i = 0; i < numbers.size(); ++i) {
        const bool whole = numbers[i] >= 0 && numbers[i] <= UINT32_MAX && numbers[i] == std::floor(numbers[i]);
        if (!whole) fail("accessor {} holds {} where an index is needed", accessor, numbers[i]);
        result[i] = static_cast<uint32_t>(numbers[i]);
    }
    return result;
}

}  // namespace brasa::formats
