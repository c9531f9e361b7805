#include <cmath>

#include "export/frame_files.hpp"
#include "export/job_run.hpp"
#include "host/catalogue.hpp"

namespace brasa::exports {
namespace {

void write_frames(JobRun& run, const scene::Scene& scene, Output& output, bool draws) {
    brasa_context_def context = run.device().context_def();
    if (!draws) context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(run.device(), scene, context);
    int frames = 0;
    try {
        frames = output.write(runner, run.begin(draws ? "Rendering" : "Baking"));
    } catch (...) {
        run.warn(describe_kept_frames(run.job().output));
        throw;
    }
    const Remarks remarks = output.remarks();
    run.warn(runner.warnings());
    run.warn(remarks.warnings);
    for (const std::string& note : remarks.notes) run.listener().on_note(note);
    run.wrote(run.job().output, ": " + count_of(static_cast<size_t>(frames), "frame"));
}

void run_animation_job(JobRun& run) {
    const Job& job = run.job();
    const host::Inputs inputs;
    const scene::Scene scene = host::open_scene(job.source, job.overrides, host::Needs::gas_or_volume);
    run.announce(scene);
    write_frames(run, scene, *open_pictures(job.output, scene, inputs), /*draws=*/true);
}

void run_bake_job(JobRun& run, VolumeJob options) {
    const Job& job = run.job();
    const host::Inputs inputs;
    scene::Scene scene = host::open_scene(job.source, job.overrides, host::Needs::gas);
    if (options.loop > 0) warm_up_for_loop(scene);
    run.listener().on_scene(scene);  // a bake leaves volumes out, so their warnings do not matter
    options.checkpoints.tell = [&run](const std::string& note) { run.listener().on_note(note); };
    options.checkpoints.warn = [&run](const std::string& warning) { run.warn(warning); };
    write_frames(run, scene, *open_volumes(job.output, scene, std::move(options), inputs), /*draws=*/false);
}

}  // namespace

void Job::run(Listener& listener) const {
    JobRun running(*this, listener);
    if (const auto* bake = std::get_if<VolumeJob>(&options)) return run_bake_job(running, *bake);
    if (const auto* flipbook = std::get_if<FlipbookOptions>(&options)) return run_flipbook_job(running, *flipbook);
    if (const auto* sprite = std::get_if<SpriteOptions>(&options)) return run_sprite_job(running, *sprite);
    run_animation_job(running);
}

void JobRun::announce(const scene::Scene& scene) {
    warn(host::volume_warnings(scene));
    listener_.on_scene(scene);
}

host::Device& JobRun::device() {
    if (!device_) listener_.on_device(device_.emplace(host::DeviceOptions{.choice = job_.device}).info());
    return *device_;
}

host::Progress JobRun::begin(const std::string& activity, double from, double until) {
    listener_.on_activity(activity);
    return [this, from, until](double share) { listener_.on_progress(share, std::lerp(from, until, share)); };
}

void JobRun::warn(const std::string& warning) {
    if (warnings_.insert(warning).second) listener_.on_warning(warning);
}

void JobRun::warn(std::span<const std::string> warnings) {
    for (const std::string& warning : warnings) warn(warning);
}

void JobRun::wrote(const std::filesystem::path& output, const std::string& details, std::vector<std::string> files) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start_;
    std::erase(files, output.string());
    listener_.on_written(fmt::format("Wrote {}{} in {:.1f} s", output.string(), details, taken.count()), files);
}

std::string count_of(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace brasa::exports
