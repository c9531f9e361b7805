#include <fmt/format.h>
#include <stb/stb_easy_font.h>

#include <algorithm>
#include <cmath>

#include "export/flipbook/variations.hpp"

namespace brasa::flipbook {
namespace {

constexpr int frames_shown = 6;
constexpr int frame_side = 160;
constexpr int line_height = 14;
constexpr int gap = 4;

formats::Image8 blank(glm::ivec2 size) {
    formats::Image8 picture{static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y), {}};
    picture.rgba.resize(size_t{4} * size.x * size.y, 16);
    for (size_t i = 3; i < picture.rgba.size(); i += 4) picture.rgba[i] = 255;
    return picture;
}

/// The font has only ASCII. The variations' JSON has the text as it was given.
void draw_text(std::string text, glm::ivec2 corner, formats::Image8& picture) {
    struct Vertex {
        float x, y, z;
        uint32_t colour;
    };
    std::ranges::replace_if(
        text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    text.resize(std::min<size_t>(text.size(), picture.width / 2));
    std::vector<std::array<Vertex, 4>> quads(16 * text.size());
    quads.resize(stb_easy_font_print(static_cast<float>(corner.x), static_cast<float>(corner.y), text.data(), nullptr,
                                     quads.data(), static_cast<int>(quads.size() * sizeof quads[0])));
    for (const auto& quad : quads) {
        const glm::uvec2 end = glm::min(glm::uvec2(quad[2].x, quad[2].y), {picture.width, picture.height});
        for (auto y = static_cast<size_t>(quad[0].y); y < end.y; ++y) {
            for (auto x = static_cast<size_t>(quad[0].x); x < end.x; ++x)
                std::fill_n(&picture.rgba[4 * (y * picture.width + x)], 3, 235);
        }
    }
}

}  // namespace

void ContactSheet::add(const Variation& variation, const Flipbook& book) {
    const glm::ivec2 tile = book.options.tile;
    const glm::ivec2 size = glm::max(tile * frame_side / std::max(tile.x, tile.y), 1);
    formats::Image8 strip = blank({frames_shown * (frame_side + gap) + gap, line_height + size.y + 2 * gap});
    draw_text(
        fmt::format("{}   {}   ({:.3g} m high)", variation.name, fmt::join(variation.overrides, "   "), book.size.y),
        {gap, gap + 2}, strip);
    const int shown = std::min(frames_shown, book.frames);
    for (int i = 0; i < shown; ++i) {
        const int frame = (2 * i + 1) * book.frames / (2 * shown);
        paste(play(book, {.frame = static_cast<float>(frame), .relights = false}, size), gap + i * (size.x + gap),
              gap + line_height, strip);
    }
    strips_.push_back(std::move(strip));
}

formats::Image8 ContactSheet::picture() const {
    const glm::ivec2 strip(strips_.front().width, strips_.front().height);
    const auto count = static_cast<int>(strips_.size());
    const int columns = std::max(static_cast<int>(std::lround(std::sqrt(1.2 * count * strip.y / strip.x))), 1);
    const int rows = (count + columns - 1) / columns;
    formats::Image8 sheet = blank(strip * glm::ivec2(columns, rows));
    for (int i = 0; i < count; ++i) paste(strips_[i], i / rows * strip.x, i % rows * strip.y, sheet);
    return sheet;
}

}  // namespace brasa::flipbook
