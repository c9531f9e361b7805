#include "formats/model.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "base/error.hpp"
#include "formats/model_readers.hpp"
#include "formats/read_file.hpp"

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

Model load_model(const std::filesystem::path& path) {
    std::string bytes = read_file(path);
    std::string extension = path.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (extension != ".obj" && extension != ".gltf" && extension != ".glb") {
        fail_to_read(path, "a model must be an .obj, .gltf or .glb file");
    }
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    if (bytes.empty()) fail_to_read(path, "it is empty");
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) fail_to_read(path, "it is UTF-16, not UTF-8");
    if (bytes.starts_with("version https://git-lfs")) fail_to_read(path, "it is a Git LFS pointer; run git lfs pull");

    Model model = extension == ".obj" ? read_obj(path, bytes) : read_gltf(path, std::move(bytes));
    if (model.indices.empty()) fail_to_read(path, "it holds no triangles");
    return model;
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
