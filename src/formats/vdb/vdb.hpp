// A gas's voxels to an OpenVDB file. docs/formats.md describes the grids.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/vec3.hpp>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace brasa::formats {

/// A box of simulated voxels, x fastest and z slowest. A texel is four half floats. Blocks do not overlap.
struct GasBlockView {
    glm::ivec3 first{};                  ///< velocity voxel, from the origin
    glm::ivec3 size{};                   ///< velocity voxels
    std::span<const uint64_t> velocity;  ///< m/s through the -x, -y and -z faces
    std::span<const uint8_t> cells;      ///< open faces, in the order of brasa_wall
    std::span<const uint64_t> scalars;   ///< heat, fuel, smoke and flame, for size * detail voxels
};

struct GasView {
    glm::dvec3 origin{};  ///< the low corner of voxel (0, 0, 0), Y up
    float voxel_size = 0;
    int detail = 1;
    std::vector<GasBlockView> blocks;
};

/// Views a host::GasSnapshot without copying its voxels.
template <typename Snapshot>
GasView view_gas(const Snapshot& gas) {
    GasView view{gas.origin, gas.voxel_size, gas.detail, {}};
    for (const auto& block : gas.blocks) {
        view.blocks.push_back({block.first, block.size, block.velocity, block.cells, block.scalars});
    }
    return view;
}

enum class UpAxis : uint8_t { y, z };

struct VdbOptions {
    UpAxis up = UpAxis::y;                        ///< z turns (x, y, z) into (x, -z, y)
    bool staggered = false;                       ///< velocity on each voxel's lower faces instead of at its centre
    bool liquid = false;                          ///< the voxels are a liquid's
    std::map<std::string, std::string> metadata;  ///< more entries for the file
    std::set<std::string> grids;                  ///< some of baked_grids(); empty for all but `foam`
    std::optional<bool> half;                     ///< 16-bit floats; by default, for all but a liquid's surface
    double scale = 1;                             ///< the file's units in a metre, for places, distances and speeds
};

std::vector<std::string> baked_grids(bool liquid);

/// Writes the chosen grids, even when they are empty.
void write_vdb(const std::filesystem::path& path, const GasView& gas, const VdbOptions& options = {});

}  // namespace brasa::formats
