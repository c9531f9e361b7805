// The groups, texture coordinates and vertex colours of an OBJ file, and the materials of its libraries.
#pragma once

#include <map>
#include <span>

#include "formats/model.hpp"

namespace brasa::formats {

class ObjAppearance {
public:
    explicit ObjAppearance(std::filesystem::path path) : path_(std::move(path)) {}

    /// Hears every line, once its geometry has been found good.
    void read_line(std::span<const std::string_view> words, size_t line);

    /// `corners` are the faces' vertices, and `indices` the triangles that were cut from them.
    Appearance finish(std::span<const uint32_t> corners, std::span<const uint32_t> face_sizes,
                      std::span<const uint32_t> indices);

private:
    void add_face(std::span<const std::string_view> corners, size_t line);
    void find_libraries(std::span<const std::string_view> names);
    void read_library(const std::filesystem::path& library);
    int texture_of(const std::filesystem::path& library, std::span<const std::string_view> words);

    std::filesystem::path path_;
    Appearance appearance_;
    std::string group_;
    std::string material_;
    std::vector<std::string> surface_materials_;  ///< by name, since a library may come after its use
    std::map<std::string, int> materials_;
    std::map<std::string, int> textures_;
    std::vector<std::filesystem::path> libraries_;
    std::vector<glm::vec2> uvs_;
    std::vector<int64_t> corner_uvs_;  ///< from 1; 0 for none
    std::vector<glm::vec3> vertex_colours_;
    bool has_colours_ = false;
    uint32_t triangles_ = 0;
};

}  // namespace brasa::formats
