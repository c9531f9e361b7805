#include "scene/colour.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "base/srgb.hpp"

namespace brasa::scene {

std::optional<std::array<double, 3>> parse_colour(std::string_view text) {
    if (text.size() != 7 || text.front() != '#') return std::nullopt;
    std::array<double, 3> linear{};
    const char* digits = text.data() + 1;
    for (double& channel : linear) {
        unsigned byte = 0;
        if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return std::nullopt;
        channel = decode_srgb(byte / 255.0);
        digits += 2;
    }
    return linear;
}

std::string colour_text(const std::array<double, 3>& linear) {
    std::string text = "#";
    for (const double channel : linear) text += fmt::format("{:02x}", std::lround(encode_srgb(channel) * 255));
    return text;
}

}  // namespace brasa::scene
