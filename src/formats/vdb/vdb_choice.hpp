// Which grids of a VDB file to draw, and which way is up.
#pragma once

#include "formats/vdb/vdb_reader.hpp"
#include "scene/volume.hpp"

namespace brasa::formats {

struct GridChoice {
    /// Indices, by scene::Role. Grids that share a name are added up. Velocity and colour are each one vector grid, or
    /// x, y and z.
    std::array<std::vector<size_t>, scene::role_names.size()> grids;
    bool solid = false;  ///< the density grid is a level set
    bool foams = false;  ///< and the flame grid is its foam
    /// Why there is nothing to draw, if so. In a sequence that is an empty frame.
    std::string why_empty;

    [[nodiscard]] const std::vector<size_t>& of(scene::Role role) const { return grids[static_cast<size_t>(role)]; }
};

/// A grid that has the right name is chosen even if it has a problem, so that the caller can name it.
/// It reads the values of a grid that has no class and may be a level set.
GridChoice choose_grids(VdbReader& reader, const scene::VolumeRequest& request);

/// Such as `density from "smoke"`; empty if the role has no grid.
std::string describe_choice(const std::vector<VdbGridInfo>& grids, const GridChoice& choice, scene::Role role);

/// What a file's metadata shows of the program that wrote it.
struct VdbWriter {
    enum class Program : uint8_t { unknown, brasa, houdini, blender, mantaflow, embergen, bifrost };

    Program program = Program::unknown;
    scene::Up up = scene::Up::automatic;
    std::string reason;  ///< for that axis
};

VdbWriter find_writer(const VdbMetadata& metadata, const std::vector<VdbGridInfo>& grids);

}  // namespace brasa::formats
