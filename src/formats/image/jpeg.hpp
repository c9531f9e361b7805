#pragma once

#include <filesystem>
#include <string_view>

#include "formats/image/image.hpp"

namespace brasa::formats {

inline bool is_jpeg(std::string_view bytes) {
    return bytes.starts_with("\xFF\xD8");
}

/// `path` only names it in errors.
Image8 decode_jpeg(const std::filesystem::path& path, std::string_view bytes);

}  // namespace brasa::formats
