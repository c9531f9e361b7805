#include "sprite/survey.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace brasa::sprite {
namespace {

constexpr int frames_for_levels = 8;
constexpr float faintest_shown = 0.16F;

float voxel_side(const DenseGrid& voxels) {
    return std::cbrt(std::abs(glm::determinant(voxels.axes)));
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
    Columns(const DenseGrid& voxels, const std::vector<float>& field) : size_(voxels.size) {
        if (field.empty()) return;
        for (int axis = 0; axis < 3; ++axis) sums_[axis].resize(voxels.count() / static_cast<size_t>(size_[axis]));
        const glm::vec3 sides(glm::length(voxels.axes[0]), glm::length(voxels.axes[1]), glm::length(voxels.axes[2]));
        voxels.for_each([&](const glm::ivec3& voxel, size_t index) {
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

/// Hot air is unseen, unless it is all that a volume holds.
const std::vector<float>& flame_of(const DenseGrid& voxels) {
    return voxels.flame.empty() && voxels.smoke.empty() ? voxels.heat : voxels.flame;
}

/// In full rays a metre.
std::vector<float> matter_of(const DenseGrid& voxels, const Levels& levels) {
    std::vector<float> matter(voxels.count());
    for (size_t i = 0; i < voxels.smoke.size() && levels.full_smoke > 0; ++i) {
        const float smoke =
            levels.solid ? glm::smoothstep(0.4F, 0.6F, voxels.smoke[i]) : std::max(voxels.smoke[i], 0.F);
        matter[i] = smoke / levels.full_smoke;
    }
    for (size_t i = 0; i < voxels.foam.size() && levels.top_foam > 0; ++i) {
        matter[i] = std::max(matter[i], glm::smoothstep(0.15F, 0.5F, voxels.foam[i]) / levels.full_smoke);
    }
    const std::vector<float>& flame = flame_of(voxels);
    for (size_t i = 0; i < flame.size() && levels.full_flame > 0; ++i) {
        // Some programs store only a flame's skin, which would be drawn hollow.
        const bool fills = voxels.smoke.empty() && !voxels.heat.empty() && levels.top_heat > 0;
        const float core =
            fills ? 0.5F * levels.top_flame * glm::smoothstep(0.6F, 1.F, voxels.heat[i] / levels.top_heat) : 0;
        matter[i] += std::max(flame[i], core) / levels.full_flame;
    }
    return matter;
}

float heat_at(const DenseGrid& voxels, const Levels& levels, size_t index) {
    const float flame =
        levels.top_flame > 0 && !flame_of(voxels).empty() ? flame_of(voxels)[index] / levels.top_flame : 0;
    if (levels.top_heat <= 0 || voxels.heat.empty()) return flame;
    return std::max(voxels.heat[index] / levels.top_heat, std::min(2 * flame, 0.4F));  // flame is never cold
}

/// Fire is judged frame by frame, since most frames of a blast are past their best.
void survey_fields(std::span<const DenseGrid> frames, const Volume& volume, Levels& levels) {
    std::vector<float> smoke;
    std::vector<float> full_flames;
    float across = 0;
    for (const DenseGrid& frame : frames) {
        const Columns columns(frame, frame.smoke);
        columns.append_to(smoke);
        across = std::max(across, columns.thinnest_way());
        std::vector<float> flame;
        Columns(frame, flame_of(frame)).append_to(flame);
        if (const float full = level_of(flame, 0.8F); full > 0) full_flames.push_back(full);
        levels.top_flame = std::max(levels.top_flame, level_of(flame_of(frame), 0.98F));
        levels.top_heat = std::max(levels.top_heat, level_of(frame.heat, 0.98F));
    }
    levels.full_flame = level_of(full_flames, 0.5F);
    // A sheet of fog, judged by the rays along it, would show only edge on.
    levels.full_smoke = std::min(level_of(smoke, 0.85F), 4 * across);
    if (levels.full_smoke > 0) levels.full_smoke = std::max(levels.full_smoke, volume.least_full_smoke);
    // A solid shows however thin it is.
    if (volume.solid) {
        const auto filled = std::ranges::find_if(frames, [](const DenseGrid& frame) { return frame.count() > 0; });
        levels.full_smoke = 4 * voxel_side(filled != frames.end() ? *filled : frames.front());
    }
}

/// A coarse simulation makes little foam, so it is judged against its own most. A mere trace stays unseen.
float top_foam_of(std::span<const DenseGrid> frames) {
    constexpr float least = 0.1F;
    float top = 0;
    for (const DenseGrid& frame : frames) {
        if (!frame.foam.empty()) top = std::max({top, least, level_of(frame.foam, 0.8F)});
    }
    return top;
}

/// A ray along Z through each column.
Rays rays_from_front(const DenseGrid& voxels) {
    const glm::vec3 along = glm::inverse(voxels.axes) * glm::vec3(0, 0, -1);
    const glm::vec3 strength = glm::abs(along);
    const int axis = strength.z >= std::max(strength.x, strength.y) ? 2 : strength.y >= strength.x ? 1 : 0;
    Rays rays;
    rays.step = glm::vec3(0);
    rays.step[axis] = along[axis] < 0 ? -1 : 1;
    rays.step_metres = glm::length(voxels.axes[axis]);
    voxels.for_each([&](const glm::ivec3& voxel, size_t) {
        if (voxel[axis] == 0) rays.add(voxel + 1);
    });
    return rays;
}

void survey_heat(std::span<const DenseGrid> frames, Levels& levels) {
    std::vector<float> peaks;
    std::vector<float> glows;
    for (const DenseGrid& frame : frames) {
        if (frame.count() == 0) continue;
        const RayResults seen = march(make_field(frame, levels), rays_from_front(frame));
        for (size_t i = 0; i < seen.amount.size(); ++i) {
            if (seen.amount[i] < VolumeLook().thickness) continue;
            peaks.push_back(seen.peak[i]);
            glows.push_back(seen.glow[i]);
        }
    }
    // A fire that is buried in smoke stays buried.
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
std::vector<glm::vec3> shown_row_ends(const DenseGrid& voxels, const Levels& levels) {
    if (voxels.count() == 0) return {};
    const std::vector<float> matter = matter_of(voxels, levels);
    const Columns columns(voxels, matter);
    const float trace = faintest_shown / 16 / voxel_side(voxels);
    std::vector<glm::vec3> ends;
    glm::ivec3 last(-1);
    voxels.for_each([&](const glm::ivec3& voxel, size_t index) {
        if (matter[index] < trace) return;
        std::array through{columns.through(0, voxel), columns.through(1, voxel), columns.through(2, voxel)};
        std::ranges::sort(through);
        if (through[1] < faintest_shown && !levels.solid) return;  // a sheet is faint from one side
        const glm::vec3 centre = voxels.origin + voxels.axes * (glm::vec3(voxel) + 0.5F);
        if (voxel.y != last.y || voxel.z != last.z) ends.insert(ends.end(), 2, centre);
        ends.back() = centre;
        last = voxel;
    });
    return ends;
}

}  // namespace

Levels survey_levels(const Volume& volume) {
    std::vector<DenseGrid> frames;
    const int count = std::min(volume.frames, frames_for_levels);
    for (int i = 0; i < count; ++i) {
        frames.push_back(
            volume.load(static_cast<int>((2 * int64_t{i} + 1) * volume.frames / (2 * count)), survey_voxels));
        frames.back().velocity = std::vector<glm::vec3>();
    }
    Levels levels{.solid = volume.solid};
    survey_fields(frames, volume, levels);
    if (volume.solid && levels.full_smoke > 0 && !levels.is_hot()) levels.top_foam = top_foam_of(frames);
    survey_heat(frames, levels);
    return levels;
}

std::vector<glm::vec3> survey_extent(const Volume& volume, const Levels& levels) {
    const std::vector<glm::vec3> directions = directions_all_around();
    std::vector<glm::vec3> outermost;
    for (int frame = 0; frame < volume.frames; ++frame) {
        const DenseGrid voxels = volume.load(frame, survey_voxels);
        const std::vector<glm::vec3> ends = shown_row_ends(voxels, levels);
        if (ends.empty()) continue;
        outermost.resize(directions.size(), ends.front());
        for (size_t i = 0; i < directions.size(); ++i) {
            const auto reach = [&](const glm::vec3& point) { return glm::dot(point, directions[i]); };
            const glm::vec3 rim = glm::normalize(directions[i]) * voxel_side(voxels);
            outermost[i] = std::ranges::max(outermost[i], std::ranges::max(ends, {}, reach) + rim, {}, reach);
        }
    }
    return outermost;
}

Field make_field(const DenseGrid& voxels, const Levels& levels) {
    const std::vector<float> matter = matter_of(voxels, levels);
    const float most = matter.empty() ? 0 : std::ranges::max(matter);
    if (!std::isnormal(most)) return {};
    Field field{.size = voxels.size + 2, .burns = levels.is_hot(), .matter_unit = most / UINT16_MAX};
    const DenseGrid padded{.size = field.size};
    field.voxels.resize(padded.count());
    const auto stored = [](float share) { return static_cast<uint16_t>(glm::clamp(share, 0.F, 1.F) * UINT16_MAX); };
    voxels.for_each([&](const glm::ivec3& voxel, size_t index) {
        field.voxels[padded.index_of(voxel + 1)] = {stored(matter[index] / most),
                                                    stored(heat_at(voxels, levels, index) / (heat_unit * UINT16_MAX))};
    });
    return field;
}

}  // namespace brasa::sprite
