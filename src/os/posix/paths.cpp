#include "os/paths.hpp"

#include <fnmatch.h>
#include <sys/stat.h>

namespace brasa::os {

namespace fs = std::filesystem;

fs::path absolute(const fs::path& path) {
    return fs::absolute(path);
}

fs::path normal_path(const fs::path& path) {
    return fs::absolute(path).lexically_normal();
}

fs::path real_path(const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

fs::file_time_type change_time(const fs::path& path) {
    std::error_code missing;
    return fs::last_write_time(path, missing);
}

std::optional<FileId> id_of(const fs::path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return FileId{status.st_dev, status.st_ino};
}

bool matches_pattern(const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace brasa::os
