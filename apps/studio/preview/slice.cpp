#include "preview/slice.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "voxels/sequence.hpp"

namespace brasa::studio {
namespace {

using glm::ivec3;

constexpr int longest_side = 2048;

constexpr auto gas_fields = std::to_array<FieldName>({{Field::heat, "Temperature", "K"},
                                                      {Field::fuel, "Fuel", ""},
                                                      {Field::smoke, "Smoke", ""},
                                                      {Field::flame, "Flame", ""},
                                                      {Field::speed, "Speed", "m/s"},
                                                      {Field::velocity_x, "Velocity X", "m/s"},
                                                      {Field::velocity_y, "Velocity Y", "m/s"},
                                                      {Field::velocity_z, "Velocity Z", "m/s"},
                                                      {Field::solids, "Closed faces", ""}});

constexpr auto liquid_fields = std::to_array<FieldName>({{Field::fuel, "Fullness", ""},
                                                         {Field::smoke, "Surface", ""},
                                                         {Field::flame, "Foam", ""},
                                                         gas_fields[4],
                                                         gas_fields[5],
                                                         gas_fields[6],
                                                         gas_fields[7],
                                                         gas_fields[8]});

constexpr auto volume_fields =
    std::to_array<FieldName>({{Field::smoke, "Smoke", ""}, {Field::heat, "Heat", ""}, {Field::flame, "Flame", ""}});

/// Fills a slice of the voxels from `low` up to `end`, a box at a time.
class SliceBuilder {
public:
    SliceBuilder(const SliceChoice& choice, ivec3 low, ivec3 end, float blank)
        : across_(choice.axis == 0 ? 2 : 0), down_(choice.axis == 1 ? 2 : 1), slice_{.choice = choice} {
        const ivec3 excess = glm::max(end - low - longest_side, 0) / 2;
        low_ = low + excess;
        end_ = end - excess;
        const int depth = end[choice.axis] - low[choice.axis];
        low_[choice.axis] = low[choice.axis] + std::clamp(static_cast<int>(choice.place * depth), 0, depth - 1);
        end_[choice.axis] = low_[choice.axis] + 1;
        slice_.size = {end_[across_] - low_[across_], end_[down_] - low_[down_]};
        slice_.values.assign(static_cast<size_t>(slice_.size.x) * static_cast<size_t>(slice_.size.y), blank);
    }

    /// `value_at` takes a voxel from the box's corner.
    template <typename Read>
    void cut(ivec3 first, ivec3 size, Read value_at) {
        const ivec3 from = glm::max(first, low_), to = glm::min(first + size, end_);
        const int axis = slice_.choice.axis;
        voxels::for_each_voxel(from, to, [&](const ivec3& voxel) {
            const int x = axis == 0 ? end_.z - 1 - voxel.z : voxel.x - low_.x;
            const int y = axis == 1 ? voxel.z - low_.z : end_.y - 1 - voxel.y;
            slice_.values[voxels::voxel_index({x, y, 0}, {slice_.size, 1})] = value_at(voxel - first);
        });
    }

    Slice finish(double origin, double voxel_size, float least) {
        slice_.voxel_size = voxel_size;
        slice_.metres = origin + (low_[slice_.choice.axis] + 0.5) * voxel_size;
        float most = 1e-3F;
        for (const float value : slice_.values) most = std::fmax(most, std::abs(value));
        // In coarse steps, so that the colours do not flicker from frame to frame.
        const float step = std::pow(10.F, std::floor(std::log10(most))) / 2;
        slice_.high = std::max(std::ceil(most / step) * step, least + step);
        const Field field = slice_.choice.field;
        slice_.low = field >= Field::velocity_x && field <= Field::velocity_z ? -slice_.high : least;
        return std::move(slice_);
    }

private:
    int across_, down_;
    ivec3 low_{}, end_{};
    Slice slice_;
};

float value_in(const voxels::Block& block, Field field, int detail, const ivec3& voxel) {
    const size_t index = voxels::voxel_index(voxel, block.size * detail);
    if (field <= Field::flame) return voxels::unpack(block.scalars[index])[static_cast<int>(field)];
    if (field == Field::solids)
        return static_cast<float>(6 - std::popcount(block.cells[index] & unsigned{BRASA_WALL_ALL}));
    const glm::vec3 velocity = voxels::unpack(block.velocity[index]);
    if (field == Field::speed) return glm::length(velocity);
    return velocity[static_cast<int>(field) - static_cast<int>(Field::velocity_x)];
}

}  // namespace

std::span<const FieldName> fields_of_kind(std::string_view kind) {
    if (kind == "liquid") return liquid_fields;
    if (kind == "volume") return volume_fields;
    return gas_fields;
}

Slice slice_of(const voxels::VoxelFrame& gas, const SliceChoice& choice, float ambient, scene::Bounds& reach) {
    for (const voxels::Block& block : gas.blocks) reach.add({block.first, block.first + block.size});
    if (reach.empty()) return {.choice = choice};
    const int detail = choice.field <= Field::flame ? gas.detail : 1;
    const bool is_heat = choice.field == Field::heat;
    SliceBuilder builder(choice, ivec3(reach.low) * detail, ivec3(reach.high) * detail, std::nanf(""));
    for (const voxels::Block& block : gas.blocks) {
        builder.cut(block.first * detail, block.size * detail, [&](const ivec3& voxel) {
            const float value = value_in(block, choice.field, detail, voxel);
            return is_heat ? ambient + 1000 * value : value;
        });
    }
    return builder.finish(gas.origin[choice.axis], static_cast<double>(gas.voxel_size) / detail, is_heat ? ambient : 0);
}

Slice slice_of(const scene::Node& volume, int frame, const SliceChoice& choice) {
    const auto& sequence = dynamic_cast<const voxels::Sequence&>(*volume.volume.voxels);
    const ivec3 size = sequence.facts().size;
    const std::shared_ptr<const voxels::VoxelFrame> shown = sequence.frame(frame);
    const Field field = choice.field == Field::heat || choice.field == Field::flame ? choice.field : Field::smoke;
    SliceBuilder builder(choice, ivec3(0), size, 0);
    for (const voxels::Block& block : shown->blocks) {
        builder.cut(block.first, block.size, [&](const ivec3& voxel) { return value_in(block, field, 1, voxel); });
    }
    const auto& settings = std::get<scene::VolumeSettings>(volume.record);
    const double side = settings.size[static_cast<size_t>(choice.axis)] * settings.volume.scale;
    return builder.finish(-side / 2, side / size[choice.axis], 0);
}

glm::vec3 scale_colour(float share, bool is_signed) {
    using Stops = std::array<glm::vec3, 5>;
    static const Stops rising{{{8, 6, 20}, {84, 24, 108}, {192, 56, 80}, {248, 144, 24}, {255, 250, 190}}};
    static const Stops both_ways{{{170, 225, 255}, {40, 110, 210}, {10, 10, 14}, {215, 85, 30}, {255, 225, 160}}};
    const Stops& stops = is_signed ? both_ways : rising;
    const float place = std::clamp(share, 0.F, 1.F) * (stops.size() - 1);
    const size_t below = std::min(static_cast<size_t>(place), stops.size() - 2);
    return glm::mix(stops[below], stops[below + 1], place - static_cast<float>(below)) / 255.F;
}

formats::Image8 Slice::picture() const {
    formats::Image8 image{static_cast<uint32_t>(size.x), static_cast<uint32_t>(size.y),
                          std::vector<uint8_t>(4 * values.size())};
    for (size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) continue;
        const glm::vec4 colour(scale_colour((values[i] - low) / (high - low), low < 0), 1);
        for (int channel = 0; channel < 4; ++channel)
            image.rgba[4 * i + static_cast<size_t>(channel)] = static_cast<uint8_t>(std::lround(255 * colour[channel]));
    }
    return image;
}

}  // namespace brasa::studio
