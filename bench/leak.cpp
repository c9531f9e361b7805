#include "bench/leak.hpp"

#include <tbb/parallel_for.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "bench/poisson.hpp"

namespace brasa::bench {
namespace {

using formats::tile_voxels;

/// The snapshot's voxels, numbered as a PoissonGrid's cells. Those in no block are zeros.
struct Voxels {
    std::vector<host::Texel> velocity;
    std::vector<uint8_t> cells;

    [[nodiscard]] double lower_face(size_t cell, size_t axis) const {
        return glm::unpackHalf1x16(static_cast<uint16_t>(velocity[cell] >> (16 * axis)));
    }
    [[nodiscard]] bool is_fluid(size_t cell) const { return (cells[cell] & BRASA_CELL_FLUID) != 0; }
    [[nodiscard]] bool is_open(size_t cell, size_t face) const { return (cells[cell] >> face & 1) != 0; }
};

Voxels gather_voxels(const std::vector<formats::VoxelTile>& tiles, size_t cell_count) {
    Voxels voxels{std::vector<host::Texel>(cell_count), std::vector<uint8_t>(cell_count)};
    tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t tile) {
        formats::for_each_simulated(tiles[tile],
                                    [&](const formats::GasBlockView& block, size_t index, const glm::ivec3& voxel) {
                                        const size_t cell = tile * tile_voxels + formats::voxel_index(voxel);
                                        voxels.velocity[cell] = block.velocity[index];
                                        voxels.cells[cell] = block.cells[index];
                                    });
    });
    return voxels;
}

/// Fills in a fluid cell's stencil and divergence. Returns its share of the open faces' squared velocities.
double describe_cell(const Voxels& voxels, size_t cell, PoissonGrid& grid, double& divergence) {
    Stencil& stencil = grid.stencils[cell];
    double energy = 0;
    for (size_t face = 0; face < 6; ++face) {
        const size_t other = grid.neighbour(cell, face);
        const double outflow = face % 2 != 0 ? voxels.lower_face(other, face / 2) : -voxels.lower_face(cell, face / 2);
        divergence += outflow;
        if (!voxels.is_open(cell, face)) continue;
        if (!voxels.is_fluid(other)) {
            stencil.air += 1;
            energy += outflow * outflow;
        } else if (voxels.is_open(other, face ^ 1U)) {
            stencil.faces[face] = 1;
            energy += outflow * outflow / 2;  // the other cell counts the rest
        }
    }
    return energy;
}

}  // namespace

double measure_leak(const host::GasSnapshot& gas) {
    const formats::GasView view = formats::view_gas(gas);
    const std::vector<formats::VoxelTile> tiles = formats::find_tiles(view.blocks);
    std::vector<glm::ivec3> firsts(tiles.size());
    for (size_t tile = 0; tile < tiles.size(); ++tile) firsts[tile] = tiles[tile].first;
    PoissonGrid grid(std::move(firsts));

    std::vector<double> divergence(grid.stencils.size());
    std::vector<double> energies(tiles.size());
    {
        const Voxels voxels = gather_voxels(tiles, divergence.size());
        tbb::parallel_for(size_t{0}, tiles.size(), [&](size_t tile) {
            for (size_t cell = tile * tile_voxels; cell < (tile + 1) * tile_voxels; ++cell) {
                if (voxels.is_fluid(cell)) energies[tile] += describe_cell(voxels, cell, grid, divergence[cell]);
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
