// Runs a simulation that is written frame by frame. In a sequence of numbered files, it makes sure that no frames of
// another job are left among them.
#pragma once

#include "export/job_run.hpp"
#include "export/manifest.hpp"

namespace brasa::exports {

class FrameFiles {
public:
    struct Plan {
        FrameRange range;      ///< the files that this run writes
        int count = 0;         ///< in the whole sequence
        uint32_t job = 0;      ///< the same for runs whose frames belong together
        bool is_part = false;  ///< other runs of the job may write the rest, also at the same time
        bool resumes = false;  ///< from a checkpoint, whose frames may be in no manifest
    };

    /// Throws if a file is an input or cannot be written. For a name with #, it also throws if another job is writing
    /// the sequence, or if the sequence has a foreign frame that this run may not remove.
    FrameFiles(JobRun& run, const Plan& plan);

    /// Takes a new simulation to its last frame, and returns how many frames it wrote.
    using Simulate = std::function<int(host::Runner& runner, const host::Progress& progress)>;

    /// Opens the device, calls `simulate`, and reports. The old frames are removed only if it succeeds.
    void run(const scene::Scene& scene, bool draws, const Simulate& simulate);

    /// Runs `writer`, on any thread. Just before the first new frame appears, old ones move to PATTERN.previous/.
    void write(const std::function<void()>& writer);

    [[nodiscard]] bool is_listed(const std::filesystem::path& file) const;

    /// Whether this job wrote the file, and it is unchanged.
    [[nodiscard]] bool is_intact(const std::filesystem::path& file) const;
    void adopt(const std::filesystem::path& file);

private:
    [[nodiscard]] bool is_in_range(int frame) const { return frame >= plan_.range.first && frame <= plan_.range.last; }
    [[nodiscard]] bool is_ours(int frame) const;
    void check_other_frame(int frame) const;
    void move_old_frames();
    void warn_of_kept_frames() const;
    void remove_kept_frames() const;
    void warn_of_other_devices();

    JobRun& run_;
    std::filesystem::path pattern_;
    Plan plan_;
    std::optional<Manifest> manifest_;
    uint32_t device_ = 0;

    std::mutex mutex_;
    std::vector<int> old_frames_;                       ///< still to be moved
    int first_kept_ = std::numeric_limits<int>::max();  ///< of those that an earlier, unfinished run moved
};

}  // namespace brasa::exports
