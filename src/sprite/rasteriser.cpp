#include "sprite/rasteriser.hpp"

#include <algorithm>
#include <cmath>

#include "formats/image/dither.hpp"
#include "sprite/lighting.hpp"

namespace brasa::sprite {
namespace {

constexpr int most_samples_across = 4;

/// A surface that is less opaque than this is translucent: what lies behind it shows through.
constexpr float least_solid = 0.625F;

glm::vec3 unit_or_zero(const glm::vec3& vector) {
    const float length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? vector / length : glm::vec3(0);
}

/// What is nearest at one sample.
struct Hit {
    float depth = std::numeric_limits<float>::max();
    uint32_t triangle = 0;
    glm::vec2 weights{0};  ///< of its second and third corners
    uint16_t mesh = UINT16_MAX;
    uint8_t quarters = 4;          ///< its opacity, as the number of pixels in four that it covers
    bool is_reversed : 1 = false;  ///< the clockwise side of a double-sided triangle
    bool is_dithered : 1 = false;
};

glm::vec3 all_weights(glm::vec2 weights) {
    return {1 - weights.x - weights.y, weights};
}

/// The samples of one pixel that have one paint.
struct Vote {
    uint16_t ramp = 0;
    uint32_t part = 0;
    const Paint* paint = nullptr;
    float weight = 0;
    float depth = 0;
    float lighter = 0;
    glm::vec3 normal{0};
    float glows = 0;
    float dithered = 0;
};

class Rasteriser {
public:
    Rasteriser(std::span<const PosedMesh> meshes, const View& view, const Style& style)
        : meshes_(meshes),
          view_(view),
          style_(style),
          across_(std::clamp(384 / std::max(style.size.x, style.size.y), 2, most_samples_across)),
          hits_({0, 0}, style.size * across_),
          light_(toward_light(style)),
          half_vector_(unit_or_zero(light_ + glm::vec3(0, 0, -1))) {}

    Canvas draw() {
        for (size_t mesh = 0; mesh < meshes_.size(); ++mesh) fill_mesh(static_cast<uint16_t>(mesh));
        translucent_.for_each_place([&](glm::ivec2 place) { dither_translucent(place); });
        Canvas canvas({0, 0}, style_.size);
        canvas.for_each_place([&](glm::ivec2 pixel) { canvas[pixel] = resolve(pixel); });
        return canvas;
    }

private:
    void fill_mesh(uint16_t index) {
        const PlacedMesh& placed = *meshes_[index].placed;
        const auto across = static_cast<float>(across_);
        std::vector<glm::vec3> points(placed.positions.size());
        for (size_t i = 0; i < points.size(); ++i) {
            // Samples then lie at whole numbers.
            points[i] = view_.to_pixels(placed.positions[i]) * glm::vec3(across, across, 1) - glm::vec3(0.5F, 0.5F, 0);
        }
        const std::span triangles = placed.mesh->triangles();
        for (uint32_t i = 0; i < triangles.size(); ++i) {
            const auto [a, b, c] = triangles[i].vertices;
            fill_triangle({.triangle = i, .mesh = index}, points[a], points[b], points[c]);
        }
    }

    void fill_triangle(Hit hit, const glm::vec3& a, const glm::vec3& b, const glm::vec3& c) {
        const glm::vec2 low = glm::max(glm::ceil(glm::vec2(glm::min(a, glm::min(b, c)))), 0.F);
        const glm::vec2 high =
            glm::min(glm::floor(glm::vec2(glm::max(a, glm::max(b, c)))), glm::vec2(hits_.size() - 1));
        const glm::vec3 ab = b - a;
        const glm::vec3 ac = c - a;
        const float area = ab.x * ac.y - ab.y * ac.x;
        const bool covers = low.x <= high.x && low.y <= high.y && std::isnormal(area);
        if (!covers) return;

        constexpr float seam = 1e-5F;  // so that rounding opens no crack between two triangles
        const Mesh& mesh = *meshes_[hit.mesh].placed->mesh;
        const Mesh::Triangle& triangle = mesh.triangles()[hit.triangle];
        const bool is_clockwise = area > 0;  // as it is seen, since y runs down
        if (!triangle.double_sided && is_clockwise != meshes_[hit.mesh].facing.mirrored[triangle.vertices[0]]) return;
        hit.is_reversed = triangle.double_sided && is_clockwise;
        const bool is_opaque = mesh.is_opaque(triangle);
        const glm::vec2 along_x = glm::vec2(ac.y, -ab.y) / area;
        const glm::vec2 along_y = glm::vec2(-ac.x, ab.x) / area;
        for (int y = static_cast<int>(low.y); y <= static_cast<int>(high.y); ++y) {
            const glm::vec2 row = along_y * (static_cast<float>(y) - a.y);
            for (int x = static_cast<int>(low.x); x <= static_cast<int>(high.x); ++x) {
                hit.weights = row + along_x * (static_cast<float>(x) - a.x);
                const bool inside =
                    std::min({hit.weights.x, hit.weights.y, 1 - hit.weights.x - hit.weights.y}) >= -seam;
                if (!inside) continue;
                hit.depth = a.z + ab.z * hit.weights.x + ac.z * hit.weights.y;
                Hit& nearest = hits_[{x, y}];
                if (!(hit.depth < nearest.depth)) continue;
                const float opacity = is_opaque ? 1 : mesh.opacity_at(triangle, all_weights(hit.weights));
                if (opacity >= least_solid) {
                    nearest = hit;
                } else if (opacity > 0) {
                    add_translucent({x, y}, hit, opacity);
                }
            }
        }
    }

    void add_translucent(glm::ivec2 place, Hit hit, float opacity) {
        if (!translucent_.holds(place)) translucent_ = {hits_.first(), hits_.size()};
        hit.quarters = static_cast<uint8_t>(std::lround(4 * opacity));
        if (hit.depth < translucent_[place].depth) translucent_[place] = hit;
    }

    void dither_translucent(glm::ivec2 place) {
        const Hit& front = translucent_.at(place);
        Hit& hit = hits_[place];
        if (front.depth >= hit.depth) return;
        const bool covers_something = hit.mesh != UINT16_MAX;
        const glm::uvec2 pixel(place / across_);
        if (!covers_something || formats::dither_threshold(pixel.x & 7U, pixel.y & 7U) / 16 < front.quarters)
            hit = front;
        hit.is_dithered = covers_something && front.quarters > 0;
    }

    [[nodiscard]] Vote vote_of(const Hit& hit, float weight) const {
        const PosedMesh& posed = meshes_[hit.mesh];
        const Mesh& mesh = *posed.placed->mesh;
        const glm::vec3 weights = all_weights(hit.weights);
        const Mesh::Sample sample = mesh.sample(mesh.triangles()[hit.triangle], weights);
        const glm::vec3* corners = &posed.facing.normals[mesh.triangles()[hit.triangle].first_corner];
        glm::vec3 normal = unit_or_zero(view_.axes * (glm::mat3(corners[0], corners[1], corners[2]) * weights));
        if (hit.is_reversed) normal = -normal;
        const Paint& paint = mesh.paints()[sample.paint];
        weight *= paint.emphasis;
        return {static_cast<uint16_t>(posed.first_ramp + sample.paint),
                uint32_t{hit.mesh} << 18U ^ mesh.triangles()[hit.triangle].node,
                &paint,
                weight,
                weight * hit.depth,
                weight * sample.lighter,
                weight * normal,
                sample.glows ? weight : 0,
                hit.is_dithered ? weight : 0};
    }

    [[nodiscard]] Cell resolve(glm::ivec2 pixel) const {
        std::array<const Hit*, size_t{most_samples_across} * most_samples_across> found{};
        size_t covered = 0;
        float nearest = std::numeric_limits<float>::max();
        for (int i = 0; i < across_ * across_; ++i) {
            const Hit& hit = hits_.at(pixel * across_ + glm::ivec2(i % across_, i / across_));
            if (hit.mesh == UINT16_MAX) continue;
            found[covered++] = &hit;
            nearest = std::min(nearest, hit.depth);
        }
        // Under a half, so that a blade a pixel wide stays whole.
        if (static_cast<float>(covered) < 0.4F * static_cast<float>(across_ * across_)) return {};

        std::array<Vote, found.size()> votes{};
        auto* end = votes.begin();
        for (const Hit* hit : std::span(found).first(covered)) {
            const Vote vote = vote_of(*hit, hit->depth < nearest + 2 ? 1.5F : 1);
            Vote* same = std::ranges::find_if(votes.begin(), end, [&](const Vote& other) {
                return other.ramp == vote.ramp && other.part == vote.part &&
                       std::abs(other.depth / other.weight - hit->depth) < 2;
            });
            if (same == end) {
                *end++ = vote;
                continue;
            }
            same->weight += vote.weight;
            same->depth += vote.depth;
            same->lighter += vote.lighter;
            same->normal += vote.normal;
            same->glows += vote.glows;
            same->dithered += vote.dithered;
        }
        return shade(*std::ranges::max_element(votes.begin(), end, {}, &Vote::weight));
    }

    [[nodiscard]] Cell shade(const Vote& vote) const {
        const glm::vec3 normal = unit_or_zero(vote.normal);
        // Shading that is painted into a texture counts as light.
        const float light = glm::dot(normal, light_) + 1.6F * vote.lighter / vote.weight;
        const bool has_highlight = vote.paint->glossy && glm::dot(normal, half_vector_) > 0.985F;
        uint8_t band = has_highlight ? static_cast<uint8_t>(style_.bands + 1) : band_of(light, style_.bands);
        if (2 * vote.glows > vote.weight) band = static_cast<uint8_t>(1 + style_.bands / 2);  // the paint's own colour
        return {.depth = vote.depth / vote.weight,
                .ramp = vote.ramp,
                .shade = band,
                .part = vote.part,
                .relief = vote.depth / vote.weight,
                .dithered_edge = 2 * vote.dithered > vote.weight};
    }

    std::span<const PosedMesh> meshes_;
    const View& view_;
    const Style& style_;
    int across_;  ///< samples along a pixel's side
    Plane<Hit> hits_;
    Plane<Hit> translucent_;  ///< the nearest see-through surfaces; empty until there is one
    glm::vec3 light_;
    glm::vec3 half_vector_;
};

}  // namespace

PosedMesh::PosedMesh(const PlacedMesh& mesh, uint16_t ramp) : placed(&mesh), first_ramp(ramp), facing(mesh.facing()) {
    for (const Mesh::Triangle& triangle : mesh.mesh->triangles()) {
        const auto [a, b, c] = triangle.vertices;
        glm::vec3 face = glm::cross(mesh.positions[b] - mesh.positions[a], mesh.positions[c] - mesh.positions[a]);
        if (!triangle.double_sided && facing.mirrored[a]) face = -face;
        const std::span corners = std::span(facing.normals).subspan(triangle.first_corner, 3);
        for (glm::vec3& normal : corners) normal = unit_or_zero(normal == glm::vec3(0) ? face : mesh.turn * normal);
        if (!triangle.double_sided || glm::dot(corners[0] + corners[1] + corners[2], face) >= 0) continue;
        for (glm::vec3& normal : corners) normal = -normal;
    }
}

Canvas draw_meshes(std::span<const PosedMesh> meshes, const View& view, const Style& style) {
    return meshes.empty() ? Canvas({0, 0}, style.size) : Rasteriser(meshes, view, style).draw();
}

}  // namespace brasa::sprite
