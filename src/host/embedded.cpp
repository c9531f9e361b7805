#include "host/embedded.hpp"

#include <array>

namespace brasa::host {

std::span<const EmbeddedFile> embedded_files() {
    static constexpr auto files = std::to_array<EmbeddedFile>({
#include "embedded_files.inc"
    });
    return files;
}

}  // namespace brasa::host
