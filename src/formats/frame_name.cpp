#include "formats/frame_name.hpp"

#include <fmt/format.h>

#include "formats/words.hpp"

namespace brasa::formats {

std::string extension_of(const std::filesystem::path& path) {
    return lower_case(path.extension().string());
}

std::set<std::string> names_in(const std::filesystem::path& folder) {
    std::set<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
         entry.increment(error)) {
        names.insert(entry->path().filename().string());
    }
    return names;
}

bool has_frame_number(const std::filesystem::path& pattern) {
    return pattern.filename().string().find('#') != std::string::npos;
}

std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame) {
    std::string name = pattern.filename().string();
    const size_t last = name.rfind('#');
    if (last == std::string::npos) return pattern;
    const size_t first = name.find_last_not_of('#', last) + 1;
    const size_t digits = last + 1 - first;
    name.replace(first, digits, fmt::format("{:0{}}", frame, digits));
    return pattern.parent_path() / name;
}

std::vector<int> frames_present(const std::filesystem::path& pattern) {
    std::vector<int> frames;
    if (!has_frame_number(pattern)) return frames;
    const std::string own = pattern.filename().string();
    const size_t last = own.rfind('#');
    const size_t before = own.find_last_not_of('#', last) + 1, after = own.size() - last - 1;
    for (const std::string& name : names_in(pattern.parent_path())) {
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
