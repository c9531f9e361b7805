#include "flipbook/variations.hpp"

#include <stb/stb_easy_font.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::flipbook {
namespace {

constexpr int64_t most_variations = 99;

constexpr int frames_shown = 6;
constexpr int frame_side = 160;
constexpr int line_height = 14;
constexpr int gap = 4;

[[noreturn]] void refuse(const std::string& text, std::string_view cause) {
    fail(BRASA_ERROR_ARGUMENT, "--vary {}: {}", scene::quote(text), cause);
}

/// At the commas that are in no brackets or quotes.
std::vector<std::string_view> split_values(const std::string& text, std::string_view list) {
    std::vector<std::string_view> values;
    int depth = 0;
    bool quoted = false;
    size_t start = 0;
    for (size_t i = 0; i <= list.size(); ++i) {
        const char letter = i < list.size() ? list[i] : ',';
        if (letter == '"') quoted = !quoted;
        if (!quoted && (letter == '[' || letter == '{')) ++depth;
        if (!quoted && (letter == ']' || letter == '}')) --depth;
        if (letter != ',' || quoted || depth != 0) continue;
        values.push_back(scene::trim(list.substr(start, i - start)));
        if (values.back().empty()) refuse(text, "one of its values is empty");
        start = i + 1;
    }
    if (quoted || depth != 0) refuse(text, "its brackets or quotes do not match");
    return values;
}

std::optional<int> whole_number(std::string_view text) {
    int value = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && rest == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

/// Each as NODE.KEY=VALUE.
std::vector<std::string> choices_of(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos || text.find('.') > equals)
        refuse(text, "expected NODE.KEY=A,B,C, such as fire.cooling=1,2,4");
    const std::string_view key = scene::trim(std::string_view(text).substr(0, equals));
    std::vector<std::string> choices;
    for (const std::string_view value : split_values(text, std::string_view(text).substr(equals + 1))) {
        const size_t dots = value.find("..");
        const auto first = whole_number(value.substr(0, dots));
        const auto last = whole_number(dots == std::string_view::npos ? "" : value.substr(dots + 2));
        if (!first || !last) {
            choices.push_back(fmt::format("{}={}", key, value));
            continue;
        }
        if (*last < *first) refuse(text, "a range runs backward");
        for (int64_t i = *first; i <= std::min<int64_t>(*last, *first + most_variations); ++i)
            choices.push_back(fmt::format("{}={}", key, i));
    }
    return choices;
}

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

std::vector<Variation> variations_of(std::span<const std::string> texts) {
    std::vector<Variation> all(1);
    std::vector<std::string> keys;
    for (const std::string& text : texts) {
        const std::vector<std::string> choices = choices_of(text);
        keys.push_back(choices.front().substr(0, choices.front().find('=')));
        if (std::ranges::count(keys, keys.back()) > 1) refuse(text, "that key is varied already");
        if (std::ssize(all) * std::ssize(choices) > most_variations)
            refuse(text, fmt::format("that makes more than {} variations", most_variations));
        std::vector<Variation> wider;
        for (const Variation& variation : all) {
            for (const std::string& choice : choices) wider.emplace_back(variation).overrides.push_back(choice);
        }
        all = std::move(wider);
    }
    for (size_t i = 0; i < all.size(); ++i) all[i].name = fmt::format("{:02}", i + 1);
    return all;
}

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
        paste(play(book, {.frame = static_cast<float>(frame), .relights = false}, size),
              {gap + i * (size.x + gap), gap + line_height}, strip);
    }
    strips_.push_back(std::move(strip));
}

formats::Image8 ContactSheet::picture() const {
    const glm::ivec2 strip(strips_.front().width, strips_.front().height);
    const auto count = static_cast<int>(strips_.size());
    const int columns = std::max(static_cast<int>(std::lround(std::sqrt(1.2 * count * strip.y / strip.x))), 1);
    const int rows = (count + columns - 1) / columns;
    formats::Image8 sheet = blank(strip * glm::ivec2(columns, rows));
    for (int i = 0; i < count; ++i) paste(strips_[i], strip * glm::ivec2(i / rows, i % rows), sheet);
    return sheet;
}

void paste(const formats::Image8& part, glm::ivec2 corner, formats::Image8& whole) {
    for (size_t y = 0; y < part.height; ++y) {
        std::copy_n(&part.rgba[4 * y * part.width], 4 * part.width,
                    &whole.rgba[4 * ((corner.y + y) * whole.width + corner.x)]);
    }
}

}  // namespace brasa::flipbook
