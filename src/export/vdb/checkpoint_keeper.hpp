// Decides when a bake saves its checkpoint, and whether it resumes from one that it finds.
#pragma once

#include <chrono>

#include "export/background_jobs.hpp"
#include "export/vdb/volume_sequence.hpp"

namespace brasa::exports {

/// A checkpoint that cannot be written is only warned of: the bake itself may still succeed.
class CheckpointKeeper {
public:
    /// Reads the sequence's checkpoint, if there is one. With `resume`, one that is damaged or another job's is an
    /// error.
    CheckpointKeeper(JobRun& run, VolumeSequence& sequence, host::JobFacts job, const CheckpointOptions& options);

    /// Before any frame is written. Takes a new simulation to where the job stopped, if it is resumed, and returns the
    /// first frame whose file may be missing.
    int begin(host::Runner& runner);

    [[nodiscard]] bool is_due() const;

    /// Waits for `frames`, which write those before `next_frame`. The checkpoint is then written in the background.
    void save(host::Runner& runner, int next_frame, BackgroundJobs& frames);

    /// Waits for a save in progress; call it before the runner is destroyed. Returns whether there is a checkpoint to
    /// resume from.
    bool wait();

    void remove();

private:
    using Clock = std::chrono::steady_clock;

    void read(VolumeSequence& sequence);
    void warn_once(const std::exception& error);

    JobRun& run_;
    std::filesystem::path path_;
    host::JobFacts job_;
    CheckpointOptions options_;
    std::optional<host::Checkpoint> found_;
    double saved_until_ = 0;  ///< the scene's time
    Clock::time_point saved_at_;
    Clock::duration stall_{};  ///< of the latest save
    bool has_warned_ = false;
    std::future<void> writing_;
};

}  // namespace brasa::exports
