// Reads a VDB file back through OpenVDB, for tests of bakes. Link brasa_test_vdb.
#pragma once

#include <array>
#include <filesystem>
#include <glm/glm.hpp>
#include <map>
#include <string>
#include <vector>

namespace brasa::test {

struct VdbGrid {
    std::string name;
    std::string type;                             ///< "float" or "vec3s"
    std::map<std::string, std::string> metadata;  ///< such as "class", "vector_type" and "up_axis"
    glm::dvec3 origin{};                          ///< the centre of voxel (0, 0, 0)
    glm::dvec3 voxel_size{};
    std::map<std::array<int, 3>, glm::vec3> voxels;  ///< the active ones; a scalar is in x

    /// 0 for an inactive voxel.
    [[nodiscard]] glm::vec3 at(const glm::ivec3& voxel) const;
    [[nodiscard]] glm::dvec3 centre_of(const std::array<int, 3>& voxel) const;
};

struct VdbFile {
    std::map<std::string, std::string> metadata;
    std::vector<VdbGrid> grids;

    /// Throws if there is none of that name.
    [[nodiscard]] const VdbGrid& grid(const std::string& name) const;
};

VdbFile read_vdb(const std::filesystem::path& path);

}  // namespace brasa::test
