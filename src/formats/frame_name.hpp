// The names of files. The last run of # in a name stands for the frame; a # in a folder's name is only text.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace brasa::formats {

/// With its dot, and in lower case.
std::string extension_of(const std::filesystem::path& path);

/// By its extension: .vdb or .nvdb.
inline bool is_vdb_file(const std::filesystem::path& path) {
    return extension_of(path) == ".vdb" || extension_of(path) == ".nvdb";
}

/// The names of a folder's entries; none if it cannot be read. An empty path is the working folder.
std::set<std::string> names_in(const std::filesystem::path& folder);

bool has_frame_number(const std::filesystem::path& pattern);

/// ("a_####.png", 7) gives "a_0007.png". A longer number is never cut, and a name without # stays as it is.
std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame);

/// The frames from 1 on that have a file, in order.
std::vector<int> frames_present(const std::filesystem::path& pattern);

}  // namespace brasa::formats
