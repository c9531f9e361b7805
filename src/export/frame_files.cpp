#include "export/frame_files.hpp"

#include <algorithm>

#include "formats/checksum.hpp"
#include "formats/frame_name.hpp"
#include "host/job_facts.hpp"
#include "os/atomic_file.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;
using formats::frame_path;

/// Where the earlier sequence waits until the new one is finished.
fs::path kept_pattern(const fs::path& pattern) {
    constexpr size_t longest_part = 240;  // a name may have 255 bytes
    const fs::path name = pattern.filename();
    return pattern.parent_path() / (name.string().substr(0, longest_part) + ".previous") / name;
}

}  // namespace

FrameFiles::FrameFiles(JobRun& run, const Plan& plan) : run_(run), pattern_(run.job().output), plan_(plan) {
    const host::Inputs& inputs = run.inputs();
    // Checks the first and last frames, and below any that exist. The rest share their folder, and have no longer
    // names.
    inputs.check_output(frame_path(pattern_, plan.range.first));
    inputs.check_output(frame_path(pattern_, plan.range.last));
    if (!formats::has_frame_number(pattern_)) return;

    manifest_.emplace(pattern_, plan.job, plan.is_part);
    const std::vector<int> present = formats::frames_present(pattern_);
    manifest_->reload();  // other ranges list a frame before it appears
    for (const int frame : present) inputs.protect(frame_path(pattern_, frame));
    const fs::path kept = kept_pattern(pattern_);
    for (const int frame : formats::frames_present(kept)) {
        inputs.protect(frame_path(kept, frame));
        first_kept_ = std::min(first_kept_, frame);
    }
    // This job's own frames stay. But if it starts anew on a range that holds another job's too, the whole range moves.
    const bool replaces_range =
        !plan.resumes && std::ranges::any_of(present, [&](int frame) { return is_in_range(frame) && !is_ours(frame); });
    for (const int frame : present) {
        const fs::path file = frame_path(pattern_, frame);
        if (is_in_range(frame)) os::check_writable(file);
        if (is_ours(frame) && !(replaces_range && is_in_range(frame))) continue;
        if (!is_in_range(frame)) check_other_frame(frame);
        if (!is_in_range(frame) && !is_listed(file)) continue;
        if (frame >= first_kept_ && !manifest_->verify(file)) {
            os::fail_to_write(pattern_, fmt::format("{} has no place to be kept, since {} holds earlier frames; move "
                                                    "or remove one of the two",
                                                    file.string(), kept.parent_path().string()));
        }
        old_frames_.push_back(frame);
    }
}

bool FrameFiles::is_ours(int frame) const {
    const std::optional<Manifest::Entry> entry = manifest_->latest(frame_path(pattern_, frame));
    if (!entry || frame > plan_.count) return false;
    const bool builds_on_it = plan_.resumes || !is_in_range(frame);
    return builds_on_it ? host::is_same_but_for_limit(entry->job, plan_.job) : entry->job == plan_.job;
}

void FrameFiles::check_other_frame(int frame) const {
    const fs::path file = frame_path(pattern_, frame);
    const bool is_known = is_listed(file);
    if (!is_known && plan_.resumes && frame <= plan_.count) return;
    if (!plan_.is_part && manifest_->verify(file)) return;
    const char* origin = plan_.is_part ? "is not of this bake" : "was changed after Brasa wrote it";
    os::fail_to_write(pattern_,
                      fmt::format("{} {}, and would play as part of the sequence; remove it and any others like it, or "
                                  "choose another name",
                                  file.string(), is_known ? origin : "is not on record as Brasa's"));
}

void FrameFiles::run(const scene::Scene& scene, bool draws, const Simulate& simulate) {
    host::Device& device = run_.device();
    const std::string name = fmt::format("{} {} {}.{}.{}", device.info().name, device.info().driver,
                                         BRASA_VERSION_MAJOR, BRASA_VERSION_MINOR, BRASA_VERSION_PATCH);
    device_ = formats::checksum(std::as_bytes(std::span(name)));
    brasa_host_def context = device.host_def();
    if (!draws && !run_.listener().wants_thumbnails()) context.flags |= BRASA_CONTEXT_NO_RENDERER;
    host::Runner runner(device, scene, context);
    int frames = 0;
    try {
        frames = simulate(runner, run_.begin(draws ? "Rendering" : "Baking"));
    } catch (...) {
        warn_of_kept_frames();
        throw;
    }
    if (manifest_) remove_kept_frames();
    run_.warn(runner.warnings());
    if (plan_.is_part) warn_of_other_devices();
    run_.wrote(pattern_, ": " + count_of(static_cast<size_t>(frames), "frame"));
}

void FrameFiles::write(const std::function<void()>& writer) {
    if (!manifest_) return writer();
    const os::CommitWatch watch([&](const fs::path& file, int descriptor) {
        move_old_frames();
        manifest_->add(file, descriptor, device_);
    });
    writer();
}

void FrameFiles::move_old_frames() {
    const std::scoped_lock lock(mutex_);
    // Last frame first, so that a kill leaves no gap. The next run moves the rest.
    for (; !old_frames_.empty(); old_frames_.pop_back()) {
        const int frame = old_frames_.back();
        const fs::path file = frame_path(pattern_, frame), kept = frame_path(kept_pattern(pattern_), frame);
        const bool is_adopted = plan_.resumes && is_ours(frame);
        try {
            if (is_adopted || !fs::is_regular_file(file)) continue;
            // The folder may hold the last finished sequence already. Then the frames of the unfinished run are
            // dropped.
            if (frame < first_kept_) {
                fs::create_directory(kept.parent_path());
                fs::is_symlink(file) ? static_cast<void>(fs::copy_file(file, kept)) : fs::rename(file, kept);
            }
            // A link in the range stays, to be written through.
            fs::remove(is_in_range(frame) ? os::real_path(file) : file);
        } catch (const fs::filesystem_error& error) {
            os::fail_to_write(pattern_, fmt::format("cannot move {} to {}: {}", file.string(), kept.string(),
                                                    error.code().message()));
        }
    }
}

void FrameFiles::warn_of_kept_frames() const {
    if (formats::frames_present(kept_pattern(pattern_)).empty()) return;
    run_.warn(fmt::format("the earlier frames are kept in {} until a run finishes this sequence",
                          kept_pattern(pattern_).parent_path().string()));
}

void FrameFiles::remove_kept_frames() const {
    const auto name = [&](int frame) { return frame_path(pattern_, frame).string(); };
    const fs::path kept = kept_pattern(pattern_);
    const std::vector<int> frames = formats::frames_present(kept);
    const auto past_end = std::ranges::upper_bound(frames, plan_.count);
    std::error_code ignored;
    // Other ranges may still have to replace some.
    if (!std::all_of(frames.begin(), past_end, [&](int frame) { return fs::exists(name(frame), ignored); }))
        return warn_of_kept_frames();
    for (const int frame : frames) fs::remove(frame_path(kept, frame), ignored);
    if (fs::is_directory(kept.parent_path(), ignored)) fs::remove(kept.parent_path(), ignored);
    if (past_end == frames.end()) return;
    run_.note(fmt::format("Removed {}{}, left from a longer sequence", name(*past_end),
                          *past_end != frames.back() ? " to " + name(frames.back()) : ""));
}

bool FrameFiles::is_listed(const fs::path& file) const {
    return manifest_ && manifest_->latest(file);
}

bool FrameFiles::is_intact(const fs::path& file) const {
    const std::optional<Manifest::Entry> entry = manifest_ ? manifest_->verify(file) : std::nullopt;
    return entry && host::is_same_but_for_limit(entry->job, plan_.job);
}

void FrameFiles::adopt(const fs::path& file) {
    if (manifest_) manifest_->adopt(file);
}

void FrameFiles::warn_of_other_devices() {
    manifest_->reload();
    for (const int frame : formats::frames_present(pattern_)) {
        const fs::path file = frame_path(pattern_, frame);
        const std::optional<Manifest::Entry> entry = manifest_->latest(file);
        if (is_in_range(frame) || (entry && entry->device == device_ && entry->job == plan_.job)) continue;
        return run_.warn(file.string() +
                         " was baked on another device, driver or release, or with another scene.max_substeps, so the "
                         "detail may jump between ranges");
    }
}

}  // namespace brasa::exports
