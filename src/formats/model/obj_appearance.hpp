// The groups, texture coordinates, normals and vertex colours of an OBJ file, and which materials it uses.
#pragma once

#include "formats/model/obj_materials.hpp"

namespace brasa::formats {

class ObjAppearance {
public:
    explicit ObjAppearance(std::filesystem::path path) : path_(std::move(path)) {}
    ObjAppearance(const ObjAppearance&) = delete;
    ObjAppearance& operator=(const ObjAppearance&) = delete;

    /// Hears every line, once its geometry has been found good. `keyword` is in lower case.
    void read_line(std::string_view keyword, Words words, size_t line);

    /// `corners` are the vertices of the faces that the model's triangles were cut from.
    Appearance finish(const Model& model, std::span<const uint32_t> corners, std::span<const uint32_t> face_sizes);

private:
    /// From 1; 0 for none.
    struct Corner {
        int64_t uv = 0;
        int64_t normal = 0;
    };

    void add_face(Words corners, size_t line);
    void find_libraries(Words names);
    void assign_materials();
    void add_corner(const Corner& corner, uint32_t vertex);

    std::filesystem::path path_;
    Appearance appearance_;
    ObjMaterials materials_{appearance_};
    bool lacks_library_ = false;
    std::string group_;
    std::string material_;
    std::vector<std::string> surface_materials_;  ///< by name, since a library may come after its use
    std::vector<glm::vec2> uvs_;
    std::vector<glm::vec3> normals_;
    std::vector<Corner> corners_;
    std::vector<std::optional<glm::vec3>> vertex_colours_;  ///< as written
    std::optional<glm::vec3> brightest_;                    ///< of those, in each channel
    std::optional<uint32_t> smoothing_group_;
    std::vector<uint32_t> triangle_groups_;  ///< a face in no smoothing group has one of its own
};

}  // namespace brasa::formats
