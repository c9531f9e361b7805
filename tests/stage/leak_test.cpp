#include "bench/leak.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "brasa/brasa_vulkan.h"
#include "voxels/frame.hpp"

namespace brasa::stage {
namespace {

using glm::ivec3;
using voxels::for_each_voxel;

ivec3 unit(int axis) {
    return {axis == 0, axis == 1, axis == 2};
}

/// Small whole numbers, so that half floats hold every sum of them exactly.
float noise(const ivec3& voxel, uint32_t seed) {
    uint32_t hash = seed;
    for (int axis = 0; axis < 3; ++axis) {
        hash = (hash ^ static_cast<uint32_t>(voxel[axis])) * 0x9e3779b1U;
        hash ^= hash >> 15U;
    }
    return static_cast<float>(hash % 9) - 4;
}

/// A gas whose velocity is a gradient plus a curl. The two are orthogonal, so the leak is known without a solve.
struct Flow {
    ivec3 first{-3, 5, -9};
    ivec3 size{21, 13, 18};
    bool open_sides = true;
    std::function<bool(ivec3, int)> has_wall = [](ivec3, int) { return false; };  ///< on a voxel's lower face
    float gradient = 1;
    float curl = 1;

    [[nodiscard]] bool is_fluid(const ivec3& voxel) const {
        return all(greaterThanEqual(voxel, first)) && all(lessThan(voxel, first + size));
    }

    [[nodiscard]] bool is_open(const ivec3& voxel, int axis) const {
        const int fluid_sides = (is_fluid(voxel) ? 1 : 0) + (is_fluid(voxel - unit(axis)) ? 1 : 0);
        return fluid_sides >= (open_sides ? 1 : 2) && !has_wall(voxel - first, axis);
    }

    /// A slope as well as noise, since smooth errors are the last that a solver removes.
    [[nodiscard]] float pressure(const ivec3& voxel) const {
        const ivec3 place = voxel - first;
        return is_fluid(voxel) ? gradient * (noise(voxel, 7) + static_cast<float>(3 * place.x - place.y)) : 0;
    }

    /// The vector potential along a voxel's lowest edge; 0 beside a closed face, so that nothing crosses one.
    [[nodiscard]] float potential(const ivec3& voxel, int axis) const {
        const int b = (axis + 1) % 3;
        const int c = (axis + 2) % 3;
        const bool free =
            is_open(voxel, b) && is_open(voxel, c) && is_open(voxel - unit(c), b) && is_open(voxel - unit(b), c);
        return free ? curl * noise(voxel, static_cast<uint32_t>(axis)) : 0;
    }

    [[nodiscard]] float gradient_at(const ivec3& voxel, int axis) const {
        return is_open(voxel, axis) ? pressure(voxel) - pressure(voxel - unit(axis)) : 0;
    }

    [[nodiscard]] float curl_at(const ivec3& voxel, int axis) const {
        const int b = (axis + 1) % 3;
        const int c = (axis + 2) % 3;
        return potential(voxel + unit(b), c) - potential(voxel, c) - potential(voxel + unit(c), b) +
               potential(voxel, b);
    }

    /// Open upper faces need one more layer of voxels to hold them.
    [[nodiscard]] ivec3 end() const { return first + size + (open_sides ? 1 : 0); }

    [[nodiscard]] voxels::Block block(const ivec3& from, const ivec3& to) const {
        voxels::Block block{.first = from, .size = to - from};
        for_each_voxel(from, to, [&](const ivec3& voxel) {
            glm::vec4 velocity(0);
            uint32_t cell = is_fluid(voxel) ? BRASA_CELL_FLUID : 0;
            for (int axis = 0; axis < 3; ++axis) {
                velocity[axis] = gradient_at(voxel, axis) + curl_at(voxel, axis);
                if (is_open(voxel, axis)) cell |= 1U << (2 * axis);
                if (is_open(voxel + unit(axis), axis)) cell |= 2U << (2 * axis);
            }
            block.velocity.push_back(glm::packHalf4x16(velocity));
            block.cells.push_back(static_cast<uint8_t>(cell));
        });
        return block;
    }

    [[nodiscard]] voxels::VoxelFrame frame() const { return {.voxel_size = 0.1F, .blocks = {block(first, end())}}; }

    /// The sums of squares of the gradient and of the curl.
    [[nodiscard]] glm::dvec2 energies() const {
        glm::dvec2 sums(0);
        for_each_voxel(first, end(), [&](const ivec3& voxel) {
            for (int axis = 0; axis < 3; ++axis) {
                const glm::dvec2 parts(gradient_at(voxel, axis), curl_at(voxel, axis));
                sums += parts * parts;
            }
        });
        return sums;
    }
};

double leak_of(const glm::dvec2& energies) {
    return std::sqrt(energies.x / (energies.x + energies.y));
}

/// A wall that seals one part off, one with a single hole, and a scatter of closed faces.
bool maze(ivec3 voxel, int axis) {
    if (axis == 0 && voxel.x == 5) return true;
    if (axis == 1 && voxel.y == 7) return voxel.x != 12 || voxel.z != 3;
    return noise(voxel, 20 + static_cast<uint32_t>(axis)) == 4;
}

TEST(Leak, IsOneForAGradientAndZeroForACurl) {
    for (const bool open_sides : {true, false}) {
        EXPECT_NEAR(bench::measure_leak(Flow{.open_sides = open_sides, .curl = 0}.frame()), 1, 1e-8);
        EXPECT_NEAR(bench::measure_leak(Flow{.open_sides = open_sides, .gradient = 0}.frame()), 0, 1e-8);
    }
}

TEST(Leak, IsTheGradientsShareOfAMix) {
    for (const bool open_sides : {true, false}) {
        for (const float gradient : {1.0F, 1.0F / 32}) {
            Flow flow{.open_sides = open_sides, .gradient = gradient};
            EXPECT_NEAR(bench::measure_leak(flow.frame()), leak_of(flow.energies()), 1e-8);
            flow.has_wall = maze;
            EXPECT_NEAR(bench::measure_leak(flow.frame()), leak_of(flow.energies()), 1e-8);
        }
    }
}

TEST(Leak, JoinsBlocksThatTouchAndSpansThoseFarApart) {
    const Flow near;
    const Flow far{.first = {1048570, -900001, 7}, .open_sides = false, .gradient = 0.25F};
    const ivec3 end = near.end();
    const voxels::VoxelFrame gas{
        .voxel_size = 0.1F,
        .blocks = {near.block(near.first, {4, end.y, end.z}), near.block({4, near.first.y, near.first.z}, end),
                   far.block(far.first, far.end())}};
    EXPECT_NEAR(bench::measure_leak(gas), leak_of(near.energies() + far.energies()), 1e-8);
}

/// Four cells along x with closed sides. A piston closes the first face; `speeds` are those of the five faces.
voxels::VoxelFrame pipe(const std::array<float, 5>& speeds, bool open_end) {
    const auto cell = [](uint32_t faces) { return static_cast<uint8_t>(BRASA_CELL_FLUID | faces); };
    voxels::Block block{.size = {5, 1, 1}, .cells = {cell(2), cell(3), cell(3), cell(open_end ? 3 : 1), 0}};
    for (const float speed : speeds) block.velocity.push_back(glm::packHalf4x16({speed, 0, 0, 0}));
    return {.voxel_size = 1, .blocks = {block}};
}

TEST(Leak, TakesAClosedFacesVelocityAsTheSolids) {
    EXPECT_NEAR(bench::measure_leak(pipe({2, 2, 2, 2, 2}, true)), 0, 1e-9);
    EXPECT_NEAR(bench::measure_leak(pipe({2, 3, 3, 3, 3}, true)), 1.0 / 3, 1e-9);
}

TEST(Leak, ForgivesASealedRegionItsMeanDivergence) {
    EXPECT_NEAR(bench::measure_leak(pipe({4, 3, 2, 1, 0}, false)), 0, 1e-9);
    EXPECT_NEAR(bench::measure_leak(pipe({4, 3, 4, 1, 0}, false)), 2 / std::sqrt(26.0), 1e-9);
}

TEST(Leak, IsZeroForStillGasAndNanForBrokenGas) {
    EXPECT_EQ(bench::measure_leak({}), 0);
    EXPECT_EQ(bench::measure_leak(Flow{.gradient = 0, .curl = 0}.frame()), 0);
    EXPECT_TRUE(std::isnan(bench::measure_leak(pipe({0, 1, INFINITY, 1, 1}, true))));
}

TEST(LongLeak, ConvergesOnLargeGridsWithAndWithoutThinWalls) {
    Flow flow{.size = ivec3(128), .open_sides = false};
    EXPECT_NEAR(bench::measure_leak(flow.frame()), leak_of(flow.energies()), 1e-8);
    flow.has_wall = maze;
    EXPECT_NEAR(bench::measure_leak(flow.frame()), leak_of(flow.energies()), 1e-8);
}

}  // namespace
}  // namespace brasa::stage
