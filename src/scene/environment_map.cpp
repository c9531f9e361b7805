#include "scene/environment_map.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/environment_map.hpp"

namespace brasa::scene {
namespace {

constexpr uint32_t widest_for_light = 512, widest_for_show = 4096;

/// Calls `visit` with each of `from` texels that texel `index` of `to` covers, and the span that they share, from 0
/// to 1.
template <typename Visit>
void for_each_covered(size_t index, size_t to, size_t from, const Visit& visit) {
    const auto whole = static_cast<double>(to * from);
    for (size_t i = index * from / to; i * to < (index + 1) * from; ++i) {
        visit(i, static_cast<double>(std::max(i * to, index * from)) / whole,
              static_cast<double>(std::min((i + 1) * to, (index + 1) * from)) / whole);
    }
}

/// Each texel is the mean over its solid angle, so that a sun keeps its light.
Panorama shrunk(const brasa_environment_map& map, uint32_t widest) {
    Panorama small{.width = std::min(map.width, widest), .height = std::min(map.height, widest / 2)};
    small.rgb.reserve(size_t{3} * small.width * small.height);
    std::vector<double> row(size_t{3} * map.width);
    for (size_t y = 0; y < small.height; ++y) {
        std::ranges::fill(row, 0);
        double height = 0;
        for_each_covered(y, small.height, map.height, [&](size_t from, double top, double bottom) {
            const double weight = std::cos(std::numbers::pi * top) - std::cos(std::numbers::pi * bottom);
            for (size_t i = 0; i < row.size(); ++i)
                row[i] += weight * std::max(map.texels[from * row.size() + i], 0.0F);
            height += weight;
        });
        for (size_t i = 0; i < size_t{3} * small.width; ++i) {
            double sum = 0;
            for_each_covered(i / 3, small.width, map.width, [&](size_t from, double left, double right) {
                sum += (right - left) * row[3 * from + i % 3];
            });
            small.rgb.push_back(static_cast<float>(sum * small.width / height));
        }
    }
    return small;
}

}  // namespace

EnvironmentMap::EnvironmentMap(const brasa_environment_map& map) {
    check_environment_map(map);
    for_show = shrunk(map, widest_for_show);
    for_light = shrunk(for_show.as_map(), widest_for_light);
}

}  // namespace brasa::scene
