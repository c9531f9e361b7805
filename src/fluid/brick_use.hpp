// How many bricks a gas may come to hold before a game's host hears of it. Pools are sized by that.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "grid/allocator.hpp"

namespace brasa::fluid {

class BrickUse {
public:
    /// What the host knew when a census was taken.
    struct Mark {
        double age = 0;
        double bricks = 0, boxes = 0;  ///< that seeds had asked for in new places, in all steps
    };

    [[nodiscard]] Mark mark(double age) const { return {age, seeded_bricks_, seeded_boxes_}; }
    [[nodiscard]] double counted_at() const { return counted_.age; }
    [[nodiscard]] double expected() const { return std::max(expected_, live_); }

    void count(uint32_t bricks, const Mark& then, double age) {
        if (then.age > counted_.age) gain_ = std::max(bricks - live_, 0.0) / (then.age - counted_.age);
        counted_ = then;
        live_ = bricks;
        if (then.age == age) expected_ = 0;
    }

    /// When its voxels change.
    void scale(double bricks_for_one) {
        live_ *= bricks_for_one;
        gain_ *= bricks_for_one;
    }

    /// Takes the gas for a cube, and each new seed for another. Their faces move out at `speed` voxels a second for
    /// `seconds` after the census.
    void expect(const grid::Allocator::Asked& seeds, double speed, double seconds) {
        if (std::exchange(seeds_key_, seeds.key) != seeds.key) {
            seeded_bricks_ += seeds.bricks;
            seeded_boxes_ += seeds.boxes;
        }
        // In bricks. A round puff takes a whole shell of them in one step.
        constexpr double shell = 1.25;
        const auto grown = [&](double bricks) {
            return bricks > 0 ? std::pow(std::cbrt(bricks) + shell + 2 * speed * seconds / BRICK_SIDE, 3) : 0;
        };
        const double boxes = std::max(seeded_boxes_ - counted_.boxes, 1.0);
        expected_ = grown(live_) + gain_ * seconds + boxes * grown((seeded_bricks_ - counted_.bricks) / boxes);
    }

private:
    Mark counted_;
    double live_ = 0;
    double gain_ = 0;  ///< bricks a second, between the latest two censuses
    double seeded_bricks_ = 0, seeded_boxes_ = 0;
    double expected_ = 0;
    uint64_t seeds_key_ = 0;
};

}  // namespace brasa::fluid
