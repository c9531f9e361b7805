#include "formats/frame_name.hpp"

#include <fmt/format.h>

#include <string>

#include "formats/words.hpp"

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

std::vector<int> frames_present(const std::filesystem::path& pattern) {
    namespace fs = std::filesystem;
    std::vector<int> frames;
    if (!has_frame_number(pattern)) return frames;
    const std::string own = pattern.filename().string();
    const size_t last = own.rfind('#');
    const size_t before = own.find_last_not_of('#', last) + 1, after = own.size() - last - 1;
    std::error_code error;
    for (fs::directory_iterator entry(pattern.has_parent_path() ? pattern.parent_path() : ".", error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename().string();
        int frame = 0;
        if (name.size() > before + after && parse_number(name.substr(before, name.size() - before - after), frame) &&
            frame >= 1 && frame_path(own, frame) == name) {
            frames.push_back(frame);
        }
    }
    std::ranges::sort(frames);
    return frames;
}

}  // namespace brasa::formats
