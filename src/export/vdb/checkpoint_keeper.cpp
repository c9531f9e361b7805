#include "export/vdb/checkpoint_keeper.hpp"

namespace brasa::exports {

CheckpointKeeper::CheckpointKeeper(JobRun& run, VolumeSequence& sequence, host::JobFacts job,
                                   const CheckpointOptions& options)
    : run_(run), path_(sequence.checkpoint_path()), job_(std::move(job)), options_(options) {
    std::error_code ignored;
    if (!std::filesystem::exists(path_, ignored)) {
        if (options_.resume) run_.note(fmt::format("There is no {}, so the bake starts anew", path_.string()));
        return;
    }
    try {
        if (options_.enabled) read(sequence);
    } catch (const Error& error) {
        if (options_.resume) fail(error.code(), "{}. Without --resume, the bake starts anew", error.what());
    }
}

void CheckpointKeeper::read(VolumeSequence& sequence) {
    host::Checkpoint checkpoint(path_, job_);
    if (const auto lost = sequence.find_loss(checkpoint)) {
        if (options_.resume)
            run_.warn(lost->string() + " is missing or damaged, or is another bake's, so the bake starts anew");
        return;
    }
    // The same job writes the same files. So without --resume too, the checkpoint stays until this run has passed it.
    if (!options_.resume && checkpoint.has_state()) {
        run_.note(fmt::format("Starting anew; --resume would go on from {}", path_.string()));
    }
    saved_until_ = checkpoint.time();
    found_ = std::move(checkpoint);
}

int CheckpointKeeper::begin(host::Runner& runner) {
    const std::optional<host::Checkpoint> found = std::exchange(found_, std::nullopt);
    const bool resumes = options_.resume && found && found->has_state();
    if (resumes) {
        found->restore(runner);
        run_.note(fmt::format("Resuming at frame {}", found->next_frame()));
        if (const auto other = found->other_device(runner.device())) {
            run_.warn(fmt::format("{} was saved on {}, so the detail may differ from an unbroken run's", path_.string(),
                                  *other));
        }
    } else if (!found) {
        // Another job's checkpoint must not outlive its frames, which are about to be replaced.
        remove();
        try {
            if (options_.enabled) host::write_checkpoint(path_, job_, nullptr);
        } catch (const std::exception& error) {
            warn_once(error);
        }
    }
    saved_at_ = Clock::now();
    return resumes ? found->next_frame() : 0;
}

bool CheckpointKeeper::is_due() const {
    // However large the state, saving takes at most about a tenth of the time.
    const std::chrono::duration<double> waited = Clock::now() - saved_at_;
    return options_.seconds == 0 || (waited.count() >= options_.seconds && waited >= 10 * stall_);
}

void CheckpointKeeper::save(host::Runner& runner, int next_frame, BackgroundJobs& frames) {
    const double time = runner.position().time();
    if (!options_.enabled || time <= saved_until_) return;
    const Clock::time_point start = Clock::now();
    frames.finish();
    wait();
    try {
        writing_ = std::async(std::launch::async, [this, taken = host::take_state(runner, next_frame)]() mutable {
            const host::TakenState state = std::move(taken);  // so that its memory goes as soon as it is written
            host::write_checkpoint(path_, job_, &state);
        });
    } catch (const std::exception& error) {
        warn_once(error);
    }
    saved_until_ = time;
    saved_at_ = Clock::now();
    stall_ = saved_at_ - start;
}

bool CheckpointKeeper::wait() {
    try {
        if (writing_.valid()) writing_.get();
    } catch (const std::exception& error) {
        warn_once(error);
    }
    return options_.enabled && !has_warned_;
}

void CheckpointKeeper::remove() {
    wait();
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path_, ignored)) std::filesystem::remove(path_, ignored);
}

void CheckpointKeeper::warn_once(const std::exception& error) {
    if (!std::exchange(has_warned_, true)) run_.warn(fmt::format("no checkpoint was saved: {}", error.what()));
}

}  // namespace brasa::exports
