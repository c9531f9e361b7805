#include "export/side_files.hpp"

#include "os/atomic_file.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;

fs::path spare_name(const fs::path& path) {
    return path.string() + ".new";
}

}  // namespace

SideFiles::SideFiles(fs::path output, const host::Inputs& inputs) : output_(std::move(output)), inputs_(inputs) {
    inputs_.check_output(output_);
    manifest_.emplace(fs::path(output_).replace_extension());  // a.png and a.exr share a.json
}

bool SideFiles::is_users(const fs::path& path) const {
    std::error_code missing;
    return path != output_ && fs::is_regular_file(path, missing) && !manifest_->verify(path);
}

void SideFiles::refuse_users(const fs::path& path) const {
    if (!is_users(path)) return;
    const char* cause = manifest_->latest(path) ? "it was changed after Brasa wrote it"
                                                : "Brasa has no record of writing the file that is there";
    os::fail_to_write(path, fmt::format("{}, so it is kept; move or remove it, or choose another name than {}", cause,
                                        output_.string()));
}

void SideFiles::reserve(const fs::path& path) {
    inputs_.check_output(path);
    refuse_users(path);
}

void SideFiles::reserve_editable(const fs::path& path) {
    reserve(is_users(path) ? spare_name(path) : path);
}

void SideFiles::write(std::span<const fs::path> paths, const std::function<void()>& writer) {
    for (const fs::path& path : paths) refuse_users(path);
    const os::CommitWatch watch([&](const fs::path& path, int descriptor) {
        manifest_->add(path, descriptor);
        written_.push_back(path.string());
    });
    writer();
}

void SideFiles::write_editable(const fs::path& path, std::string_view bytes) {
    const fs::path target = is_users(path) ? spare_name(path) : path;
    write({&target, 1}, [&] { os::write_file(target, bytes); });
    if (target == path) return;
    warnings_.push_back(
        fmt::format("kept {}, which is your own or has your edits; the new one is {}", path.string(), target.string()));
}

}  // namespace brasa::exports
