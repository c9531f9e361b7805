// A double-precision pressure solve on the host, independent of the kernels that it judges.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <vector>

#include "voxels/tiles.hpp"

namespace brasa::bench {

/// One cell's row of the negative Laplacian. All zeros where there is no unknown.
struct Stencil {
    std::array<float, 6> faces{};  ///< to other unknowns, in the order of brasa_wall
    float air = 0;                 ///< to pressure 0

    [[nodiscard]] double diagonal() const {
        return double{air} + faces[0] + faces[1] + faces[2] + faces[3] + faces[4] + faces[5];
    }
};

/// Cells are numbered tile by tile, x fastest within a tile.
class PoissonGrid {
public:
    /// Each tile is named by its lowest voxel; they come in the order of voxels::comes_before().
    explicit PoissonGrid(std::vector<glm::ivec3> tiles);

    [[nodiscard]] const std::vector<glm::ivec3>& tiles() const { return tiles_; }

    /// The tile that starts at that voxel, or the empty one that follows the last.
    [[nodiscard]] size_t find_tile(const glm::ivec3& first) const;

    /// The cell beyond a face; a cell of the empty tile if there is none.
    [[nodiscard]] size_t neighbour(size_t cell, size_t face) const {
        constexpr size_t side = voxels::tile_side;
        const size_t stride = size_t{1} << (3 * (face / 2));
        const size_t place = cell / stride % side;
        const bool up = face % 2 != 0;
        if (place != (up ? side - 1 : 0)) return up ? cell + stride : cell - stride;
        const size_t same =
            next_tiles_[cell / voxels::tile_voxels][face] * voxels::tile_voxels + cell % voxels::tile_voxels;
        return up ? same - (side - 1) * stride : same + (side - 1) * stride;
    }

    std::vector<Stencil> stencils;  ///< for every cell, the empty tile's too

private:
    std::vector<glm::ivec3> tiles_;
    std::vector<std::array<size_t, 6>> next_tiles_;
};

/// The sum of squares, over all faces, of the gradient of the pressure that removes `divergence`. A sealed region
/// keeps its mean divergence, which no pressure can remove. A result far below `negligible` is not refined.
double projection_energy(PoissonGrid grid, std::vector<double> divergence, double negligible);

}  // namespace brasa::bench
