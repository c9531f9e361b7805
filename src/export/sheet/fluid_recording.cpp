#include "export/sheet/fluid_recording.hpp"

#include <algorithm>
#include <cmath>

#include "export/sheet/looks.hpp"
#include "voxels/fade.hpp"
#include "voxels/tiles.hpp"

namespace brasa::sheet {
namespace {

using voxels::VoxelFrame;

/// Clears a gas's invisible voxels, and turns its flame channel into coverage from 0 to 1.
void prepare_gas(VoxelFrame& frame, const brasa_gas_def& gas) {
    using voxels::heat, voxels::fuel, voxels::smoke, voxels::flame;
    const auto faintest = static_cast<float>(0.002 / (std::max(gas.extinction, 1e-6F) * frame.scalar_voxel_size()));
    const float flame_edge = gas.flame_edge > 0 ? gas.flame_edge : 0.2F;  // with 0, a flame has no skin
    voxels::for_each_filled(frame, [&](const glm::ivec3& /*voxel*/, voxels::Texel& texel) {
        glm::vec4 values = voxels::unpack(texel);
        const float skin = glm::smoothstep(0.3F, 1.5F, values[flame] / flame_edge);  // as the renderer finds it
        // Hot fuel is fire too. At the start of a blast, it is all that there is.
        const float hot_fuel = glm::smoothstep(0.05F, 0.4F, values[fuel]) * glm::smoothstep(0.6F, 1.F, values[heat]);
        values[flame] = std::max(skin, hot_fuel);
        texel = values[smoke] < faintest && values[flame] <= 0 ? 0 : glm::packHalf4x16(values);
    });
    voxels::fade_edges(frame, gas);
}

/// Keeps only a liquid's fullness and foam, and clears voxels that have just a trace of both.
void prepare_liquid(VoxelFrame& frame) {
    voxels::for_each_filled(frame, [&](const glm::ivec3& /*voxel*/, voxels::Texel& texel) {
        const glm::vec4 values = voxels::unpack(texel);
        const float fullness = values[voxels::smoke], foam = values[voxels::flame];
        texel = fullness < 0.02F && foam < 0.1F ? 0 : glm::packHalf4x16({0, 0, std::min(fullness, 1.F), foam});
    });
}

/// The part of `box` whose slices, along each axis, hold more than a trace of the gas.
voxels::Box bulk_of(const VoxelFrame& frame, const voxels::Box& box) {
    std::array<std::vector<float>, 3> slices;
    for (int axis = 0; axis < 3; ++axis) slices[axis].resize(static_cast<size_t>(box.size()[axis]));
    voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, voxels::Texel texel) {
        const float amount = voxels::channel_of(texel, voxels::smoke) + voxels::channel_of(texel, voxels::flame);
        for (int axis = 0; axis < 3; ++axis) slices[axis][static_cast<size_t>(voxel[axis] - box.first[axis])] += amount;
    });
    voxels::Box bulk = box;
    for (int axis = 0; axis < 3 && !box.empty(); ++axis) {
        const std::vector<float>& own = slices[axis];
        const auto holds = [least = 0.1F * std::ranges::max(own)](float amount) { return amount >= least; };
        bulk.first[axis] += static_cast<int>(std::ranges::find_if(own, holds) - own.begin());
        bulk.end[axis] -= static_cast<int>(std::find_if(own.rbegin(), own.rend(), holds) - own.rbegin());
    }
    return bulk;
}

}  // namespace

void FluidRecording::store(size_t index, VoxelFrame frame, const scene::Record& record, float ambient,
                           std::optional<double> clip_below) {
    const auto* gas = std::get_if<brasa_gas_def>(&record);
    is_liquid = gas == nullptr;
    if (is_liquid) drops.store(index, frame, clip_below);
    is_liquid ? prepare_liquid(frame) : prepare_gas(frame, *gas);
    if (clip_below) {
        voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, voxels::Texel& texel) {
            if (frame.origin.y + (voxel.y + 0.5) * frame.scalar_voxel_size() < *clip_below) texel = 0;
        });
    }
    voxels::crop(frame);
    voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, voxels::Texel texel) {
        if (!is_liquid && voxels::channel_of(texel, voxels::flame) > 0.5F) flames.add({voxel, voxel + 1});
        boxes[index].add({voxel, voxel + 1});
        burns = burns || (!is_liquid && ambient + 1000 * voxels::unpack(texel)[voxels::heat] > dullest_glow);
    });
    bounds.add(boxes[index]);
    for (const voxels::Block& block : frame.blocks) {
        voxels::for_each_voxel(
            glm::ivec3(0), block.dye.empty() ? glm::ivec3(0) : block.size, [&](const glm::ivec3& voxel) {
                const glm::vec3 colour = frame.colour_of(block.dye[voxels::voxel_index(voxel, block.size)]);
                dyed_smoke += glm::vec4(colour, 1) * voxels::smoke_in(block, voxel, frame.detail);
            });
    }
    frames[index] = std::move(frame);
}

void FluidRecording::find_boxes() {
    bounds = {};
    for (size_t i = 0; i < frames.size(); ++i) {
        boxes[i] = {};
        voxels::for_each_filled(frames[i], [&](const glm::ivec3& voxel, voxels::Texel /*texel*/) {
            boxes[i].add({voxel, voxel + 1});
        });
        bounds.add(boxes[i]);
    }
}

void FluidRecording::thin_beyond(const voxels::Box& box, float reach) {
    reach *= static_cast<float>(std::max({box.size().x, box.size().y, box.size().z}));
    for (VoxelFrame& frame : frames) {
        voxels::for_each_filled(frame, [&](const glm::ivec3& voxel, voxels::Texel& texel) {
            const float away = glm::length(glm::vec3(voxel - glm::clamp(voxel, box.first, box.end - 1)));
            const float share = 1 - glm::smoothstep(0.F, reach, away);
            texel = share > 0 ? glm::packHalf4x16(voxels::unpack(texel) * glm::vec4(1, 1, share, share)) : 0;
        });
    }
    find_boxes();
}

void FluidRecording::trim_smoke() {
    if (!flames.empty()) thin_beyond(flames, 0.2F);
}

void FluidRecording::trim_trails() {
    if (!burns) return;
    voxels::Box body;
    for (size_t i = 0; i < frames.size(); ++i) body.add(bulk_of(frames[i], boxes[i]));
    if (body.empty()) return;
    thin_beyond(body, 0.1F);
    flames = {glm::max(flames.first, bounds.first), glm::min(flames.end, bounds.end)};
}

void FluidRecording::undo_thinning() {
    if (burns || is_liquid) return;
    float thickest = 0;
    for (const VoxelFrame& frame : frames) {
        double smoke = 0, squares = 0;
        voxels::for_each_filled(frame, [&](const glm::ivec3& /*voxel*/, voxels::Texel texel) {
            const double own = voxels::channel_of(texel, voxels::smoke);
            smoke += own;
            squares += own * own;
        });
        const auto density = static_cast<float>(smoke > 0 ? squares / smoke : 0);
        thickest = std::max(thickest, density);
        // Most of the way, so that its edges still wear.
        gains.push_back(density > 0 ? std::pow(thickest / density, 0.8F) : 1);
    }
}

VoxelFrame FluidRecording::resample(size_t index, int count) const {
    const int factor = std::max(1, static_cast<int>(std::round(longest_in_voxels() / count)));
    VoxelFrame frame = voxels::downsample(frames[index], boxes[index], factor);
    // A mean of several voxels would lose a liquid's sheets.
    const float gain = is_liquid ? std::min(static_cast<float>(factor), 1.5F) : gains.empty() ? 1 : gains[index];
    voxels::for_each_filled(frame, [&](const glm::ivec3& /*voxel*/, voxels::Texel& texel) {
        glm::vec4 values = voxels::unpack(texel);
        values[voxels::smoke] = std::min(values[voxels::smoke] * gain, is_liquid ? 1 : 6e4F);
        texel = glm::packHalf4x16(values);
    });
    if (!burns) frame.channels[voxels::heat] = false;
    return frame;
}

}  // namespace brasa::sheet
