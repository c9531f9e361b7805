#include "export/side_files.hpp"

#include "export/metadata.hpp"
#include "formats/checksum.hpp"
#include "formats/frame_name.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;

fs::path spare_name(const fs::path& path) {
    return path.string() + ".new";
}

/// The manifest notes a side file's owner by this id, in the field for the job.
uint32_t id_of(const fs::path& path) {
    const std::string name = path.filename().string();
    return formats::checksum(std::as_bytes(std::span(name)));
}

bool is_picture(const fs::path& path) {
    const std::string type = formats::extension_of(path);
    return type == ".png" || type == ".exr";
}

fs::path import_path(const fs::path& texture) {
    return texture.string() + ".import";
}

/// Nothing if the file is to stay as it is.
std::optional<std::string> new_import(const fs::path& path, GodotAsset kind) {
    std::error_code missing;
    return fs::exists(path, missing) ? mend_godot_import(os::read_file(path), kind) : godot_import(kind);
}

}  // namespace

SideFiles::SideFiles(JobRun& run) : run_(run), output_(run.job().output), sheet_(output_) {
    run.inputs().check_output(output_);
    manifest_.emplace(fs::path(output_).replace_extension());  // a.png and a.exr both want a.json
    claim(output_);
}

void SideFiles::claim(const fs::path& path) {
    if (!claimed_.insert(id_of(path)).second || !is_picture(path)) return;
    if (manifest_->latest(fs::path(path).replace_extension(".json"))) return;
    for (const fs::path& file : recognise_files_of(path)) {
        if (!manifest_->latest(file)) recognised_.emplace(file, path);
    }
}

bool SideFiles::is_users(const fs::path& path) const {
    std::error_code missing;
    return path != output_ && fs::is_regular_file(path, missing) && !recognised_.contains(path) &&
           !manifest_->verify(path);
}

void SideFiles::refuse_users(const fs::path& path) const {
    if (!is_users(path)) return;
    const char* cause = manifest_->latest(path) ? "it was changed after Brasa wrote it"
                                                : "Brasa has no record of writing the file that is there";
    os::fail_to_write(path, fmt::format("{}, so it is kept; move or remove it, or choose another name than {}", cause,
                                        output_.string()));
}

void SideFiles::check(const fs::path& path) const {
    const std::optional<Manifest::Entry> entry = manifest_->latest(path);
    // A preview that is in no manifest counts as Brasa's if it equals the new one, so write() checks it later.
    const bool may_be_equal = !entry && !recognised_.empty() && !is_picture(path) && path.extension() != ".json";
    if (!may_be_equal) refuse_users(path);
    if (!entry || claimed_.contains(entry->job) || !fs::exists(path)) return;
    for (const fs::path& owner : manifest_->files()) {
        if (id_of(owner) != entry->job || !fs::exists(owner)) continue;
        os::fail_to_write(path, fmt::format("it belongs to {}; remove that, or choose another name than {}",
                                            owner.filename().string(), output_.string()));
    }
}

void SideFiles::reserve(const fs::path& path) {
    run_.inputs().check_output(path);
    claim(path);
    check(path);
}

void SideFiles::reserve_editable(const fs::path& path) {
    claim(path);
    reserve(is_users(path) ? spare_name(path) : path);
}

void SideFiles::write(std::span<const fs::path> paths, const std::function<void()>& writer) {
    for (const fs::path& path : paths) check(path);
    if (!paths.empty() && is_picture(paths.front())) sheet_ = paths.front();
    manifest_->set_job(id_of(sheet_));
    const os::CommitWatch watch([&](const fs::path& path, int descriptor) {
        if (is_users(path) && !Manifest::is_same(path, descriptor)) refuse_users(path);
        manifest_->add(path, descriptor);
        written_.push_back(path.string());
    });
    writer();
    remove_stale_files();
}

void SideFiles::remove_stale_files() {
    for (const auto& [file, sheet] : recognised_) {
        // With no checksum, there is no telling whether it was edited.
        if (sheet != sheet_ || !claimed_.insert(id_of(file)).second || !fs::exists(file)) continue;
        run_.warn(fmt::format("kept {}, which was made for the earlier {}", file.string(), sheet.string()));
    }
    for (const fs::path& file : manifest_->files()) {
        if (claimed_.contains(id_of(file))) continue;
        const std::optional<Manifest::Entry> entry = manifest_->verify(file);
        if (!entry || entry->job != id_of(sheet_)) continue;
        try {
            run_.inputs().protect(file);
        } catch (const Error&) {
            continue;
        }
        std::error_code ignored;
        if (!fs::remove(file, ignored)) continue;
        run_.warn(
            fmt::format("removed {}, which was made for the earlier {}", file.filename().string(), sheet_.string()));
    }
}

void SideFiles::write_editable(const fs::path& path, std::string_view bytes) {
    if (is_users(path) && os::read_file(path) == bytes) recognised_.emplace(path, sheet_);
    const fs::path target = is_users(path) ? spare_name(path) : path;
    claim(target);
    write({&target, 1}, [&] { os::write_file(target, bytes); });
    if (target == path) return;
    run_.warn(
        fmt::format("kept {}, which is your own or has your edits; the new one is {}", path.string(), target.string()));
}

void SideFiles::check_godot_import(const fs::path& texture, GodotAsset kind) {
    if (new_import(import_path(texture), kind)) os::check_writable(import_path(texture));
}

void SideFiles::write_godot_import(const fs::path& texture, GodotAsset kind) {
    const fs::path path = import_path(texture);
    const std::optional<std::string> bytes = new_import(path, kind);
    if (!bytes) return;
    const bool mends = fs::exists(path);
    os::write_file(path, *bytes);
    written_.push_back(path.string());
    if (!mends) return;
    run_.warn(
        fmt::format("changed those of Godot's defaults in {} that alter the texture; its uid is kept", path.string()));
}

}  // namespace brasa::exports
