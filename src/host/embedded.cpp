#include "host/embedded.hpp"

#include <array>

#include <algorithm>

#include "base/error.hpp"

namespace brasa::host {

std::span<const EmbeddedFile> embedded_files() {
    static constexpr auto files = std::to_array<EmbeddedFile>({
#include "embedded_files.inc"
    });
    return files;
}

std::string_view embedded_file(std::string_view path) {
    const auto files = embedded_files();
    const auto found = std::ranges::find(files, path, &EmbeddedFile::path);
    if (found == files.end()) fail(BRASA_ERROR_INTERNAL, "this program was built without {}", path);
    return found->text;
}

}  // namespace brasa::host
