#include "world/sizing.hpp"

#include <bit>

#include "fluid/solver.hpp"
#include "gpu/warning.hpp"
#include "liquid/liquid_solver.hpp"

namespace brasa::world {
namespace {

constexpr double mebibyte = 1 << 20;

double mebibytes_per_brick(int detail) {
    return static_cast<double>(fluid::Solver::most_bytes_per_brick(detail)) / mebibyte;
}

void check_fits(gpu::Device& device, const grid::GridShape& shape, const std::string& what) {
    const auto refuse = [&](const std::string& cause) {
        fail(BRASA_ERROR_LIMIT, "{} is too large for {}: {}", what, device.name(), cause);
    };
    const uint64_t most =
        std::min<uint64_t>(grid::most_bricks, device.backend().max_buffer_bytes / (sizeof(float) * BRICK_VOXELS));
    if (shape.capacity > most)
        refuse(fmt::format("it can step {} million voxels in one grid", most * BRICK_VOXELS / 1000000));
    const glm::uvec3 size = shape.field_size(shape.detail);
    if (std::max({size.x, size.y, size.z}) > device.backend().max_image_3d) {
        refuse(fmt::format("its images are at most {} voxels long", device.backend().max_image_3d));
    }
    const uint64_t bytes = fluid::Solver::plain_bytes(shape);
    const uint64_t left = device.memory().left_in_heap();
    if (bytes > left) refuse(fmt::format("it needs {} MiB, and {} MiB are left", bytes >> 20, left >> 20));
}

}  // namespace

float brick_budget_for(const brasa_gas_def& def) {
    if (!has_box(def) || !uses_bricks(def)) return 0;
    const uint64_t bricks =
        grid::GridShape::whole_atlas(grid::GridShape::dense(box_voxels(def), 1, 0).capacity, def.detail);
    // A hair over, so that rounding never costs a brick.
    return static_cast<float>(static_cast<double>(bricks * fluid::Solver::most_bytes_per_brick(def.detail)) / mebibyte *
                              1.00001);
}

grid::GridShape dense_shape(gpu::Device& device, const brasa_gas_def& def, uint32_t region) {
    const ivec3 box = box_voxels(def);
    const auto shape = grid::GridShape::dense(box, def.detail, region);
    check_fits(device, shape,
               fmt::format("a grid of {} x {} x {} voxels at detail {}", box.x, box.y, box.z, def.detail));
    return shape;
}

grid::GridShape pool_shape(gpu::Device& device, int detail, float brick_budget, double share) {
    const double left = static_cast<double>(device.memory().left_in_budget()) / mebibyte;
    const std::string budget = share * left < brick_budget
                                   ? fmt::format("a pool's share of the {:.1f} MiB that memory_budget leaves", left)
                                   : fmt::format("a brick_budget of {} MiB", brick_budget);
    const double per_brick = mebibytes_per_brick(detail);
    const auto bricks = static_cast<uint64_t>(std::min<double>(share * left, brick_budget) / per_brick);
    if (bricks == 0) {
        fail(BRASA_ERROR_LIMIT, "{} holds no brick of detail {}, which takes {:.1f} MiB", budget, detail, per_brick);
    }
    auto shape = grid::GridShape::pool(device, bricks, detail);
    // A scene that was tuned on a large card should still run on a small one, where it may never fill its pool.
    const uint64_t in_heap = device.memory().left_in_heap();
    if (fluid::Solver::plain_bytes(shape) > in_heap) {
        const double fitting = share * static_cast<double>(in_heap) / mebibyte / per_brick;
        shape = grid::GridShape::pool(device, std::max<uint64_t>(static_cast<uint64_t>(fitting), 1), detail);
    }
    check_fits(device, shape, budget);
    return resized(device, shape, pools_follow_use(device) ? 1 : shape.budget);
}

grid::GridShape liquid_shape(gpu::Device& device, const brasa_liquid_def& def, uint32_t region, float brick_budget,
                             double share) {
    const brasa_gas_def box = box_of(def);
    const auto gas_bytes = static_cast<double>(fluid::Solver::most_bytes_per_brick(1));
    const double fewer = gas_bytes / (gas_bytes + liquid::LiquidSolver::own_bytes_per_brick(def));
    grid::GridShape shape = has_box(box)
                                ? dense_shape(device, box, region)
                                : pool_shape(device, 1, brick_budget * static_cast<float>(fewer), share * fewer);
    shape.liquid = true;
    shape.region = region;
    return shape;
}

std::string name_of_pool(const grid::GridShape& pool) {
    return pool.liquid ? fmt::format("the pool of the liquid in slot {}", pool.region)
                       : fmt::format("the pool of detail {}", pool.detail);
}

bool pools_follow_use(gpu::Device& device) {
    const brasa_host_def& def = device.def();
    return (def.on_wait != nullptr || def.frames_in_flight > 0) && def.memory_budget == 0 &&
           !device.memory().is_rehearsal() && !device.store()->is_prepared;
}

grid::GridShape resized(gpu::Device& device, const grid::GridShape& pool, uint64_t bricks) {
    uint64_t rounded = grid::GridShape::whole_atlas(bricks, pool.detail);
    if (bricks <= pool.budget) rounded = std::min<uint64_t>(rounded, pool.budget);
    const auto shape = grid::GridShape::pool(device, rounded, pool.detail);
    if (shape.capacity < bricks) {
        fail(BRASA_ERROR_LIMIT, "a pool on {} holds at most {} bricks of detail {}", device.name(), shape.capacity,
             pool.detail);
    }
    return with_tiles(device, pool, shape.tiles);
}

grid::GridShape with_tiles(gpu::Device& device, const grid::GridShape& pool, ivec3 tiles) {
    const glm::uvec3 sides(tiles);
    constexpr uint32_t longest = 1024;
    if (!std::has_single_bit(sides.x) || !std::has_single_bit(sides.y) || sides.z == 0 ||
        std::max({sides.x, sides.y, sides.z}) > longest) {
        fail(BRASA_ERROR_ARGUMENT, "no pool has {} x {} x {} bricks", tiles.x, tiles.y, tiles.z);
    }
    const uint32_t capacity = sides.x * sides.y * sides.z;
    grid::GridShape shape = pool;
    shape.capacity = capacity;
    shape.tiles = tiles;
    check_fits(device, shape, fmt::format("a pool of {} bricks", shape.capacity));
    return shape;
}

void warn_if_capped(const gpu::Device& device, const grid::GridShape& pool, float brick_budget) {
    const auto wanted = static_cast<uint64_t>(brick_budget / mebibytes_per_brick(pool.detail));
    const uint32_t uncapped = grid::GridShape::pool(device, wanted, pool.detail).capacity;
    if (pool.budget == uncapped) return;
    gpu::warn(device, "{} leaves the pool of detail {} with {} bricks, not the {} of its brick_budget",
              device.def().memory_budget != 0 ? "memory_budget" : "the device's memory", pool.detail, pool.budget,
              uncapped);
}

}  // namespace brasa::world
