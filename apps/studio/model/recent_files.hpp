// The scene files that were last opened or saved, by any studio of this user.
#pragma once

#include <filesystem>
#include <vector>

namespace brasa::studio {

class RecentFiles {
public:
    /// `list` is a text file with a path on each line. It need not exist.
    explicit RecentFiles(std::filesystem::path list);

    /// Puts it first. A list that cannot be written is no error, since no work is lost.
    void add(const std::filesystem::path& file);

    /// The latest first.
    [[nodiscard]] const std::vector<std::filesystem::path>& files() const { return files_; }

private:
    void read();

    std::filesystem::path list_;
    std::vector<std::filesystem::path> files_;
};

}  // namespace brasa::studio
