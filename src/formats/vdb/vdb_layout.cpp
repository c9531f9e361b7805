#include "formats/vdb/vdb_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "formats/vdb/voxel_filter.hpp"
#include "os/read_file.hpp"

namespace brasa::formats {
namespace {

// Without `voxels`, a file is downsampled until it fits these limits. The budget of tiles grows with the file's leaves,
// so a file that is one huge constant tile gets the smallest.
constexpr double longest_side = 2048, fewest_tiles = 128, most_tiles = 8192, tiles_per_leaf = 64;

/// The tolerance for rounding errors, as a share of a voxel.
constexpr double slack = 1e-3;

double volume_of(const glm::dmat4& transform) {
    return std::abs(glm::determinant(glm::dmat3(transform)));
}

double longest(const glm::dvec3& sides) {
    return std::max({sides.x, sides.y, sides.z});
}

/// The same voxels, with their axes reordered and flipped to lie as near to X, Y and Z as they can, and with whole
/// coordinates at their corners.
glm::dmat4 straightened(const glm::dmat4& index_to_own) {
    std::array<int, 3> order{0, 1, 2}, best = order;
    double best_fit = 0;
    do {
        double fit = 0;
        for (int axis = 0; axis < 3; ++axis) fit += std::abs(glm::normalize(index_to_own[order[axis]])[axis]);
        if (fit > best_fit) best = order;
        best_fit = std::max(best_fit, fit);
    } while (std::next_permutation(order.begin(), order.end()));
    glm::dmat4 result;
    for (int axis = 0; axis < 3; ++axis) {
        result[axis] = index_to_own[best[axis]] * std::copysign(1.0, index_to_own[best[axis]][axis]);
    }
    result[3] = index_to_own * glm::dvec4(-0.5, -0.5, -0.5, 1);
    return result;
}

/// The most that any one frame holds. The volume is in the file's units.
struct Demand {
    double volume = 0;
    double leaves = 0;
};

Demand demand_of(std::span<const FileSurvey> files) {
    Demand most;
    for (const FileSurvey& file : files) {
        std::array<double, scene::role_names.size()> volumes{};
        double leaves = 0;
        for (const GridSurvey& grid : file.grids) {
            volumes[static_cast<size_t>(grid.role)] += grid.covered * volume_of(grid.index_to_world);
            leaves += grid.leaves;
        }
        most = {std::max(most.volume, std::ranges::max(volumes)), std::max(most.leaves, leaves)};
    }
    return most;
}

const GridSurvey* finest_grid(std::span<const FileSurvey> files) {
    const GridSurvey* finest = nullptr;
    for (const FileSurvey& file : files) {
        for (const GridSurvey& grid : file.grids) {
            if (grid.box.empty()) continue;
            if (finest == nullptr || volume_of(grid.index_to_world) < (1 - slack) * volume_of(finest->index_to_world)) {
                finest = &grid;
            }
        }
    }
    return finest;
}

}  // namespace

glm::dmat4 turn_upright(scene::Up up) {
    return up == scene::Up::z ? glm::dmat4(glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0)) : glm::dmat4(1);
}

void lay_out_voxels(std::span<const FileSurvey> files, const scene::VolumeRequest& request, scene::Up up,
                    scene::VolumeFacts& facts) {
    const GridSurvey* finest = finest_grid(files);
    if (finest == nullptr) {
        facts.visible = facts.box = {glm::dvec3(0), glm::dvec3(1)};
        return;
    }
    const glm::dmat4 turn = turn_upright(up);
    const glm::dmat4 fine_to_own = straightened(turn * finest->index_to_world);
    const glm::dmat4 own_to_fine = glm::inverse(fine_to_own);
    scene::Bounds fine;
    for (const FileSurvey& file : files) {
        for (const GridSurvey& grid : file.grids) {
            facts.box.add(grid.box.moved(turn * grid.index_to_world));
            facts.visible.add(grid.visible.moved(turn * grid.index_to_world));
            fine.add(grid.box.moved(own_to_fine * turn * grid.index_to_world));
        }
    }
    if (facts.visible.empty()) facts.visible = facts.box;
    fine = {glm::floor(fine.low + slack), glm::ceil(fine.high - slack)};

    const Demand demand = demand_of(files);
    const double fine_tiles = demand.volume / volume_of(fine_to_own) / VoxelCanvas::tile_voxels;
    glm::dvec3 factor(1);  // fine voxels in one of ours
    if (request.voxels > 0) {
        const glm::dvec3 sides(glm::length(fine_to_own[0]), glm::length(fine_to_own[1]), glm::length(fine_to_own[2]));
        factor = glm::max(longest(fine.size() * sides) / request.voxels / sides, 1.0);
    } else {
        const double budget = std::clamp(tiles_per_leaf * demand.leaves, fewest_tiles, most_tiles);
        factor *= std::ceil(std::max({1.0, longest(fine.size()) / longest_side, std::cbrt(fine_tiles / budget)}));
        if (factor.x > 1) facts.notes.push_back(fmt::format("filtered to 1/{} of its resolution", factor.x));
    }
    if (fine_tiles / (factor.x * factor.y * factor.z) > VoxelCanvas::most_tiles) {
        os::fail_to_read(request.path,
                         fmt::format("it needs too much memory with voxels = {}; lower that", request.voxels));
    }

    const bool solid = std::ranges::any_of(files, &FileSurvey::solid);
    const double margin = solid ? solid_margin : 0;
    const glm::dvec3 count = glm::max(glm::ceil(fine.size() / factor - slack), 1.0) + 2 * margin;
    facts.size = count;
    for (int axis = 0; axis < 3; ++axis) facts.voxel_to_own[axis] = fine_to_own[axis] * factor[axis];
    facts.voxel_to_own[3] = fine_to_own * glm::dvec4(fine.centre() - factor * count / 2.0, 1);
}

}  // namespace brasa::formats
