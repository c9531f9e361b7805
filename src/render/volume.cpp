#include "render/volume.hpp"

#include <algorithm>
#include <bit>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "base/error.hpp"
#include "render/render_data.h"

namespace brasa::render {
namespace {

constexpr uint32_t batch_tiles = 2048;
constexpr int bordered = TILE_SIDE + 2;
constexpr uint32_t no_voxels = UINT32_MAX;

/// As gather_volume.comp reads it. A texel is heat, nothing, smoke and flame.
struct VolumeTile {
    ivec4 place;
    std::array<std::array<uint16_t, 4>, TILE_TEXELS> texels;
};

/// As paint_volume.comp reads it: at every second corner, the colour of the smoke around it, and how much that is.
using TileColours = std::array<std::array<uint16_t, 4>, size_t{PAINT_SIDE} * PAINT_SIDE * PAINT_SIDE>;

using Place = std::array<int32_t, 3>;
using TileIndices = std::map<Place, uint32_t>;

size_t index_in_cube(glm::uvec3 place, size_t side) {
    return place.x + side * (place.y + side * place.z);
}

std::array<const float*, 4> channels_of(const brasa_voxels& voxels) {
    return {voxels.heat, nullptr, voxels.smoke, voxels.flame};
}

/// For finite values of 0 or more. Several times as fast as glm's, which handles every case.
uint16_t to_half(float value) {
    constexpr float largest = 6e4F, rebias = 0x1p-112F;
    return static_cast<uint16_t>((std::bit_cast<uint32_t>(std::abs(std::min(value, largest)) * rebias) + 0x1000U) >>
                                 13);
}

void check_values(const float* values, size_t voxels, const char* name, size_t components = 1) {
    if (values == nullptr) return;
    const std::span all(values, voxels * components);
    const auto bad = std::ranges::find_if_not(all, [](float value) { return value >= 0 && value <= FLT_MAX; });
    if (bad == all.end()) return;
    fail(BRASA_ERROR_ARGUMENT, "{} holds {} in tile {}, but voxels must be finite, and 0 or more", name, *bad,
         static_cast<size_t>(bad - all.begin()) / components / BRASA_TILE_VOXELS);
}

glm::dmat4 checked_transform(const brasa_voxels& voxels) {
    glm::dmat4 matrix(1);
    double product = 1;
    for (int axis = 0; axis < 3; ++axis) {
        matrix[axis] = glm::dvec4(glm::make_vec3(voxels.axes[axis]), 0);
        product *= glm::length(matrix[axis]);
    }
    matrix[3] = glm::dvec4(glm::make_vec3(voxels.origin), 1);
    const bool usable = std::isfinite(product + glm::length(matrix[3])) &&
                        std::abs(glm::determinant(glm::dmat3(matrix))) > 1e-3 * product;
    if (!usable)
        fail(BRASA_ERROR_ARGUMENT, "axes and origin must be finite, and the axes must span all three dimensions");
    return matrix;
}

TileIndices index_tiles(const brasa_voxels& voxels) {
    if (voxels.tiles == nullptr) fail(BRASA_ERROR_ARGUMENT, "tiles is null");
    TileIndices indices;
    for (uint32_t i = 0; i < voxels.tile_count; ++i) {
        Place place;
        std::copy_n(voxels.tiles + size_t{3} * i, 3, place.begin());
        const auto refuse = [&](const char* cause) {
            fail(BRASA_ERROR_ARGUMENT, "tile {} is at ({}, {}, {}), {}", i, place[0], place[1], place[2], cause);
        };
        if (std::ranges::any_of(place, [](int64_t at) { return std::abs(at) > BRASA_MAX_TILE_INDEX; }))
            refuse("beyond BRASA_MAX_TILE_INDEX");
        if (!indices.emplace(place, i).second) refuse("where an earlier one is");
    }
    return indices;
}

/// Calls `visit` with the way to each of a tile's 26 neighbours, and to the tile itself.
template <typename Visit>
void each_direction(Visit visit) {
    for (int i = 0; i < 27; ++i) visit(ivec3(i % 3, i / 3 % 3, i / 9) - 1);
}

Place beside(const Place& place, ivec3 direction) {
    return {place[0] + direction.x, place[1] + direction.y, place[2] + direction.z};
}

/// Visits the voxels of a tile that its neighbour in `direction` repeats, with their indices.
template <typename Visit>
void each_shared_voxel(ivec3 direction, Visit visit) {
    const ivec3 low = glm::max(direction, 0) * (TILE_SIDE - 1);
    const ivec3 end = TILE_SIDE + glm::min(direction, 0) * (TILE_SIDE - 1);
    for (int z = low.z; z < end.z; ++z) {
        for (int y = low.y; y < end.y; ++y) {
            for (int x = low.x; x < end.x; ++x) visit(ivec3(x, y, z), index_in_cube({x, y, z}, TILE_SIDE));
        }
    }
}

/// Filtering spreads a voxel half a voxel further, which may be into a tile that the host left out.
void add_fringe(const brasa_voxels& voxels, TileIndices& indices) {
    for (const auto& tile : TileIndices(indices)) {
        each_direction([&](ivec3 direction) {
            if (indices.contains(beside(tile.first, direction))) return;
            bool spills = false;
            for (const float* channel : channels_of(voxels)) {
                if (channel == nullptr) continue;
                const float* values = channel + size_t{BRASA_TILE_VOXELS} * tile.second;
                each_shared_voxel(direction, [&](ivec3 /*voxel*/, size_t index) { spills |= values[index] > 0; });
            }
            if (spills) indices.emplace(beside(tile.first, direction), no_voxels);
        });
    }
}

void pack_tile(const brasa_voxels& voxels, const TileIndices& indices, const Place& place, VolumeTile& tile) {
    tile = {ivec4(place[0], place[1], place[2], 0), {}};
    const std::array channels = channels_of(voxels);
    each_direction([&](ivec3 direction) {
        const auto source = indices.find(beside(place, direction));
        if (source == indices.end() || source->second == no_voxels) return;
        for (size_t channel = 0; channel < channels.size(); ++channel) {
            if (channels[channel] == nullptr) continue;
            const float* values = channels[channel] + size_t{BRASA_TILE_VOXELS} * source->second;
            each_shared_voxel(-direction, [&](ivec3 voxel, size_t index) {
                const ivec3 texel = voxel + TILE_SIDE * direction + 1;
                tile.texels[index_in_cube(texel, bordered)][channel] = to_half(values[index]);
            });
        }
    });
}

TileColours pack_colours(const brasa_voxels& voxels, const TileIndices& indices, const Place& place) {
    std::vector<vec4> sums(std::tuple_size_v<TileColours>);
    each_direction([&](ivec3 direction) {
        const auto source = indices.find(beside(place, direction));
        if (source == indices.end() || source->second == no_voxels) return;
        each_shared_voxel(-direction, [&](ivec3 voxel, size_t index) {
            index += size_t{BRASA_TILE_VOXELS} * source->second;
            const vec3 colour = glm::min(glm::make_vec3(voxels.colour + 3 * index), 1.0F);
            sums[index_in_cube((voxel + TILE_SIDE * direction + 1) / 2, PAINT_SIDE)] +=
                vec4(colour, 1) * std::min(voxels.smoke[index], 6e4F);
        });
    });
    TileColours packed{};
    for (size_t i = 0; i < sums.size(); ++i) {
        if (sums[i].w <= 0) continue;
        const vec3 mean = vec3(sums[i]) / sums[i].w;
        packed[i] = {to_half(mean.r), to_half(mean.g), to_half(mean.b), to_half(sums[i].w)};
    }
    return packed;
}

}  // namespace

Voxels::Voxels(gpu::Device& device, const brasa_voxels& voxels) {
    if (voxels.tile_count == 0) return;
    to_own_space_ = checked_transform(voxels);
    TileIndices indices = index_tiles(voxels);
    const size_t count = size_t{BRASA_TILE_VOXELS} * voxels.tile_count;
    check_values(voxels.smoke, count, "smoke");
    check_values(voxels.heat, count, "heat");
    check_values(voxels.flame, count, "flame");
    check_values(voxels.colour, count, "colour", 3);
    add_fringe(voxels, indices);
    const bool is_coloured = voxels.colour != nullptr && voxels.smoke != nullptr;

    // Mapped memory may be slow to write out of order.
    const auto packed = std::make_unique<VolumeTile>();
    for (const auto& tile : indices) {
        if (tile_count_ % batch_tiles == 0) {
            const uint32_t tiles = std::min(batch_tiles, static_cast<uint32_t>(indices.size()) - tile_count_);
            const uint64_t bytes = sizeof(VolumeTile) * tiles;
            batches_.push_back({{device, bytes, BRASA_BUFFER_STAGING}, {device, bytes}, tiles});
            if (is_coloured) {
                batches_.back().staged_colours = {device, sizeof(TileColours) * tiles, BRASA_BUFFER_STAGING};
                batches_.back().colours = {device, sizeof(TileColours) * tiles};
            }
        }
        if (is_coloured) {
            static_cast<TileColours*>(batches_.back().staged_colours.mapped())[tile_count_ % batch_tiles] =
                pack_colours(voxels, indices, tile.first);
        }
        pack_tile(voxels, indices, tile.first, *packed);
        static_cast<VolumeTile*>(batches_.back().staged.mapped())[tile_count_++ % batch_tiles] = *packed;
    }
}

void Voxels::upload(const gpu::Commands& commands) {
    if (std::exchange(uploaded_, true)) return;
    for (const Batch& batch : batches_) {
        commands.copy(batch.staged, batch.on_device);
        if (batch.colours) commands.copy(batch.staged_colours, batch.colours);
    }
}

}  // namespace brasa::render
