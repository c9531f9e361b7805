// Writes a --set flag into the text of a scene file, and that text back in the manner of the file.
#pragma once

#include <string>
#include <string_view>

namespace brasa::scene {

/// `text` comes from decode_text(), and read_scene() has accepted it with this override. Comments and order are kept.
std::string with_override(const std::string& text, const std::string& assignment);

/// As UTF-8, with the line ends and the byte order mark that the file's `original` bytes had.
std::string in_the_manner_of(std::string_view original, std::string_view text);

}  // namespace brasa::scene
