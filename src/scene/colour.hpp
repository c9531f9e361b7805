#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace brasa::scene {

/// The linear value of "#rrggbb" in sRGB; nothing if the text has another form.
std::optional<std::array<double, 3>> parse_colour(std::string_view text);

/// The nearest "#rrggbb".
std::string colour_text(const std::array<double, 3>& linear);

}  // namespace brasa::scene
