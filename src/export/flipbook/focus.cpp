#include "export/flipbook/focus.hpp"

#include <numeric>

namespace brasa::flipbook {
namespace {

constexpr int bins = 256;
constexpr double sharp_share = 0.7;  ///< of the way from a dome's foot to its edge

/// Weights summed along each column, and each row from the bottom.
using Profiles = std::array<std::vector<double>, 2>;

/// Around all but that share of the weight on each side.
Window bulk_of(const Profiles& profiles, const Window& seen, double share) {
    Window bulk;
    for (int axis = 0; axis < 2; ++axis) {
        std::vector<double> sums(bins);
        std::partial_sum(profiles.at(axis).begin(), profiles.at(axis).end(), sums.begin());
        const auto place = [&](double part) {
            return static_cast<double>(std::ranges::lower_bound(sums, part * sums.back()) - sums.begin());
        };
        bulk.low[axis] = seen.low[axis] + seen.size()[axis] * place(share) / bins;
        bulk.high[axis] = seen.low[axis] + seen.size()[axis] * (place(1 - share) + 1) / bins;
    }
    return bulk;
}

}  // namespace

float Crop::kept_at(const glm::dvec2& point) const {
    double kept = 1;
    if (is_dome) {
        const glm::dvec2 from_foot = (point - glm::dvec2(whole.centre().x, whole.low.y)) / whole.size();
        kept = 1 - glm::smoothstep(sharp_share, 1.0, std::hypot(2 * from_foot.x, from_foot.y));
    }
    for (int axis = 0; axis < 2; ++axis) {
        if (whole.low[axis] < sharp.low[axis]) kept *= glm::smoothstep(whole.low[axis], sharp.low[axis], point[axis]);
        if (whole.high[axis] > sharp.high[axis])
            kept *= 1 - glm::smoothstep(sharp.high[axis], whole.high[axis], point[axis]);
    }
    return static_cast<float>(kept);
}

Crop as_dome(Crop crop) {
    const double needed = (crop.sharp.high.y - crop.whole.low.y) / sharp_share;
    crop.whole.high.y = crop.whole.low.y + std::max(needed, 0.75 * crop.whole.size().x);
    crop.sharp = {{crop.whole.low.x, crop.sharp.low.y}, crop.whole.high};
    crop.is_dome = true;
    return crop;
}

Crop find_crop(std::span<const Capture> captures, Window seen, Focus focus, std::optional<double> floor) {
    const bool is_clipped = floor && *floor > seen.low.y && *floor < seen.high.y;
    if (is_clipped) seen.low.y = *floor;
    Profiles all{std::vector<double>(bins), std::vector<double>(bins)}, fire = all;
    for (const Capture& capture : focus == Focus::none ? captures.first(0) : captures) {
        const Plane plane = resample(capture, colour_layer, seen, glm::ivec2(bins));
        for (int i = 0; i < bins * bins; ++i) {
            const glm::vec4 pixel = glm::min(plane.pixels[i], 1.F);
            for (const auto& [axis, bin] : {std::pair(0, i % bins), {1, bins - 1 - i / bins}}) {
                all.at(axis)[bin] += std::max(largest(pixel), pixel.a);
                // Lit smoke is seldom brighter than it is opaque, and a lone spark's light is spread thin here.
                fire.at(axis)[bin] += std::max(largest(pixel) - pixel.a - 0.05F, 0.F);
            }
        }
    }
    const auto total = [](const Profiles& own) { return std::accumulate(own[0].begin(), own[0].end(), 0.0); };
    Crop crop{seen, seen};
    if (total(all) > 0) {
        const bool is_fire = focus == Focus::fire && total(fire) > 0.02 * total(all);
        // Above a cut, drops and ripples reach far beyond the splash.
        const double strays = is_clipped ? 0.04 : 0.005;
        const Window bulk = bulk_of(is_fire ? fire : all, seen, is_fire ? 0.002 : strays);
        const double longest = std::max(bulk.size().x, bulk.size().y),
                     margin = (is_fire || is_clipped ? 0.14 : 0.1) * longest;
        crop.whole = {glm::max(seen.low, bulk.low - margin), glm::min(seen.high, bulk.high + margin)};
        // A side that loses nothing needs no fade.
        crop.sharp = {glm::mix(seen.low, bulk.low, glm::greaterThan(crop.whole.low, seen.low)),
                      glm::mix(seen.high, bulk.high, glm::lessThan(crop.whole.high, seen.high))};
    }
    if (is_clipped) crop.sharp.low.y = std::max(crop.sharp.low.y, crop.whole.low.y + 0.06 * crop.whole.size().y);
    return crop;
}

}  // namespace brasa::flipbook
