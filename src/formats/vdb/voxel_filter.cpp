#include "formats/vdb/voxel_filter.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace brasa::formats {
namespace {

constexpr int side = VdbLeaf::side;
constexpr std::array<int, 3> leaf_strides{side * side, side, 1};

/// In a turned grid, voxels under this share of a canvas voxel are splatted as points, and larger ones sampled.
constexpr double finest_sampled = 1.0 / 8;

int clamp_to_int(double value, int high) {
    return static_cast<int>(std::clamp<double>(value, 0, high));
}

/// Calls `visit(corner, weight)` for the eight whole points around `at`.
template <typename Visit>
void for_each_corner(const glm::dvec3& at, const Visit& visit) {
    const glm::dvec3 low = glm::floor(at);
    for (int i = 0; i < 8; ++i) {
        const glm::dvec3 corner = low + glm::dvec3(i & 1, i >> 1 & 1, i >> 2);
        const glm::dvec3 share = 1.0 - glm::abs(at - corner);
        visit(corner, static_cast<float>(share.x * share.y * share.z));
    }
}

bool is_inside(const glm::dvec3& point, const glm::ivec3& size) {
    return glm::all(glm::greaterThanEqual(point, glm::dvec3(0))) && glm::all(glm::lessThan(point, glm::dvec3(size)));
}

/// Packs up to four channels of a tile into texels, and frees them.
std::vector<voxels::Texel> take_texels(std::span<std::vector<float>> channels) {
    constexpr float largest_half = 65504;
    std::vector<voxels::Texel> texels(VoxelCanvas::tile_voxels);
    for (size_t channel = 0; channel < channels.size(); ++channel) {
        const std::vector<float> values = std::move(channels[channel]);
        for (size_t i = 0; i < values.size(); ++i) {
            if (values[i] == 0) continue;
            const voxels::Texel half = glm::packHalf1x16(std::clamp(values[i], -largest_half, largest_half));
            texels[i] |= half << 16 * channel;
        }
    }
    return texels;
}

}  // namespace

std::span<float> VoxelCanvas::values(size_t tile, int channel) {
    written_[channel] = true;
    tiles_[tile].channels[channel].resize(tile_voxels);
    return tiles_[tile].channels[channel];
}

void VoxelCanvas::find(int channel, const glm::ivec3& tile) {
    last_tile_ = tile;
    last_channel_ = channel;
    last_values_ = nullptr;
    const glm::vec<3, uint64_t> wide(tile);
    const uint64_t key = wide.x | wide.y << 20U | wide.z << 40U;
    auto slot = slots_.find(key);
    if (slot == slots_.end()) {
        if (!grows) return;
        if (slots_.size() == most_tiles) throw std::length_error("too many tiles");
        slot = slots_.emplace(key, tiles_.size()).first;
        tiles_.push_back({tile});
    }
    last_values_ = values(slot->second, channel).data();
}

voxels::VoxelFrame VoxelCanvas::finish() {
    voxels::VoxelFrame frame{.channels = {has(0), has(1), has(2), has(3)}};
    const bool moves = has(velocity_x) || has(velocity_x + 1) || has(velocity_x + 2);
    for (Tile& tile : tiles_) {
        const std::span channels(tile.channels);
        frame.blocks.push_back(
            {.first = tile.place * 16, .size = glm::ivec3(16), .scalars = take_texels(channels.first(velocity_x))});
        if (moves) frame.blocks.back().velocity = take_texels(channels.subspan(velocity_x, 3));
        if (has(dye_red + 3)) frame.blocks.back().dye = take_texels(channels.subspan(dye_red));
    }
    return frame;
}

VoxelFilter::VoxelFilter(VoxelCanvas& canvas, int channel, const glm::dmat4& index_to_canvas)
    : canvas_(canvas),
      channel_(channel),
      to_canvas_(index_to_canvas),
      to_index_(glm::inverse(index_to_canvas)),
      voxel_volume_(std::abs(glm::determinant(glm::dmat3(index_to_canvas)))) {
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 steps = glm::abs(glm::dvec3(to_canvas_[0][axis], to_canvas_[1][axis], to_canvas_[2][axis]));
        int& along = source_axis_[axis];
        for (int source = 1; source < 3; ++source) along = steps[source] > steps[along] ? source : along;
        aligned_ = aligned_ && steps.x + steps.y + steps.z < steps[along] * (1 + 1e-6);
    }
    const glm::ivec3 used = glm::ivec3(1) << source_axis_;
    aligned_ = aligned_ && (used.x | used.y | used.z) == 7;
}

void VoxelFilter::weigh(int axis, const glm::ivec3& origin, int count, int run) {
    const double step = to_canvas_[source_axis_[axis]][axis];
    const double width = std::abs(step);
    const double start = (to_canvas_ * glm::dvec4(origin, 1))[axis];
    const double stop = start + step * (count * run - 1);
    const double half_span = width * (run - 1) / 2;  // from a run's middle to its last centre
    const double spread = width + (softens ? 1 : 0);
    const int first = clamp_to_int(std::floor(std::min(start, stop) - spread), canvas_.size()[axis]);
    const int end = clamp_to_int(std::ceil(std::max(start, stop) + spread), canvas_.size()[axis]);
    const auto weight_at = [&](double middle) {
        const double reach = half_span + width / 2;
        return std::max(0.0, width <= 1 ? std::min(middle + reach, 1.0) - std::max(middle - reach, 0.0)
                                        : std::min(1.0, 1 - (std::abs(middle - 0.5) - half_span) / width));
    };
    weights_[axis].clear();
    for (int voxel = first; voxel < end; ++voxel) {
        Weights weights{.voxel = voxel, .first = count};
        for (int i = 0; i < count; ++i) {
            const double middle = start + step * (i * run + (run - 1) / 2.0) - voxel;
            double weight = weight_at(middle);
            if (softens) weight = weight / 2 + (weight_at(middle - 1) + weight_at(middle + 1)) / 4;
            if (weight < 1e-4 * std::min(width, 1.0)) continue;  // rounding in a file's transform
            weights.of[i] = static_cast<float>(weight);
            weights.first = std::min(weights.first, i);
            weights.end = i + 1;
        }
        if (weights.end > 0) weights_[axis].push_back(weights);
    }
}

void VoxelFilter::spend(double voxels) {
    // A coarse or slanted grid can sweep a huge canvas and leave nothing in it.
    constexpr double free_for_each = 16 * VdbLeaf::voxels, free_in_all = 1U << 28U, sweeps = 32;
    spent_ += std::max(0.0, voxels - free_for_each);
    const auto held = static_cast<double>(canvas_.tile_count() * VoxelCanvas::tile_voxels);
    if (spent_ > free_in_all + sweeps * held) throw std::length_error("too much work");
}

void VoxelFilter::spend_on_weights() {
    spend(static_cast<double>(weights_[0].size() * weights_[1].size() * weights_[2].size()));
}

void VoxelFilter::add_aligned_leaf(const glm::ivec3& origin, const Values& values) {
    for (int axis = 0; axis < 3; ++axis) weigh(axis, origin, side, 1);
    spend_on_weights();
    const glm::ivec3 stride(leaf_strides[source_axis_.x], leaf_strides[source_axis_.y], leaf_strides[source_axis_.z]);
    for (const Weights& z : weights_[2]) {
        std::array<float, size_t{side} * side> plane{};
        for (int k = z.first; k < z.end; ++k) {
            for (int i = 0; i < side * side; ++i) {
                plane[i] += z.of[k] * values[k * stride.z + i / side * stride.y + i % side * stride.x];
            }
        }
        for (const Weights& y : weights_[1]) {
            std::array<float, side> row{};
            for (int j = y.first; j < y.end; ++j) {
                for (int i = 0; i < side; ++i) row[i] += y.of[j] * plane[j * side + i];
            }
            for (const Weights& x : weights_[0]) {
                float sum = 0;
                for (int i = x.first; i < x.end; ++i) sum += x.of[i] * row[i];
                canvas_.add(channel_, {x.voxel, y.voxel, z.voxel}, sum);
            }
        }
    }
}

void VoxelFilter::splat(const glm::dvec3& index, float amount) {
    for_each_corner(glm::dvec3(to_canvas_ * glm::dvec4(index, 1)) - 0.5, [&](const glm::dvec3& voxel, float weight) {
        if (is_inside(voxel, canvas_.size())) canvas_.add(channel_, voxel, weight * amount);
    });
}

template <typename Sample>
void VoxelFilter::gather(const glm::ivec3& origin, int cube_side, const Sample& sample) {
    const glm::dvec3 corner(origin);
    const scene::Bounds reach = scene::Bounds{corner - 1.0, corner + static_cast<double>(cube_side)}.moved(to_canvas_);
    const glm::ivec3 first(glm::clamp(glm::floor(reach.low), glm::dvec3(0), glm::dvec3(canvas_.size())));
    const glm::ivec3 end(glm::clamp(glm::ceil(reach.high), glm::dvec3(0), glm::dvec3(canvas_.size())));
    const glm::dvec3 span(end - first);
    spend(span.x * span.y * span.z);
    voxels::for_each_voxel(first, end, [&](const glm::ivec3& voxel) {
        const glm::dvec3 index(to_index_ * glm::dvec4(glm::dvec3(voxel) + 0.5, 1));
        canvas_.add(channel_, voxel, sample(index - corner));
    });
}

void VoxelFilter::add_leaf(const glm::ivec3& origin, const Values& values) {
    if (aligned_) return add_aligned_leaf(origin, values);
    if (voxel_volume_ < finest_sampled) {
        for (size_t i = 0; i < values.size(); ++i) {
            if (values[i] == 0) continue;
            splat(origin + glm::ivec3(i / 64, i / 8 % 8, i % 8), values[i] * static_cast<float>(voxel_volume_));
        }
        return;
    }
    gather(origin, side, [&](const glm::dvec3& at) {
        float sum = 0;
        for_each_corner(at, [&](const glm::dvec3& voxel, float weight) {
            if (!is_inside(voxel, glm::ivec3(side))) return;
            sum += weight * values[static_cast<size_t>((voxel.x * side + voxel.y) * side + voxel.z)];
        });
        return sum;
    });
}

void VoxelFilter::add_tile(const glm::ivec3& origin, int tile_side, float value) {
    if (aligned_) {
        for (int axis = 0; axis < 3; ++axis) weigh(axis, origin, 1, tile_side);
        spend_on_weights();
        for (const Weights& z : weights_[2]) {
            for (const Weights& y : weights_[1]) {
                const float row = value * z.of[0] * y.of[0];
                for (const Weights& x : weights_[0]) canvas_.add(channel_, {x.voxel, y.voxel, z.voxel}, row * x.of[0]);
            }
        }
        return;
    }
    if (voxel_volume_ >= finest_sampled) {
        return gather(origin, tile_side, [&](const glm::dvec3& at) {
            const glm::dvec3 cover = glm::clamp(glm::min(at + 1.0, static_cast<double>(tile_side) - at), 0.0, 1.0);
            return value * static_cast<float>(cover.x * cover.y * cover.z);
        });
    }
    const double volume = voxel_volume_ * std::pow(tile_side, 3);
    if (volume < finest_sampled) {
        return splat(glm::dvec3(origin) + (tile_side - 1) / 2.0, value * static_cast<float>(volume));
    }
    const int half = tile_side / 2;
    const glm::dvec3 corner(origin);
    const scene::Bounds reach = scene::Bounds{corner, corner + static_cast<double>(tile_side)}.moved(to_canvas_);
    const bool apart = glm::any(glm::lessThan(reach.high, glm::dvec3(-1))) ||
                       glm::any(glm::greaterThan(reach.low, glm::dvec3(canvas_.size() + 1)));
    if (apart) return;
    spent_ += 64;  // eight splats of eight voxels
    spend(0);
    for (int i = 0; i < 8; ++i) add_tile(origin + half * glm::ivec3(i & 1, i >> 1 & 1, i >> 2), half, value);
}

}  // namespace brasa::formats
