// The voxels in which every frame of a sequence is placed.
#pragma once

#include <span>

#include "formats/vdb/vdb_survey.hpp"

namespace brasa::formats {

/// From a file's space to its volume's own, where Y is up.
glm::dmat4 turn_upright(scene::Up up);

/// Sets the facts' size, transform and boxes, and notes any filtering that was not asked for. The voxels are the
/// finest grid's, or larger. A file that would need too much memory is refused.
void lay_out_voxels(std::span<const FileSurvey> files, const scene::VolumeRequest& request, scene::Up up,
                    scene::VolumeFacts& facts);

/// A solid's smoke runs from 0 to 1 over twice this many voxels.
constexpr int solid_margin = 3;

}  // namespace brasa::formats
