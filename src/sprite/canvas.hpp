// A frame while it is drawn: shades and depths, not yet colours.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <limits>
#include <vector>

namespace brasa::sprite {

/// A rectangle of pixels, row by row from the top. Outside it, every pixel reads as a default one.
template <typename Pixel>
class Plane {
public:
    Plane() = default;
    Plane(glm::ivec2 first, glm::ivec2 size, const Pixel& fill = {})
        : first_(first), size_(glm::max(size, 0)), pixels_(static_cast<size_t>(size_.x) * size_.y, fill) {}

    [[nodiscard]] glm::ivec2 first() const { return first_; }
    [[nodiscard]] glm::ivec2 size() const { return size_; }

    [[nodiscard]] bool holds(glm::ivec2 place) const {
        place -= first_;
        return place.x >= 0 && place.y >= 0 && place.x < size_.x && place.y < size_.y;
    }

    [[nodiscard]] size_t index_of(glm::ivec2 place) const {
        return static_cast<size_t>(place.y - first_.y) * size_.x + (place.x - first_.x);
    }

    [[nodiscard]] const Pixel& at(glm::ivec2 place) const { return holds(place) ? pixels_[index_of(place)] : outside; }
    Pixel& operator[](glm::ivec2 place) { return pixels_[index_of(place)]; }

    template <typename Visit>
    void for_each_place(const Visit& visit) const {
        for (int y = 0; y < size_.y; ++y) {
            for (int x = 0; x < size_.x; ++x) visit(first_ + glm::ivec2(x, y));
        }
    }

private:
    static constexpr Pixel outside{};

    glm::ivec2 first_{0};
    glm::ivec2 size_{0};
    std::vector<Pixel> pixels_;
};

constexpr std::array<glm::ivec2, 4> sides{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

/// Clockwise, with the sides at even places.
constexpr std::array<glm::ivec2, 8> neighbours{{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}};

struct Cell {
    static constexpr uint16_t no_ramp = UINT16_MAX;

    float depth = std::numeric_limits<float>::max();  ///< in pixels, away from the eye
    uint16_t ramp = no_ramp;
    uint8_t shade = 0;
    uint32_t part = 0;           ///< the mesh node or volume that it belongs to
    float relief = 0;            ///< the depth that lines follow within one part
    bool glows = false;          ///< no shadow falls on it, and it has no lines within itself
    bool dithered_edge = false;  ///< such a shape gets no lines
    bool outlined = true;

    [[nodiscard]] bool drawn() const { return ramp != no_ramp; }
    [[nodiscard]] bool looks_like(const Cell& other) const { return ramp == other.ramp && shade == other.shade; }
};

using Canvas = Plane<Cell>;

}  // namespace brasa::sprite
