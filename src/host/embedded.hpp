// Files of the repository that are built into the program.
#pragma once

#include <span>
#include <string_view>

namespace brasa::host {

struct EmbeddedFile {
    std::string_view path;  ///< such as "presets/flame.toml"
    std::string_view text;
};

std::span<const EmbeddedFile> embedded_files();

/// The text of one that must be there.
std::string_view embedded_file(std::string_view path);

}  // namespace brasa::host
