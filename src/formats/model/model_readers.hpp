// The readers behind load_model().
#pragma once

#include <fmt/format.h>

#include <set>
#include <string>

#include "formats/model/model.hpp"

namespace brasa::formats {

/// For each of vertices and triangles, with every instance of a mesh counted.
constexpr size_t max_model_elements = size_t{1} << 24U;

Model read_obj(const std::filesystem::path& path, std::string_view text, ModelContent content);
Model read_gltf(const std::filesystem::path& path, std::string bytes, ModelContent content);
Model read_fbx(const std::filesystem::path& path, std::string_view bytes, ModelContent content);

/// Names that the file gives come first, so a made-up name never displaces one.
template <typename Item>
std::vector<std::string> unique_names(const std::vector<Item>& items, std::string_view unnamed) {
    std::vector<std::string> names(items.size());
    std::set<std::string> taken;
    for (size_t i = 0; i < items.size(); ++i) {
        if (taken.insert(items[i].name).second) names[i] = items[i].name;
    }
    for (size_t i = 0; i < items.size(); ++i) {
        if (!names[i].empty()) continue;
        names[i] = fmt::format("{}_{}", items[i].name.empty() ? unnamed : std::string_view(items[i].name), i);
        while (!taken.insert(names[i]).second) names[i] += '_';
    }
    return names;
}

/// Each track has a key.
Clip clip_of(std::string name, std::vector<Track> tracks);

/// Of a material's alpha map. A picture that is opaque all over is a grey mask, unless it is the colour map itself.
int alpha_channel_of(const Material& material, const Appearance& appearance);

/// Decodes a PNG or JPEG into `textures`, and returns its index. Another format gives -1 and a warning.
int add_texture(Appearance& appearance, const std::filesystem::path& label, std::string_view bytes);

/// The same for a file that a model names, which may be missing.
int add_texture_file(Appearance& appearance, const std::filesystem::path& model, std::string name);

/// The path, with each part that does not exist replaced by an entry that differs from it only in letter case.
std::filesystem::path find_in_any_case(const std::filesystem::path& path);

/// The file that a model names, beside it or where the name says, with Windows' separators and letter case understood.
std::optional<std::filesystem::path> find_companion(const std::filesystem::path& model, std::string name);

}  // namespace brasa::formats
