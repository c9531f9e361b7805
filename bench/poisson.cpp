// Conjugate gradients, preconditioned by a multigrid V-cycle that merges 2x2x2 cells.
#include "bench/poisson.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/error.hpp"

namespace brasa::bench {
namespace {

using voxels::tile_side;
using voxels::tile_voxels;
using Field = std::vector<double>;

/// The energy's own error is about this share of it.
constexpr double tolerance = 1e-10;
constexpr int max_iterations = 2000;
constexpr int sweeps = 2;
constexpr int coarsest_sweeps = 16;

glm::ivec3 voxel_in_tile(size_t cell) {
    const auto index = static_cast<int>(cell % tile_voxels);
    return {index % tile_side, index / tile_side % tile_side, index / (tile_side * tile_side)};
}

template <typename Visit>
void for_each_cell(const PoissonGrid& grid, const Visit& visit) {
    tbb::parallel_for(size_t{0}, grid.tiles().size(), [&](size_t tile) {
        for (size_t cell = tile * tile_voxels; cell < (tile + 1) * tile_voxels; ++cell) visit(cell);
    });
}

/// Sums what `visit` returns for each cell, in an order that does not depend on the threads.
template <typename Visit>
double sum_over_cells(const PoissonGrid& grid, const Visit& visit) {
    Field sums(grid.tiles().size());
    tbb::parallel_for(size_t{0}, sums.size(), [&](size_t tile) {
        double sum = 0;
        for (size_t cell = tile * tile_voxels; cell < (tile + 1) * tile_voxels; ++cell) sum += visit(cell);
        sums[tile] = sum;
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

inline double neighbours_sum(const PoissonGrid& grid, const Field& x, size_t cell) {
    const std::array<float, 6>& faces = grid.stencils[cell].faces;
    // Written out, so that each face's arithmetic folds into constants.
    return faces[0] * x[grid.neighbour(cell, 0)] + faces[1] * x[grid.neighbour(cell, 1)] +
           faces[2] * x[grid.neighbour(cell, 2)] + faces[3] * x[grid.neighbour(cell, 3)] +
           faces[4] * x[grid.neighbour(cell, 4)] + faces[5] * x[grid.neighbour(cell, 5)];
}

inline double apply(const PoissonGrid& grid, const Field& x, size_t cell) {
    return grid.stencils[cell].diagonal() * x[cell] - neighbours_sum(grid, x, cell);
}

/// Union-find: afterwards each cell points at an earlier one of its region, and the region's first at itself.
std::vector<uint32_t> link_regions(const PoissonGrid& grid) {
    std::vector<uint32_t> links(grid.stencils.size());
    std::iota(links.begin(), links.end(), 0U);
    const auto root_of = [&](size_t cell) {
        while (links[cell] != cell) cell = links[cell] = links[links[cell]];
        return static_cast<uint32_t>(cell);
    };
    for (size_t cell = 0; cell < links.size(); ++cell) {
        for (size_t face = 0; face < 6; face += 2) {
            if (grid.stencils[cell].faces[face] == 0) continue;
            const uint32_t ours = root_of(cell);
            const uint32_t theirs = root_of(grid.neighbour(cell, face));
            links[std::max(ours, theirs)] = std::min(ours, theirs);
        }
    }
    return links;
}

void remove_means_of_sealed_regions(const PoissonGrid& grid, Field& divergence) {
    struct Region {
        double divergence = 0;
        double cells = 0;
        bool sealed = true;
    };
    std::vector<Region> regions;
    std::vector<uint32_t> labels = link_regions(grid);
    for (size_t cell = 0; cell < labels.size(); ++cell) {
        if (grid.stencils[cell].diagonal() == 0) continue;
        const bool first = labels[cell] == cell;
        labels[cell] = first ? static_cast<uint32_t>(regions.size()) : labels[labels[cell]];
        Region& region = first ? regions.emplace_back() : regions[labels[cell]];
        region.divergence += divergence[cell];
        region.cells += 1;
        region.sealed = region.sealed && grid.stencils[cell].air == 0;
    }
    for_each_cell(grid, [&](size_t cell) {
        if (grid.stencils[cell].diagonal() == 0) {
            divergence[cell] = 0;
        } else if (const Region& region = regions[labels[cell]]; region.sealed) {
            divergence[cell] -= region.divergence / region.cells;
        }
    });
}

struct Level {
    explicit Level(PoissonGrid cells) : grid(std::move(cells)), x(grid.stencils.size()) {}

    /// Red-black Gauss-Seidel. The way up takes the colours in the other order, which keeps the cycle symmetric.
    void smooth(int count, size_t first_colour) {
        for (size_t half = 0; half < 2 * static_cast<size_t>(count); ++half) {
            tbb::parallel_for(size_t{0}, grid.tiles().size(), [&](size_t tile) { relax(tile, first_colour + half); });
        }
    }

    void relax(size_t tile, size_t colour) {
        for (size_t row = 0; row < tile_voxels / tile_side; ++row) {
            const size_t first = tile * tile_voxels + row * tile_side;
            for (size_t cell = first + (row + row / tile_side + colour) % 2; cell < first + tile_side; cell += 2) {
                const double diagonal = grid.stencils[cell].diagonal();
                if (diagonal > 0) x[cell] = (b[cell] + neighbours_sum(grid, x, cell)) / diagonal;
            }
        }
    }

    /// Calls `visit(cell, the next level's cell over it)`. No two tiles share a coarse cell.
    template <typename Visit>
    void for_each_with_parent(const Visit& visit) const {
        for_each_cell(grid, [&](size_t cell) {
            visit(cell, parents[cell / tile_voxels] + voxels::index_in_tile(voxel_in_tile(cell) / 2));
        });
    }

    PoissonGrid grid;
    Field x;
    Field b;
    std::vector<size_t> parents;  ///< the next level's cell over each tile's first
};

/// A coarse face has the area of its open fine faces, over the distance between coarse centres.
Level coarsen(Level& fine, int depth) {
    const auto parent_tile = [](const glm::ivec3& first) { return (first >> 4) * tile_side; };
    std::vector<glm::ivec3> tiles(fine.grid.tiles().size());
    std::ranges::transform(fine.grid.tiles(), tiles.begin(), parent_tile);
    std::ranges::sort(tiles, voxels::comes_before);
    tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    Level coarse{PoissonGrid(std::move(tiles))};
    coarse.b.resize(coarse.x.size());
    for (const glm::ivec3& first : fine.grid.tiles()) {
        const glm::ivec3 parent = parent_tile(first);
        fine.parents.push_back(coarse.grid.find_tile(parent) * tile_voxels + voxels::index_in_tile(first / 2 - parent));
    }

    // Open air stays half a finest cell beyond the face.
    const float width = std::ldexp(1.0F, depth);
    const float air_scale = (width + 1) / (2 * width + 1);
    fine.for_each_with_parent([&](size_t cell, size_t parent) {
        const Stencil& from = fine.grid.stencils[cell];
        Stencil& to = coarse.grid.stencils[parent];
        to.air += from.air * air_scale;
        for (int axis = 0; axis < 3; ++axis) {
            const auto outer_face = static_cast<size_t>(2 * axis) + static_cast<size_t>(voxel_in_tile(cell)[axis] % 2);
            to.faces[outer_face] += from.faces[outer_face] / 2;
        }
    });
    return coarse;
}

/// Enough levels to shrink the cells to about one if they lay in a cube, however far apart they really are.
std::vector<Level> build_levels(PoissonGrid grid) {
    const int coarse_levels = static_cast<int>(std::log2(static_cast<double>(grid.stencils.size())) / 3) + 1;
    std::vector<Level> levels;
    levels.emplace_back(std::move(grid));
    for (int depth = 0; depth < coarse_levels; ++depth) levels.push_back(coarsen(levels.back(), depth));
    return levels;
}

/// From the first level's b to its x.
void v_cycle(std::vector<Level>& levels) {
    for (size_t depth = 0; depth < levels.size(); ++depth) {
        Level& level = levels[depth];
        for_each_cell(level.grid, [&](size_t cell) { level.x[cell] = 0; });
        const bool coarsest = depth + 1 == levels.size();
        level.smooth(coarsest ? coarsest_sweeps : sweeps, 0);
        if (coarsest) break;
        Field& coarse_b = levels[depth + 1].b;
        std::ranges::fill(coarse_b, 0.0);
        level.for_each_with_parent(
            [&](size_t cell, size_t parent) { coarse_b[parent] += level.b[cell] - apply(level.grid, level.x, cell); });
    }
    levels.back().smooth(coarsest_sweeps, 1);
    for (size_t depth = levels.size() - 1; depth-- > 0;) {
        Level& level = levels[depth];
        const Field& coarse_x = levels[depth + 1].x;
        level.for_each_with_parent([&](size_t cell, size_t parent) { level.x[cell] += coarse_x[parent]; });
        level.smooth(sweeps, 1);
    }
}

}  // namespace

PoissonGrid::PoissonGrid(std::vector<glm::ivec3> tiles)
    : stencils((tiles.size() + 1) * tile_voxels), tiles_(std::move(tiles)), next_tiles_(tiles_.size()) {
    for (size_t tile = 0; tile < tiles_.size(); ++tile) {
        for (int face = 0; face < 6; ++face) {
            glm::ivec3 first = tiles_[tile];
            first[face / 2] += face % 2 != 0 ? tile_side : -tile_side;
            next_tiles_[tile][static_cast<size_t>(face)] = find_tile(first);
        }
    }
}

size_t PoissonGrid::find_tile(const glm::ivec3& first) const {
    const auto found = std::ranges::lower_bound(tiles_, first, voxels::comes_before);
    return found != tiles_.end() && *found == first ? static_cast<size_t>(found - tiles_.begin()) : tiles_.size();
}

double projection_energy(PoissonGrid grid, Field divergence, double negligible) {
    remove_means_of_sealed_regions(grid, divergence);
    std::vector<Level> levels = build_levels(std::move(grid));
    const PoissonGrid& cells = levels[0].grid;
    Field& residual = levels[0].b;
    residual = std::move(divergence);
    Field& scratch = levels[0].x;  // the preconditioned residual, then the operator applied to the direction
    Field direction(residual.size());

    // Directions are conjugate, so each step adds its own energy, and the pressure itself is never needed.
    double energy = 0;
    double previous = 0;
    for (int iteration = 0; iteration < max_iterations; ++iteration) {
        v_cycle(levels);
        const double error = sum_over_cells(cells, [&](size_t cell) { return residual[cell] * scratch[cell]; });
        if (error <= tolerance * energy + negligible) return energy;
        const double keep = iteration == 0 ? 0 : error / previous;
        previous = error;
        for_each_cell(cells, [&](size_t cell) { direction[cell] = scratch[cell] + keep * direction[cell]; });
        const double step = error / sum_over_cells(cells, [&](size_t cell) {
                                scratch[cell] = apply(cells, direction, cell);
                                return scratch[cell] * direction[cell];
                            });
        for_each_cell(cells, [&](size_t cell) { residual[cell] -= step * scratch[cell]; });
        energy += step * error;
    }
    fail(BRASA_ERROR_INTERNAL, "the reference pressure solve did not converge in {} iterations", max_iterations);
}

}  // namespace brasa::bench
