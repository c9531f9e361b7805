// Makes a scene cheaper to simulate, for sprites and previews.
#pragma once

#include <functional>

#include "scene/scene.hpp"

namespace brasa::voxels {

struct Coarsening {
    /// The voxel size to aim at for a gas or a liquid with that box, which is zeros for a gas that has none.
    std::function<double(const glm::dvec3& box)> voxel_size;
    bool may_refine = false;  ///< whether voxels may also become smaller
    int detail = 0;           ///< for a gas whose voxel size changes; 0 keeps its own
};

/// Changes each voxel size, but leaves at least six voxels along a box's shortest side. If every gas became coarser,
/// it also lengthens the step and lowers the brick budget, and returns true.
bool coarsen(scene::Scene& scene, const Coarsening& coarsening);

}  // namespace brasa::voxels
