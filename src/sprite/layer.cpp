#include "sprite/layer.hpp"

#include <algorithm>
#include <cmath>

#include "sprite/lighting.hpp"

namespace brasa::sprite {
namespace {

constexpr float farthest_pixel = 1e6F;

/// Marched beyond the frame, so that filters and dithered edges do not see its border.
constexpr int overscan = 10;

/// How much a pixel counts in a filter: 0 if it is empty, and 1 once it holds a little volume.
float presence(const LayerPixel& pixel) {
    return std::min(pixel.amount * 8, 1.F);
}

/// A 3x3 binomial filter, `passes` times over. It leaves out empty pixels, and those at another depth, so that one
/// billow does not run into the next.
Plane<float> smoothed(Plane<float> values, const Plane<LayerPixel>& pixels, int passes, float depth_range) {
    for (Plane<float> before; passes > 0; --passes) {
        before = values;
        values.for_each_place([&](glm::ivec2 place) {
            const LayerPixel& own = pixels.at(place);
            if (own.amount <= 0) return;
            float weight = 4 * presence(own) + 1e-9F;
            float sum = weight * before.at(place);
            for (size_t i = 0; i < neighbours.size(); ++i) {
                const LayerPixel& other = pixels.at(place + neighbours[i]);
                const float apart = (other.surface - own.surface) / depth_range;
                const float share = (i % 2 == 0 ? 2.F : 1.F) * presence(other) / (1 + apart * apart * apart * apart);
                sum += share * before.at(place + neighbours[i]);
                weight += share;
            }
            values[place] = sum / weight;
        });
    }
    return values;
}

class LayerMaker {
public:
    LayerMaker(const VoxelFrame& frame, const Field& field, const PlacedVolume& placed, const View& view)
        : block_(frame.blocks.front()),
          edges_(frame.voxel_edges()),
          origin_(frame.origin),
          field_(field),
          look_(placed.look),
          own_to_pixels_(view.axes * placed.axes),
          to_field_(glm::inverse(own_to_pixels_ * edges_)),
          anchor_in_field_(0.5F - glm::inverse(edges_) * origin_) {}

    /// `span` is the volume's longest side, in pixels.
    Plane<LayerPixel> make(const Levels& levels, const Style& style, glm::ivec2 anchor, float span) {
        if (field_.voxels.empty() || !std::isnormal(glm::determinant(to_field_))) return {};
        Plane<LayerPixel> pixels = covered_pixels(style.size, anchor);
        Rays rays = aimed({0, 0, 1}, look_.samples);
        rays.threshold = look_.thickness;
        pixels.for_each_place([&](glm::ivec2 place) { rays.add(in_field(place, 0)); });
        const RayResults seen = march(field_, rays);

        const float step_pixels = glm::length(rays.step) / glm::length(to_field_[2]);
        Plane<float> surface(pixels.first(), pixels.size());
        Plane<float> heat = surface;
        pixels.for_each_place([&](glm::ivec2 place) {
            const size_t i = pixels.index_of(place);
            surface[place] = seen.surface[i] * step_pixels;
            heat[place] = levels.top_foam > 0 ? foam_around(place, surface[place]) / levels.top_foam
                                              : levels.pixel_heat(seen.peak[i], seen.glow[i]);
            pixels[place] = {
                .amount = seen.amount[i],
                .depth = seen.amount[i] >= rays.threshold ? seen.crossing[i] * step_pixels : surface[place],
                .surface = surface[place],
                .flow = flow_at(in_field(place, surface[place]))};
        });
        // Bands need shapes of several pixels, and larger ones in a larger picture.
        const int passes = std::min(static_cast<int>(span / 18), 6);
        const float depth_range = 1.5F + span / 40;
        surface = smoothed(surface, pixels, passes, depth_range);
        const Plane<float> light =
            smoothed(light_on(surface, pixels, toward_light(style)), pixels, passes, depth_range);
        const Plane<float> mean_surface = smoothed(surface, pixels, 2 * passes, farthest_pixel);
        heat = smoothed(heat, pixels, span > 40 ? 1 : 0, farthest_pixel);
        pixels.for_each_place([&](glm::ivec2 place) {
            LayerPixel& pixel = pixels[place];
            pixel.surface = surface.at(place);
            const float hollow = (surface.at(place) - mean_surface.at(place)) / depth_range;
            const float is_deep =
                glm::smoothstep(0.4F, 0.8F, pixel.amount);  // a thin rim lies far back, but is no crease
            pixel.light = light.at(place) - 1.6F * look_.self_shadow * is_deep * glm::clamp(hollow, -0.15F, 0.6F);
            // A wide, soft edge fades through the darker shades as well.
            pixel.light -=
                0.9F * glm::smoothstep(1.F, 2.F, look_.soft_edge) * (1 - glm::smoothstep(0.2F, 1.F, pixel.amount));
            pixel.heat = heat.at(place) * (1 - 0.2F * is_deep * glm::clamp(hollow, -0.3F, 0.8F));
        });
        return pixels;
    }

private:
    [[nodiscard]] glm::vec3 in_field(glm::ivec2 place, float depth) const {
        return anchor_in_field_ + to_field_ * glm::vec3(glm::vec2(place) + 0.5F, depth);
    }

    [[nodiscard]] Plane<LayerPixel> covered_pixels(glm::ivec2 frame, glm::ivec2 anchor) const {
        glm::vec2 low(farthest_pixel);
        glm::vec2 high(-farthest_pixel);
        for (unsigned i = 0; i < 8; ++i) {
            const glm::vec3 corner =
                glm::mix(glm::vec3(-1), glm::vec3(block_.size + 1), glm::bvec3(i & 1U, i & 2U, i & 4U));
            const glm::vec2 pixel = own_to_pixels_ * (origin_ + edges_ * corner);
            low = glm::min(low, pixel);
            high = glm::max(high, pixel);
        }
        const glm::ivec2 first = glm::max(glm::floor(low) - 1.F, glm::vec2(-anchor - overscan));
        const glm::ivec2 end = glm::min(glm::ceil(high) + 1.F, glm::vec2(frame - anchor + overscan));
        return {first, end - first};
    }

    [[nodiscard]] Rays aimed(const glm::vec3& direction, int samples) const {
        Rays rays;
        rays.step = glm::normalize(to_field_ * direction) / static_cast<float>(samples);
        rays.step_metres = glm::length(edges_ * rays.step);
        return rays;
    }

    [[nodiscard]] size_t index_at(const glm::vec3& point) const {
        return voxels::voxel_index(glm::clamp(point - 0.5F, glm::vec3(0), glm::vec3(block_.size - 1)), block_.size);
    }

    [[nodiscard]] glm::vec2 flow_at(const glm::vec3& point) const {
        if (block_.velocity.empty()) return {};
        return own_to_pixels_ * glm::vec3(voxels::unpack(block_.velocity[index_at(point)]));
    }

    /// The most that lies within a voxel of that depth.
    [[nodiscard]] float foam_around(glm::ivec2 place, float depth) const {
        float most = 0;
        for (const float deeper : {-1.F, 0.F, 1.F}) {
            const glm::vec3 point = in_field(place, depth) + deeper * glm::normalize(to_field_[2]);
            most = std::max(most, voxels::channel_of(block_.scalars[index_at(point)], voxels::flame));
        }
        return most;
    }

    /// Shaped by the slope of the surface that is seen, as an artist shades billows, and shadowed by the whole volume.
    [[nodiscard]] Plane<float> light_on(const Plane<float>& surface, const Plane<LayerPixel>& pixels,
                                        const glm::vec3& toward) const {
        Rays rays = aimed(toward, 1);
        rays.first_step = 1;
        rays.seek_heat = false;
        std::vector<glm::ivec2> lit;
        pixels.for_each_place([&](glm::ivec2 place) {
            if (pixels.at(place).amount <= 0) return;
            lit.push_back(place);
            rays.add(in_field(place, surface.at(place)));
        });
        const std::vector<float> blocked = march(field_, rays).amount;

        Plane<float> light(pixels.first(), pixels.size());
        for (size_t i = 0; i < lit.size(); ++i) {
            const float here = surface.at(lit[i]);
            const auto drop = [&](glm::ivec2 side) {
                constexpr float at_the_rim = 2, steepest = 2.5F;
                const float slope = glm::clamp(surface.at(lit[i] + side) - here, -steepest, steepest);
                return std::lerp(at_the_rim, slope, presence(pixels.at(lit[i] + side)));
            };
            const glm::vec3 normal =
                glm::normalize(glm::vec3(drop({1, 0}) - drop({-1, 0}), drop({0, 1}) - drop({0, -1}), -1.4F));
            const float shadow = 1 - std::exp(-2.5F * blocked[i]);
            light[lit[i]] = glm::dot(normal, toward) + 0.15F - 1.3F * look_.self_shadow * shadow * shadow;
        }
        return light;
    }

    const voxels::Block& block_;
    glm::mat3 edges_;  ///< of a voxel
    glm::vec3 origin_;
    const Field& field_;
    const VolumeLook& look_;
    glm::mat3 own_to_pixels_;
    glm::mat3 to_field_;  ///< from pixels
    glm::vec3 anchor_in_field_;
};

/// The heats at which each hot band after the first starts. Each gets a set share of the burning pixels.
std::vector<float> hot_band_starts(const Levels& levels, float glow_at, int bands) {
    const auto first = std::ranges::upper_bound(levels.heats, glow_at);
    const auto burning = static_cast<float>(levels.heats.end() - first);
    std::vector<float> starts;
    for (int band = 1; band <= bands; ++band) {
        const float share = static_cast<float>(band) / static_cast<float>(bands + 1);
        const float even = std::lerp(glow_at, std::max(1.F, glow_at), share);
        const float rank = 1 - std::pow(1 - share, 1.5F);
        const float counted = burning > 0 ? first[static_cast<ptrdiff_t>(rank * burning)] : even;
        starts.push_back(std::lerp(even, counted, 0.75F));
    }
    return starts;
}

/// To the nearest empty pixel, straight along a row or column, and at most `limit`. A flame's bands are drawn one
/// inside another, so its core never touches its edge.
int steps_inside(const Plane<LayerPixel>& pixels, glm::ivec2 place, float thickness, int limit) {
    for (int steps = 1; steps < limit; ++steps) {
        const auto is_empty = [&](glm::ivec2 side) { return pixels.at(place + steps * side).amount < thickness; };
        if (std::ranges::any_of(sides, is_empty)) return steps;
    }
    return limit;
}

/// One pixel of smoke between a flame and the air would only break the flame's outline.
bool is_rim_of_fire(const Plane<LayerPixel>& pixels, glm::ivec2 place, const VolumeLook& look) {
    return std::ranges::any_of(sides, [&](glm::ivec2 side) {
        const LayerPixel& inner = pixels.at(place - side);
        return pixels.at(place + side).amount < look.thickness && inner.amount >= look.thickness &&
               inner.heat > look.glow_at;
    });
}

}  // namespace

Layer march_layer(const VoxelFrame& frame, const Field& field, const Levels& levels, const PlacedVolume& placed,
                  const View& view, const Style& style) {
    constexpr float just_over_half = 0.513F;  // people put things on half pixels, where rounding errors would decide
    const glm::vec3 origin = view.to_pixels(placed.position);
    Layer layer{.anchor = glm::floor(glm::clamp(glm::vec2(origin), -farthest_pixel, farthest_pixel) + just_over_half),
                .anchor_depth = origin.z};
    layer.span = placed.volume->longest_side * std::cbrt(std::abs(glm::determinant(view.axes * placed.axes)));
    // A bone lies inside its limb, which would hide a small volume. So it is drawn as if its front were this many
    // metres out.
    constexpr float limb_reach = 0.35F;
    if (placed.is_held) layer.anchor_depth -= std::max(limb_reach * glm::length(view.axes[0]) - layer.span / 2, 0.F);
    if (placed.look.in_front) layer.anchor_depth -= 4.F * static_cast<float>(std::max(style.size.x, style.size.y));
    layer.span = std::min(std::round(layer.span), static_cast<float>(std::max(style.size.x, style.size.y)));
    layer.pixels = LayerMaker(frame, field, placed, view).make(levels, style, layer.anchor, layer.span);
    return layer;
}

Canvas shade_layer(const Layer& layer, const Levels& levels, const VolumeLook& look, VolumeRamps ramps, int bands,
                   uint32_t part) {
    const std::vector<float> starts = hot_band_starts(levels, look.glow_at, bands);
    Canvas shape(layer.pixels.first() + layer.anchor, layer.pixels.size());
    layer.pixels.for_each_place([&](glm::ivec2 place) {
        const LayerPixel& pixel = layer.pixels.at(place);
        if (pixel.amount < look.thickness) return;
        Cell& cell = shape[place + layer.anchor];
        cell = {.depth = layer.anchor_depth + pixel.depth,
                .ramp = ramps.lit,
                .shade = band_of(pixel.light, bands),
                .part = part,
                .relief = ramps.foam ? 0 : pixel.surface};  // lines between its ragged sheets would be noise
        if (ramps.foam && pixel.heat > look.glow_at) cell.ramp = *ramps.foam;
        if (!ramps.hot || (pixel.heat <= look.glow_at && !is_rim_of_fire(layer.pixels, place, look))) return;
        cell.ramp = *ramps.hot;
        const auto band = static_cast<int>(std::ranges::upper_bound(starts, pixel.heat) - starts.begin());
        cell.shade = static_cast<uint8_t>(1 + steps_inside(layer.pixels, place, look.thickness, band));
        cell.glows = true;
    });
    return shape;
}

}  // namespace brasa::sprite
