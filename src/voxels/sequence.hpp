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

    void view_tiles(int index, const TileViewer& viewer) const final;
};

}  // namespace brasa::voxels
