// Which of a scene's frames a bake reads, and the files that each becomes.
#pragma once

#include "export/frame_files.hpp"
#include "formats/model/point_cloud.hpp"
#include "host/checkpoint.hpp"
#include "voxels/frame.hpp"

namespace brasa::exports {

bool is_mesh_file(const std::filesystem::path& path);

/// Throws unless it lies within the frames from 1 to `count`.
void check_range(FrameRange range, int count, const char* whose);

/// Multiplies a frame's velocities. They are for a second of the result, so that motion blur matches what moves between
/// frames.
double pace_of(const scene::Scene& scene, int frame);

/// A loop of F frames with a fade of N has F - N files. Frames 1 to N are held on disk until frames F - N + 1 to F
/// fade into them. Frames count from 1.
class VolumeSequence {
public:
    /// Throws if the range or the loop does not fit the scene, or what FrameFiles throws.
    VolumeSequence(JobRun& run, int frames, const VolumeJob& job, uint32_t identity);

    [[nodiscard]] FrameFiles& files() { return files_; }
    [[nodiscard]] const formats::VdbOptions& options() const { return options_; }

    [[nodiscard]] const std::filesystem::path& checkpoint_path() const { return checkpoint_; }

    /// In order.
    [[nodiscard]] const std::vector<int>& frames_to_read() const { return frames_; }
    [[nodiscard]] bool is_held(int frame) const { return frame <= fade_; }

    /// Whether it needs the held frames to have been written.
    [[nodiscard]] bool starts_fade(int frame) const { return frame == file_count_ + range_.first; }

    /// Any thread may call it.
    void write(int frame, const voxels::VoxelFrame& gas);
    void write(int frame, std::span<const formats::Point> points);

    /// The first file that is missing, damaged or another job's, of those that the checkpoint counts as written.
    [[nodiscard]] std::optional<std::filesystem::path> find_loss(const host::Checkpoint& checkpoint);

    /// Also those that other jobs left under this checkpoint's name.
    void remove_held_frames() const;

private:
    [[nodiscard]] std::filesystem::path held_pattern() const { return checkpoint_.string() + ".frame-#"; }
    [[nodiscard]] std::filesystem::path path_of(int frame) const;
    [[nodiscard]] bool has_survived(int frame, const host::Checkpoint& checkpoint);

    std::filesystem::path pattern_;
    formats::VdbOptions options_;
    int fade_, file_count_;
    FrameRange range_;
    std::filesystem::path checkpoint_;
    FrameFiles files_;
    std::vector<int> frames_;
};

}  // namespace brasa::exports
