// Text files as editors save them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace brasa::scene {

constexpr size_t largest_text_file = size_t{2} << 20U;

constexpr const char* backslash_hint = R"(; in "double quotes" \ starts an escape, so use / or 'single quotes')";

/// UTF-8 with "\n" line ends and no byte order mark, from UTF-8, or from UTF-16 that has a mark.
/// Throws, naming `label` and the line, for any other bytes.
std::string decode_text(std::string_view bytes, std::string_view label);

/// Reads and decodes a file or a pipe.
std::string read_text_file(const std::filesystem::path& path);

std::string_view trim(std::string_view text);

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

}  // namespace brasa::scene
