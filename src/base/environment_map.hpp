// What a brasa_environment_map must keep to. Header-only, so that the readers of files check theirs the same way.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.hpp"
#include "brasa/brasa_draw.h"

namespace brasa {

constexpr int64_t longest_environment_side = 16384;

inline void check_environment_size(int64_t width, int64_t height) {
    if (std::min(width, height) >= 1 && std::max(width, height) <= longest_environment_side) return;
    fail(BRASA_ERROR_ARGUMENT, "the map is {} x {} texels, and each side must have 1 to {}", width, height,
         longest_environment_side);
}

inline void check_environment_map(const brasa_environment_map& map) {
    // So that sums of them, times any intensity, stay finite.
    constexpr float brightest = 1e20F;
    check_environment_size(map.width, map.height);
    if (map.texels == nullptr) fail(BRASA_ERROR_ARGUMENT, "the map's texels are null");
    const std::span values(map.texels, size_t{3} * map.width * map.height);
    const auto bad = std::ranges::find_if_not(values, [](float value) { return std::abs(value) <= brightest; });
    if (bad == values.end()) return;
    const auto texel = static_cast<size_t>(bad - values.begin()) / 3;
    fail(BRASA_ERROR_ARGUMENT, "the map holds {} in column {} of row {}, and its values must be finite and up to {}",
         *bad, texel % map.width, texel / map.width, brightest);
}

}  // namespace brasa
