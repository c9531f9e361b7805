#include "sprite/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"

namespace brasa::sprite {

Layout lay_out(std::span<const int> frames, const Style& style) {
    if (frames.empty()) return {};
    const auto rounded_up = [](int64_t amount, int64_t unit) { return (amount + unit - 1) / unit; };
    const glm::ivec2 room = longest_sheet_side / style.size;
    const int64_t cells = std::accumulate(frames.begin(), frames.end(), int64_t{0}) * style.directions;
    if (cells > room.x * room.y) {
        fail(BRASA_ERROR_LIMIT,
             "a sheet of {} frames of {}x{} pixels is too large: {} fit in the {} pixels a side that engines load; "
             "take fewer clips, frames or directions",
             cells, style.size.x, style.size.y, room.x * room.y, longest_sheet_side);
    }
    const int longest = std::ranges::max(frames);
    const int64_t abreast = rounded_up(std::ssize(frames) * style.directions, room.y);
    const bool is_aligned = abreast * longest <= room.x;
    const int64_t square = std::llround(std::ceil(std::sqrt(static_cast<double>(cells) * style.size.y / style.size.x)));
    const int64_t columns =
        is_aligned ? abreast * longest : std::clamp<int64_t>(square, rounded_up(cells, room.y), room.x);

    Layout layout;
    int next = 0;
    for (const int count : frames) {
        for (int direction = 0; direction < style.directions; ++direction) {
            layout.first_cells.push_back(next);
            next += is_aligned ? longest : count;
        }
    }
    layout.grid = {columns, rounded_up(next, columns)};
    return layout;
}

}  // namespace brasa::sprite
