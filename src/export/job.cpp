#include <fmt/format.h>

#include <cmath>

#include "export/job_run.hpp"
#include "host/catalogue.hpp"

namespace brasa::exports {

void Job::run(Listener& listener) const {
    JobRun running(*this, listener);
    if (const auto* bake = std::get_if<VolumeJob>(&options)) return run_bake_job(running, *bake);
    if (const auto* flipbook = std::get_if<FlipbookOptions>(&options)) return run_flipbook_job(running, *flipbook);
    if (const auto* sprite = std::get_if<SpriteOptions>(&options)) return run_sprite_job(running, *sprite);
    run_animation_job(running, std::get<AnimationOptions>(options));
}

JobRun::JobRun(const Job& job, Listener& listener)
    : job_(job),
      listener_(listener),
      inputs_(std::holds_alternative<SpriteOptions>(job.options) ? host::Inputs::Textures::read
                                                                 : host::Inputs::Textures::unread) {}

void JobRun::announce(const scene::Scene& scene) {
    warn(host::volume_warnings(scene));
    listener_.on_scene(scene);
}

host::Device& JobRun::device() {
    if (!device_) listener_.on_device((device_ = host::open_device({.choice = job_.device, .api = job_.api}))->info());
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
