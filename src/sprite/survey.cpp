#include "sprite/survey.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace brasa::sprite {
namespace {

constexpr int frames_for_levels = 8;
constexpr float faintest_shown = 0.16F;

using voxels::flame, voxels::heat, voxels::smoke;

glm::ivec3 size_of(const VoxelFrame& frame) {
    return frame.blocks.front().size;
}

bool is_empty(const VoxelFrame& frame) {
    return frame.blocks.front().scalars.empty();
}

float voxel_side(const VoxelFrame& frame) {
    return std::cbrt(std::abs(glm::determinant(frame.voxel_edges())));
}

/// Calls `visit(voxel, index)`.
void for_each_index(const VoxelFrame& frame, const auto& visit) {
    size_t index = 0;
    voxels::for_each_voxel({}, size_of(frame), [&](const glm::ivec3& voxel) { visit(voxel, index++); });
}

/// Empty if the frame lacks the channel.
std::vector<float> values_of(const VoxelFrame& frame, voxels::Channel channel) {
    const std::vector<voxels::Texel>& texels = frame.blocks.front().scalars;
    std::vector<float> values(frame.channels[channel] ? texels.size() : 0);
    for (size_t i = 0; i < values.size(); ++i) values[i] = voxels::channel_of(texels[i], channel);
    return values;
}

/// The value that `share` of them lie under, leaving out those that are only a trace of the greatest.
float level_of(std::vector<float> values, float share) {
    if (values.empty()) return 0;
    const float trace = 0.03F * std::ranges::max(values);
    std::erase_if(values, [&](float value) { return value <= trace; });
    if (values.empty()) return 0;
    const auto place = values.begin() + static_cast<ptrdiff_t>(share * static_cast<float>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// What the rays along each of the grid's axes pass through.
class Columns {
public:
    Columns(const VoxelFrame& frame, const std::vector<float>& field) : size_(size_of(frame)) {
        if (field.empty()) return;
        for (int axis = 0; axis < 3; ++axis) sums_[axis].resize(field.size() / static_cast<size_t>(size_[axis]));
        const glm::mat3 edges = frame.voxel_edges();
        const glm::vec3 sides(glm::length(edges[0]), glm::length(edges[1]), glm::length(edges[2]));
        for_each_index(frame, [&](const glm::ivec3& voxel, size_t index) {
            if (field[index] <= 0) return;
            for (int axis = 0; axis < 3; ++axis) sums_[axis][column(axis, voxel)] += field[index] * sides[axis];
        });
    }

    [[nodiscard]] float through(int axis, const glm::ivec3& voxel) const { return sums_[axis][column(axis, voxel)]; }

    void append_to(std::vector<float>& values) const {
        for (const std::vector<float>& sums : sums_) values.insert(values.end(), sums.begin(), sums.end());
    }

    /// What the fullest rays pass through along the axis on which that is least.
    [[nodiscard]] float thinnest_way() const {
        return std::min({level_of(sums_[0], 0.85F), level_of(sums_[1], 0.85F), level_of(sums_[2], 0.85F)});
    }

private:
    [[nodiscard]] size_t column(int axis, const glm::ivec3& voxel) const {
        return static_cast<size_t>(voxel[(axis + 1) % 3]) * size_[(axis + 2) % 3] + voxel[(axis + 2) % 3];
    }

    glm::ivec3 size_;
    std::array<std::vector<float>, 3> sums_;
};

/// The channel that is drawn as flame. Hot air is invisible, unless it is all that a volume holds.
voxels::Channel flame_channel(const VoxelFrame& frame) {
    return frame.channels[flame] || frame.channels[smoke] ? flame : heat;
}

/// Each voxel's density, scaled so that the fullest rays sum to 1 over their metres.
std::vector<float> matter_of(const VoxelFrame& frame, const Levels& levels) {
    const voxels::Channel burning = flame_channel(frame);
    const bool has_flame = frame.channels[burning] && levels.full_flame > 0;
    // Some programs store only a flame's skin, which would be drawn hollow.
    const bool fills = !frame.channels[smoke] && frame.channels[heat] && levels.top_heat > 0;
    std::vector<float> matter(frame.blocks.front().scalars.size());
    std::ranges::transform(frame.blocks.front().scalars, matter.begin(), [&](voxels::Texel texel) {
        if (texel == 0) return 0.F;
        const glm::vec4 values = voxels::unpack(texel);
        float density = levels.solid ? glm::smoothstep(0.4F, 0.6F, values[smoke]) : std::max(values[smoke], 0.F);
        if (levels.top_foam > 0) density = std::max(density, glm::smoothstep(0.15F, 0.5F, values[flame]));
        density = levels.full_smoke > 0 ? density / levels.full_smoke : 0;
        if (!has_flame) return density;
        const float core =
            fills ? 0.5F * levels.top_flame * glm::smoothstep(0.6F, 1.F, values[heat] / levels.top_heat) : 0;
        return density + std::max(values[burning], core) / levels.full_flame;
    });
    return matter;
}

float heat_of(const VoxelFrame& frame, const Levels& levels, voxels::Texel texel) {
    const bool has_flame = frame.channels[flame_channel(frame)] && levels.top_flame > 0;
    const float burning = has_flame ? voxels::channel_of(texel, flame_channel(frame)) / levels.top_flame : 0;
    if (levels.top_heat <= 0 || !frame.channels[heat]) return burning;
    // Flame is never cold.
    return std::max(voxels::channel_of(texel, heat) / levels.top_heat, std::min(2 * burning, 0.4F));
}

/// Fire is measured frame by frame, since in most frames of a blast it has nearly died down.
void survey_fields(std::span<const VoxelFrame> frames, const Volume& volume, Levels& levels) {
    std::vector<float> smoke_columns, full_flames;
    float across = 0;
    for (const VoxelFrame& frame : frames) {
        const Columns columns(frame, values_of(frame, smoke));
        columns.append_to(smoke_columns);
        across = std::max(across, columns.thinnest_way());
        if (volume.liquid) continue;
        const std::vector<float> flames = values_of(frame, flame_channel(frame));
        std::vector<float> flame_columns;
        Columns(frame, flames).append_to(flame_columns);
        if (const float full = level_of(flame_columns, 0.8F); full > 0) full_flames.push_back(full);
        levels.top_flame = std::max(levels.top_flame, level_of(flames, 0.98F));
        levels.top_heat = std::max(levels.top_heat, level_of(values_of(frame, heat), 0.98F));
    }
    levels.full_flame = level_of(full_flames, 0.5F);
    // A sheet of fog, judged by the rays along it, would show only edge on.
    levels.full_smoke = std::min(level_of(smoke_columns, 0.85F), 4 * across);
    if (levels.full_smoke > 0) levels.full_smoke = std::max(levels.full_smoke, volume.least_full_smoke);
    // A solid shows however thin it is.
    if (volume.solid) {
        const auto filled = std::ranges::find_if_not(frames, is_empty);
        levels.full_smoke = 4 * voxel_side(filled != frames.end() ? *filled : frames.front());
    }
}

/// A coarse simulation makes little foam, so foam is scaled by the sequence's own peak. A mere trace stays invisible.
float top_foam_of(std::span<const VoxelFrame> frames) {
    constexpr float least = 0.1F;
    float top = 0;
    for (const VoxelFrame& frame : frames) {
        if (frame.channels[flame]) top = std::max({top, least, level_of(values_of(frame, flame), 0.8F)});
    }
    return top;
}

/// A ray along Z through each column.
Rays rays_from_front(const VoxelFrame& frame) {
    const glm::vec3 along = glm::inverse(frame.voxel_edges()) * glm::vec3(0, 0, -1);
    const glm::vec3 strength = glm::abs(along);
    const int axis = strength.z >= std::max(strength.x, strength.y) ? 2 : strength.y >= strength.x ? 1 : 0;
    Rays rays;
    rays.step = glm::vec3(0);
    rays.step[axis] = along[axis] < 0 ? -1 : 1;
    rays.step_metres = glm::length(frame.voxel_edges()[axis]);
    for_each_index(frame, [&](const glm::ivec3& voxel, size_t) {
        if (voxel[axis] == 0) rays.add(voxel + 1);
    });
    return rays;
}

void survey_heat(std::span<const VoxelFrame> frames, Levels& levels) {
    std::vector<float> peaks;
    std::vector<float> glows;
    for (const VoxelFrame& frame : frames) {
        if (is_empty(frame)) continue;
        const RayResults seen = march(make_field(frame, levels), rays_from_front(frame));
        for (size_t i = 0; i < seen.amount.size(); ++i) {
            if (seen.amount[i] < VolumeLook().thickness) continue;
            peaks.push_back(seen.peak[i]);
            glows.push_back(seen.glow[i]);
        }
    }
    // The floor keeps a fire that smoke hides from being scaled up until it shows.
    levels.top_peak = std::max(level_of(peaks, 0.98F), 0.5F);
    levels.top_glow = std::max(level_of(glows, 0.95F), 1e-12F);
    for (size_t i = 0; i < peaks.size(); ++i) levels.heats.push_back(levels.pixel_heat(peaks[i], glows[i]));
    std::ranges::sort(levels.heats);
}

std::vector<glm::vec3> directions_all_around() {
    std::vector<glm::vec3> directions{{0, 1, 0}, {0, -1, 0}};
    for (int turn = 0; turn < 16; ++turn) {
        const float yaw = glm::radians(22.5F * static_cast<float>(turn));
        for (const float slope : {-3.F, -1.F, 0.F, 1.F, 3.F})
            directions.emplace_back(std::cos(yaw), slope, std::sin(yaw));
    }
    return directions;
}

/// The ends of each row of voxels that could be drawn from all three sides.
std::vector<glm::vec3> shown_row_ends(const VoxelFrame& frame, const Levels& levels) {
    if (is_empty(frame)) return {};
    const std::vector<float> matter = matter_of(frame, levels);
    const Columns columns(frame, matter);
    const float trace = faintest_shown / 16 / voxel_side(frame);
    std::vector<glm::vec3> ends;
    glm::ivec3 last(-1);
    for_each_index(frame, [&](const glm::ivec3& voxel, size_t index) {
        if (matter[index] < trace) return;
        std::array through{columns.through(0, voxel), columns.through(1, voxel), columns.through(2, voxel)};
        std::ranges::sort(through);
        if (through[1] < faintest_shown && !levels.solid) return;  // a sheet is faint from one side
        const glm::vec3 centre = glm::vec3(frame.origin) + frame.voxel_edges() * (glm::vec3(voxel) + 0.5F);
        if (voxel.y != last.y || voxel.z != last.z) ends.insert(ends.end(), 2, centre);
        ends.back() = centre;
        last = voxel;
    });
    return ends;
}

}  // namespace

Levels survey_levels(const Volume& volume) {
    std::vector<VoxelFrame> frames;
    const int count = std::min(volume.frames, frames_for_levels);
    for (int i = 0; i < count; ++i) {
        frames.push_back(
            volume.load(static_cast<int>((2 * int64_t{i} + 1) * volume.frames / (2 * count)), survey_voxels));
        frames.back().blocks.front().velocity = std::vector<voxels::Texel>();
    }
    Levels levels{.solid = volume.solid};
    survey_fields(frames, volume, levels);
    if (volume.liquid && levels.full_smoke > 0) levels.top_foam = top_foam_of(frames);
    survey_heat(frames, levels);
    return levels;
}

std::vector<glm::vec3> survey_extent(const Volume& volume, const Levels& levels) {
    const std::vector<glm::vec3> directions = directions_all_around();
    std::vector<glm::vec3> outermost;
    for (int index = 0; index < volume.frames; ++index) {
        const VoxelFrame frame = volume.load(index, survey_voxels);
        const std::vector<glm::vec3> ends = shown_row_ends(frame, levels);
        if (ends.empty()) continue;
        outermost.resize(directions.size(), ends.front());
        for (size_t i = 0; i < directions.size(); ++i) {
            const auto reach = [&](const glm::vec3& point) { return glm::dot(point, directions[i]); };
            const glm::vec3 rim = glm::normalize(directions[i]) * voxel_side(frame);
            outermost[i] = std::ranges::max(outermost[i], std::ranges::max(ends, {}, reach) + rim, {}, reach);
        }
    }
    return outermost;
}

Field make_field(const VoxelFrame& frame, const Levels& levels) {
    const std::vector<float> matter = matter_of(frame, levels);
    const float most = matter.empty() ? 0 : std::ranges::max(matter);
    if (!std::isnormal(most)) return {};
    Field field{.size = size_of(frame) + 2, .burns = levels.is_hot(), .matter_unit = most / UINT16_MAX};
    field.voxels.resize(voxels::voxel_count(field.size));
    const auto stored = [](float share) { return static_cast<uint16_t>(glm::clamp(share, 0.F, 1.F) * UINT16_MAX); };
    for_each_index(frame, [&](const glm::ivec3& voxel, size_t index) {
        const float hot = heat_of(frame, levels, frame.blocks.front().scalars[index]);
        field.voxels[voxels::voxel_index(voxel + 1, field.size)] = {stored(matter[index] / most),
                                                                    stored(hot / (heat_unit * UINT16_MAX))};
    });
    return field;
}

}  // namespace brasa::sprite
