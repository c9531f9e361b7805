// Changes a TOML text, and leaves its comments, order and spacing alone. toml++ would keep none of them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace brasa::scene {

using KeyPath = std::vector<std::string>;

/// `text` is what parse_toml() accepts, and `value` is TOML. A new key follows the last of its table, and a new table
/// ends the text. Comments inside the old value move to the lines above it.
std::string set_toml_value(std::string text, const KeyPath& path, std::string_view value);

/// Removes a key with all that is under it. Its comments stay.
std::string erase_toml_key(std::string text, const KeyPath& path);

/// The same, but a table that has a header takes its comments along: those inside it, and those right above it.
std::string erase_toml_table(std::string text, const KeyPath& path);

/// Gives the last part of `path` another name, wherever that is written.
std::string rename_toml_key(std::string text, const KeyPath& path, const std::string& name);

/// As a TOML string.
std::string toml_text(std::string_view text);

}  // namespace brasa::scene
