// What std::filesystem gets wrong under MinGW, which takes \\server\share for a folder of the current drive, knows no
// links, and rounds times to seconds.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace brasa::os {

std::filesystem::path absolute(const std::filesystem::path& path);

/// Absolute, and without "." or "..". Links are not followed.
std::filesystem::path normal_path(const std::filesystem::path& path);

/// The same, with links followed in as much of it as exists.
std::filesystem::path real_path(const std::filesystem::path& path);

/// The earliest time if there is no such file. It serves only to compare with another of these.
std::filesystem::file_time_type change_time(const std::filesystem::path& path);

/// The same through any link or spelling.
using FileId = std::pair<uint64_t, uint64_t>;

/// None unless it is a regular file.
std::optional<FileId> id_of(const std::filesystem::path& path);

/// Whether `name` fits a pattern with the shell's * and ?, in the same letter case.
bool matches_pattern(const std::string& pattern, const std::string& name);

}  // namespace brasa::os
