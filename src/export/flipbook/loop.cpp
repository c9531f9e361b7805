#include "export/flipbook/loop.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "voxels/fade.hpp"

namespace brasa::flipbook {
namespace {

/// A mix of two colours with that brightness. The colour nearer to it weighs more, so a flame that has faded out
/// leaves no tint.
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

    /// Light is tone mapped, so that the fade keeps the contrast that is seen.
    [[nodiscard]] float read(const glm::vec4& pixel) const {
        const float value = is_colour() ? largest(pixel) : pixel[index];
        return is_light() ? std::sqrt(std::max(value, 0.F) / (1 + value)) : value;
    }

    /// `pixel` holds the loop's start, which has that share in the fade, and `end` holds its end.
    void write(float value, const glm::vec4& end, float share, glm::vec4& pixel) const {
        if (is_light()) value = value * value / std::max(1 - value * value, 1e-6F);
        if (is_colour()) {
            pixel = {mix_to_brightness(end, pixel, share, value), pixel.a};
        } else {
            pixel[index] = value;
        }
    }
};

/// `start` gets the result. `mean` is the component's mean over the whole loop.
void blend(const Component& part, std::span<const float> mean, const Plane& end, Plane& start, float share) {
    std::vector<uint32_t> pixels;
    std::vector<float> from, to, mixed;
    double wanted_variance = 0, variance = 0;
    for (uint32_t i = 0; i < mean.size(); ++i) {
        const float a = part.read(end.pixels[i]), b = part.read(start.pixels[i]);
        if (a == 0 && b == 0) continue;
        pixels.push_back(i);
        from.push_back(a);
        to.push_back(b);
        mixed.push_back(std::lerp(a, b, share));
        wanted_variance += std::lerp((a - mean[i]) * (a - mean[i]), (b - mean[i]) * (b - mean[i]), share);
        variance += (mixed.back() - mean[i]) * (mixed.back() - mean[i]);
    }
    if (part.has_contrast()) {
        const auto stretch = static_cast<float>(std::sqrt(std::min(wanted_variance / std::max(variance, 1e-30), 2.0)));
        for (size_t i = 0; i < mixed.size(); ++i) mixed[i] = std::lerp(mean[pixels[i]], mixed[i], stretch);
        voxels::match_histograms(from, to, share, mixed);
    }
    for (size_t i = 0; i < mixed.size(); ++i)
        part.write(mixed[i], end.pixels[pixels[i]], share, start.pixels[pixels[i]]);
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
        const float share = voxels::fade_share(static_cast<int>(frame), static_cast<int>(fade));
        for (size_t part = 0; part < parts.size(); ++part) {
            const Layer layer = parts[part].layer;
            blend(parts[part], means[part], tiles[kept + frame][layer], tiles[frame][layer], share);
        }
    });
    tiles.resize(kept);
}

}  // namespace brasa::flipbook
