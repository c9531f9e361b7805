#include "voxels/box_cut.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace brasa::voxels {

BoxCut::BoxCut(const scene::Node& node, bool flames_suffice) : label_(node.label()), flames_suffice_(flames_suffice) {
    if (const auto* gas = std::get_if<brasa_gas_def>(&node.record)) gas_ = *gas;
}

void BoxCut::add(const VoxelFrame& frame) {
    if (!has_box() || frame.domain.empty()) return;
    const glm::ivec3 size = frame.domain.size();
    for (int axis = 0; axis < 3; ++axis) {
        for (Layers* layers : {&all_, &flames_}) layers->at(axis).resize(static_cast<size_t>(size[axis]));
    }
    // Smoke is seen whole if a tenth of the box would be opaque with it.
    const float smoke_scale = gas_.extinction * std::ranges::min(gas_.size) / 10;
    constexpr float faintest_flame = 0.02F;
    for_each_filled(frame, [&](const glm::ivec3& voxel, Texel texel) {
        const glm::ivec3 layer = glm::clamp((voxel - frame.domain.first * frame.detail) / frame.detail, {}, size - 1);
        const float burns = channel_of(texel, flame) > faintest_flame ? 1 : 0;
        const float seen = std::clamp(channel_of(texel, smoke) * smoke_scale, burns, 1.F);
        for (int axis = 0; axis < 3; ++axis) {
            all_.at(axis)[static_cast<size_t>(layer[axis])] += seen;
            flames_.at(axis)[static_cast<size_t>(layer[axis])] += burns;
        }
    });
    for (const Block& block : frame.blocks) {
        const int y = frame.domain.first.y + 1 - block.first.y;
        if (block.velocity.empty() || y < 0 || y >= block.size.y) continue;
        for_each_voxel({0, y, 0}, {block.size.x, y + 1, block.size.z}, [&](const glm::ivec3& voxel) {
            lowest_rise_ += unpack(block.velocity[voxel_index(voxel, block.size)]).y;
        });
    }
}

std::optional<std::string> BoxCut::warning() const {
    if (all_[0].empty()) return std::nullopt;
    const Layers& seen = flames_suffice_ && std::ranges::max(flames_[0]) > 0 ? flames_ : all_;
    constexpr std::array names{"-x", "+x", "-y", "+y", "-z", "+z"};
    constexpr double good_part = 0.15;  // of the fullest layer
    std::vector<const char*> faces;
    for (size_t face = 0; face < names.size(); ++face) {
        const std::vector<double>& layers = seen.at(face / 2);
        // Open air thins the outermost layer.
        const size_t inward = std::min<size_t>(1, layers.size() - 1);
        const double at_face = layers[face % 2 == 0 ? inward : layers.size() - 1 - inward];
        const bool is_open = (static_cast<unsigned>(gas_.walls) >> face & 1U) == 0;
        // A fire often starts at the bottom of its box, and loses nothing there.
        const bool rises_from_it = face == 2 && lowest_rise_ >= 0;
        if (is_open && !rises_from_it && at_face > good_part * std::ranges::max(layers))
            faces.push_back(names.at(face));
    }
    if (faces.empty()) return std::nullopt;
    return fmt::format("{}: its box cuts it off at {}. Make its size larger, or [0, 0, 0] for no box", label_,
                       fmt::join(faces, ", "));
}

}  // namespace brasa::voxels
