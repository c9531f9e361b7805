// The first reading of a file: where its chosen grids lie, and how strong they are. It keeps no voxels.
#pragma once

#include "formats/vdb/vdb_choice.hpp"

namespace brasa::formats {

struct GridSurvey {
    scene::Role role = scene::Role::density;
    glm::dmat4 index_to_world{1};
    scene::Bounds box;      ///< in index space, around whole voxels; empty if the grid is
    scene::Bounds visible;  ///< without faint traces
    double leaves = 0;
    double covered = 0;     ///< voxels in those leaves and in tiles
    double background = 0;  ///< which heat is counted from
    double peak = 0;        ///< the highest value above that, leaving out a few outliers
    double sum = 0;         ///< of the values over the file's units of volume
    double mean = 0;        ///< weighted by the values themselves
    double column = 0;      ///< the integral along a typical ray
    double slope = 0;       ///< of a level set across its surface, for each voxel
    uint64_t non_finite = 0;
};

struct FileSurvey {
    std::vector<GridSurvey> grids;  ///< the scalar ones
    VdbWriter writer;
    bool solid = false;
    bool flows = false;                                         ///< it has a velocity or foam, and no fire
    std::string why_empty;                                      ///< as in GridChoice
    std::array<std::string, scene::role_names.size()> choices;  ///< from describe_choice()
    VdbMetadata look;                                           ///< the metadata of one of our bakes
};

FileSurvey survey_vdb(const std::filesystem::path& path, const scene::VolumeRequest& request);

}  // namespace brasa::formats
