#include "formats/frame_name.hpp"

#include <fmt/format.h>

#include <string>

namespace brasa::formats {

bool has_frame_number(const std::filesystem::path& pattern) {
    return pattern.filename().string().find('#') != std::string::npos;
}

std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame) {
    std::string name = pattern.filename().string();
    const size_t last = name.rfind('#');
    if (last == std::string::npos) return pattern;
    size_t first = last;
    while (first > 0 && name[first - 1] == '#') --first;
    const size_t digits = last + 1 - first;
    name.replace(first, digits, fmt::format("{:0{}}", frame, digits));
    return pattern.parent_path() / name;
}

}  // namespace brasa::formats
