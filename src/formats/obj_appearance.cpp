#include "formats/obj_appearance.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/gtc/color_space.hpp>

#include "formats/model_readers.hpp"
#include "formats/read_file.hpp"
#include "formats/words.hpp"

namespace brasa::formats {
namespace {

using Words = std::span<const std::string_view>;

/// Up to three; the first stands in for those that are missing.
glm::vec3 read_numbers(Words words, const std::filesystem::path& file, size_t line) {
    if (words.empty()) fail_to_read(file, fmt::format("line {}: a number is missing", line));
    glm::vec3 numbers{};
    for (size_t i = 0; i < 3; ++i) {
        const std::string_view word = words[i < words.size() ? i : 0];
        double number = 0;
        const bool valid = parse_number(word, number) && std::abs(number) < 1e30;
        if (!valid) fail_to_read(file, fmt::format("line {}: \"{:.40}\" is not a finite number", line, word));
        numbers[static_cast<int>(i)] = static_cast<float>(number);
    }
    return numbers;
}

/// The file's name follows options such as `-s 1 1 1` and `-clamp on`.
Words without_options(Words words) {
    bool in_option = false;
    while (words.size() > 1) {
        double number = 0;
        const bool is_argument = parse_number(words[0], number) || words[0] == "on" || words[0] == "off";
        in_option = words[0].starts_with('-') || (in_option && is_argument);
        if (!in_option) break;
        words = words.subspan(1);
    }
    return words;
}

}  // namespace

void ObjAppearance::read_line(Words words, size_t line) {
    const Words rest = words.subspan(1);
    if (words[0] == "v") {
        const bool coloured = rest.size() >= 6;
        has_colours_ = has_colours_ || coloured;
        const glm::vec3 colour = coloured ? read_numbers(rest.subspan(3), path_, line) : glm::vec3(1);
        vertex_colours_.push_back(coloured ? glm::convertSRGBToLinear(glm::clamp(colour, 0.F, 1.F)) : colour);
    } else if (words[0] == "vt") {
        const glm::vec3 uv = read_numbers(rest, path_, line);
        uvs_.emplace_back(uv.x, rest.size() > 1 ? 1 - uv.y : 1);
    } else if (words[0] == "f") {
        add_face(rest, line);
    } else if (words[0] == "o" || words[0] == "g") {
        group_ = whole_of(rest);
    } else if (words[0] == "usemtl") {
        material_ = whole_of(rest);
    } else if (words[0] == "mtllib") {
        find_libraries(rest);
    }
}

void ObjAppearance::add_face(Words corners, size_t line) {
    for (std::string_view word : corners) {
        const size_t slash = word.find('/');
        word = slash == std::string_view::npos ? "" : word.substr(slash + 1);
        word = word.substr(0, word.find('/'));
        int64_t uv = 0;
        if (!word.empty() && (!parse_number(word, uv) || uv < -std::ssize(uvs_))) {
            fail_to_read(path_, fmt::format("line {}: \"{:.40}\" names no texture coordinate", line, word));
        }
        corner_uvs_.push_back(uv < 0 ? uv + std::ssize(uvs_) + 1 : uv);
    }
    std::vector<Surface>& surfaces = appearance_.surfaces;
    if (surfaces.empty() || surfaces.back().name != group_ || surface_materials_.back() != material_) {
        surfaces.push_back({.name = group_, .first_triangle = triangles_});
        surface_materials_.push_back(material_);
    }
    triangles_ += static_cast<uint32_t>(corners.size()) - 2;
    surfaces.back().triangle_count = triangles_ - surfaces.back().first_triangle;
}

// Spaces part several names by the format's rules, but most exporters write one name with its spaces.
void ObjAppearance::find_libraries(Words names) {
    const std::string_view whole = whole_of(names);
    bool found = false;
    for (const std::string_view name : find_companion(path_, std::string(whole)) ? Words(&whole, 1) : names) {
        const std::optional<std::filesystem::path> library = find_companion(path_, std::string(name));
        found = found || library;
        if (!library || std::ranges::find(libraries_, *library) != libraries_.end()) continue;
        libraries_.push_back(*library);
        read_library(*library);
    }
    if (found) return;
    appearance_.warnings.push_back(fmt::format("{}: its materials, \"{:.200}\", are missing", path_.string(), whole));
}

void ObjAppearance::read_library(const std::filesystem::path& library) {
    const std::string bytes = read_file(library);
    std::string_view text = bytes;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    Material before_any;
    Material* material = &before_any;
    for (size_t line = 1; !text.empty(); ++line) {
        const std::string_view written = take_line(text);
        std::vector<std::string_view> words;
        split_words(written.substr(0, written.find('#')), words);
        if (words.empty()) continue;
        const Words rest = Words(words).subspan(1);
        if (words[0] == "newmtl") {
            materials_[std::string(whole_of(rest))] = static_cast<int>(appearance_.materials.size());
            material = &appearance_.materials.emplace_back();
        } else if (words[0] == "Kd" && material->texture < 0) {
            material->colour = {glm::clamp(read_numbers(rest, library, line), 0.F, 1.F), 1};
        } else if (words[0] == "Ns") {  // as Blender writes it
            material->roughness = 1 - std::sqrt(std::clamp(read_numbers(rest, library, line).x / 1000, 0.F, 1.F));
        } else if (words[0] == "map_Kd") {
            material->texture = texture_of(library, rest);
            // Exporters leave grey or black in Kd beside a texture.
            if (material->texture >= 0) material->colour = glm::vec4(1);
        } else if (words[0] == "map_d") {
            material->alpha_cutoff = 0.5F;
        }
    }
}

int ObjAppearance::texture_of(const std::filesystem::path& library, Words words) {
    const std::string name(whole_of(without_options(words)));
    const std::string key = (library.parent_path() / name).string();
    if (!textures_.contains(key)) textures_[key] = add_texture_file(appearance_, library, name);
    return textures_[key];
}

Appearance ObjAppearance::finish(std::span<const uint32_t> corners, std::span<const uint32_t> face_sizes,
                                 std::span<const uint32_t> indices) {
    for (size_t i = 0; i < surface_materials_.size(); ++i) {
        const auto found = materials_.find(surface_materials_[i]);
        if (found != materials_.end()) appearance_.surfaces[i].material = found->second;
    }
    size_t first = 0;
    for (const uint32_t size : face_sizes) {
        const std::span face = corners.subspan(first, size);
        for (const uint32_t vertex : indices.subspan(appearance_.uvs.size(), 3 * (size_t{size} - 2))) {
            const int64_t uv = corner_uvs_[first + static_cast<size_t>(std::ranges::find(face, vertex) - face.begin())];
            if (uv > std::ssize(uvs_)) {
                fail_to_read(path_,
                             fmt::format("a face names texture coordinate {}, but there are {}", uv, uvs_.size()));
            }
            appearance_.uvs.push_back(uv == 0 ? glm::vec2(0) : uvs_[static_cast<size_t>(uv - 1)]);
            if (has_colours_) appearance_.colours.push_back(vertex_colours_[vertex]);
        }
        first += size;
    }
    return std::move(appearance_);
}

}  // namespace brasa::formats
