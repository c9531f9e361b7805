#include "bench/leak.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "bench/poisson.hpp"
#include "brasa/brasa_backend.h"

namespace brasa::bench {
namespace {

using voxels::tile_voxels;

/// The frame's voxels, numbered as a PoissonGrid's cells. Those in no block are zeros.
struct CellData {
    std::vector<voxels::Texel> velocity;
    std::vector<uint8_t> cells;

    [[nodiscard]] double lower_face(size_t cell, size_t axis) const {
        return glm::unpackHalf1x16(static_cast<uint16_t>(velocity[cell] >> (16 * axis)));
    }
    [[nodiscard]] bool is_fluid(size_t cell) const { return (cells[cell] & BRASA_CELL_FLUID) != 0; }
    [[nodiscard]] bool is_open(size_t cell, size_t face) const { return (cells[cell] >> face & 1) != 0; }
};

CellData gather_cells(const std::vector<voxels::Tile>& tiles, size_t cell_count) {
    CellData data{std::vector<voxels::Texel>(cell_count), std::vector<uint8_t>(cell_count)};
    tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t tile) {
        const glm::ivec3 first = tiles[tile].first;
        voxels::for_each_held(tiles[tile], {first, first + voxels::tile_side}, 1,
                              [&](const voxels::Block& block, size_t index, const glm::ivec3& voxel) {
                                  const size_t cell = tile * tile_voxels + voxels::index_in_tile(voxel);
                                  data.velocity[cell] = block.velocity[index];
                                  data.cells[cell] = block.cells[index];
                              });
    });
    return data;
}

/// Fills in a fluid cell's stencil and divergence. Returns its share of the open faces' squared velocities.
double describe_cell(const CellData& data, size_t cell, PoissonGrid& grid, double& divergence) {
    Stencil& stencil = grid.stencils[cell];
    double energy = 0;
    for (size_t face = 0; face < 6; ++face) {
        const size_t other = grid.neighbour(cell, face);
        const double outflow = face % 2 != 0 ? data.lower_face(other, face / 2) : -data.lower_face(cell, face / 2);
        divergence += outflow;
        if (!data.is_open(cell, face)) continue;
        if (!data.is_fluid(other)) {
            stencil.air += 1;
            energy += outflow * outflow;
        } else if (data.is_open(other, face ^ 1U)) {
            stencil.faces[face] = 1;
            energy += outflow * outflow / 2;  // the other cell counts the rest
        }
    }
    return energy;
}

}  // namespace

double measure_leak(const voxels::VoxelFrame& gas) {
    const std::vector<voxels::Tile> tiles = voxels::find_tiles(gas.blocks);
    std::vector<glm::ivec3> firsts(tiles.size());
    for (size_t tile = 0; tile < tiles.size(); ++tile) firsts[tile] = tiles[tile].first;
    PoissonGrid grid(std::move(firsts));

    std::vector<double> divergence(grid.stencils.size());
    std::vector<double> energies(tiles.size());
    {
        const CellData data = gather_cells(tiles, divergence.size());
        tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t tile) {
            for (size_t cell = tile * tile_voxels; cell < (tile + 1) * tile_voxels; ++cell) {
                if (data.is_fluid(cell)) energies[tile] += describe_cell(data, cell, grid, divergence[cell]);
            }
        });
    }
    const double energy = std::accumulate(energies.begin(), energies.end(), 0.0);
    const double scale = std::inner_product(divergence.begin(), divergence.end(), divergence.begin(), energy);
    if (!std::isfinite(scale)) return std::numeric_limits<double>::quiet_NaN();

    // Far below what half floats can show, and far above the rounding of doubles.
    const double removed = projection_energy(std::move(grid), std::move(divergence), scale * 1e-20);
    return removed == 0 ? 0 : std::sqrt(removed / energy);
}

}  // namespace brasa::bench
