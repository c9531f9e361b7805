#include "export/sweep/contact_sheet.hpp"

#include <stb_easy_font.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "export/thumbnails.hpp"

namespace brasa::sweep {
namespace {

constexpr int background = 16;
constexpr int line_height = 14;
constexpr int gap = 4;

formats::Image8 blank(glm::ivec2 size) {
    formats::Image8 picture{static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y), {}};
    picture.rgba.resize(size_t{4} * size.x * size.y, background);
    for (size_t i = 3; i < picture.rgba.size(); i += 4) picture.rgba[i] = 255;
    return picture;
}

/// The font has only ASCII. The JSON beside the sheet has the text as it was given.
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

/// Averages where it shrinks the picture, and repeats pixels where it enlarges it.
void draw_scaled(const formats::Image8& frame, glm::uvec2 size, uint32_t left, formats::Image8& strip) {
    const glm::uvec2 whole(frame.width, frame.height);
    for (uint32_t i = 0; i < size.x * size.y; ++i) {
        const glm::uvec2 pixel(i % size.x, i / size.x);
        const glm::uvec2 first = pixel * whole / size, end = glm::max((pixel + 1U) * whole / size, first + 1U);
        glm::vec4 sum(0);
        for (size_t y = first.y; y < end.y; ++y) {
            for (size_t x = first.x; x < end.x; ++x) {
                const glm::vec4 own(glm::make_vec4(&frame.rgba[4 * (y * frame.width + x)]));
                sum += glm::vec4(glm::mix(glm::vec3(background), glm::vec3(own), own.a / 255), 1);
            }
        }
        for (int c = 0; c < 3; ++c)
            strip.rgba[4 * (size_t{pixel.y} * strip.width + left + pixel.x) + c] =
                static_cast<uint8_t>(std::lround(sum[c] / sum.w));
    }
}

}  // namespace

formats::Image8 strip_of(std::span<const formats::Image8> frames) {
    if (frames.empty()) return blank({1, 1});
    const glm::ivec2 size = exports::thumbnail_size({frames.front().width, frames.front().height});
    formats::Image8 strip = blank({std::ssize(frames) * (size.x + gap) - gap, size.y});
    for (int i = 0; i < std::ssize(frames); ++i) draw_scaled(frames[i], size, i * (size.x + gap), strip);
    return strip;
}

formats::Image8 contact_sheet(std::span<const LabelledStrip> strips) {
    glm::ivec2 cell(exports::thumbnail_count * (exports::thumbnail_side + gap) - gap, 0);
    for (const auto& [label, strip] : strips) cell = glm::max(cell, {strip.width, strip.height});
    cell += glm::ivec2(2 * gap, line_height + 2 * gap);
    const auto count = static_cast<int>(strips.size());
    const int columns = std::max(static_cast<int>(std::lround(std::sqrt(1.2 * count * cell.y / cell.x))), 1);
    const int rows = (count + columns - 1) / columns;
    formats::Image8 sheet = blank(cell * glm::ivec2(columns, rows));
    for (int i = 0; i < count; ++i) {
        formats::Image8 own = blank(cell);
        draw_text(strips[i].label, {gap, gap + 2}, own);
        paste(strips[i].strip, gap, gap + line_height, own);
        paste(own, i / rows * cell.x, i % rows * cell.y, sheet);
    }
    return sheet;
}

}  // namespace brasa::sweep
