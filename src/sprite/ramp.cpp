#include "sprite/ramp.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace brasa::sprite {
namespace {

constexpr glm::vec2 shadow_tint{0.010F, -0.028F};
constexpr glm::vec2 light_tint{0.004F, 0.011F};

glm::vec2 chroma_of(const glm::vec3& lab) {
    return {lab.y, lab.z};
}

/// One step is the distance between the bands of a ramp of three.
Rgb darkened(const glm::vec3& lab, float steps) {
    return from_oklab({lab.x * std::pow(0.77F, steps),
                       chroma_of(lab) * std::pow(0.88F, steps) + shadow_tint * std::min(steps, 1.3F)});
}

Rgb lightened(const glm::vec3& lab, float steps) {
    const float lightness = lab.x + std::min(0.125F * steps, (1 - lab.x) * (1 - std::pow(0.25F, steps)));
    return from_oklab({lightness, chroma_of(lab) * std::pow(0.92F, steps) + light_tint * std::min(steps, 1.F)});
}

Rgb from_polar(float lightness, float chroma, float degrees) {
    return from_oklab({lightness, chroma * std::cos(glm::radians(degrees)), chroma * std::sin(glm::radians(degrees))});
}

float distance_squared(const glm::vec3& a, const glm::vec3& b) {
    const glm::vec3 gap = (a - b) * glm::vec3(1, 1.5F, 1.5F);  // a wrong hue shows more than a wrong shade
    return glm::dot(gap, gap);
}

}  // namespace

Ramp lit_ramp(Rgb colour, int bands, bool highlight) {
    const glm::vec3 lab = to_oklab(colour);
    const int middle = bands / 2;
    const float step = bands <= 3 ? 1 : 2.6F / static_cast<float>(bands - 1);
    Ramp ramp{darkened({std::min(lab.x, 0.78F), chroma_of(lab)}, 3.1F)};
    for (int band = 0; band < bands; ++band) {
        const float steps = step * static_cast<float>(band - middle);
        ramp.push_back(band == middle ? colour : band < middle ? darkened(lab, -steps) : lightened(lab, steps));
    }
    if (highlight) ramp.push_back(lightened(lab, 2.3F));
    return ramp;
}

Ramp glowing_ramp(Rgb colour, int bands) {
    const glm::vec3 lab = to_oklab(colour);
    const float chroma = glm::length(chroma_of(lab));
    float hue = glm::degrees(std::atan2(lab.z, lab.y));
    if (hue < -25) hue += 360;
    // Hotter shades lean to the nearer of the two brightest hues, yellow and cyan, and cooler ones away from it.
    // Purple is far from both, and leans to pink.
    const float turn = hue > 290 ? 20 : glm::clamp((hue < 165 ? 103 : 200) - hue, -50.F, 50.F);
    const float away = turn < 0 ? 1 : -glm::clamp((hue - 28) / 25, 0.2F, 1.F);  // red goes no further
    Ramp ramp{from_polar(0.47F * lab.x, 0.7F * chroma, hue + 45 * away),
              from_polar(0.77F * lab.x, std::min(1.15F * chroma, 0.19F), hue + 25 * away), colour};
    for (int band = 1; band < bands; ++band) {
        const float share = static_cast<float>(band) / static_cast<float>(std::max(bands - 1, 2));
        const float rise = 1 - std::pow(1 - share, 1.3F);
        ramp.push_back(from_polar(std::lerp(lab.x, 0.98F, rise), chroma * (1 - 0.65F * share * share * share),
                                  hue + turn * std::min(1.F, 1.5F * share)));
    }
    return ramp;
}

Ramp spread_over(std::span<const Rgb> colours, size_t shades) {
    Ramp ramp{colours.front()};
    for (size_t band = 0; band + 1 < shades; ++band)
        ramp.push_back(colours[1 + (2 * band + 1) * (colours.size() - 1) / (2 * (shades - 1))]);
    return ramp;
}

// The cheapest path through the palette, sorted by lightness, by dynamic programming.
Ramp fit_to_palette(const Ramp& ramp, std::span<const Rgb> palette, bool glows) {
    constexpr float cost_of_repeat = 0.012F;
    std::vector<std::pair<glm::vec3, Rgb>> sorted;
    for (const Rgb colour : palette) sorted.emplace_back(to_oklab(colour), colour);
    std::ranges::stable_sort(sorted, {}, [](const auto& entry) { return entry.first.x; });

    std::vector<float> costs(sorted.size());
    std::vector<std::vector<size_t>> came_from(ramp.size(), std::vector<size_t>(sorted.size()));
    for (size_t shade = 0; shade < ramp.size(); ++shade) {
        // A palette's red is further from a dull flame than its brown is, but an artist would take the red.
        const float vividness = glows && shade < 2 ? 1.35F : 1;
        const glm::vec3 wanted = to_oklab(ramp[shade]) * glm::vec3(1, vividness, vividness);
        const float repeat = shade == 0 ? 0 : shade == 1 ? 3 * cost_of_repeat : cost_of_repeat;  // lines must show
        std::pair<float, size_t> best_darker{std::numeric_limits<float>::max(), 0};
        for (size_t i = 0; i < sorted.size(); ++i) {
            const auto [cost, source] = std::min(best_darker, {costs[i] + repeat, i});
            best_darker = std::min(best_darker, {costs[i], i});
            costs[i] = cost + distance_squared(wanted, sorted[i].first);
            came_from[shade][i] = source;
        }
    }
    Ramp fitted(ramp.size());
    auto chosen = static_cast<size_t>(std::ranges::min_element(costs) - costs.begin());
    for (size_t shade = ramp.size(); shade-- > 0; chosen = came_from[shade][chosen])
        fitted[shade] = sorted[chosen].second;
    return fitted;
}

}  // namespace brasa::sprite
