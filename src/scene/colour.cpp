#include "scene/colour.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace brasa::scene {

// Both directions use the transfer function of IEC 61966-2-1.

std::optional<std::array<double, 3>> parse_colour(std::string_view text) {
    if (text.size() != 7 || text.front() != '#') return std::nullopt;
    std::array<double, 3> linear{};
    const char* digits = text.data() + 1;
    for (double& channel : linear) {
        unsigned byte = 0;
        if (std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) return std::nullopt;
        const double encoded = byte / 255.0;
        channel = encoded <= 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
        digits += 2;
    }
    return linear;
}

std::string colour_text(const std::array<double, 3>& linear) {
    std::string text = "#";
    for (const double channel : linear) {
        const double encoded = channel <= 0.0031308 ? channel * 12.92 : 1.055 * std::pow(channel, 1 / 2.4) - 0.055;
        text += fmt::format("{:02x}", std::lround(encoded * 255));
    }
    return text;
}

}  // namespace brasa::scene
