// Writes the numbered files of a sequence, and makes sure that no other job's frames are left among them.
#pragma once

#include "export/manifest.hpp"
#include "export/output.hpp"

namespace brasa::exports {

class FrameFiles {
public:
    struct Plan {
        FrameRange range;      ///< the files that this run writes
        int count = 0;         ///< in the whole sequence
        uint32_t job = 0;      ///< the same for runs whose frames belong together
        bool is_part = false;  ///< other runs of the job may write the rest, also at the same time
        bool resumes = false;  ///< from a checkpoint; those of the first release came with no manifest
    };

    /// Throws if a file is an input or cannot be written. For a name with #, it also throws if another job is writing
    /// the sequence, or if the sequence has a foreign frame that this run may not remove.
    FrameFiles(std::filesystem::path pattern, const Plan& plan, const host::Inputs& inputs);

    /// Call it before the first frame.
    void set_device(const host::Device& device);

    /// Runs `writer`, on any thread. Just before the first new frame appears, old ones move to PATTERN.previous/.
    void write(const std::function<void()>& writer);

    [[nodiscard]] bool is_listed(const std::filesystem::path& file) const;

    /// Whether this job wrote the file, and it is unchanged.
    [[nodiscard]] bool is_intact(const std::filesystem::path& file) const;
    void adopt(const std::filesystem::path& file);

    /// Call it only when the run has succeeded: it removes the old frames.
    [[nodiscard]] Remarks remarks();

private:
    [[nodiscard]] bool is_in_range(int frame) const { return frame >= plan_.range.first && frame <= plan_.range.last; }
    [[nodiscard]] bool is_ours(int frame) const;
    void check_other_frame(int frame) const;
    void move_old_frames();
    void remove_kept_frames(Remarks& remarks) const;

    std::filesystem::path pattern_;
    Plan plan_;
    std::optional<Manifest> manifest_;
    uint32_t device_ = 0;

    std::mutex mutex_;
    std::vector<int> old_frames_;                       ///< still to be moved
    int first_kept_ = std::numeric_limits<int>::max();  ///< of those that an earlier, unfinished run moved
};

/// For a run that has failed: a warning that says where the earlier frames are, if they were moved.
std::vector<std::string> describe_kept_frames(const std::filesystem::path& pattern);

}  // namespace brasa::exports
