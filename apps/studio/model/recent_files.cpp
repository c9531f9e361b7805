#include "model/recent_files.hpp"

#include <sstream>

#include "base/error.hpp"
#include "os/atomic_file.hpp"
#include "os/paths.hpp"
#include "os/read_file.hpp"

namespace brasa::studio {

namespace fs = std::filesystem;

RecentFiles::RecentFiles(fs::path list) : list_(std::move(list)) {
    read();
}

void RecentFiles::read() {
    try {
        std::istringstream text(os::read_file(list_));
        files_.clear();
        for (std::string line; std::getline(text, line);) {
            if (fs::path(line).is_absolute()) files_.emplace_back(line);
        }
    } catch (const Error&) {
        // There is no list yet.
    }
}

void RecentFiles::add(const fs::path& file) {
    constexpr size_t most = 8;
    const fs::path real = os::real_path(file);
    if (real.string().find('\n') != std::string::npos) return;
    read();  // another studio may have added some
    std::erase(files_, real);
    files_.insert(files_.begin(), real);
    files_.resize(std::min(files_.size(), most));
    std::string text;
    for (const fs::path& each : files_) text += each.string() + '\n';
    try {
        os::write_file(list_, text);
    } catch (const Error&) {
        // It then lasts until the studio closes.
    }
}

}  // namespace brasa::studio
