// Writes a --set flag into the text of a scene file.
#pragma once

#include <string>

namespace brasa::scene {

/// `text` comes from decode_text(), and read_scene() has accepted it with this override. Comments and order are kept.
std::string with_override(const std::string& text, const std::string& assignment);

}  // namespace brasa::scene
