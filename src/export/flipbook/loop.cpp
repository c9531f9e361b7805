// An even mix of two unrelated pictures has 0.71 of their contrast, and twice their outlines at half the strength. So
// the mix is stretched away from the whole loop's mean, which brings back its detail, and then gets the two pictures'
// own histogram, which brings back their peaks and their clear air (after Heitz and Neyret 2018).
#include "export/flipbook/loop.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "export/flipbook/encoding.hpp"
#include "export/flipbook/parallel.hpp"

namespace brasa::flipbook {
namespace {

/// Where the two differ in brightness, the share is moved to suit: a flame that is dimmed to nothing leaves no tint.
glm::vec3 mix_to_brightness(const glm::vec3& a, const glm::vec3& b, float share, float brightness) {
    const float rise = largest(b) - largest(a);
    const float inertia = 0.1F * brightness * brightness + 1e-20F;
    const float moved = ((brightness - largest(a)) * rise + inertia * share) / (rise * rise + inertia);
    const glm::vec3 mixed = glm::mix(a, b, std::clamp(moved, 1e-4F, 1 - 1e-4F));
    return mixed * (brightness / std::max(largest(mixed), 1e-20F));
}

/// One number of each pixel of a layer.
struct Component {
    Layer layer;
    int index;

    /// A colour counts as one number, its brightness. Channels that were ranked apart would give a flame green patches.
    [[nodiscard]] bool is_colour() const { return layer <= emission_layer && index < 3; }
    [[nodiscard]] bool is_light() const { return layer < surface_layer && index < 3; }

    /// Depth and motion have no contrast to keep, and must stay in step with their weights.
    [[nodiscard]] bool has_contrast() const { return layer < surface_layer || (layer == surface_layer && index < 2); }

    /// Light goes through a curve like a screen's, on which its contrast is judged.
    [[nodiscard]] float read(const glm::vec4& pixel) const {
        const float value = is_colour() ? largest(pixel) : pixel[index];
        return is_light() ? std::sqrt(std::max(value, 0.F) / (1 + value)) : value;
    }

    /// `pixel` holds the frame that is coming, of which a plain mix would have that share.
    void write(float value, const glm::vec4& leaving, float share, glm::vec4& pixel) const {
        if (is_light()) value = value * value / std::max(1 - value * value, 1e-6F);
        if (is_colour()) {
            pixel = {mix_to_brightness(leaving, pixel, share, value), pixel.a};
        } else {
            pixel[index] = value;
        }
    }
};

void blend(const Component& part, std::span<const float> mean, const Plane& leaving, Plane& coming, float share) {
    std::vector<float> from, to;
    std::vector<std::pair<float, uint32_t>> ranked;
    double wanted = 0, got = 0;
    for (uint32_t i = 0; i < mean.size(); ++i) {
        const float a = part.read(leaving.pixels[i]), b = part.read(coming.pixels[i]);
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
    for (size_t i = 0; i < ranked.size(); ++i) {
        const uint32_t pixel = ranked[i].second;
        part.write(std::lerp(from[i], to[i], share), leaving.pixels[pixel], share, coming.pixels[pixel]);
    }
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
        const Component part{static_cast<Layer>(i / 4), i % 4};
        if (!tiles.front()[part.layer].empty() && (part.index == 0 || !part.is_colour())) parts.push_back(part);
    }
    std::vector means(parts.size(), std::vector<float>(tiles.front()[colour_layer].pixels.size()));
    in_parallel(parts.size(), [&](size_t part) {
        for (const Tile& tile : tiles) {
            for (size_t i = 0; i < means[part].size(); ++i) {
                means[part][i] +=
                    parts[part].read(tile[parts[part].layer].pixels[i]) / static_cast<float>(tiles.size());
            }
        }
    });
    const size_t kept = tiles.size() - fade;
    in_parallel(fade, progress, [&](size_t frame) {
        const float share = share_at((static_cast<float>(frame) + 0.5F) / static_cast<float>(fade));
        for (size_t part = 0; part < parts.size(); ++part) {
            const Layer layer = parts[part].layer;
            blend(parts[part], means[part], tiles[kept + frame][layer], tiles[frame][layer], share);
        }
    });
    tiles.resize(kept);
}

}  // namespace brasa::flipbook
