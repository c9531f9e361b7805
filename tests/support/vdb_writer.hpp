// Writes VDB files through OpenVDB, as input for our own reader. Link brasa_test_vdb.
#pragma once

#include <filesystem>
#include <glm/glm.hpp>
#include <map>
#include <string>
#include <vector>

namespace brasa::test {

struct VdbCube {
    glm::ivec3 origin{};
    glm::vec3 value{};  ///< a scalar is in x
    int level = 0;      ///< 0 for a voxel; 1, 2 or 3 for a tile of 8, 128 or 4096 a side
    bool active = true;
};

struct GridToWrite {
    std::string name = "density";
    std::vector<VdbCube> cubes;
    std::string type = "float";  ///< any that OpenVDB registers; only "float" and "vec3s" take cubes
    std::string grid_class;
    glm::dmat4 index_to_world{1};
    float background = 0;
    bool half = false;
    bool frustum = false;
    bool shares_previous_tree = false;
    std::map<std::string, std::string> metadata;
};

struct FileToWrite {
    enum Compression : uint32_t { none = 0, zip = 1, active_only = 2, blosc = 4 };

    std::vector<GridToWrite> grids;
    uint32_t compression = blosc | active_only;
    bool has_offsets = true;
    std::map<std::string, std::string> metadata;
};

std::string encode_vdb(const FileToWrite& file);

/// Voxels from `first` up to, and without, `end`.
template <typename Value>
std::vector<VdbCube> vdb_block(const glm::ivec3& first, const glm::ivec3& end, const Value& value_at) {
    std::vector<VdbCube> cubes;
    for (int z = first.z; z < end.z; ++z) {
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) cubes.push_back({{x, y, z}, glm::vec3(value_at(glm::vec3(x, y, z)))});
        }
    }
    return cubes;
}

inline std::vector<VdbCube> even_vdb_block(const glm::ivec3& first, const glm::ivec3& end, float value) {
    return vdb_block(first, end, [&](const glm::vec3& /*voxel*/) { return value; });
}

}  // namespace brasa::test
