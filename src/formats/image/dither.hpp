// Few colours from many: a palette for a set of pixels, and an ordered dither onto it.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

namespace brasa::formats {

using Rgb = std::array<uint8_t, 3>;

/// At least one colour and at most `max_colours`. Pixels that have no more colours than that keep them exactly.
std::vector<Rgb> choose_palette(std::span<const Rgb> pixels, int max_colours);

/// An 8x8 Bayer pattern, from 0 to 63.
int dither_threshold(uint32_t x, uint32_t y);

/// The pattern is fixed to the screen. Error diffusion would crawl from frame to frame, and compress badly.
class Ditherer {
public:
    explicit Ditherer(std::span<const Rgb> palette);

    /// Over the 64 thresholds, the entries average to nearly `colour`.
    uint8_t index_of(Rgb colour, int threshold);

private:
    struct Mix {
        uint32_t colour = UINT32_MAX;
        uint8_t dark = 0;
        uint8_t light = 0;
        uint8_t light_share = 0;  ///< of 64
    };

    [[nodiscard]] Mix best_mix(Rgb colour) const;

    std::vector<glm::vec3> palette_;
    std::vector<Mix> cache_;
};

}  // namespace brasa::formats
