// A hidden file beside an output, which lists the files that Brasa wrote for it. A file that is not listed, or has
// changed, is the user's. Locking the list stops two runs from writing one output. docs/jobs.md has the format.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "os/file_watch.hpp"
#include "os/locked_file.hpp"

namespace brasa::exports {

class Manifest {
public:
    struct Entry {
        uint32_t job = 0, device = 0;  ///< checksums of their descriptions
        uint64_t size = 0;
        uint32_t checksum = 0;
    };

    /// The folder of `output` must exist. Throws if another run is writing the output, unless both runs are `shared`
    /// and have the same job.
    explicit Manifest(const std::filesystem::path& output, uint32_t job = 0, bool shared = false);

    /// The last run to end drops the entries of files that are gone, and removes an empty list.
    ~Manifest();
    Manifest(const Manifest&) = delete;
    Manifest& operator=(const Manifest&) = delete;

    /// Reads the entries that other runs of the job have added.
    void reload();

    /// What was last written under that name, whatever has become of the file.
    [[nodiscard]] std::optional<Entry> latest(const std::filesystem::path& file) const;

    /// Every file that is listed.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    /// For the files that are added from now on.
    void set_job(uint32_t job) { job_ = job; }

    /// The entry that the file's contents match. It reads the file.
    [[nodiscard]] std::optional<Entry> verify(const std::filesystem::path& file) const;

    /// Whether the two have one size and checksum.
    [[nodiscard]] static bool is_same(const std::filesystem::path& file, int descriptor);

    /// For a CommitWatch: a file is listed before it appears, so a kill leaves none unlisted. Any thread may call it.
    void add(const std::filesystem::path& file, int descriptor, uint32_t device = 0);

    /// Lists a file that is there already.
    void adopt(const std::filesystem::path& file);

private:
    [[nodiscard]] std::string name_of(const std::filesystem::path& file) const;
    void parse(std::string_view text);
    void append(const std::string& name, const Entry& entry);
    void record(const std::filesystem::path& file, Entry entry, uint32_t device);
    void compact();

    std::filesystem::path folder_;
    uint32_t job_;
    mutable std::mutex mutex_;
    mutable os::LockedFile file_;
    std::map<std::string, std::vector<Entry>> entries_;  ///< oldest first
};

}  // namespace brasa::exports
