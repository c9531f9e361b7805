// A model's triangles, with its textures reduced to a few flat colours, called paints.
#pragma once

#include <span>

#include "formats/model/model.hpp"
#include "sprite/oklab.hpp"

namespace brasa::sprite {

struct Paint {
    Rgb colour{};
    float lightness = 0;
    bool glossy = false;
    float emphasis = 1;  ///< its weight in a pixel's vote; higher for small dark marks, such as eyes
};

class Mesh {
public:
    struct Options {
        std::vector<bool> hidden;         ///< for each surface; empty if none is
        Rgb plain_colour{170, 166, 160};  ///< of surfaces that have no material
        int most_paints = 8;
    };

    struct Triangle {
        std::array<uint32_t, 3> vertices{};
        uint32_t first_corner = 0;
        uint32_t shading = 0;
        uint32_t node = 0;
        bool double_sided = true;
    };

    struct Sample {
        uint8_t paint = 0;
        float lighter = 0;   ///< than that paint, in Oklab's lightness
        bool glows = false;  ///< it gives off more light than it reflects
    };

    /// The model must outlive it. `rest` is any pose of its vertices.
    Mesh(const formats::Model& model, std::span<const glm::vec3> rest, const Options& options);

    [[nodiscard]] std::span<const Triangle> triangles() const { return triangles_; }
    [[nodiscard]] std::span<const Paint> paints() const { return paints_; }

    /// Those that its triangles use.
    [[nodiscard]] std::span<const uint32_t> shown_vertices() const { return shown_vertices_; }

    // `weights` are barycentric.
    [[nodiscard]] bool is_opaque(const Triangle& triangle) const {
        return shadings_[triangle.shading].material.alpha == formats::Material::Alpha::opaque;
    }

    /// 0 where there is no surface, and 1 where nothing shows through it.
    [[nodiscard]] float opacity_at(const Triangle& triangle, const glm::vec3& weights) const;
    [[nodiscard]] Sample sample(const Triangle& triangle, const glm::vec3& weights) const;

private:
    /// A material, ready to be sampled.
    struct Shading {
        formats::Material material;
        glm::vec3 tint{1};      ///< sRGB, in which products come out nearly as in linear light
        glm::vec3 emission{0};  ///< likewise
        bool glossy = false;
        std::optional<Sample> uniform;  ///< if it has no texture and no vertex colours
    };

    void add_triangles(const formats::Model& model, const Options& options);
    void mix_paints(std::span<const glm::vec3> rest, int most_paints);
    [[nodiscard]] glm::vec4 texel_at(const formats::TextureMap& map, std::span<const glm::vec2> uvs,
                                     const Triangle& triangle, const glm::vec3& weights) const;

    /// In sRGB, and whether it glows.
    [[nodiscard]] std::pair<glm::vec3, bool> colour_at(const Triangle& triangle, const glm::vec3& weights) const;

    const formats::Appearance& appearance_;
    std::vector<Shading> shadings_;
    std::vector<Triangle> triangles_;
    std::vector<uint32_t> shown_vertices_;
    std::vector<Paint> paints_;
    std::vector<Sample> samples_;  ///< for each colour of 5 bits a channel
};

}  // namespace brasa::sprite
