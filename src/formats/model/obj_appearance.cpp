#include "formats/model/obj_appearance.hpp"

#include <set>

#include "formats/model/polygon.hpp"

namespace brasa::formats {

void ObjAppearance::read_line(std::string_view keyword, Words words, size_t line) {
    if (keyword == "v") {
        std::optional<glm::vec3>& colour = vertex_colours_.emplace_back();
        if (words.size() < 6) return;
        colour = read_numbers(words.subspan(3), path_, line);
        brightest_ = glm::max(brightest_.value_or(*colour), *colour);
    } else if (keyword == "vt") {
        const glm::vec3 uv = read_numbers(words, path_, line);
        uvs_.emplace_back(uv.x, words.size() > 1 ? 1 - uv.y : 1);
    } else if (keyword == "vn") {
        // Exporters write "nan" for a face with no area. A normal of zero is made anew.
        glm::vec3 normal(0);
        const bool valid = words.size() >= 3 && parse_number(words[0], normal.x) && parse_number(words[1], normal.y) &&
                           parse_number(words[2], normal.z) && std::isfinite(glm::length(normal));
        normals_.push_back(valid ? normal : glm::vec3(0));
    } else if (keyword == "f") {
        add_face(words, line);
    } else if (keyword == "s") {
        uint32_t group = 1;
        const std::string word = words.empty() ? "off" : lower_case(words[0]);
        parse_number(word, group);
        smoothing_group_ = word == "off" || group == 0 ? std::nullopt : std::optional(group);
    } else if (keyword == "o" || keyword == "g") {
        group_ = whole_of({words.begin(), std::ranges::find(words, "#")});
    } else if (keyword == "usemtl") {
        material_ = whole_of(words);
    } else if (keyword == "mtllib") {
        find_libraries(words);
    }
}

void ObjAppearance::add_face(Words corners, size_t line) {
    for (std::string_view rest : corners) {
        const auto next_index = [&](int64_t count, const char* kind) {
            rest.remove_prefix(std::min(rest.find('/'), rest.size() - 1) + 1);
            const std::string_view word = rest.substr(0, rest.find('/'));
            int64_t index = 0;
            if (!word.empty() && (!parse_number(word, index) || index < -count)) {
                os::fail_to_read(path_, fmt::format("line {}: \"{:.40}\" names no {}", line, word, kind));
            }
            return index < 0 ? index + count + 1 : index;
        };
        const int64_t uv = next_index(std::ssize(uvs_), "texture coordinate");
        corners_.push_back({uv, rest.empty() ? 0 : next_index(std::ssize(normals_), "normal")});
    }
    const auto first = static_cast<uint32_t>(triangle_groups_.size());
    std::vector<Surface>& surfaces = appearance_.surfaces;
    if (surfaces.empty() || surfaces.back().name != group_ || surface_materials_.back() != material_) {
        surfaces.push_back({.name = group_, .first_triangle = first});
        surface_materials_.push_back(material_);
    }
    triangle_groups_.insert(triangle_groups_.end(), corners.size() - 2, smoothing_group_.value_or(~first));
    surfaces.back().triangle_count += static_cast<uint32_t>(corners.size()) - 2;
}

void ObjAppearance::find_libraries(Words names) {
    const auto read = [&](std::string_view name) {
        const std::optional<std::filesystem::path> library = find_companion(path_, std::string(name));
        if (library) materials_.read_library(*library);
        return library.has_value();
    };
    // Spaces part several names by the format's rules, but most exporters write one name with its spaces.
    const std::string_view bare = before_comment(names);
    if (read(whole_of(names)) || read(bare)) return;
    std::vector<std::string_view> several;
    split_words(bare, several);
    // A model and its library are often renamed together.
    if (std::ranges::count_if(several, read) > 0 || read(path_.stem().string() + ".mtl")) return;
    lacks_library_ = true;
    appearance_.warnings.push_back(fmt::format("{}: its materials, \"{:.200}\", are missing", path_.string(), bare));
}

void ObjAppearance::assign_materials() {
    constexpr size_t most_named = 8;
    std::set<std::string> missing;
    for (size_t i = 0; i < surface_materials_.size(); ++i) {
        const std::string& name = surface_materials_[i];
        appearance_.surfaces[i].material = materials_.find(name);
        const bool means_none = name.empty() || name == "None" || name == "(null)";  // as Blender writes it
        if (appearance_.surfaces[i].material >= 0 || means_none || lacks_library_) continue;
        if (missing.size() == most_named || !missing.insert(name).second) continue;
        appearance_.warnings.push_back(
            fmt::format("{}: its material \"{:.200}\" is in none of its libraries", path_.string(), name));
    }
}

void ObjAppearance::add_corner(const Corner& corner, uint32_t vertex) {
    if (corner.uv > std::ssize(uvs_)) {
        os::fail_to_read(path_,
                         fmt::format("a face names texture coordinate {}, but there are {}", corner.uv, uvs_.size()));
    }
    appearance_.uvs.push_back(corner.uv == 0 ? glm::vec2(0) : uvs_[static_cast<size_t>(corner.uv - 1)]);
    const bool has_normal = corner.normal > 0 && corner.normal <= std::ssize(normals_);
    appearance_.normals.push_back(has_normal ? normals_[static_cast<size_t>(corner.normal - 1)] : glm::vec3(0));
    if (!brightest_) return;
    const glm::vec3 white(counts_to_255(*brightest_) ? 255 : 1);
    const glm::vec3 srgb = glm::clamp(vertex_colours_[vertex].value_or(white) / white, 0.F, 1.F);
    appearance_.colours.emplace_back(glm::convertSRGBToLinear(srgb), 1);
}

Appearance ObjAppearance::finish(const Model& model, std::span<const uint32_t> corners,
                                 std::span<const uint32_t> face_sizes) {
    assign_materials();
    size_t first = 0;
    for (const uint32_t size : face_sizes) {
        const std::span face = corners.subspan(first, size);
        for (const uint32_t vertex : std::span(model.indices).subspan(appearance_.uvs.size(), 3 * (size_t{size} - 2))) {
            add_corner(corners_[first + static_cast<size_t>(std::ranges::find(face, vertex) - face.begin())], vertex);
        }
        first += size;
    }
    std::vector<glm::vec3> made;
    for (size_t i = 0; i < appearance_.normals.size(); ++i) {
        if (appearance_.normals[i] != glm::vec3(0)) continue;
        if (made.empty()) made = smooth_normals(model.positions, model.indices, triangle_groups_);
        appearance_.normals[i] = made[i];
    }
    const auto has_emission_map = [](const Material& material) { return material.emission_map.texture >= 0; };
    if (std::ranges::any_of(appearance_.materials, has_emission_map)) appearance_.emission_uvs = appearance_.uvs;
    return std::move(appearance_);
}

}  // namespace brasa::formats
