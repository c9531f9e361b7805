// An even mix of two unrelated pictures has 0.71 of their contrast, and twice their outlines at half the strength. So
// the mix is stretched away from the whole loop's mean, which brings back its detail, and then gets the two pictures'
// own histogram, which brings back their peaks and their clear air (after Heitz and Neyret 2018).
#include "flipbook/loop.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace brasa::flipbook {
namespace {

/// One number of each pixel of a layer.
struct Component {
    Layer layer;
    int index;

    [[nodiscard]] bool is_light() const { return layer < surface_layer && index < 3; }

    /// Depth and motion have no contrast to keep, and must stay in step with their weights.
    [[nodiscard]] bool has_contrast() const { return layer < surface_layer || (layer == surface_layer && index < 2); }

    /// Light goes through a curve like a screen's, on which its contrast is judged.
    [[nodiscard]] float read(const Tile& tile, size_t pixel) const {
        const float value = tile[layer].pixels[pixel][index];
        return is_light() ? std::sqrt(std::max(value, 0.F) / (1 + value)) : value;
    }

    void write(Tile& tile, size_t pixel, float value) const {
        tile[layer].pixels[pixel][index] = is_light() ? value * value / std::max(1 - value * value, 1e-6F) : value;
    }
};

void blend(const Component& part, std::span<const float> mean, const Tile& leaving, Tile& coming, float share) {
    std::vector<float> from, to;
    std::vector<std::pair<float, uint32_t>> ranked;
    double wanted = 0, got = 0;
    for (uint32_t i = 0; i < mean.size(); ++i) {
        const float a = part.read(leaving, i), b = part.read(coming, i);
        if (a == 0 && b == 0) continue;
        from.push_back(a);
        to.push_back(b);
        const float swing = std::lerp(a, b, share) - mean[i];
        ranked.emplace_back(swing, i);
        wanted += std::lerp((a - mean[i]) * (a - mean[i]), (b - mean[i]) * (b - mean[i]), share);
        got += swing * swing;
    }
    const auto stretch = static_cast<float>(std::sqrt(std::min(wanted / std::max(got, 1e-30), 2.0)));
    for (auto& [value, pixel] : ranked) value = mean[pixel] + stretch * value;
    if (part.has_contrast()) {
        std::ranges::sort(from);
        std::ranges::sort(to);
        std::ranges::sort(ranked);
    }
    for (size_t i = 0; i < ranked.size(); ++i) part.write(coming, ranked[i].second, std::lerp(from[i], to[i], share));
}

/// With its contrast kept, a mix turns from one picture to the other through a right angle. An even pace makes the
/// smallest steps, but it starts and stops gently, so that the step from the last tile to the first is like any other.
float share_at(float time) {
    constexpr float ramp = 0.2F;
    const float from_end = std::min(time, 1 - time);
    const float turned = (from_end < ramp ? from_end * from_end / (2 * ramp) : from_end - ramp / 2) / (1 - ramp);
    const float angle = glm::radians(90.F) * (time < 0.5F ? turned : 1 - turned);
    return std::sin(angle) / (std::sin(angle) + std::cos(angle));
}

}  // namespace

void close_loop(std::vector<Tile>& tiles, size_t fade, const std::function<void(double)>& progress) {
    if (fade == 0) return;
    std::vector<Component> parts;
    for (int i = 0; i < 4 * layer_count; ++i) {
        if (!tiles.front()[i / 4].empty()) parts.push_back({static_cast<Layer>(i / 4), i % 4});
    }
    std::vector means(parts.size(), std::vector<float>(tiles.front()[colour_layer].pixels.size()));
    in_parallel(parts.size(), [&](size_t part) {
        for (const Tile& tile : tiles) {
            for (size_t i = 0; i < means[part].size(); ++i) {
                means[part][i] += parts[part].read(tile, i) / static_cast<float>(tiles.size());
            }
        }
    });
    const size_t kept = tiles.size() - fade;
    in_parallel(fade, progress, [&](size_t frame) {
        const float share = share_at((static_cast<float>(frame) + 0.5F) / static_cast<float>(fade));
        for (size_t part = 0; part < parts.size(); ++part)
            blend(parts[part], means[part], tiles[kept + frame], tiles[frame], share);
    });
    tiles.resize(kept);
}

}  // namespace brasa::flipbook
