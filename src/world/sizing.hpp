// How large a grid a gas gets, within the device's limits and the host's budgets.
#pragma once

#include "grid/grid.hpp"

namespace brasa::world {

/// The share of the world's brick budget, in MiB, that lets a gas fill its box.
float brick_budget_for(const brasa_gas_def& def);

/// These two throw if the grid cannot fit. A pool takes at most `share` of what the host's budget leaves, and the same
/// share of the device's memory if its own budget is more than all of that.
grid::GridShape dense_shape(gpu::Device& device, const brasa_gas_def& def, uint32_t region);
grid::GridShape pool_shape(gpu::Device& device, int detail, float brick_budget, double share);

/// Whether pools start small and take memory as they fill. That needs a host that can wait, or whose frames bring
/// counts from the device. One that has prepared its memory or capped it is promised whole pools.
bool pools_follow_use(gpu::Device& device);

/// That pool with room for at least that many bricks, or with those tiles. They throw if it cannot fit.
grid::GridShape resized(gpu::Device& device, const grid::GridShape& pool, uint64_t bricks);
grid::GridShape with_tiles(gpu::Device& device, const grid::GridShape& pool, ivec3 tiles);

/// Tells the host if a lack of memory has made a pool smaller than the world asks for.
void warn_if_capped(const gpu::Device& device, const grid::GridShape& pool, float brick_budget);

/// A dense box, or a pool of its own with the same budget and share.
grid::GridShape liquid_shape(gpu::Device& device, const brasa_liquid_def& def, uint32_t region, float brick_budget,
                             double share);

/// For messages.
std::string name_of_pool(const grid::GridShape& pool);

}  // namespace brasa::world
