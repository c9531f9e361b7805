// Reads OBJ files. Hand-written, because tinyobjloader reads a bad number as 0, drops a bad face, and triangulates
// many concave faces wrongly.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/model/model_readers.hpp"
#include "formats/model/obj_materials.hpp"
#include "formats/model/polygon.hpp"
#include "formats/words.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

/// Cutting a polygon into triangles takes time with the square of its corners, or worse.
constexpr size_t max_face_corners = 4096;

class ObjReader {
public:
    ObjReader(const std::filesystem::path& path, ModelContent content)
        : path_(path), reads_appearance_(content == ModelContent::shape_and_appearance) {}

    Model read(std::string_view text) {
        std::vector<std::string_view> words;
        while (!text.empty()) {
            ++line_;
            split_words(take_line(text), words);
            if (words.empty()) continue;
            const std::string keyword = lower_case(words[0]);
            if (is_geometry(keyword)) {
                remove_comment(words);
                if (remove_continuation(words) && !text.empty()) continue;
            }
            const Words values = std::span(words).subspan(1);
            if (keyword == "v") add_vertex(values);
            if (keyword == "f") add_face(values);
            if (reads_appearance_) read_appearance(keyword, values);
            words.clear();
        }
        // A face may come before its vertices.
        line_ = highest_line_;
        if (highest_ > std::ssize(positions_))
            fail(fmt::format("a face names vertex {}, but there are {}", highest_, std::ssize(positions_)));

        Model model{.path = path_, .positions = positions_, .nodes = {{.name = "node_0"}}};
        model.parts.push_back({.vertex_count = static_cast<uint32_t>(positions_.size())});
        for (size_t first = 0; const uint32_t size : face_sizes_) {
            const std::span face = std::span(corners_).subspan(first, size);
            triangulate(positions_, face, model.indices);
            for (size_t i = appearance_.uvs.size(); reads_appearance_ && i < model.indices.size(); ++i) {
                const auto corner = static_cast<size_t>(std::ranges::find(face, model.indices[i]) - face.begin());
                add_corner(attributes_[first + corner], model.indices[i]);
            }
            first += size;
        }
        if (reads_appearance_) finish_appearance(model);
        return model;
    }

private:
    /// A corner's indices, from 1; 0 for none.
    struct Attributes {
        int64_t uv = 0;
        int64_t normal = 0;
    };

    [[noreturn]] void fail(std::string_view cause) const {
        os::fail_to_read(path_, fmt::format("line {}: {}", line_, cause));
    }

    /// The other lines hold names, in which # and a final \ may be text.
    static bool is_geometry(std::string_view keyword) {
        return keyword == "v" || keyword == "f" || keyword == "vt" || keyword == "vn" || keyword == "s";
    }

    static bool remove_continuation(std::vector<std::string_view>& words) {
        if (!words.back().ends_with('\\')) return false;
        words.back().remove_suffix(1);
        if (words.back().empty()) words.pop_back();
        return true;
    }

    /// Counts from 1. In the file, a negative index counts back from the last of `count`. An empty word gives 0.
    [[nodiscard]] int64_t read_index(std::string_view word, size_t count, const char* kind) const {
        int64_t index = 0;
        if (!word.empty() && (!parse_number(word, index) || index < -static_cast<int64_t>(count)))
            fail(fmt::format("\"{:.40}\" names no {}", word, kind));
        return index < 0 ? index + static_cast<int64_t>(count) + 1 : index;
    }

    void add_vertex(Words words) {
        if (words.size() < 3) fail("a vertex needs three numbers");
        positions_.push_back(read_numbers(words, path_, line_));
        if (positions_.size() > max_model_elements)
            fail(fmt::format("there are more than {} vertices", max_model_elements));
    }

    void add_face(Words corners) {
        if (corners.size() < 3 || corners.size() > max_face_corners)
            fail(fmt::format("a face has {} corners, not from 3 to {}", corners.size(), max_face_corners));
        for (const std::string_view corner : corners) {
            const int64_t vertex = read_index(corner.substr(0, corner.find('/')), positions_.size(), "vertex");
            if (vertex == 0) fail(fmt::format("\"{:.40}\" names no vertex", corner));
            if (vertex > highest_) {
                highest_ = vertex;
                highest_line_ = line_;
            }
            corners_.push_back(static_cast<uint32_t>(vertex - 1));
        }
        face_sizes_.push_back(static_cast<uint32_t>(corners.size()));
        triangles_ += corners.size() - 2;
        if (triangles_ > max_model_elements) fail(fmt::format("there are more than {} triangles", max_model_elements));
    }

    void read_appearance(std::string_view keyword, Words words) {
        if (keyword == "v") {
            std::optional<glm::vec3>& colour = vertex_colours_.emplace_back();
            if (words.size() < 6) return;
            colour = read_numbers(words.subspan(3), path_, line_);
            brightest_ = glm::max(brightest_.value_or(*colour), *colour);
        } else if (keyword == "vt") {
            const glm::vec3 uv = read_numbers(words, path_, line_);
            uvs_.emplace_back(uv.x, words.size() > 1 ? 1 - uv.y : 1);
        } else if (keyword == "vn") {
            // Exporters write "nan" for a face with no area. A normal of zero is computed from the faces.
            glm::vec3 normal(0);
            const bool valid = words.size() >= 3 && parse_number(words[0], normal.x) &&
                               parse_number(words[1], normal.y) && parse_number(words[2], normal.z) &&
                               std::isfinite(glm::length(normal));
            normals_.push_back(valid ? normal : glm::vec3(0));
        } else if (keyword == "f") {
            add_face_appearance(words);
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

    void add_face_appearance(Words corners) {
        for (const std::string_view corner : corners) {
            std::vector<std::string_view> indices = split(corner, '/');
            indices.resize(3);
            attributes_.push_back({read_index(indices[1], uvs_.size(), "texture coordinate"),
                                   read_index(indices[2], normals_.size(), "normal")});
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

    void find_libraries(Words names) {
        const auto read = [&](std::string_view name) {
            const std::optional<std::filesystem::path> library = find_companion(path_, std::string(name));
            if (library) materials_.read_library(*library);
            return library.has_value();
        };
        // By the format's rules, spaces separate several names. But most exporters write one name that holds spaces.
        const std::string_view bare = before_comment(names);
        if (read(whole_of(names)) || read(bare)) return;
        std::vector<std::string_view> several;
        split_words(bare, several);
        // A model and its library are often renamed together.
        if (std::ranges::count_if(several, read) > 0 || read(path_.stem().string() + ".mtl")) return;
        lacks_library_ = true;
        appearance_.warnings.push_back(
            fmt::format("{}: its materials, \"{:.200}\", are missing", path_.string(), bare));
    }

    void assign_materials() {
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

    void add_corner(const Attributes& corner, uint32_t vertex) {
        if (corner.uv > std::ssize(uvs_)) {
            os::fail_to_read(
                path_, fmt::format("a face names texture coordinate {}, but there are {}", corner.uv, uvs_.size()));
        }
        appearance_.uvs.push_back(corner.uv == 0 ? glm::vec2(0) : uvs_[static_cast<size_t>(corner.uv - 1)]);
        const bool has_normal = corner.normal > 0 && corner.normal <= std::ssize(normals_);
        appearance_.normals.push_back(has_normal ? normals_[static_cast<size_t>(corner.normal - 1)] : glm::vec3(0));
        if (!brightest_) return;
        const glm::vec3 white(counts_to_255(*brightest_) ? 255 : 1);
        const glm::vec3 srgb = glm::clamp(vertex_colours_[vertex].value_or(white) / white, 0.F, 1.F);
        appearance_.colours.emplace_back(glm::convertSRGBToLinear(srgb), 1);
    }

    void finish_appearance(Model& model) {
        assign_materials();
        std::vector<glm::vec3> made;
        for (size_t i = 0; i < appearance_.normals.size(); ++i) {
            if (appearance_.normals[i] != glm::vec3(0)) continue;
            if (made.empty()) made = smooth_normals(model.positions, model.indices, triangle_groups_);
            appearance_.normals[i] = made[i];
        }
        const auto has_emission_map = [](const Material& material) { return material.emission_map.texture >= 0; };
        if (std::ranges::any_of(appearance_.materials, has_emission_map)) appearance_.emission_uvs = appearance_.uvs;
        model.appearance = std::move(appearance_);
    }

    const std::filesystem::path& path_;
    bool reads_appearance_;
    std::vector<glm::vec3> positions_;
    std::vector<uint32_t> corners_;
    std::vector<uint32_t> face_sizes_;
    size_t line_ = 0;
    size_t triangles_ = 0;
    int64_t highest_ = 0;  ///< the highest vertex that a face names, from 1
    size_t highest_line_ = 0;

    Appearance appearance_;
    ObjMaterials materials_{appearance_};
    bool lacks_library_ = false;
    std::string group_;
    std::string material_;
    std::vector<std::string> surface_materials_;  ///< by name, since a library may come after its use
    std::vector<glm::vec2> uvs_;
    std::vector<glm::vec3> normals_;
    std::vector<Attributes> attributes_;                    ///< for each of `corners_`
    std::vector<std::optional<glm::vec3>> vertex_colours_;  ///< as written
    std::optional<glm::vec3> brightest_;                    ///< of those, in each channel
    std::optional<uint32_t> smoothing_group_;
    std::vector<uint32_t> triangle_groups_;  ///< a face in no smoothing group has one of its own
};

}  // namespace

Model read_obj(const std::filesystem::path& path, std::string_view text, ModelContent content) {
    return ObjReader(path, content).read(text);
}

}  // namespace brasa::formats
