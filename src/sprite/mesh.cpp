#include "sprite/mesh.hpp"

#include <algorithm>
#include <cmath>

#include "sprite/clusters.hpp"

namespace brasa::sprite {
namespace {

using Wrap = formats::TextureMap::Wrap;

constexpr size_t colour_bins = size_t{1} << 15U;

size_t bin_of(const glm::vec3& colour) {
    const glm::uvec3 level(colour * 31.99F);
    return level.r << 10U | level.g << 5U | level.b;
}

Rgb centre_of_bin(size_t bin) {
    const auto level = [&](unsigned shift) { return static_cast<uint8_t>((bin >> shift & 31U) * 8 + 4); };
    return {level(10), level(5), level(0)};
}

glm::vec3 shares_of(Rgb colour) {
    return glm::vec3(colour[0], colour[1], colour[2]) / 255.F;
}

size_t texel_of(float place, Wrap wrap, uint32_t size) {
    if (wrap == Wrap::repeat) place -= std::floor(place);
    if (wrap == Wrap::mirror) place = 1 - std::abs(place - 2 * std::floor(place / 2) - 1);
    return place > 0 ? std::min<size_t>(static_cast<size_t>(std::min(place, 1.F) * static_cast<float>(size)), size - 1)
                     : 0;
}

/// Points that spread evenly over a triangle however many are taken; the first is its centre.
glm::vec3 spread_weights(int index) {
    glm::vec2 point = glm::fract(1.F / 3 + static_cast<float>(index) * glm::vec2(0.7548777F, 0.5698403F));
    if (point.x + point.y > 1) point = 1.F - point;
    return {point, 1 - point.x - point.y};
}

template <typename Value>
Value interpolate(const Value* corners, const Mesh::Triangle& triangle, const glm::vec3& weights) {
    const Value* at = corners + triangle.first_corner;
    return at[0] * weights.x + at[1] * weights.y + at[2] * weights.z;
}

}  // namespace

Mesh::Mesh(const formats::Model& model, std::span<const glm::vec3> rest, const Options& options)
    : appearance_(model.appearance) {
    for (const formats::Material& material : appearance_.materials) {
        // A strong light keeps its hue, rather than turning white.
        const glm::vec3& light = material.emission;
        shadings_.push_back({.material = material,
                             .tint = shares_of(from_linear(material.colour)),
                             .emission = shares_of(from_linear(light / std::max({light.r, light.g, light.b, 1.F}))),
                             .glossy = material.roughness < 0.6F});
    }
    shadings_.push_back({.tint = appearance_.colours.empty() ? shares_of(options.plain_colour) : glm::vec3(1)});
    add_triangles(model, options);
    mix_paints(rest, options.most_paints);
    for (uint32_t i = 0; i < shadings_.size() && appearance_.colours.empty(); ++i) {
        const formats::Material& material = shadings_[i].material;
        if (material.colour_map.texture < 0 && material.emission_map.texture < 0)
            shadings_[i].uniform = sample({.shading = i}, {});
    }
}

void Mesh::add_triangles(const formats::Model& model, const Options& options) {
    std::vector<formats::Surface> surfaces = appearance_.surfaces;
    if (surfaces.empty()) surfaces.push_back({.triangle_count = static_cast<uint32_t>(model.indices.size() / 3)});
    for (size_t i = 0; i < surfaces.size(); ++i) {
        if (i < options.hidden.size() && options.hidden[i]) continue;
        const formats::Surface& surface = surfaces[i];
        const auto shading = static_cast<uint32_t>(surface.material < 0 ? std::ssize(shadings_) - 1 : surface.material);
        for (uint32_t triangle = 0; triangle < surface.triangle_count; ++triangle) {
            const uint32_t first = 3 * (surface.first_triangle + triangle);
            triangles_.push_back({{model.indices[first], model.indices[first + 1], model.indices[first + 2]},
                                  first,
                                  shading,
                                  surface.node,
                                  surface.double_sided});
            shown_vertices_.insert(shown_vertices_.end(), &model.indices[first], &model.indices[first] + 3);
        }
    }
    std::ranges::sort(shown_vertices_);
    shown_vertices_.erase(std::ranges::unique(shown_vertices_).begin(), shown_vertices_.end());
}

void Mesh::mix_paints(std::span<const glm::vec3> rest, int most_paints) {
    const auto area_of = [&](const Triangle& triangle) {
        const auto [a, b, c] = triangle.vertices;
        return glm::length(
            glm::cross(glm::dvec3(rest[b]) - glm::dvec3(rest[a]), glm::dvec3(rest[c]) - glm::dvec3(rest[a])));
    };
    double total = 1e-30;
    for (const Triangle& triangle : triangles_) total += area_of(triangle);

    struct Bin {
        glm::dvec3 colour{0};
        double share = 0;
        double glossy = 0;
    };
    std::vector<Bin> bins(colour_bins);
    for (const Triangle& triangle : triangles_) {
        const double share = area_of(triangle) / total;
        const int points = 1 + static_cast<int>(20000 * share);
        for (int i = 0; i < points; ++i) {
            if (opacity_at(triangle, spread_weights(i)) == 0) continue;
            const glm::vec3 colour = colour_at(triangle, spread_weights(i)).first;
            Bin& bin = bins[bin_of(colour)];
            bin.colour += glm::dvec3(colour) * share / double(points);
            bin.share += share / points;
            if (shadings_[triangle.shading].glossy) bin.glossy += share / points;
        }
    }

    std::vector<WeightedColour> used;
    std::vector<double> glossy;
    for (const Bin& bin : bins) {
        if (bin.share <= 0) continue;
        const glm::u8vec3 mean(glm::round(255. * bin.colour / bin.share));
        used.push_back({to_oklab({mean.r, mean.g, mean.b}), static_cast<float>(bin.share)});
        glossy.push_back(2 * bin.glossy - bin.share);
    }
    const std::vector<WeightedColour> clusters = cluster_colours(used, most_paints);
    std::vector<double> gloss_votes(clusters.size());
    std::vector<float> spreads(clusters.size());
    for (size_t i = 0; i < used.size(); ++i) {
        const size_t cluster = nearest_cluster(clusters, used[i].lab);
        gloss_votes[cluster] += glossy[i];
        spreads[cluster] +=
            std::abs(used[i].lab.x - clusters[cluster].lab.x) * used[i].weight / clusters[cluster].weight;
    }
    for (size_t i = 0; i < clusters.size(); ++i) {
        const bool is_mark = clusters[i].weight < 0.04F && clusters[i].lab.x < 0.4F;
        // Exporters mark everything as glossy, so only greys, which may be metal, get a highlight. A grey is also
        // lightened, since its darker texels are painted shading, which the ramp will add again.
        const bool is_grey = std::hypot(clusters[i].lab.y, clusters[i].lab.z) < 0.05F;
        paints_.push_back({from_oklab(clusters[i].lab + glm::vec3(is_grey ? spreads[i] : 0, 0, 0)), clusters[i].lab.x,
                           is_grey && !is_mark && gloss_votes[i] > 0, is_mark ? 2.F : 1.F});
    }
    samples_.resize(colour_bins);
    for (size_t bin = 0; bin < colour_bins; ++bin) {
        const glm::vec3 lab = to_oklab(centre_of_bin(bin));
        const size_t paint = nearest_cluster(clusters, lab);
        samples_[bin] = {static_cast<uint8_t>(paint), lab.x - paints_[paint].lightness};
    }
}

glm::vec4 Mesh::texel_at(const formats::TextureMap& map, std::span<const glm::vec2> uvs, const Triangle& triangle,
                         const glm::vec3& weights) const {
    if (map.texture < 0) return glm::vec4(1);
    const glm::vec2 uv = map.transform * glm::vec3(interpolate(uvs.data(), triangle, weights), 1);
    const formats::Image8& image = appearance_.textures[static_cast<size_t>(map.texture)];
    const size_t texel =
        texel_of(uv.y, map.wrap[1], image.height) * image.width + texel_of(uv.x, map.wrap[0], image.width);
    const uint8_t* rgba = &image.rgba[4 * texel];
    return glm::vec4(rgba[0], rgba[1], rgba[2], rgba[3]) / 255.F;
}

std::pair<glm::vec3, bool> Mesh::colour_at(const Triangle& triangle, const glm::vec3& weights) const {
    const Shading& shading = shadings_[triangle.shading];
    glm::vec3 colour =
        shading.tint * glm::vec3(texel_at(shading.material.colour_map, appearance_.uvs, triangle, weights));
    if (!appearance_.colours.empty()) {
        colour *=
            shares_of(from_linear(glm::clamp(interpolate(appearance_.colours.data(), triangle, weights), 0.F, 1.F)));
    }
    if (shading.emission == glm::vec3(0)) return {colour, false};
    const glm::vec3 light = shading.emission * glm::vec3(texel_at(shading.material.emission_map,
                                                                  appearance_.emission_uvs, triangle, weights));
    // A lamp has its light's colour, even if its glass is white.
    const float brightest = std::max({light.r, light.g, light.b});
    if (brightest > 0.8F * std::max({colour.r, colour.g, colour.b})) return {light, true};
    return {glm::min(glm::sqrt(colour * colour + light * light), 1.F), false};
}

float Mesh::opacity_at(const Triangle& triangle, const glm::vec3& weights) const {
    if (is_opaque(triangle)) return 1;
    const formats::Material& material = shadings_[triangle.shading].material;
    float share = texel_at(material.alpha_map, appearance_.uvs, triangle, weights)[material.alpha_channel];
    if (!appearance_.colours.empty()) share *= interpolate(appearance_.colours.data(), triangle, weights).a;
    const float alpha = material.colour.a * share;
    if (material.alpha == formats::Material::Alpha::mask) return alpha < material.alpha_cutoff ? 0 : 1;
    // The faint fringe of a cut-out would fatten it.
    return share < 0.15F || alpha < 0.01F ? 0 : alpha;
}

Mesh::Sample Mesh::sample(const Triangle& triangle, const glm::vec3& weights) const {
    if (const std::optional<Sample>& uniform = shadings_[triangle.shading].uniform) return *uniform;
    const auto [colour, glows] = colour_at(triangle, weights);
    Sample sample = samples_[bin_of(colour)];
    sample.glows = glows;
    return sample;
}

}  // namespace brasa::sprite
