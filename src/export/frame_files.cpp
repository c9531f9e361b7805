#include "export/frame_files.hpp"

#include "formats/checksum.hpp"
#include "formats/frame_name.hpp"
#include "os/atomic_file.hpp"

namespace brasa::exports {

namespace fs = std::filesystem;
using formats::frame_path;

FrameFiles::FrameFiles(fs::path pattern, const Plan& plan, const host::Inputs& inputs)
    : pattern_(std::move(pattern)), plan_(plan) {
    // Frames that do not exist yet share the folder of these two, and are no longer than the last.
    inputs.check_output(frame_path(pattern_, plan.range.first));
    inputs.check_output(frame_path(pattern_, plan.range.last));
    if (!formats::has_frame_number(pattern_)) return;

    manifest_.emplace(pattern_, plan.job, plan.is_part);
    const std::vector<int> present = formats::frames_present(pattern_);
    manifest_->reload();  // other ranges list a frame before it appears
    for (const int frame : present) inputs.protect(frame_path(pattern_, frame));
    for (const int frame : present) {
        const fs::path file = frame_path(pattern_, frame);
        if (is_in_range(frame)) os::check_writable(file);
        const std::optional<Manifest::Entry> entry = manifest_->latest(file);
        if (entry && entry->job == plan.job && frame <= plan.count) continue;
        if (!is_in_range(frame)) check_other_frame(frame);
        if (entry) old_frames_.push_back(frame);
    }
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

void FrameFiles::set_device(const host::Device& device) {
    const std::string name = fmt::format("{} {} {}.{}.{}", device.info().name, device.info().driver,
                                         BRASA_VERSION_MAJOR, BRASA_VERSION_MINOR, BRASA_VERSION_PATCH);
    device_ = formats::checksum(std::as_bytes(std::span(name)));
}

void FrameFiles::write(const std::function<void()>& writer) {
    if (!manifest_) return writer();
    const os::CommitWatch watch([&](const fs::path& file, int descriptor) {
        remove_old_frames();
        manifest_->add(file, descriptor, device_);
    });
    writer();
}

void FrameFiles::remove_old_frames() {
    const std::scoped_lock lock(mutex_);
    // From the end, so that a kill leaves no gap.
    for (; !old_frames_.empty(); old_frames_.pop_back()) {
        const int frame = old_frames_.back();
        const fs::path file = frame_path(pattern_, frame);
        std::error_code error;
        const bool is_written_through = is_in_range(frame) && fs::is_symlink(file, error);
        if (is_written_through || !manifest_->verify(file)) continue;
        fs::remove(file, error);
        if (error) os::fail_to_write(pattern_, fmt::format("cannot remove {}: {}", file.string(), error.message()));
        if (!is_in_range(frame)) removed_.push_back(frame);
    }
}

bool FrameFiles::is_listed(const fs::path& file) const {
    return manifest_ && manifest_->latest(file);
}

bool FrameFiles::is_intact(const fs::path& file) const {
    const std::optional<Manifest::Entry> entry = manifest_ ? manifest_->verify(file) : std::nullopt;
    return entry && entry->job == plan_.job;
}

void FrameFiles::adopt(const fs::path& file) {
    if (manifest_) manifest_->adopt(file);
}

Remarks FrameFiles::remarks() {
    Remarks remarks;
    const auto name = [&](int frame) { return frame_path(pattern_, frame).string(); };
    if (!removed_.empty()) {
        remarks.notes.push_back(fmt::format("Removed {}{}, left from a longer sequence", name(removed_.back()),
                                            removed_.size() > 1 ? " to " + name(removed_.front()) : ""));
    }
    if (!plan_.is_part) return remarks;
    manifest_->reload();
    for (const int frame : formats::frames_present(pattern_)) {
        const std::optional<Manifest::Entry> entry = manifest_->latest(name(frame));
        if (is_in_range(frame) || (entry && entry->device == device_)) continue;
        remarks.warnings.push_back(
            name(frame) + " was baked on another device, driver or release, so the detail may jump between ranges");
        break;
    }
    return remarks;
}

}  // namespace brasa::exports
