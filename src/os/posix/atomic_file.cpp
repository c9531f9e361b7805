#include "os/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "base/error.hpp"
#include "os/file_watch.hpp"

namespace brasa::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_with_errno(const fs::path& path) {
    fail_to_write(path, std::generic_category().message(errno));
}

/// While it lives, a write past the file size limit fails with EFBIG instead of killing the process.
class SizeLimitGuard {
public:
    SizeLimitGuard() {
        sigemptyset(&blocked_);
        sigaddset(&blocked_, SIGXFSZ);
        pthread_sigmask(SIG_BLOCK, &blocked_, &previous_);
    }
    ~SizeLimitGuard() {
        const timespec no_wait{};
        sigtimedwait(&blocked_, nullptr, &no_wait);
        pthread_sigmask(SIG_SETMASK, &previous_, nullptr);
    }
    SizeLimitGuard(const SizeLimitGuard&) = delete;
    SizeLimitGuard& operator=(const SizeLimitGuard&) = delete;

private:
    sigset_t blocked_{};
    sigset_t previous_{};
};

fs::path folder_of(const fs::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

fs::path follow_links(fs::path path) {
    std::error_code not_a_link;
    // A loop of links has already failed stat(); the bound only guards against a race.
    for (int hops = 0; hops < 40; ++hops) {
        const fs::path next = fs::read_symlink(path, not_a_link);
        if (not_a_link) break;
        path = path.parent_path() / next;
    }
    return path;
}

}  // namespace

AtomicFile::AtomicFile(fs::path path) : path_(std::move(path)) {
    if (path_.empty()) fail(BRASA_ERROR_ARGUMENT, "cannot write a file with no name");
    struct stat old {};
    const bool exists = stat(path_.c_str(), &old) == 0;
    if (!exists && errno != ENOENT) fail_with_errno(path_);
    if (S_ISDIR(old.st_mode) || !path_.has_filename()) fail_to_write(path_, "it is a folder");
    if (S_ISCHR(old.st_mode)) {  // renaming would replace /dev/null itself
        descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
        if (descriptor_ < 0) fail_with_errno(path_);
        return;
    }
    if (exists && !S_ISREG(old.st_mode)) fail_to_write(path_, "it is not a regular file");
    if (exists && access(path_.c_str(), W_OK) != 0) fail_with_errno(path_);

    target_ = follow_links(path_);
    std::error_code error;
    fs::create_directories(folder_of(target_), error);
    if (error) {
        fail_to_write(path_,
                      fmt::format("cannot make the folder {}: {}", folder_of(target_).string(), error.message()));
    }
    // Only now that its folder exists can a name turn out to be too long.
    if (access(target_.c_str(), F_OK) != 0 && errno != ENOENT) fail_with_errno(path_);
    open_temporary();
    if (exists) fchmod(descriptor_, old.st_mode & ACCESSPERMS);
}

void AtomicFile::open_temporary() {
    // A file with no name leaves nothing behind even if the process is killed. Naming it later needs /proc.
    if (access("/proc/self/fd", X_OK) == 0) {
        descriptor_ = open(folder_of(target_).c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, DEFFILEMODE);
        if (descriptor_ >= 0) return;
    }
    temporary_ = temporary_beside(target_);
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, DEFFILEMODE);
    if (descriptor_ < 0 && errno == ENOENT) fail_to_write(path_, "its folder takes no new files");
    if (descriptor_ < 0) fail_with_errno(path_);
}

AtomicFile::~AtomicFile() {
    if (descriptor_ >= 0) close(descriptor_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    const SizeLimitGuard guard;
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail_with_errno(path_);
        bytes.remove_prefix(static_cast<size_t>(written));
    }
}

std::string AtomicFile::name_for_child() const {
    return "/dev/fd/3";
}

void AtomicFile::commit() {
    if (target_.empty()) return;
    // Some file systems report a full disk only here. It also keeps a power cut from leaving an empty file.
    if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail_with_errno(path_);
    CommitWatch::note(path_, descriptor_);
    if (temporary_.empty()) {
        const fs::path name = temporary_beside(target_);
        const std::string nameless = fmt::format("/proc/self/fd/{}", descriptor_);
        if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) fail_with_errno(path_);
        temporary_ = name;
    }
    if (close(std::exchange(descriptor_, -1)) != 0) fail_with_errno(path_);
    if (rename(temporary_.c_str(), target_.c_str()) != 0) fail_with_errno(path_);
    temporary_.clear();
}

void replace_file(const fs::path& from, const fs::path& to) {
    if (rename(from.c_str(), to.c_str()) != 0) fail_with_errno(to);
}

}  // namespace brasa::os
