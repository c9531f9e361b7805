// Whether a gas's box cuts its effect off, over the frames of a run.
#pragma once

#include <optional>
#include <string>

#include "scene/scene.hpp"
#include "voxels/frame.hpp"

namespace brasa::voxels {

class BoxCut {
public:
    /// With `flames_suffice`, only the flames count if there are any, since their smoke is faded out anyway.
    BoxCut(const scene::Node& node, bool flames_suffice);

    [[nodiscard]] bool has_box() const { return gas_.size[0] > 0; }

    void add(const VoxelFrame& frame);

    /// It names the open faces through which a good part of what is seen leaves.
    [[nodiscard]] std::optional<std::string> warning() const;

private:
    /// How much is seen in each layer of voxels along each axis, summed over the frames.
    using Layers = std::array<std::vector<double>, 3>;

    std::string label_;
    brasa_gas_def gas_{};
    bool flames_suffice_;
    Layers all_, flames_;
    double lowest_rise_ = 0;  ///< the sum of the upward speeds near the bottom
};

}  // namespace brasa::voxels
