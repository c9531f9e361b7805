#include "os/atomic_file.hpp"

#include <random>

#include "base/error.hpp"

namespace brasa::os {

namespace fs = std::filesystem;

void fail_to_write(const fs::path& path, std::string_view cause) {
    fail(BRASA_ERROR_ARGUMENT, "cannot write {}: {}", path.string(), cause);
}

/// Not based on the target's name, which may already be as long as a name can be.
fs::path temporary_beside(const fs::path& file) {
    std::random_device random;
    return file.parent_path() / fmt::format(".brasa-{:08x}{:08x}.tmp", random(), random());
}

void write_file(const fs::path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

void check_writable(const fs::path& path) {
    AtomicFile(path).write(" ");
}

}  // namespace brasa::os
