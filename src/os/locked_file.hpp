// Advisory locks, for a file that several runs change at once. They hold between threads, processes and NFS clients,
// and end with their process. On a file system that has no locks, every lock is granted.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "os/read_file.hpp"

namespace brasa::os {

class LockedFile {
public:
    enum class IfMissing : bool { fail, create };

    /// Waits for the lock. The path then still names this file, even if the last holder replaced or removed it.
    LockedFile(std::filesystem::path path, IfMissing if_missing);
    ~LockedFile();
    LockedFile(const LockedFile&) = delete;
    LockedFile& operator=(const LockedFile&) = delete;

    void lock() const;
    void unlock() const;

    /// A claim is a second lock, which lasts as long as the object. It never waits, and returns whether it was granted.
    [[nodiscard]] bool try_claim(bool shared) const;

    // Call these only while holding the lock.
    [[nodiscard]] bool is_claimed_by_another() const;
    [[nodiscard]] std::string read() const {
        std::string bytes;
        if (!read_in_parts(descriptor_, [&](std::string_view part) { bytes += part; })) fail_with_cause();
        return bytes;
    }
    void append(std::string_view bytes) const;
    void clear() const;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    [[noreturn]] void fail_with_cause() const;

    std::filesystem::path path_;
    int descriptor_ = -1;
};

}  // namespace brasa::os
