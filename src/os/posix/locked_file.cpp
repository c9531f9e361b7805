#include "os/locked_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/atomic_file.hpp"

namespace brasa::os {
namespace {

// Each lock covers one byte, which need not exist.
constexpr off_t lock_byte = 0, claim_byte = 1;

struct flock lock_of(short type, off_t byte) {
    return {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

bool is_named(int descriptor, const std::filesystem::path& path) {
    struct stat held {};
    struct stat named {};
    return fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

}  // namespace

LockedFile::LockedFile(std::filesystem::path path, IfMissing if_missing) : path_(std::move(path)) {
    const int flags = O_RDWR | O_APPEND | O_CLOEXEC | (if_missing == IfMissing::create ? O_CREAT : 0);
    for (;;) {
        descriptor_ = open(path_.c_str(), flags, DEFFILEMODE);
        if (descriptor_ < 0) fail_with_cause();
        lock();
        if (is_named(descriptor_, path_)) return;
        close(descriptor_);
    }
}

LockedFile::~LockedFile() {
    close(descriptor_);
}

void LockedFile::fail_with_cause() const {
    fail_to_write(path_, std::generic_category().message(errno));
}

void LockedFile::lock() const {
    struct flock wanted = lock_of(F_WRLCK, lock_byte);
    while (fcntl(descriptor_, F_OFD_SETLKW, &wanted) != 0 && errno == EINTR) {
    }
}

void LockedFile::unlock() const {
    struct flock wanted = lock_of(F_UNLCK, lock_byte);
    fcntl(descriptor_, F_OFD_SETLK, &wanted);
}

bool LockedFile::try_claim(bool shared) const {
    struct flock wanted = lock_of(shared ? F_RDLCK : F_WRLCK, claim_byte);
    return fcntl(descriptor_, F_OFD_SETLK, &wanted) == 0 || (errno != EAGAIN && errno != EACCES);
}

bool LockedFile::is_claimed_by_another() const {
    struct flock obstacle = lock_of(F_WRLCK, claim_byte);
    return fcntl(descriptor_, F_OFD_GETLK, &obstacle) == 0 && obstacle.l_type != F_UNLCK;
}

void LockedFile::append(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
        if (written < 0) fail_with_cause();
        bytes.remove_prefix(static_cast<size_t>(written));
    }
    if (fdatasync(descriptor_) != 0 && errno != EINVAL) fail_with_cause();
}

void LockedFile::clear() const {
    if (ftruncate(descriptor_, 0) != 0) fail_with_cause();
}

}  // namespace brasa::os
