#include "gas/sizing.hpp"

#include "gas/solver.hpp"

namespace brasa::gas {
namespace {

constexpr double mebibyte = 1 << 20;

// Of what `memory_budget` leaves. The rest is for the renderer's share of the pool, and for later gases.
constexpr double most_for_a_pool = 0.5;

void check_fits(gpu::Device& device, const grid::GridShape& shape, const std::string& what) {
    const auto refuse = [&](const std::string& cause) {
        fail(BRASA_ERROR_LIMIT, "{} is too large for {}: {}", what, device.name(), cause);
    };
    const uint64_t most =
        std::min<uint64_t>(grid::most_bricks, device.limits().maxStorageBufferRange / (sizeof(float) * BRICK_VOXELS));
    if (shape.capacity > most)
        refuse(fmt::format("it can step {} million voxels in one grid", most * BRICK_VOXELS / 1000000));
    const glm::uvec3 size = shape.field_size(shape.detail);
    if (std::max({size.x, size.y, size.z}) > device.limits().maxImageDimension3D) {
        refuse(fmt::format("its images are at most {} voxels long", device.limits().maxImageDimension3D));
    }
    const uint64_t bytes = Solver::plain_bytes(shape);
    const uint64_t left = device.memory().left_in_heap();
    if (bytes > left) refuse(fmt::format("it needs {} MiB, and {} MiB are left", bytes >> 20, left >> 20));
}

}  // namespace

float brick_budget_for(const brasa_gas_def& def) {
    if (!has_box(def) || !uses_bricks(def)) return 0;
    const uint64_t bricks =
        grid::GridShape::whole_atlas(grid::GridShape::dense(box_voxels(def), 1, 0).capacity, def.detail);
    // A hair over, so that rounding never costs a brick.
    return static_cast<float>(static_cast<double>(bricks * Solver::most_bytes_per_brick(def.detail)) / mebibyte *
                              1.00001);
}

grid::GridShape dense_shape(gpu::Device& device, const brasa_gas_def& def, uint32_t region) {
    const ivec3 box = box_voxels(def);
    const auto shape = grid::GridShape::dense(box, def.detail, region);
    check_fits(device, shape, fmt::format("a grid of {} x {} x {} voxels at detail {}", box.x, box.y, box.z, def.detail));
    return shape;
}

grid::GridShape pool_shape(gpu::Device& device, int detail, float brick_budget) {
    const double allowed = most_for_a_pool * static_cast<double>(device.memory().left_in_budget()) / mebibyte;
    const bool capped = allowed < brick_budget;
    const std::string budget = capped ? fmt::format("half of what memory_budget leaves, {:.1f} MiB,", allowed)
                                      : fmt::format("a brick_budget of {} MiB", brick_budget);
    const double per_brick = static_cast<double>(Solver::most_bytes_per_brick(detail)) / mebibyte;
    const auto bricks = static_cast<uint64_t>(std::min<double>(allowed, brick_budget) / per_brick);
    if (bricks == 0) {
        fail(BRASA_ERROR_LIMIT, "{} holds no brick of detail {}, which takes {:.1f} MiB", budget, detail, per_brick);
    }
    const auto shape = grid::GridShape::pool(device, bricks, detail);
    check_fits(device, shape, budget);
    if (capped) {
        const std::string warning = fmt::format("the pool of detail {} gets {} and not its brick_budget of {} MiB",
                                                detail, budget, brick_budget);
        device.tell(BRASA_SEVERITY_WARNING, warning.c_str());
    }
    return shape;
}

}  // namespace brasa::gas
