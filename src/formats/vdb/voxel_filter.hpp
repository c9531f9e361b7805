// Resamples a VDB grid, one leaf or tile at a time, into sparse voxels of another size or rotation.
#pragma once

#include <span>
#include <unordered_map>

#include "formats/vdb/vdb_reader.hpp"
#include "scene/volume.hpp"
#include "voxels/frame.hpp"

namespace brasa::formats {

/// Sums values into the voxels from (0, 0, 0) up to a size, at full precision. A tile is made when it is first written.
class VoxelCanvas {
public:
    static constexpr size_t most_tiles = 32767;
    static constexpr size_t tile_voxels = 4096;

    /// Channels are those of voxels::Channel, then the three of velocity, and the four of dye.
    static constexpr int velocity_x = 4, dye_red = 7, channel_count = 11;

    explicit VoxelCanvas(const glm::ivec3& size) : size_(size) {}

    bool grows = true;  ///< if not, values outside the present tiles are dropped

    [[nodiscard]] const glm::ivec3& size() const { return size_; }
    [[nodiscard]] size_t tile_count() const { return tiles_.size(); }
    [[nodiscard]] bool has(int channel) const { return written_[channel]; }
    [[nodiscard]] std::span<float> values(size_t tile, int channel);

    /// Throws std::length_error past `most_tiles`.
    void add(int channel, const glm::ivec3& voxel, float value) {
        if (value == 0) return;
        const glm::ivec3 tile = voxel >> 4;
        if (tile != last_tile_ || channel != last_channel_) find(channel, tile);
        const glm::ivec3 in = voxel & 15;
        if (last_values_ != nullptr) last_values_[in.x + 16 * in.y + 256 * in.z] += value;
    }

    /// One block for each tile. It uses up the canvas.
    voxels::VoxelFrame finish();

private:
    struct Tile {
        glm::ivec3 place;
        std::array<std::vector<float>, channel_count> channels;  ///< each is empty until it is written
    };

    void find(int channel, const glm::ivec3& tile);

    glm::ivec3 size_;
    std::vector<Tile> tiles_;
    std::unordered_map<uint64_t, size_t> slots_;
    std::array<bool, channel_count> written_{};
    glm::ivec3 last_tile_{0};
    int last_channel_ = -1;
    float* last_values_ = nullptr;
};

/// A voxel that is finer than the canvas's is averaged in by its overlap, which keeps the field's integral. A coarser
/// one is interpolated.
class VoxelFilter {
public:
    using Values = std::array<float, VdbLeaf::voxels>;

    /// `index_to_canvas` takes an index to the centre of its voxel.
    VoxelFilter(VoxelCanvas& canvas, int channel, const glm::dmat4& index_to_canvas);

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
    /// Counts the canvas voxels about to be visited. Throws std::length_error once they far outnumber those filled.
    void spend(double voxels);
    void spend_on_weights();
    void add_aligned_leaf(const glm::ivec3& origin, const Values& values);
    void splat(const glm::dvec3& index, float amount);
    template <typename Sample>
    void gather(const glm::ivec3& origin, int side, const Sample& sample);

    VoxelCanvas& canvas_;
    int channel_;
    glm::dmat4 to_canvas_;
    glm::dmat4 to_index_;
    double voxel_volume_;  ///< in canvas voxels
    bool aligned_ = true;  ///< each canvas axis runs along one of the source's
    glm::ivec3 source_axis_{};
    double spent_ = 0;
    std::array<std::vector<Weights>, 3> weights_;
};

}  // namespace brasa::formats
