// The frames of one gas or liquid, cropped to what a sprite shows.
#pragma once

#include "export/sheet/sparks.hpp"

namespace brasa::sheet {

struct FluidRecording {
    explicit FluidRecording(size_t count) : frames(count), boxes(count) {}

    void store(size_t index, voxels::VoxelFrame frame, const scene::Record& record, float ambient,
               std::optional<double> clip_below);

    /// A fire's smoke would rise out of any frame, and leave the flame few pixels. So it thins out near the flames.
    void trim_smoke();

    /// After voxels have been cleared.
    void find_boxes();

    /// The trails of a burst's debris reach far beyond its body, and would leave that few pixels.
    void trim_trails();

    /// A sprite's smoke is solid or absent, so a puff that thins would vanish before it has broken up.
    void undo_thinning();

    [[nodiscard]] double longest_in_voxels() const {
        return std::max({1, bounds.size().x, bounds.size().y, bounds.size().z});
    }
    [[nodiscard]] double longest_in_metres() const { return longest_in_voxels() * frames.front().scalar_voxel_size(); }

    /// With about that many voxels along the longest side of `bounds`.
    [[nodiscard]] voxels::VoxelFrame resample(size_t index, int count) const;

    std::vector<voxels::VoxelFrame> frames;
    std::vector<voxels::Box> boxes;  ///< around each frame's filled scalar voxels
    voxels::Box bounds;              ///< around all of them
    voxels::Box flames;
    DropRecording drops;
    std::vector<float> gains;  ///< for each frame's smoke, if there are any
    glm::dvec4 dyed_smoke{0};  ///< its colours, each times its amount, and that amount
    bool burns = false;
    bool is_liquid = false;

private:
    /// Thins what lies outside `box`, to nothing at that share of its longest side.
    void thin_beyond(const voxels::Box& box, float reach);
};

}  // namespace brasa::sheet
