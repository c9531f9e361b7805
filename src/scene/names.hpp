// Names in messages.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace brasa::scene {

/// In double quotes, on one line, and cut short if it is very long.
std::string quote(std::string_view text);

/// The name that takes the fewest edits to reach, letter case aside. `names` must not be empty.
std::string nearest_name(std::string_view wrong, std::span<const std::string> names);

/// The end of a message about an unknown name: `did you mean "b"? The PLURAL are "a", "b"`.
std::string suggest(std::string_view wrong, std::span<const std::string> names, std::string_view plural);

}  // namespace brasa::scene
