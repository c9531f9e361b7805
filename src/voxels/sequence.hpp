// A scene's volume whose frames the tools hold themselves.
#pragma once

#include "scene/volume.hpp"
#include "voxels/frame.hpp"

namespace brasa::voxels {

class Sequence : public scene::Volume {
public:
    /// From 0. It may read a file, and may be called from any thread. Each block is a whole tile of brasa_voxels, and
    /// VolumeFacts::voxel_to_own places the voxels.
    [[nodiscard]] virtual std::shared_ptr<const VoxelFrame> frame(int index) const = 0;

    /// The same volume, with a velocity in its frames. Null if it has none.
    [[nodiscard]] virtual std::shared_ptr<const Sequence> with_velocity() const { return nullptr; }

    void view_tiles(int index, const TileViewer& viewer) const final;
};

/// Lends `viewer` a frame whose blocks are whole tiles. Its axes and origin are left as zeros.
void view_as_tiles(const VoxelFrame& frame, const scene::Volume::TileViewer& viewer);

}  // namespace brasa::voxels
