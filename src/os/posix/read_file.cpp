#include "os/read_file.hpp"

#include <unistd.h>

#include <memory>

namespace brasa::os {

bool read_in_parts(int descriptor, const PartReader& reader) {
    std::string part(size_t{1} << 18U, '\0');
    for (off_t offset = 0;;) {
        const ssize_t count = pread(descriptor, part.data(), part.size(), offset);
        if (count <= 0) return count == 0;
        reader({part.data(), static_cast<size_t>(count)});
        offset += count;
    }
}

bool read_in_parts(const std::filesystem::path& path, const PartReader& reader) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "re"), std::fclose);
    return file && read_in_parts(fileno(file.get()), reader);
}

}  // namespace brasa::os
