// Adds a grid's leaves and tiles, one at a time, to sparse voxels of another size or heading.
#pragma once

#include <unordered_map>

#include "formats/vdb/vdb_reader.hpp"
#include "scene/volume.hpp"

namespace brasa::formats {

/// Voxels from (0, 0, 0) up to a size, whose tiles come into being as they are written.
class VoxelCanvas {
public:
    static constexpr size_t most_tiles = 32767;

    explicit VoxelCanvas(const glm::ivec3& size) : size_(size) {}

    scene::Voxels voxels;
    bool grows = true;  ///< if not, values outside the present tiles are dropped

    [[nodiscard]] const glm::ivec3& size() const { return size_; }

    /// `field` is one of those in `voxels`. Throws std::length_error past `most_tiles`.
    void add(std::vector<float>& field, const glm::ivec3& voxel, float value) {
        if (value == 0) return;
        const glm::ivec3 tile = voxel >> 4;
        if (tile != last_tile_ || &field != last_field_) find(field, tile);
        const glm::ivec3 in = voxel & 15;
        if (last_values_ != nullptr) last_values_[in.x + 16 * in.y + 256 * in.z] += value;
    }

    /// Gives every field that was written all the tiles.
    void complete();

private:
    void find(std::vector<float>& field, const glm::ivec3& tile);

    glm::ivec3 size_;
    std::unordered_map<uint64_t, size_t> slots_;
    glm::ivec3 last_tile_{0};
    const std::vector<float>* last_field_ = nullptr;
    float* last_values_ = nullptr;
};

/// A voxel that is finer than the canvas's is averaged in by its overlap, which keeps the field's integral. A coarser
/// one is interpolated.
class VoxelFilter {
public:
    using Values = std::array<float, VdbLeaf::voxels>;

    /// `index_to_canvas` takes an index to the centre of its voxel.
    VoxelFilter(VoxelCanvas& canvas, std::vector<float>& field, const glm::dmat4& index_to_canvas);

    bool softens = false;  ///< spreads each value over the canvas voxels beside it, unless the grid is turned

    void add_leaf(const glm::ivec3& origin, const Values& values);
    void add_tile(const glm::ivec3& origin, int side, float value);

private:
    /// What one canvas voxel takes from the source along one axis.
    struct Weights {
        int voxel = 0;
        int first = 0, end = 0;
        std::array<float, VdbLeaf::side> of{};
    };

    /// For `count` runs of `run` source voxels each.
    void weigh(int axis, const glm::ivec3& origin, int count, int run);
    /// Before visiting that many canvas voxels. Throws std::length_error once a grid has cost far more than it gave.
    void spend(double voxels);
    void spend_on_weights();
    void add_aligned_leaf(const glm::ivec3& origin, const Values& values);
    void splat(const glm::dvec3& index, float amount);
    template <typename Sample>
    void gather(const glm::ivec3& origin, int side, const Sample& sample);

    VoxelCanvas& canvas_;
    std::vector<float>& field_;
    glm::dmat4 to_canvas_;
    glm::dmat4 to_index_;
    double voxel_volume_;  ///< in canvas voxels
    bool aligned_ = true;  ///< each canvas axis runs along one of the source's
    glm::ivec3 source_axis_{};
    double spent_ = 0;
    std::array<std::vector<Weights>, 3> weights_;
};

}  // namespace brasa::formats
