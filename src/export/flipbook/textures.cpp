#include "export/flipbook/textures.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/packing.hpp>

#include "base/srgb.hpp"
#include "export/flipbook/lighting.hpp"
#include "voxels/frame.hpp"

namespace brasa::flipbook {
namespace {

/// A pixel of less weight takes the values of those around it.
constexpr float least_visible_weight = 1e-4F;

/// A pixel of less weight does not count toward a map's range.
constexpr float least_measured_weight = 0.02F;

constexpr size_t ramp_stops = 8;

float highest_level(Encoding encoding) {
    return bits_of(encoding) == 8 ? 255 : 65535;
}

void finish_colour(Plane& colour, const Options& options) {
    for (glm::vec4& pixel : colour.pixels) {
        if (options.format != Format::exr) pixel = {tone_map(pixel), pixel.a};
        // Straight alpha cannot hold light without opacity, so flame gets the least alpha that shows it.
        if (options.straight_alpha) pixel.a = std::max(pixel.a, std::min(largest(pixel), 1.F));
    }
    if (options.straight_alpha) colour = dilated(colour, least_visible_weight);
}

void finish_emission(Plane& emission, Format format) {
    for (glm::vec4& pixel : emission.pixels) {
        const glm::vec3 light = format == Format::exr ? glm::vec3(pixel) : tone_map(pixel);
        pixel = {light, largest(light)};
    }
}

void finish_tile(Tile& tile, const Options& options) {
    for (const Layer layer : {six_way_a_layer, six_way_b_layer}) {
        // Takes the colour layer's opacity, since a liquid that is drawn in grey has another.
        for (size_t i = 0; i < tile[layer].pixels.size(); ++i) tile[layer].pixels[i].a = tile[colour_layer].pixels[i].a;
    }
    for (const Layer layer : {six_way_a_layer, six_way_b_layer, surface_layer}) {
        if (!tile[layer].empty()) tile[layer] = dilated(tile[layer], least_visible_weight);
    }
    finish_colour(tile[colour_layer], options);
    finish_emission(tile[emission_layer], options.format);
}

/// The 99.9th percentile of the six-way light. Scaling by the maximum would let one highlight cost all precision.
float six_way_peak(std::span<const Tile> tiles) {
    constexpr float bins_an_octave = 16, least = 1e-6F;
    std::array<double, 512> weights{};
    double total = 0;
    for (const Tile& tile : tiles) {
        const std::vector<glm::vec4>& a = tile[six_way_a_layer].pixels;
        for (size_t i = 0; i < a.size(); ++i) {
            if (a[i].a < least_visible_weight) continue;
            const float light = std::max({largest(a[i]), largest(tile[six_way_b_layer].pixels[i]), least});
            weights[std::min(static_cast<size_t>(bins_an_octave * std::log2(light / least)), weights.size() - 1)] +=
                a[i].a;
            total += a[i].a;
        }
    }
    size_t bin = weights.size();
    for (double above = 0; bin > 1 && above + weights[bin - 1] <= total / 1000; --bin) above += weights[bin - 1];
    return least * std::exp2(static_cast<float>(bin) / bins_an_octave);
}

glm::vec2 depth_range_of(std::span<const Tile> tiles) {
    glm::vec2 range(std::numeric_limits<float>::max(), std::numeric_limits<float>::lowest());
    for (const Tile& tile : tiles) {
        for (const glm::vec4& pixel : tile[surface_layer].pixels) {
            if (pixel.w >= least_measured_weight) range = {std::min(range.x, pixel.z), std::max(range.y, pixel.z)};
        }
    }
    return range.x > range.y ? glm::vec2(0) : range;
}

float thickness_range_of(std::span<const Tile> tiles) {
    float thickest = 1e-9F;
    for (const Tile& tile : tiles) {
        for (const glm::vec4& pixel : tile[thickness_layer].pixels) thickest = std::max(thickest, pixel.x);
    }
    return thickest;
}

float motion_scale_of(std::span<const Tile> tiles, glm::ivec2 tile_size) {
    glm::vec2 fastest(1e-3F);
    for (const Tile& tile : tiles) {
        for (const glm::vec4& pixel : tile[motion_layer].pixels)
            fastest = glm::max(fastest, glm::abs(glm::vec2(pixel)));
    }
    fastest /= glm::vec2(tile_size);
    return std::max(fastest.x, fastest.y);
}

std::vector<glm::vec3> emission_ramp_of(std::span<const Tile> tiles) {
    std::array<glm::dvec4, ramp_stops> sums{};
    for (const Tile& tile : tiles) {
        for (const glm::vec4& pixel : tile[emission_layer].pixels) {
            if (pixel.w > 0) sums[std::lround(std::min(pixel.w, 1.F) * (ramp_stops - 1))] += pixel;
        }
    }
    std::vector<glm::vec3> ramp;
    glm::dvec3 hue(0);
    for (const glm::dvec4& sum : sums) {
        if (sum.w > 0) hue = glm::dvec3(sum) / sum.w;
        ramp.emplace_back(hue * (static_cast<double>(ramp.size()) / (ramp_stops - 1)));
    }
    return ramp;
}

/// Afterwards the layers hold what packing.cpp's channels say.
void normalise(Tile& tile, const Flipbook& book, float six_way_scale) {
    for (const Layer layer : {six_way_a_layer, six_way_b_layer}) {
        for (glm::vec4& pixel : tile[layer].pixels) pixel /= glm::vec4(glm::vec3(six_way_scale), 1);
    }
    const float deep = std::max(book.depth_range.y - book.depth_range.x, 1e-9F);
    for (glm::vec4& pixel : tile[surface_layer].pixels) {
        // Normals that differ along a ray average to a shorter one, which then turns toward the eye.
        const glm::vec2 lean = glm::vec2(pixel) / std::max(glm::length(glm::vec2(pixel)), 1.F);
        pixel = {lean, std::sqrt(std::max(1 - glm::dot(lean, lean), 0.F)),
                 std::clamp((pixel.z - book.depth_range.x) / deep, 0.F, 1.F)};
    }
    for (glm::vec4& pixel : tile[thickness_layer].pixels) pixel.x /= book.thickness_range;
    const glm::vec2 full = book.motion_scale * glm::vec2(book.options.tile);
    for (glm::vec4& pixel : tile[motion_layer].pixels) pixel /= glm::vec4(full, 1, 1);
}

uint16_t encode(float value, Encoding encoding, bool is_alpha) {
    if (encoding == Encoding::half) return glm::packHalf1x16(std::min(value, 65504.F));
    const float held = value > 0 ? std::min(value, 1.F) : 0;
    return static_cast<uint16_t>(
        std::lrint((is_srgb(encoding) && !is_alpha ? encode_srgb(held) : held) * highest_level(encoding)));
}

/// A layer that the tile lacks counts as zeros.
void pack(const Tile& tile, const Packing& packing, glm::ivec2 corner, glm::ivec2 size, Texture& texture) {
    for (int y = 0; y < size.y; ++y) {
        uint16_t* texel = &texture.image.rgba[4 * (static_cast<size_t>(corner.y + y) * texture.image.width + corner.x)];
        for (int x = 0; x < size.x; ++x) {
            for (const Channel& channel : packing.channels) {
                const Plane& plane = tile[channel.layer];
                const float value =
                    channel.bias + (plane.empty() ? 0 : channel.scale * plane.at(x, y)[channel.component]);
                *texel++ = encode(value, packing.encoding, &channel == &packing.channels.back());
            }
        }
    }
}

}  // namespace

glm::vec4 Texture::texel(int x, int y) const {
    static const std::array<float, 256> linear_of = [] {
        std::array<float, 256> all{};
        for (size_t i = 0; i < all.size(); ++i) all[i] = decode_srgb(static_cast<float>(i) / 255);
        return all;
    }();
    const uint16_t* own = &image.rgba[4 * (static_cast<size_t>(y) * image.width + x)];
    if (encoding == Encoding::half) return voxels::unpack(glm::packUint4x16({own[0], own[1], own[2], own[3]}));
    const glm::vec4 value = glm::vec4(own[0], own[1], own[2], own[3]) / highest_level(encoding);
    if (encoding == Encoding::srgb8) return {linear_of[own[0]], linear_of[own[1]], linear_of[own[2]], value.a};
    if (encoding == Encoding::srgb16)
        return {decode_srgb(value.r), decode_srgb(value.g), decode_srgb(value.b), value.a};
    return value;
}

void add_textures(const Plan& plan, std::vector<Tile> tiles, const host::Progress& progress, Flipbook& book) {
    const glm::ivec2 size = plan.options.tile;
    in_parallel(
        tiles.size(), [&](double share) { progress(0.5 * share); },
        [&](size_t i) { finish_tile(tiles[i], plan.options); });

    float six_way_scale = 1;
    const std::array<std::pair<Layer, std::function<void()>>, 5> measures{{
        {six_way_a_layer, [&] { book.six_way_colour = tint_of(plan.scene) * (six_way_scale = six_way_peak(tiles)); }},
        {surface_layer, [&] { book.depth_range = depth_range_of(tiles); }},
        {thickness_layer, [&] { book.thickness_range = thickness_range_of(tiles); }},
        {motion_layer, [&] { book.motion_scale = motion_scale_of(tiles, size); }},
        {emission_layer, [&] { book.emission_ramp = emission_ramp_of(tiles); }},
    }};
    in_parallel(measures.size(), [&](size_t i) {
        if (plan.layers[measures[i].first]) measures[i].second();
    });

    book.textures.resize(plan.packings.size());
    in_parallel(book.textures.size(), [&](size_t i) {
        const Packing& packing = plan.packings[i];
        const glm::uvec2 sheet = plan.grid * size;
        book.textures[i] = {.name = packing.name,
                            .encoding = packing.encoding,
                            .image = {sheet.x, sheet.y, std::vector<uint16_t>(size_t{4} * sheet.x * sheet.y)}};
        std::ranges::transform(packing.channels, book.textures[i].channels.begin(), &Channel::name);
    });
    tiles.resize(static_cast<size_t>(plan.grid.x) * plan.grid.y);
    in_parallel(
        tiles.size(), [&](double share) { progress(0.5 + 0.5 * share); },
        [&](size_t i) {
            Tile tile = std::move(tiles[i]);
            normalise(tile, book, six_way_scale);
            const glm::ivec2 corner = glm::ivec2(i % plan.grid.x, i / plan.grid.x) * size;
            for (size_t k = 0; k < book.textures.size(); ++k)
                pack(tile, plan.packings[k], corner, size, book.textures[k]);
        });
}

}  // namespace brasa::flipbook
