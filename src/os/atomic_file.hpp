// Files that appear whole or not at all. Every error names the path and the cause.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace brasa::os {

/// Bytes go to a temporary beside the target, which commit() renames. Without that, nothing is left, and an older
/// file stays as it was. Missing folders are made. A symbolic link is written through.
class AtomicFile {
public:
    explicit AtomicFile(std::filesystem::path path);
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    void write(std::string_view bytes);
    void commit();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// The open temporary, and the name by which a ChildProcess that was given this file can fill it.
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::string name_for_child() const;

private:
    void open_temporary();

    std::filesystem::path path_;       ///< as the user gave it
    std::filesystem::path target_;     ///< with links followed; empty for a device, which is written in place
    std::filesystem::path temporary_;  ///< empty while the temporary has no name
    int descriptor_ = -1;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Moves a finished file over another on the same disk, as AtomicFile does. `to` is either as it was, or new.
void replace_file(const std::filesystem::path& from, const std::filesystem::path& to);

/// An unused name in the same folder.
std::filesystem::path temporary_beside(const std::filesystem::path& file);

/// Throws now what writing `path` would throw after long work. Makes missing folders, and no file.
void check_writable(const std::filesystem::path& path);

/// Throws "cannot write PATH: CAUSE".
[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::string_view cause);

}  // namespace brasa::os
