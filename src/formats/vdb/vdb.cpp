#include "formats/vdb/vdb.hpp"

#include <array>
#include <atomic>

#include "base/error.hpp"
#include "formats/parallel.hpp"
#include "formats/vdb/level_set.hpp"
#include "formats/vdb/vdb_writer.hpp"
#include "os/atomic_file.hpp"
#include "voxels/tiles.hpp"

namespace brasa::formats {
namespace {

using voxels::channel_of, voxels::for_each_voxel, voxels::index_in_tile, voxels::tile_side, voxels::tile_voxels;

using Leaf = BakedGrid::Leaf;
static_assert(VdbLeaf::side == tile_side);

/// Advection spreads traces far and wide; anything fainter than this is empty air.
constexpr float faintest = 1e-4F;

/// Centred velocity reaches this many voxels beyond the gas, for motion blur and interpolation.
constexpr int velocity_margin = 2;

constexpr float largest_half = 65504;

struct ScalarGrid {
    const char* name;
    unsigned channel;
};
constexpr std::array<ScalarGrid, 5> scalar_grids{{{"density", voxels::smoke},
                                                  {"flame", voxels::flame},
                                                  {"fuel", voxels::fuel},
                                                  {"temperature", voxels::heat},
                                                  {"foam", voxels::flame}}};

const char* name_of(UpAxis up) {
    return up == UpAxis::z ? "z" : "y";
}

/// One bit for each voxel of a tile: bit x of row [z][y].
using TileMask = std::array<std::array<uint8_t, tile_side>, tile_side>;

void set_bit(TileMask& mask, const glm::ivec3& voxel) {
    mask[voxel.z][voxel.y] |= 1U << voxel.x;
}

bool has_bit(const TileMask& mask, const glm::ivec3& voxel) {
    return (mask[voxel.z][voxel.y] >> voxel.x & 1) != 0;
}

/// The leaves that one tile adds to the grids. With either up axis no two tiles share a leaf, so they fill in parallel.
struct TileData {
    std::array<uint64_t, tile_voxels> velocity{};
    std::array<uint8_t, tile_voxels> cells{};
    std::vector<uint64_t> dye;  ///< if `Cd` is wanted
    TileMask simulated{};
    TileMask gas{};
    std::array<std::vector<std::unique_ptr<Leaf>>, scalar_grids.size()> scalar_leaves;
    std::unique_ptr<Leaf> velocity_leaf, colour_leaf;
};

class GridBuilder {
public:
    GridBuilder(const voxels::VoxelFrame& gas, const VdbOptions& options)
        : gas_(gas), options_(options), tiles_(voxels::find_tiles(gas.blocks)), data_(tiles_.size()) {
        if (options_.grids.empty()) {
            for (const std::string& name : baked_grids(options.liquid)) options_.grids.insert(name);
            options_.grids.erase("foam");
            if (options.liquid) options_.grids.erase("temperature");
            if (!options.coloured) options_.grids.erase("Cd");
        }
        for (size_t i = 0; i < scalar_grids.size(); ++i) wants_scalar_[i] = wants(scalar_grids[i].name);
        const bool wants_velocity = wants("velocity");
        in_parallel(tiles_.size(), [&](size_t tile) {
            if (wants_velocity) gather_velocity(tiles_[tile], data_[tile]);
            for_each_voxel(glm::ivec3(0), glm::ivec3(gas.detail),
                           [&](const glm::ivec3& part) { fill_scalar_leaves(tiles_[tile], part, data_[tile]); });
            if (wants("Cd")) gather_dye(tiles_[tile], data_[tile]);
        });
        if (wants("Cd")) in_parallel(tiles_.size(), [&](size_t tile) { fill_colour_leaf(tiles_[tile], data_[tile]); });
        if (!wants_velocity) return;
        in_parallel(tiles_.size(), [&](size_t tile) { fill_velocity_leaf(tiles_[tile], data_[tile]); });
    }

    [[nodiscard]] bool all_finite() const { return all_finite_; }
    [[nodiscard]] bool speeds_fit() const { return speeds_fit_; }

    std::vector<BakedGrid> take_grids() {
        std::vector<BakedGrid> grids;
        if (wants("surface")) grids.push_back(surface());
        for (size_t i = 0; i < scalar_grids.size(); ++i) {
            if (!wants(scalar_grids[i].name)) continue;
            BakedGrid& grid = grids.emplace_back(empty_grid(scalar_grids[i].name, gas_.detail));
            grid.metadata["class"] = "fog volume";
            for (TileData& data : data_) std::ranges::move(data.scalar_leaves[i], std::back_inserter(grid.leaves));
        }
        if (wants("velocity")) {
            BakedGrid& velocity = grids.emplace_back(take_vectors("velocity", &TileData::velocity_leaf));
            velocity.metadata["class"] = options_.staggered ? "staggered" : "unknown";
            velocity.metadata["vector_type"] = "contravariant relative";
        }
        if (wants("Cd")) grids.push_back(take_vectors("Cd", &TileData::colour_leaf));
        return grids;
    }

private:
    [[nodiscard]] bool wants(const char* grid) const { return options_.grids.contains(grid); }
    [[nodiscard]] bool saves_half() const { return options_.half.value_or(true); }

    BakedGrid take_vectors(const char* name, std::unique_ptr<Leaf> TileData::*leaf) {
        BakedGrid grid = empty_grid(name, 1);
        grid.components = 3;
        for (TileData& data : data_) {
            if (data.*leaf) grid.leaves.push_back(std::move(data.*leaf));
        }
        return grid;
    }

    /// Active within its band. Deeper voxels are inactive, and negative.
    [[nodiscard]] BakedGrid surface() const {
        const LevelSet levels = find_level_set(gas_);
        const auto spacing = static_cast<float>(gas_.voxel_size * options_.scale);
        BakedGrid grid = empty_grid("surface", 1);
        grid.background = LevelSet::band * spacing;
        grid.metadata["class"] = "level set";
        grid.half = options_.half.value_or(false);
        std::map<std::array<int, 3>, Leaf*> leaves;
        levels.for_each([&](const glm::ivec3& voxel, float level) {
            if (level >= LevelSet::band) return;
            const glm::ivec3 at = to_file(voxel), key = at & -tile_side;
            Leaf*& leaf = leaves[{key.x, key.y, key.z}];
            if (leaf == nullptr) leaf = grid.leaves.emplace_back(std::make_unique<Leaf>(at, 1)).get();
            level > -LevelSet::band ? leaf->set(at, level * spacing) : Leaf::mark(leaf->negative, Leaf::index_of(at));
        });
        return grid;
    }

    /// With Z up, the voxel from z to z + 1 lies from -z - 1 to -z along Y.
    [[nodiscard]] glm::ivec3 to_file(const glm::ivec3& voxel) const {
        return options_.up == UpAxis::z ? glm::ivec3(voxel.x, -1 - voxel.z, voxel.y) : voxel;
    }

    template <typename Real>
    [[nodiscard]] glm::vec<3, Real> to_file_axes(const glm::vec<3, Real>& v) const {
        return options_.up == UpAxis::z ? glm::vec<3, Real>(v.x, 0 - v.z, v.y) : v;
    }

    [[nodiscard]] BakedGrid empty_grid(const char* name, int detail) const {
        const double size = gas_.voxel_size * options_.scale / detail;
        return {.name = name,
                .half = saves_half(),
                .voxel_size = size,
                .origin = to_file_axes(gas_.origin * options_.scale) + size / 2,  // an index names a centre
                .metadata = {{"up_axis", name_of(options_.up)}}};
    }

    const TileData* data_at(const glm::ivec3& first) const {
        const int tile = voxels::find_tile(tiles_, first);
        return tile < 0 ? nullptr : &data_[static_cast<size_t>(tile)];
    }

    static void gather_velocity(const voxels::Tile& tile, TileData& data) {
        voxels::for_each_held(tile, {tile.first, tile.first + tile_side}, 1,
                              [&](const voxels::Block& block, size_t index, const glm::ivec3& voxel) {
                                  data.velocity[index_in_tile(voxel)] = block.velocity[index];
                                  data.cells[index_in_tile(voxel)] = block.cells[index];
                                  set_bit(data.simulated, voxel);
                              });
    }

    /// After the scalars' leaves.
    static void gather_dye(const voxels::Tile& tile, TileData& data) {
        data.dye.resize(tile_voxels, voxels::no_dye);
        voxels::for_each_held(tile, {tile.first, tile.first + tile_side}, 1,
                              [&](const voxels::Block& block, size_t index, const glm::ivec3& voxel) {
                                  if (!has_bit(data.gas, voxel)) return;
                                  data.dye[index_in_tile(voxel)] = block.dye.empty() ? 0 : block.dye[index];
                              });
    }

    /// Colour reaches a voxel beyond the smoke, so that a reader's filter blends no black into its edge.
    void fill_colour_leaf(const voxels::Tile& tile, TileData& data) const {
        std::array<const TileData*, 27> around{};
        for_each_voxel(glm::ivec3(0), glm::ivec3(3), [&](const glm::ivec3& step) {
            around[voxels::voxel_index(step, glm::ivec3(3))] = data_at(tile.first + (step - 1) * tile_side);
        });
        const auto colour_at = [&](const glm::ivec3& voxel) {
            const glm::ivec3 shifted = voxel + tile_side;
            const TileData* owner = around[voxels::voxel_index(shifted / tile_side, glm::ivec3(3))];
            const uint64_t dye = owner != nullptr ? owner->dye[index_in_tile(shifted % tile_side)] : voxels::no_dye;
            return channel_of(dye, 3) < 0 ? glm::vec4(0) : glm::vec4(gas_.colour_of(dye), 1);
        };
        const TileMask wanted = near_gas(tile);
        if (wanted == TileMask{}) return;
        auto leaf = std::make_unique<Leaf>(to_file(tile.first), 3);
        for_each_voxel(glm::ivec3(0), glm::ivec3(tile_side), [&](const glm::ivec3& voxel) {
            if (!has_bit(wanted, voxel)) return;
            glm::vec4 sum = colour_at(voxel);
            if (sum.w == 0)
                for_each_voxel(voxel - 1, voxel + 2, [&](const glm::ivec3& beside) { sum += colour_at(beside); });
            if (sum.w > 0) leaf->set(to_file(tile.first + voxel), glm::vec3(sum) / sum.w);
        });
        if (leaf->active != Leaf::Mask{}) data.colour_leaf = std::move(leaf);
    }

    /// A tile holds detail^3 leaves of each scalar, and `part` picks one.
    void fill_scalar_leaves(const voxels::Tile& tile, const glm::ivec3& part, TileData& data) {
        const int detail = gas_.detail;
        const glm::ivec3 corner = tile.first * detail;
        const glm::ivec3 first = corner + part * tile_side;
        std::array<std::unique_ptr<Leaf>, scalar_grids.size()> leaves;
        const auto store = [&](const glm::ivec3& voxel, uint64_t texel) {
            const glm::ivec3 at = to_file(voxel);
            bool any = false;
            for (size_t i = 0; i < leaves.size(); ++i) {
                const float value = channel_of(texel, scalar_grids[i].channel);
                if (std::abs(value) < faintest) continue;
                if (!std::isfinite(value)) all_finite_ = false;
                any = true;
                if (!wants_scalar_[i]) continue;
                if (!leaves[i]) leaves[i] = std::make_unique<Leaf>(at, 1);
                leaves[i]->set(at, value);
            }
            if (any) set_bit(data.gas, (voxel - corner) / detail);
        };
        for (const voxels::Block* block : tile.blocks) {
            const glm::ivec3 start = block->first * detail;
            const glm::ivec3 size = block->size * detail;
            for_each_voxel(glm::max(first, start), glm::min(first + tile_side, start + size),
                           [&](const glm::ivec3& voxel) {
                               const uint64_t texel = block->scalars[voxels::voxel_index(voxel - start, size)];
                               if (texel != 0) store(voxel, texel);
                           });
        }
        for (size_t i = 0; i < leaves.size(); ++i) {
            if (leaves[i]) data.scalar_leaves[i].push_back(std::move(leaves[i]));
        }
    }

    /// The voxels of a tile that are within the margin of any gas, its neighbours' too.
    [[nodiscard]] TileMask near_gas(const voxels::Tile& tile) const {
        TileMask near{};
        for_each_voxel(glm::ivec3(-1), glm::ivec3(2), [&](const glm::ivec3& step) {
            const TileData* other = data_at(tile.first + step * tile_side);
            if (other == nullptr || other->gas == TileMask{}) return;
            for_each_voxel(glm::ivec3(0), {1, tile_side, tile_side}, [&](const glm::ivec3& row) {
                // Three tiles' worth of x, with ours in the middle byte.
                const uint32_t bits = uint32_t{other->gas[row.z][row.y]} << (tile_side * (step.x + 1));
                uint32_t wide = bits;
                for (int shift = 1; shift <= velocity_margin; ++shift) wide |= bits << shift | bits >> shift;
                const auto ours = static_cast<uint8_t>(wide >> tile_side);
                if (ours == 0) return;
                const glm::ivec3 centre = (row + step * tile_side) * glm::ivec3(0, 1, 1);
                for_each_voxel(glm::max(centre - velocity_margin, 0),
                               glm::min(centre + velocity_margin + 1, {1, tile_side, tile_side}),
                               [&](const glm::ivec3& target) { near[target.z][target.y] |= ours; });
            });
        });
        return near;
    }

    /// The velocity on a voxel's upper face, which the next voxel stores. Past the last voxel it is 0 at a wall, and
    /// repeats the lower face in open air.
    static float upper_face(const TileData& data, const TileData* next_tile, const glm::ivec3& voxel, int axis) {
        const auto channel = static_cast<unsigned>(axis);
        glm::ivec3 next = voxel;
        next[axis] = (voxel[axis] + 1) % tile_side;
        const TileData* owner = next[axis] == 0 ? next_tile : &data;
        if (owner != nullptr && has_bit(owner->simulated, next)) {
            return channel_of(owner->velocity[index_in_tile(next)], channel);
        }
        const bool open = (data.cells[index_in_tile(voxel)] & (2U << (2 * channel))) != 0;
        return open ? channel_of(data.velocity[index_in_tile(voxel)], channel) : 0;
    }

    void fill_velocity_leaf(const voxels::Tile& tile, TileData& data) {
        const TileMask wanted = options_.staggered || options_.in_clear_air ? data.simulated : near_gas(tile);
        if (wanted == TileMask{}) return;
        const std::array next_tiles{data_at(tile.first + glm::ivec3(tile_side, 0, 0)),
                                    data_at(tile.first + glm::ivec3(0, tile_side, 0)),
                                    data_at(tile.first + glm::ivec3(0, 0, tile_side))};
        auto leaf = std::make_unique<Leaf>(to_file(tile.first), 3);
        for_each_voxel(glm::ivec3(0), glm::ivec3(tile_side), [&](const glm::ivec3& voxel) {
            if (!has_bit(wanted, voxel) || !has_bit(data.simulated, voxel)) return;
            const uint64_t texel = data.velocity[index_in_tile(voxel)];
            glm::vec3 value(channel_of(texel, 0), channel_of(texel, 1), channel_of(texel, 2));
            if (!options_.staggered) {
                for (int axis = 0; axis < 3; ++axis) {
                    value[axis] = (value[axis] + upper_face(data, next_tiles[axis], voxel, axis)) / 2;
                }
            } else if (options_.up == UpAxis::z) {
                value.z = upper_face(data, next_tiles[2], voxel, 2);  // with Z up, this is the lower y face
            }
            if (!std::isfinite(value.x + value.y + value.z)) all_finite_ = false;
            value *= options_.scale;
            if (saves_half() && std::max({std::abs(value.x), std::abs(value.y), std::abs(value.z)}) > largest_half) {
                speeds_fit_ = false;
            }
            leaf->set(to_file(tile.first + voxel), to_file_axes(value));
        });
        if (leaf->active != Leaf::Mask{}) data.velocity_leaf = std::move(leaf);
    }

    const voxels::VoxelFrame& gas_;
    VdbOptions options_;
    std::vector<voxels::Tile> tiles_;
    std::vector<TileData> data_;
    std::array<bool, scalar_grids.size()> wants_scalar_{};
    std::atomic<bool> all_finite_ = true, speeds_fit_ = true;
};

}  // namespace

std::vector<std::string> baked_grids(bool liquid) {
    if (liquid) return {"surface", "velocity", "foam", "temperature"};
    return {"density", "flame", "fuel", "temperature", "velocity", "Cd"};
}

std::vector<BakedGrid> grids_of(const voxels::VoxelFrame& gas, const VdbOptions& options) {
    return GridBuilder(gas, options).take_grids();
}

void write_vdb(const std::filesystem::path& path, const voxels::VoxelFrame& gas, const VdbOptions& options) {
    for (const voxels::Block& block : gas.blocks) {
        const size_t count = voxels::voxel_count(block.size);
        if (block.velocity.size() != count || block.cells.size() != count ||
            (!block.dye.empty() && block.dye.size() != count) ||
            block.scalars.size() != voxels::voxel_count(block.size * gas.detail)) {
            fail(BRASA_ERROR_INTERNAL, "cannot write {}: a block's voxels do not fit its size", path.string());
        }
    }
    GridBuilder builder(gas, options);
    if (!builder.all_finite()) os::fail_to_write(path, "the simulation holds a value that is not finite");
    if (!builder.speeds_fit()) os::fail_to_write(path, "at this scale a speed is too large for 16 bits; use --bits 32");
    VdbMetadata metadata = options.metadata;
    metadata.insert({{"creator", "Brasa"}, {"up_axis", name_of(options.up)}});
    if (options.scale != 1) metadata["brasa/units_per_metre"] = fmt::format("{}", options.scale);
    os::write_file(path, encode_vdb(builder.take_grids(), metadata));
}

}  // namespace brasa::formats
