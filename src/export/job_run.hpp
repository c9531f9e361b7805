// What every kind of job needs while it runs.
#pragma once

#include <chrono>
#include <set>

#include "export/job.hpp"
#include "host/inputs.hpp"

namespace brasa::exports {

class JobRun {
public:
    JobRun(const Job& job, Listener& listener);

    [[nodiscard]] const Job& job() const { return job_; }
    [[nodiscard]] Listener& listener() const { return listener_; }

    /// The files that have been read since the run began.
    [[nodiscard]] const host::Inputs& inputs() const { return inputs_; }

    /// Reports a scene that has been read, and the warnings about its volumes.
    void announce(const scene::Scene& scene);

    /// Opens it on the first call.
    host::Device& device();

    /// Begins an activity that takes the job from one share of its work to another.
    host::Progress begin(const std::string& activity, double from = 0, double until = 1);

    void note(const std::string& note) const { listener_.on_note(note); }

    /// Leaves out warnings that were given before.
    void warn(const std::string& warning);
    void warn(std::span<const std::string> warnings);

    /// Reports "Wrote OUTPUT...", with the time that it took. `files` may include the output.
    void wrote(const std::filesystem::path& output, const std::string& details, std::vector<std::string> files = {});

    /// For a job with several outputs, each of which has its own time.
    void restart_clock() { start_ = std::chrono::steady_clock::now(); }

private:
    const Job& job_;
    Listener& listener_;
    host::Inputs inputs_;
    std::unique_ptr<host::Device> device_;
    std::set<std::string> warnings_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// "1 frame", or "2 frames".
std::string count_of(size_t count, std::string_view noun);

void run_animation_job(JobRun& run, const AnimationOptions& options);
void run_bake_job(JobRun& run, VolumeJob job);
void run_flipbook_job(JobRun& run, const FlipbookOptions& options);
void run_sprite_job(JobRun& run, const SpriteOptions& options);

}  // namespace brasa::exports
