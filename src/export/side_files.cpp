#include "export/side_files.hpp"

#include "export/unlisted_files.hpp"
#include "formats/checksum.hpp"
#include "os/atomic_file.hpp"
#include "os/read_file.hpp"
#include "scene/text.hpp"

namespace brasa::exports {
namespace {

namespace fs = std::filesystem;

fs::path spare_name(const fs::path& path) {
    return path.string() + ".new";
}

/// In the manifest, a side file's job is its sheet's id.
uint32_t id_of(const fs::path& path) {
    const std::string name = path.filename().string();
    return formats::checksum(std::as_bytes(std::span(name)));
}

bool is_picture(const fs::path& path) {
    const std::string type = scene::lower_case(path.extension().string());
    return type == ".png" || type == ".exr";
}

}  // namespace

SideFiles::SideFiles(fs::path output, const host::Inputs& inputs)
    : output_(std::move(output)), sheet_(output_), inputs_(inputs) {
    inputs_.check_output(output_);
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
    // A preview beside an unlisted sheet may equal the new one, which only shows when that is made.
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
    inputs_.check_output(path);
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
        warnings_.push_back(fmt::format("kept {}, which was made for the earlier {}", file.string(), sheet.string()));
    }
    for (const fs::path& file : manifest_->files()) {
        if (claimed_.contains(id_of(file))) continue;
        const std::optional<Manifest::Entry> entry = manifest_->verify(file);
        if (!entry || entry->job != id_of(sheet_)) continue;
        try {
            inputs_.protect(file);
        } catch (const Error&) {
            continue;
        }
        std::error_code ignored;
        if (!fs::remove(file, ignored)) continue;
        warnings_.push_back(
            fmt::format("removed {}, which was made for the earlier {}", file.filename().string(), sheet_.string()));
    }
}

void SideFiles::write_editable(const fs::path& path, std::string_view bytes) {
    if (is_users(path) && os::read_file(path) == bytes) recognised_.emplace(path, sheet_);
    const fs::path target = is_users(path) ? spare_name(path) : path;
    claim(target);
    write({&target, 1}, [&] { os::write_file(target, bytes); });
    if (target == path) return;
    warnings_.push_back(
        fmt::format("kept {}, which is your own or has your edits; the new one is {}", path.string(), target.string()));
}

}  // namespace brasa::exports
