// sprite::march() one ray at a time, in plain C++: what the vector one is timed and tested against.
#pragma once

#include <algorithm>
#include <cmath>

#include "sprite/march.hpp"

namespace brasa::bench {

template <uint16_t sprite::Field::Voxel::*Value>
inline float sample_field(const sprite::Field::Voxel* voxels, ptrdiff_t row, ptrdiff_t slice, const glm::vec3& share) {
    const auto along = [&](ptrdiff_t at) {
        return static_cast<float>(voxels[at].*Value) +
               share.x * static_cast<float>(voxels[at + 1].*Value - voxels[at].*Value);
    };
    const auto across = [&](ptrdiff_t at) { return along(at) + share.y * (along(at + row) - along(at)); };
    return across(0) + share.z * (across(slice) - across(0));
}

inline void march_one_ray(const sprite::Field& field, const sprite::Rays& rays, size_t i, sprite::RayResults& results) {
    const glm::vec3 start(rays.x[i], rays.y[i], rays.z[i]);
    const glm::vec3 last(field.size - 1);
    float enter = std::max(rays.first_step, -1e7F);
    float leave = 1e7F;
    for (int axis = 0; axis < 3; ++axis) {
        const float step = std::abs(rays.step[axis]) < 1e-9F ? 1e-9F : rays.step[axis];
        enter = std::max(enter, std::min(-start[axis] / step, (last[axis] - start[axis]) / step));
        leave = std::min(leave, std::max(-start[axis] / step, (last[axis] - start[axis]) / step));
    }
    if (enter > leave) return;

    const ptrdiff_t row = field.size.x;
    const ptrdiff_t slice = row * field.size.y;
    const float matter_unit = field.matter_unit * rays.step_metres;
    const bool burns = rays.seek_heat && field.burns;
    const auto end = static_cast<int>(std::floor(leave));
    float amount = 0, crossing = 0, surface = 0, clear = 1, peak = 0, glow = 0, smokeless = 1;
    for (auto step = static_cast<int>(std::ceil(enter)); step <= end; ++step) {
        const auto steps = static_cast<float>(step);
        const glm::vec3 place = start + steps * rays.step;
        const glm::ivec3 voxel(std::min(static_cast<int>(place.x), field.size.x - 2),
                               std::min(static_cast<int>(place.y), field.size.y - 2),
                               std::min(static_cast<int>(place.z), field.size.z - 2));
        const glm::vec3 share = place - glm::vec3(voxel);
        const ptrdiff_t at = voxel.z * slice + voxel.y * row + voxel.x;
        const float matter =
            sample_field<&sprite::Field::Voxel::matter>(&field.voxels[at], row, slice, share) * matter_unit;
        if (amount < rays.threshold && amount + matter >= rays.threshold)
            crossing = steps - 0.5F + (rays.threshold - amount) / matter;
        amount += matter;
        const float seen = clear * std::min(matter * sprite::surface_opacity, 0.99F);
        surface += seen * steps;
        clear = std::max(clear - seen, 1e-6F);
        if (!burns) continue;
        const float heat =
            sample_field<&sprite::Field::Voxel::heat>(&field.voxels[at], row, slice, share) * sprite::heat_unit;
        peak = std::max(peak, heat * smokeless);
        glow += heat * heat * smokeless;
        const float cold = std::max(1 - heat * (1 / sprite::cold_below), 0.F);
        smokeless = std::max(smokeless * (1 - matter * cold * sprite::smoke_opacity), 1e-6F);
    }
    results.amount[i] = amount;
    results.crossing[i] = crossing;
    results.surface[i] = surface / std::max(1 - clear, 1e-6F);
    results.peak[i] = peak;
    results.glow[i] = glow * rays.step_metres;
}

inline sprite::RayResults scalar_march(const sprite::Field& field, const sprite::Rays& rays) {
    const std::vector<float> zeros(rays.x.size());
    sprite::RayResults results{zeros, zeros, zeros, zeros, zeros};
    for (size_t i = 0; i < rays.x.size(); ++i) march_one_ray(field, rays, i, results);
    return results;
}

}  // namespace brasa::bench
