// A gas's voxels to an OpenVDB file. docs/formats.md describes the grids.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "voxels/frame.hpp"

namespace brasa::formats {

enum class UpAxis : uint8_t { y, z };

struct VdbOptions {
    UpAxis up = UpAxis::y;                        ///< z turns (x, y, z) into (x, -z, y)
    bool staggered = false;                       ///< velocity on each voxel's lower faces instead of at its centre
    bool in_clear_air = false;                    ///< a velocity that is not staggered is given far from the gas too
    bool liquid = false;                          ///< the voxels are a liquid's
    bool coloured = false;                        ///< they are of a gas to which an emitter gives a colour
    std::map<std::string, std::string> metadata;  ///< more entries for the file
    std::set<std::string> grids;   ///< some of baked_grids(); empty for all but `foam`, and `Cd` if coloured
    std::optional<bool> half;      ///< 16-bit floats; by default, for all but a liquid's surface
    double scale = 1;              ///< the file's units in a metre, for places, distances and speeds
    std::optional<int> triangles;  ///< the most in a liquid's mesh
};

std::vector<std::string> baked_grids(bool liquid);

struct BakedGrid;

/// What write_vdb() would write.
std::vector<BakedGrid> grids_of(const voxels::VoxelFrame& gas, const VdbOptions& options);

/// Writes the chosen grids, even when they are empty.
void write_vdb(const std::filesystem::path& path, const voxels::VoxelFrame& gas, const VdbOptions& options = {});

}  // namespace brasa::formats
