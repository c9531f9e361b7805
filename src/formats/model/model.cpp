#include "formats/model/model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/frame_name.hpp"
#include "formats/image/jpeg.hpp"
#include "formats/image/png.hpp"
#include "formats/model/model_readers.hpp"
#include "formats/words.hpp"
#include "os/paths.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {

bool is_model_file(const std::filesystem::path& path) {
    const std::string type = extension_of(path);
    return type == ".obj" || type == ".gltf" || type == ".glb" || type == ".fbx";
}

Model load_model(const std::filesystem::path& path, ModelContent content) {
    std::string bytes = os::read_file(path);
    if (!is_model_file(path)) os::fail_to_read(path, "a model must be an .obj, .gltf, .glb or .fbx file");
    if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
    if (bytes.empty()) os::fail_to_read(path, "it is empty");
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        os::fail_to_read(path, "it is UTF-16, not UTF-8");
    if (bytes.starts_with("version https://git-lfs"))
        os::fail_to_read(path, "it is a Git LFS pointer; run git lfs pull");

    const std::string type = extension_of(path);
    Model model = type == ".obj"   ? read_obj(path, bytes, content)
                  : type == ".fbx" ? read_fbx(path, bytes, content)
                                   : read_gltf(path, std::move(bytes), content);
    if (model.indices.empty()) os::fail_to_read(path, "it holds no triangles");
    return model;
}

std::vector<std::string> part_names(const Model& model) {
    std::vector<std::string> names;
    for (const Surface& surface : model.appearance.surfaces) {
        if (!surface.name.empty() && std::ranges::count(names, surface.name) == 0) names.push_back(surface.name);
    }
    return names;
}

Clip clip_of(std::string name, std::vector<Track> tracks) {
    Clip clip{.name = std::move(name), .tracks = std::move(tracks)};
    for (const Track& track : clip.tracks) clip.seconds = std::max(clip.seconds, track.times.back());
    clip.start = clip.seconds;
    for (const Track& track : clip.tracks) {
        if (track.times.size() > 1) clip.start = std::min(clip.start, track.times.front());  // one key moves nothing
    }
    return clip;
}

int alpha_channel_of(const Material& material, const Appearance& appearance) {
    const std::vector<uint8_t>& rgba = appearance.textures[static_cast<size_t>(material.alpha_map.texture)].rgba;
    for (size_t i = 3; i < rgba.size(); i += 4) {
        if (rgba[i] < UINT8_MAX) return 3;
    }
    return material.alpha_map.texture == material.colour_map.texture ? 3 : 1;
}

std::filesystem::path find_in_any_case(const std::filesystem::path& path) {
    if (os::id_of(path)) return path;
    std::filesystem::path found;
    for (const std::filesystem::path& part : path) {
        std::error_code error;
        if (std::filesystem::exists(found / part, error)) {
            found /= part;
            continue;
        }
        const std::set<std::string> names = names_in(found);
        const auto match = std::ranges::find(names, lower_case(part.string()), lower_case);
        if (match == names.end()) return path;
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

}  // namespace brasa::formats
