#include "os/locked_file.hpp"

#include "os/atomic_file.hpp"
#include "os/windows/system.hpp"

namespace brasa::os {
namespace {

// Windows keeps others from reading a locked byte, so both lie far past the end of any file.
constexpr DWORD lock_byte = 0, claim_byte = 1;

OVERLAPPED place_of(DWORD byte) {
    OVERLAPPED place{};
    place.Offset = byte;
    place.OffsetHigh = DWORD{1} << 30U;
    return place;
}

/// Returns whether it was granted.
bool take(int descriptor, DWORD byte, DWORD flags) {
    OVERLAPPED place = place_of(byte);
    return LockFileEx(handle_of(descriptor), flags, 0, 1, 0, &place) != FALSE || GetLastError() != ERROR_LOCK_VIOLATION;
}

bool release(int descriptor, DWORD byte) {
    OVERLAPPED place = place_of(byte);
    return UnlockFileEx(handle_of(descriptor), 0, 1, 0, &place) != FALSE;
}

}  // namespace

LockedFile::LockedFile(std::filesystem::path path, IfMissing if_missing) : path_(std::move(path)) {
    const DWORD disposition = if_missing == IfMissing::create ? OPEN_ALWAYS : OPEN_EXISTING;
    for (;;) {
        descriptor_ = descriptor_of(open_shared(path_, GENERIC_READ | GENERIC_WRITE, disposition));
        if (descriptor_ == -1) fail_with_cause();
        lock();
        if (id_of(handle_of(descriptor_)) == id_of(path_)) return;
        CloseHandle(handle_of(descriptor_));
    }
}

LockedFile::~LockedFile() {
    // Windows may take its time over the locks of a closed file.
    release(descriptor_, claim_byte);
    unlock();
    CloseHandle(handle_of(descriptor_));
}

void LockedFile::fail_with_cause() const {
    fail_to_write(path_, message_of());
}

void LockedFile::lock() const {
    take(descriptor_, lock_byte, LOCKFILE_EXCLUSIVE_LOCK);
}

void LockedFile::unlock() const {
    release(descriptor_, lock_byte);
}

bool LockedFile::try_claim(bool shared) const {
    return take(descriptor_, claim_byte, LOCKFILE_FAIL_IMMEDIATELY | (shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK));
}

/// Windows cannot ask after a lock, and this object's own claim would block a trial. Nobody else can claim in between,
/// since the caller holds the lock.
bool LockedFile::is_claimed_by_another() const {
    const bool had_claim = release(descriptor_, claim_byte);
    const bool is_free = try_claim(/*shared=*/false);
    if (is_free && !had_claim) release(descriptor_, claim_byte);
    if (!is_free && had_claim) std::ignore = try_claim(/*shared=*/true);
    return !is_free;
}

void LockedFile::append(std::string_view bytes) const {
    HANDLE file = handle_of(descriptor_);
    if (SetFilePointerEx(file, {}, nullptr, FILE_END) == FALSE || !write_all(file, bytes) ||
        FlushFileBuffers(file) == FALSE)
        fail_with_cause();
}

void LockedFile::clear() const {
    HANDLE file = handle_of(descriptor_);
    if (SetFilePointerEx(file, {}, nullptr, FILE_BEGIN) == FALSE || SetEndOfFile(file) == FALSE) fail_with_cause();
}

}  // namespace brasa::os
