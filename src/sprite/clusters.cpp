#include "sprite/clusters.hpp"

#include <algorithm>
#include <cmath>

namespace brasa::sprite {
namespace {

constexpr float clear_difference = 0.065F;

float difference(const glm::vec3& a, const glm::vec3& b) {
    constexpr float painted_shading = 0.14F;
    const float lightness = std::abs(a.x - b.x);
    // Black is a paint of its own, not a shade of anything.
    const float blackness = std::abs(glm::smoothstep(0.3F, 0.4F, a.x) - glm::smoothstep(0.3F, 0.4F, b.x));
    const float tone = 0.15F * lightness + 0.6F * std::max(lightness - painted_shading, 0.F) + 0.1F * blackness;
    return glm::length(glm::vec3(tone, a.y - b.y, a.z - b.z));
}

// Lloyd's algorithm.
void refine(std::vector<WeightedColour>& clusters, std::span<const WeightedColour> colours) {
    for (int round = 0; round < 4; ++round) {
        std::vector<glm::dvec4> sums(clusters.size(), glm::dvec4(0));
        for (const auto& [lab, weight] : colours)
            sums[nearest_cluster(clusters, lab)] += glm::dvec4(lab, 1) * double{weight};
        for (size_t i = 0; i < clusters.size(); ++i) {
            if (sums[i].w > 0) clusters[i] = {sums[i] / sums[i].w, static_cast<float>(sums[i].w)};
        }
    }
}

}  // namespace

size_t nearest_cluster(std::span<const WeightedColour> clusters, const glm::vec3& lab) {
    std::pair<float, size_t> best{difference(clusters[0].lab, lab), 0};
    for (size_t i = 1; i < clusters.size(); ++i) best = std::min(best, {difference(clusters[i].lab, lab), i});
    return best.second;
}

std::vector<WeightedColour> cluster_colours(std::span<const WeightedColour> colours, int most) {
    if (colours.empty()) return {{{0.5F, 0, 0}, 1}};
    std::vector<WeightedColour> clusters{std::ranges::max(colours, {}, &WeightedColour::weight)};
    while (std::ssize(clusters) < most) {
        const auto score = [&](const WeightedColour& colour) {
            const float gap = difference(clusters[nearest_cluster(clusters, colour.lab)].lab, colour.lab);
            return gap < clear_difference ? 0 : gap * std::pow(colour.weight, 0.2F);
        };
        const WeightedColour next = std::ranges::max(colours, {}, score);
        if (score(next) <= 0) break;
        clusters.push_back(next);
    }
    refine(clusters, colours);
    // Seeds at the two ends of one gradient end up side by side.
    for (size_t i = clusters.size(); i-- > 1;) {
        const std::span earlier = std::span(clusters).first(i);
        if (difference(earlier[nearest_cluster(earlier, clusters[i].lab)].lab, clusters[i].lab) >
            0.7F * clear_difference)
            continue;
        clusters.erase(clusters.begin() + static_cast<ptrdiff_t>(i));
        refine(clusters, colours);
    }
    return clusters;
}

}  // namespace brasa::sprite
