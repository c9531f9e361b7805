#include "formats/model/model.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/error.hpp"
#include "formats/image/jpeg.hpp"
#include "formats/image/png.hpp"
#include "formats/model/model_readers.hpp"
#include "formats/words.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

[[noreturn]] void fail_unknown(const Model& model, std::string_view kind, std::string_view name,
                               std::vector<std::string_view> valid) {
    constexpr size_t most_listed = 300;
    if (valid.size() > most_listed) {
        valid.resize(most_listed);
        valid.emplace_back("...");
    }
    fail(BRASA_ERROR_ARGUMENT, "{} has no {} \"{}\"; it has {}", model.path.string(), kind, name,
         valid.empty() ? "none" : fmt::format("{}", fmt::join(valid, ", ")));
}

}  // namespace

Model load_model(const std::filesystem::path& path, ModelContent content) {
    std::string bytes = os::read_file(path);
    const std::string extension = lower_case(path.extension().string());
    if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
        os::fail_to_read(path, "a model must be an .obj, .gltf or .glb file");
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    if (bytes.empty()) os::fail_to_read(path, "it is empty");
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        os::fail_to_read(path, "it is UTF-16, not UTF-8");
    if (bytes.starts_with("version https://git-lfs"))
        os::fail_to_read(path, "it is a Git LFS pointer; run git lfs pull");

    Model model = extension == ".obj" ? read_obj(path, bytes, content) : read_gltf(path, std::move(bytes), content);
    if (model.indices.empty()) os::fail_to_read(path, "it holds no triangles");
    return model;
}

std::filesystem::path find_in_any_case(const std::filesystem::path& path) {
    std::filesystem::path found;
    for (const std::filesystem::path& part : path) {
        std::error_code error;
        std::optional<std::filesystem::path> match;
        if (std::filesystem::exists(found / part, error)) {
            found /= part;
            continue;
        }
        const std::string wanted = lower_case(part.string());
        for (std::filesystem::directory_iterator entry(found.empty() ? "." : found, error), end; !error && entry != end;
             entry.increment(error)) {
            const std::filesystem::path name = entry->path().filename();
            if (lower_case(name.string()) == wanted && (!match || name < *match)) match = name;
        }
        if (!match) return path;
        found /= *match;
    }
    return found;
}

std::optional<std::filesystem::path> find_companion(const std::filesystem::path& model, std::string name) {
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path folder = model.parent_path();
    // Exporters often write the path on the artist's own machine.
    for (const std::filesystem::path& named : {folder / name, folder / std::filesystem::path(name).filename()}) {
        std::filesystem::path file = find_in_any_case(named);
        std::error_code missing;
        if (std::filesystem::is_regular_file(file, missing)) return file;
    }
    return std::nullopt;
}

int add_texture(Appearance& appearance, const std::filesystem::path& label, std::string_view bytes) {
    if (!is_png(bytes) && !is_jpeg(bytes)) {
        appearance.warnings.push_back(fmt::format("{} is left out: a texture must be a PNG or JPEG", label.string()));
        return -1;
    }
    appearance.textures.push_back(is_png(bytes) ? decode_png(label, bytes) : decode_jpeg(label, bytes));
    uint64_t held = 0;
    for (const Image8& texture : appearance.textures) held += texture.rgba.size();
    if (held > 2 * os::max_input_bytes) os::fail_to_read(label, "with it, the model's textures take over 2 GiB");
    return static_cast<int>(appearance.textures.size()) - 1;
}

int add_texture_file(Appearance& appearance, const std::filesystem::path& model, std::string name) {
    if (const auto file = find_companion(model, name)) return add_texture(appearance, *file, os::read_file(*file));
    name.resize(std::min<size_t>(name.size(), 200));
    appearance.warnings.push_back(fmt::format("{}: its texture \"{}\" is missing", model.string(), name));
    return -1;
}

size_t find_clip(const Model& model, std::string_view name) {
    std::vector<std::string_view> names;
    for (const Clip& clip : model.clips) {
        if (clip.name == name) return names.size();
        names.emplace_back(clip.name);
    }
    fail_unknown(model, "clip", name, names);
}

size_t find_bone(const Model& model, std::string_view name) {
    std::vector<std::string_view> names;
    for (const ModelNode& node : model.nodes) {
        if (node.name == name) return names.size();
        names.emplace_back(node.name);
    }
    if (!model.bones.empty()) names.clear();
    for (const uint32_t bone : model.bones) names.emplace_back(model.nodes[bone].name);
    fail_unknown(model, "bone", name, names);
}

}  // namespace brasa::formats
