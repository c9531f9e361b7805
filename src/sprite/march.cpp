#include "sprite/march.hpp"

#include <algorithm>
#include <array>
#include <cmath>

// Highway includes this file again for each set of instructions, and picks one when the program runs.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sprite/march.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace brasa::sprite::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

HWY_INLINE Floats all(float value) {
    return hn::Set(FloatTag(), value);
}

HWY_INLINE Floats lerp(Floats from, Floats to, Floats share) {
    return hn::MulAdd(hn::Sub(to, from), share, from);
}

/// Where each lane samples: the byte offset of the lowest of its eight voxels, and its place among them.
struct Corner {
    Ints offset;
    Floats x, y, z;
};

/// Each lane's voxel, and the next one along X.
struct Pair {
    Ints first, second;
};

HWY_INLINE Pair gather(const Field::Voxel* row, Ints offset) {
#if HWY_TARGET == HWY_SCALAR
    const auto* words = reinterpret_cast<const int32_t*>(row);
    return {hn::GatherOffset(IntTag(), words, offset), hn::GatherOffset(IntTag(), words + 1, offset)};
#else
    const hn::Repartition<int64_t, IntTag> wide;
    const hn::Half<IntTag> half;
    const auto* pairs = reinterpret_cast<const int64_t*>(row);
    const Ints low =
        hn::BitCast(IntTag(), hn::GatherOffset(wide, pairs, hn::PromoteTo(wide, hn::LowerHalf(half, offset))));
    const Ints high =
        hn::BitCast(IntTag(), hn::GatherOffset(wide, pairs, hn::PromoteTo(wide, hn::UpperHalf(half, offset))));
    return {hn::ConcatEven(IntTag(), high, low), hn::ConcatOdd(IntTag(), high, low)};
#endif
}

/// `Shift` is 0 for matter, and 16 for heat.
template <int Shift>
HWY_INLINE Floats value_in(Ints voxel) {
    return hn::ConvertTo(FloatTag(), hn::And(hn::ShiftRight<Shift>(voxel), hn::Set(IntTag(), UINT16_MAX)));
}

template <int Shift>
HWY_INLINE Floats blend(const Pair& pair, Floats share) {
    return lerp(value_in<Shift>(pair.first), value_in<Shift>(pair.second), share);
}

template <int Shift>
HWY_INLINE Floats blend(const std::array<Pair, 4>& rows, const Corner& corner) {
    return lerp(lerp(blend<Shift>(rows[0], corner.x), blend<Shift>(rows[1], corner.x), corner.y),
                lerp(blend<Shift>(rows[2], corner.x), blend<Shift>(rows[3], corner.x), corner.y), corner.z);
}

/// A vector of rays along one axis.
struct Axis {
    Floats start, step, last;

    /// Narrows a range of steps to those inside the field.
    HWY_INLINE void clip(float step_size, Floats& enter, Floats& leave) const {
        const Floats per_voxel = all(1 / (std::abs(step_size) < 1e-9F ? 1e-9F : step_size));
        const Floats low = hn::Mul(hn::Neg(start), per_voxel);
        const Floats high = hn::Mul(hn::Sub(last, start), per_voxel);
        enter = hn::Max(enter, hn::Min(low, high));
        leave = hn::Min(leave, hn::Max(low, high));
    }

    /// Lanes outside the field read its empty border.
    HWY_INLINE Ints locate(Floats steps, Floats& fraction) const {
        const Floats place = hn::Min(hn::Max(hn::MulAdd(steps, step, start), all(0)), last);
        const Ints voxel = hn::ConvertTo(IntTag(), hn::Min(place, hn::Sub(last, all(1))));
        fraction = hn::Sub(place, hn::ConvertTo(FloatTag(), voxel));
        return voxel;
    }
};

void march_vector(const Field& field, const Rays& rays, size_t first, RayResults& results) {
    const FloatTag tag;
    const size_t count = std::min(hn::Lanes(tag), rays.x.size() - first);
    std::array<float, 16> lanes{};
    const auto axis = [&](const std::vector<float>& starts, int index) HWY_ATTR {
        lanes.fill(starts[first]);
        std::copy_n(&starts[first], count, lanes.data());
        return Axis{hn::LoadU(tag, lanes.data()), all(rays.step[index]),
                    all(static_cast<float>(field.size[index] - 1))};
    };
    const Axis x = axis(rays.x, 0), y = axis(rays.y, 1), z = axis(rays.z, 2);

    constexpr float farthest = 1 << 23;  // beyond it, floats cannot count steps
    Floats enter = all(std::max(rays.first_step, -farthest));
    Floats leave = all(farthest);
    x.clip(rays.step.x, enter, leave);
    y.clip(rays.step.y, enter, leave);
    z.clip(rays.step.z, enter, leave);
    const auto hits = hn::Le(enter, leave);
    if (hn::AllFalse(tag, hits)) return;
    // Each ray starts where it enters, so that lanes idle as little as they can.
    Floats steps = hn::IfThenElse(hits, hn::Ceil(enter), all(farthest));
    const Floats length = hn::IfThenElseZero(hits, hn::Sub(leave, steps));
    const auto longest = static_cast<int>(hn::GetLane(hn::MaxOfLanes(tag, length)));

    const Field::Voxel* voxels = field.voxels.data();
    const ptrdiff_t row = field.size.x;
    const ptrdiff_t slice = row * field.size.y;
    const Ints row_bytes = hn::Set(IntTag(), static_cast<int32_t>(4 * row));
    const Ints slice_bytes = hn::Set(IntTag(), static_cast<int32_t>(4 * slice));
    const Floats matter_unit = all(field.matter_unit * rays.step_metres);
    const Floats threshold = all(rays.threshold);
    const bool burns = rays.seek_heat && field.burns;
    Floats amount = all(0), surface = all(0), clear = all(1), peak = all(0), glow = all(0), smokeless = all(1);
    Floats crossing_step = all(0), crossing_lack = all(0), crossing_matter = all(1);
    for (int step = 0; step <= longest; ++step, steps = hn::Add(steps, all(1))) {
        Corner corner;
        corner.offset = hn::Add(
            hn::ShiftLeft<2>(x.locate(steps, corner.x)),
            hn::Add(hn::Mul(y.locate(steps, corner.y), row_bytes), hn::Mul(z.locate(steps, corner.z), slice_bytes)));
        const std::array<Pair, 4> rows{gather(voxels, corner.offset), gather(voxels + row, corner.offset),
                                       gather(voxels + slice, corner.offset),
                                       gather(voxels + slice + row, corner.offset)};
        const Floats matter = hn::Mul(blend<0>(rows, corner), matter_unit);

        const auto short_of_it = hn::Lt(amount, threshold);
        crossing_step = hn::IfThenElse(short_of_it, steps, crossing_step);
        crossing_lack = hn::IfThenElse(short_of_it, hn::Sub(threshold, amount), crossing_lack);
        crossing_matter = hn::IfThenElse(short_of_it, matter, crossing_matter);
        amount = hn::Add(amount, matter);

        const Floats seen = hn::Mul(clear, hn::Min(hn::Mul(matter, all(surface_opacity)), all(0.99F)));
        surface = hn::MulAdd(seen, steps, surface);
        clear = hn::Max(hn::Sub(clear, seen), all(1e-6F));  // denormal numbers are slow
        if (!burns) continue;

        const Floats heat = hn::Mul(blend<16>(rows, corner), all(heat_unit));
        const Floats shown = hn::Mul(heat, smokeless);
        peak = hn::Max(peak, shown);
        glow = hn::MulAdd(shown, heat, glow);
        const Floats cold = hn::Max(hn::NegMulAdd(heat, all(1 / cold_below), all(1)), all(0));
        const Floats blocked = hn::Mul(hn::Mul(matter, cold), all(smoke_opacity));
        smokeless = hn::Max(hn::NegMulAdd(smokeless, blocked, smokeless), all(1e-6F));
    }

    const auto store = [&](Floats values, std::vector<float>& result) HWY_ATTR {
        hn::StoreU(values, tag, lanes.data());
        std::copy_n(lanes.data(), count, &result[first]);
    };
    const Floats crossing =
        hn::Add(hn::Sub(crossing_step, all(0.5F)), hn::Div(crossing_lack, hn::Max(crossing_matter, all(1e-20F))));
    store(amount, results.amount);
    store(hn::IfThenZeroElse(hn::Lt(amount, threshold), crossing), results.crossing);
    store(hn::Div(surface, hn::Max(hn::Sub(all(1), clear), all(1e-6F))), results.surface);
    store(peak, results.peak);
    store(hn::Mul(glow, all(rays.step_metres)), results.glow);
}

void march_all(const Field& field, const Rays& rays, RayResults& results) {
    for (size_t first = 0; first < rays.x.size(); first += hn::Lanes(FloatTag()))
        march_vector(field, rays, first, results);
}

const char* target_name() {
    return hwy::TargetName(HWY_TARGET);
}

}  // namespace brasa::sprite::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brasa::sprite {

HWY_EXPORT(march_all);
HWY_EXPORT(target_name);

RayResults march(const Field& field, const Rays& rays) {
    const std::vector<float> zeros(rays.x.size());
    RayResults results{zeros, zeros, zeros, zeros, zeros};
    if (!field.voxels.empty()) HWY_DYNAMIC_DISPATCH(march_all)(field, rays, results);
    return results;
}

const char* vector_instructions() {
    return HWY_DYNAMIC_DISPATCH(target_name)();
}

}  // namespace brasa::sprite
#endif
