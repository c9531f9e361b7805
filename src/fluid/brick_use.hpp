// How many bricks a gas may come to hold before a game's host hears of it. Pools are sized by that.
#pragma once

#include <algorithm>
#include <cmath>

#include "grid/grid_data.h"

namespace brasa::fluid {

struct BrickUse {
    double counted_at = 0;  ///< the gas's age in the latest census
    double live = 0;        ///< in that
    double gain = 0;        ///< bricks a second, from the one before
    double seeded_at = 0;   ///< its age when emitters last asked for bricks
    double seeds = 0;       ///< that they asked for, if no census has them yet
    double expected = 0;

    bool operator==(const BrickUse&) const = default;

    void count(uint32_t bricks, double at, double age) {
        if (at > counted_at) gain = std::max(bricks - live, 0.0) / (at - counted_at);
        counted_at = at;
        live = bricks;
        if (at >= seeded_at) seeds = 0;
        if (at == age) expected = live;
    }

    void seed(double bricks, double age) {
        if (bricks == 0) return;
        seeds = bricks;
        seeded_at = age;
    }

    /// Takes the gas for a cube, whose faces move out at `speed` voxels a second for `seconds` after the census.
    void expect(double speed, double seconds) {
        // In bricks. A round puff takes a whole shell of them in one step.
        constexpr double shell = 1.25;
        const double side = std::cbrt(live + seeds) + shell + 2 * speed * seconds / BRICK_SIDE;
        expected = live + seeds > 0 ? side * side * side + gain * seconds : 0;
    }
};

}  // namespace brasa::fluid
