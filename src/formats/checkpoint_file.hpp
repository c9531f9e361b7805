// Named sections of bytes in one compressed file with a checksum. docs/jobs.md has the layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace brasa::formats {

/// Once a release has written a format, any change to it needs a new one, and a way to read the old.
constexpr uint32_t checkpoint_format = 1;

using Sections = std::map<std::string, std::span<const std::byte>>;

/// Whole or not at all. It compresses on all cores.
void write_checkpoint_file(const std::filesystem::path& path, const Sections& sections);

/// Whether it starts as such a file does. It may still be cut off or damaged.
bool starts_as_checkpoint_file(const std::filesystem::path& path);

class CheckpointFile {
public:
    /// Reads and checks all of it. One that is cut off, damaged or of a newer format is an error.
    explicit CheckpointFile(std::filesystem::path path);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] bool has(const std::string& name) const { return sections_.contains(name); }

    // These throw if there is no such section.
    [[nodiscard]] uint64_t size_of(const std::string& name) const { return section(name).bytes; }
    [[nodiscard]] std::string text(const std::string& name) const;

    /// It must fill `target` exactly.
    void unpack(const std::string& name, std::span<std::byte> target) const;

private:
    struct Chunk {
        size_t offset, bytes;
    };
    struct Section {
        uint64_t bytes = 0;
        std::vector<Chunk> chunks;
    };

    void read_whole();
    void find_sections();
    [[nodiscard]] const Section& section(const std::string& name) const;

    std::filesystem::path path_;
    std::string body_;
    std::map<std::string, Section> sections_;
};

}  // namespace brasa::formats
