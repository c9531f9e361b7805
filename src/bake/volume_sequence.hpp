// Which of a scene's frames a bake reads, and the files that each becomes.
#pragma once

#include "bake/output.hpp"
#include "stage/gas_snapshot.hpp"

namespace brasa::bake {

bool is_mesh_file(const std::filesystem::path& path);

/// A loop of F frames with a fade of N has F - N files. Frames 1 to N are held on disk until frames F - N + 1 to F
/// fade into them. Frames count from 1.
class VolumeSequence {
public:
    /// Throws if the range or the loop does not fit the scene, or a file cannot be written.
    VolumeSequence(std::filesystem::path pattern, int frames, const VolumeJob& job);

    [[nodiscard]] const std::filesystem::path& checkpoint_path() const { return checkpoint_; }

    /// In order.
    [[nodiscard]] const std::vector<int>& frames_to_read() const { return frames_; }
    [[nodiscard]] bool is_held(int frame) const { return frame <= fade_; }

    /// Whether it needs the held frames to have been written.
    [[nodiscard]] bool starts_fade(int frame) const { return frame == file_count_ + first_; }

    /// Any thread may call it.
    void write(int frame, const stage::GasSnapshot& gas) const;

    /// The first file that is missing or damaged, of those that the frames before this one left.
    [[nodiscard]] std::optional<std::filesystem::path> find_loss(int next_frame) const;

    /// Also those that other jobs left under this checkpoint's name.
    void remove_held_frames() const noexcept;

private:
    [[nodiscard]] std::filesystem::path path_of(int frame) const;

    std::filesystem::path pattern_, checkpoint_;
    formats::VdbOptions options_;
    int fade_, file_count_, first_;
    std::vector<int> frames_;
};

}  // namespace brasa::bake
