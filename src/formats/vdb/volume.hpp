// VDB files, their sequences and the built-in shapes, as voxels to draw. docs/volumes.md has the rules.
#pragma once

#include "voxels/sequence.hpp"

namespace brasa::formats {

/// Reads each file once, for the box and the range of the whole sequence. A frame's file is read again when that frame
/// is asked for, and the last three are kept. A failure is "cannot read PATH: CAUSE".
std::shared_ptr<const voxels::Sequence> open_vdb_volume(const scene::VolumeRequest& request);

/// A still that stands on the origin, with `request.proportions` as its size.
std::shared_ptr<const voxels::Sequence> make_built_in_volume(const scene::VolumeRequest& request);

inline std::shared_ptr<const voxels::Sequence> open_volume(const scene::VolumeRequest& request) {
    return request.built_in.empty() ? open_vdb_volume(request) : make_built_in_volume(request);
}

}  // namespace brasa::formats
