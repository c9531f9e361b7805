#include "sprite/touch_up.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "sprite/ramp.hpp"

namespace brasa::sprite {
namespace {

/// A bit for each of `neighbours` that passes.
template <typename Test>
unsigned neighbours_where(glm::ivec2 place, const Test& test) {
    unsigned bits = 0;
    for (size_t i = 0; i < neighbours.size(); ++i) bits |= (test(place + neighbours[i]) ? 1U : 0U) << i;
    return bits;
}

constexpr unsigned side_bits = 0b01010101;

/// Whether all of them lie along one side, as around a lone pixel or a one-pixel bump.
bool lie_along_one_side(unsigned bits) {
    return std::ranges::any_of(std::array{0b10000011U, 0b00001110U, 0b00111000U, 0b11100000U},
                               [&](unsigned side) { return (bits & ~side) == 0; });
}

const Cell& nearest_side(const Canvas& canvas, glm::ivec2 place) {
    const auto depth = [&](glm::ivec2 side) { return canvas.at(place + side).depth; };
    return canvas.at(place + std::ranges::min(sides, {}, depth));
}

bool is_solid(const Cell& cell) {
    return cell.drawn() && !cell.dithered_edge;
}

/// How far a pixel lies behind the one at its side, beyond what their slopes explain.
float step_behind(const Canvas& canvas, glm::ivec2 place, glm::ivec2 side) {
    const Cell& far = canvas.at(place);
    const Cell& near = canvas.at(place + side);
    if (!is_solid(near)) return 0;
    if (near.part != far.part) {
        constexpr float between_parts = 2.5F;
        return near.glows && near.depth < far.depth ? std::numeric_limits<float>::max()
                                                    : between_parts * (far.depth - near.depth);
    }
    const Cell& before = canvas.at(place + 2 * side);
    const Cell& beyond = canvas.at(place - side);
    if (near.glows || !beyond.drawn()) return 0;  // at a rim, the outline is line enough
    const float near_slope = before.drawn() && before.part == near.part ? near.relief - before.relief : 0;
    const float far_slope = beyond.part == far.part ? beyond.relief - far.relief : near_slope;
    const float rise = far.relief - near.relief;
    // A steep face starts here, as on top of a box. Its slope reads low where the next pixel is only partly covered.
    if (rise < 1.5F * far_slope) return 0;
    return rise - std::max(0.F, 0.5F * (near_slope + far_slope));
}

/// The pixels that pass and are joined to `start`, through corners too. It stops once it has more than `largest`.
template <typename Test>
std::vector<glm::ivec2> patch_at(glm::ivec2 start, size_t largest, const Test& test) {
    std::vector<glm::ivec2> patch{start};
    for (size_t i = 0; i < patch.size() && patch.size() <= largest; ++i) {
        for (const glm::ivec2 offset : neighbours) {
            const glm::ivec2 next = patch[i] + offset;
            if (test(next) && std::ranges::find(patch, next) == patch.end()) patch.push_back(next);
        }
    }
    return patch;
}

/// In place, so that of two corners that touch, one stays to hold the line together.
void thin_lines(Plane<uint16_t>& lines, size_t too_short) {
    const auto is_line = [&](glm::ivec2 place) { return lines.at(place) != 0; };
    lines.for_each_place([&](glm::ivec2 place) {
        if (!is_line(place)) return;
        const unsigned bits = neighbours_where(place, is_line);
        for (unsigned turn = 0; turn < 8; turn += 2) {
            const unsigned turned = ((bits | bits << 8U) >> turn) & 0xffU;
            if ((turned & 0b01110101U) == 0b00000101U) lines[place] = 0;
        }
    });
    lines.for_each_place([&](glm::ivec2 place) {
        if (!is_line(place)) return;
        const std::vector<glm::ivec2> line = patch_at(place, too_short, is_line);
        if (line.size() > too_short) return;
        for (const glm::ivec2 dot : line) lines[dot] = 0;
    });
}

/// Draws each line on along its shadow for a few pixels, which joins its dashes.
void extend_lines(Plane<uint16_t>& lines, const Plane<uint16_t>& shadows) {
    for (int round = 0; round < 2; ++round) {
        const Plane<uint16_t> before = lines;
        lines.for_each_place([&](glm::ivec2 place) {
            for (const glm::ivec2 offset : neighbours) {
                const uint16_t line = before.at(place + offset);
                if (lines.at(place) == 0 && line != 0 && line == shadows.at(place)) lines[place] = line;
            }
        });
    }
}

/// The look that most of a patch's sides touch, and how many do.
std::pair<const Cell*, int> commonest_beside(const Canvas& canvas, std::span<const glm::ivec2> patch,
                                             bool across_ramps) {
    const Cell& own = canvas.at(patch.front());
    std::vector<const Cell*> beside;
    for (const glm::ivec2 place : patch) {
        for (const glm::ivec2 side : sides) {
            const Cell& other = canvas.at(place + side);
            if (other.drawn() && !other.looks_like(own) && (across_ramps || other.ramp == own.ramp))
                beside.push_back(&other);
        }
    }
    std::pair<const Cell*, int> best{nullptr, 0};
    for (const Cell* cell : beside) {
        const auto count = static_cast<int>(
            std::ranges::count_if(beside, [&](const Cell* other) { return other->looks_like(*cell); }));
        if (count > best.second) best = {cell, count};
    }
    return best;
}

void repaint(Cell& cell, const Cell& like) {
    cell.ramp = like.ramp;
    cell.shade = like.shade;
    cell.glows = like.glows;
}

/// To the nearest pixel that is not drawn, and no more than `limit`.
float distance_to_edge(const Canvas& shape, glm::ivec2 place, float limit) {
    const int reach = static_cast<int>(limit);
    float nearest = limit * limit;
    for (int y = -reach; y <= reach; ++y) {
        for (int x = -reach; x <= reach; ++x) {
            if (!shape.at(place + glm::ivec2(x, y)).drawn())
                nearest = std::min(nearest, static_cast<float>(x * x + y * y));
        }
    }
    return std::sqrt(nearest);
}

}  // namespace

void tidy_silhouette(Canvas& shape) {
    Canvas before = shape;
    const auto drawn = [&](glm::ivec2 place) { return before.at(place).drawn(); };
    shape.for_each_place([&](glm::ivec2 place) {
        if (drawn(place)) return;
        const unsigned empty = ~neighbours_where(place, drawn) & 0xffU;
        const bool enclosed = (empty & side_bits) == 0 || lie_along_one_side(empty);
        if (enclosed) shape[place] = nearest_side(before, place);
    });
    before = shape;
    shape.for_each_place([&](glm::ivec2 place) {
        if (drawn(place) && lie_along_one_side(neighbours_where(place, drawn))) shape[place] = {};
    });
}

// In place, so that two strays cannot just swap.
void remove_stray_shades(Canvas& canvas, size_t largest, bool across_ramps) {
    canvas.for_each_place([&](glm::ivec2 place) {
        const Cell own = canvas.at(place);
        if (!own.drawn()) return;
        const auto alike = [&](glm::ivec2 other) { return canvas.at(other).looks_like(own); };
        const unsigned like_neighbours = neighbours_where(place, alike);
        const bool is_bump = lie_along_one_side(like_neighbours) && std::popcount(like_neighbours) == 3;
        if (is_bump) {
            const auto [around, count] = commonest_beside(canvas, {&place, 1}, across_ramps);
            if (count == 3) repaint(canvas[place], *around);
        }
        if (std::popcount(like_neighbours) >= static_cast<int>(largest)) return;
        const std::vector<glm::ivec2> patch = patch_at(place, largest, alike);
        const Cell* around = patch.size() > largest ? nullptr : commonest_beside(canvas, patch, across_ramps).first;
        for (const glm::ivec2 stray : patch) {
            if (around != nullptr) repaint(canvas[stray], *around);
        }
    });
}

void draw_inner_lines(Canvas& canvas, float gap, bool tidy) {
    // Each holds a ramp, plus 1: that of what casts the line, or the one that the shadow falls on.
    Plane<uint16_t> lines(canvas.first(), canvas.size());
    Plane<uint16_t> shadows = lines;
    canvas.for_each_place([&](glm::ivec2 place) {
        const Cell& cell = canvas.at(place);
        if (!is_solid(cell)) return;
        for (const glm::ivec2 side : sides) {
            const Cell& near = canvas.at(place + side);
            const float step = step_behind(canvas, place, side);
            // Two colours are told apart without a line, and a small face has no room for one.
            if (step > (near.ramp == cell.ramp ? gap : 4 * gap)) lines[place] = (cell.glows ? cell : near).ramp + 1;
            if (step > 0.45F * gap && !cell.glows && near.ramp == cell.ramp) shadows[place] = cell.ramp + 1;
        }
    });
    if (tidy) {
        const auto too_short = static_cast<size_t>(1.7F * gap);
        extend_lines(lines, shadows);
        thin_lines(lines, too_short);
        thin_lines(shadows, 2);
    }
    canvas.for_each_place([&](glm::ivec2 place) {
        Cell& cell = canvas[place];
        if (shadows.at(place) != 0) cell.shade = std::max<uint8_t>(cell.shade - 1, line_shade + 1);
        if (lines.at(place) != 0)
            repaint(cell, {.ramp = static_cast<uint16_t>(lines.at(place) - 1), .shade = line_shade});
    });
}

void draw_outline(Canvas& canvas) {
    const Canvas before = canvas;
    canvas.for_each_place([&](glm::ivec2 place) {
        if (before.at(place).drawn()) return;
        Cell& line = canvas[place];
        for (const glm::ivec2 side : sides) {
            const Cell& inside = before.at(place + side);
            if (inside.outlined && inside.depth < line.depth) line = {inside.depth, inside.ramp, line_shade};
        }
    });
}

void lay_over(Canvas& canvas, const Canvas& shape, float soft_edge, glm::ivec2 anchor, int shift) {
    shape.for_each_place([&](glm::ivec2 own) {
        const glm::ivec2 place = own + glm::ivec2(shift, 0);
        Cell cell = shape.at(own);
        if (!cell.drawn() || !canvas.holds(place) || cell.depth >= canvas[place].depth) return;
        const float cover = soft_edge > 0 ? distance_to_edge(shape, own, soft_edge + 1) / (soft_edge + 1) : 1;
        cell.dithered_edge = soft_edge > 0;
        cell.outlined = !cell.dithered_edge || (canvas[place].drawn() && canvas[place].outlined);
        // Quarters give the three patterns that artists use.
        const glm::uvec2 phase(own - anchor);
        const int rank = formats::dither_threshold(phase.x & 7U, phase.y & 7U) / 16;
        if (cover > 0.999F || rank < std::clamp(static_cast<int>(4 * cover + 0.3F), 1, 3)) canvas[place] = cell;
    });
}

}  // namespace brasa::sprite
